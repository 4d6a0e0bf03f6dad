//! A sound's samples.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;
#[cfg(feature = "speaker")]
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::math::check;
use crate::memory::Census;

pub(crate) const RATES: RangeInclusive<u32> = 1000..=384_000;
/// The most frames of a sound in memory: 512 MB, or 23 minutes at 48 kHz.
pub(crate) const MAX_FRAMES: usize = 1 << 26;

/// One frame: left and right.
pub(crate) type Stereo = [f32; 2];
pub(crate) type Chunks = Box<dyn Iterator<Item = Result<Vec<Stereo>>> + Send + Sync>;

/// What follows a long sound's head.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Tail(#[serde(with = "crate::wire::shared")] Arc<dyn Stream>);

/// Where a tail comes from. `files::sound` implements it, and serialises it.
pub(crate) trait Stream: Send + Sync {
    /// Starts to decode the tail.
    fn decode(&self) -> Result<Chunks>;

    fn file(&self) -> Result<SoundFile>;
}

/// A file that is not yet decoded.
#[derive(Serialize, Deserialize)]
pub(crate) struct SoundFile {
    /// For warnings.
    pub name: Option<String>,
    pub bytes: Vec<u8>,
}

impl Tail {
    pub(super) fn decode(&self) -> Result<Chunks> {
        self.0.decode()
    }
}

/// Something to [play](crate::Tick::play). Clones share its samples.
///
/// It is heard only with the `sound` feature, which also decodes files. Without it a game still
/// builds, and [records its sound](crate::Simulation::record_sound).
///
/// It implements serde's traits so that a game's status or cue can hold it on the way from a browser's
/// worker. Any other format, such as JSON, gives an error.
///
/// ```
/// use std::time::Duration;
/// use tickframe::Sound;
///
/// let beep = Sound::from_fn(Duration::from_millis(200), |t| {
///     (t * 440.0 * std::f32::consts::TAU).sin() * (1.0 - t / 0.2)
/// })?;
/// assert_eq!(beep.duration(), Duration::from_millis(200));
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
pub struct Sound {
    pub(super) rate: u32,
    /// All of it, unless it has a tail.
    #[serde(with = "crate::wire::shared")]
    pub(super) head: Arc<[Stereo]>,
    pub(super) tail: Option<Tail>,
    /// The memory that the tail keeps: its file, unless it reads that from the disk.
    tail_bytes: usize,
    /// The largest sample, by which voices are compared.
    pub(super) peak: f32,
    frames: u64,
    /// Set if its file is watched.
    #[cfg(feature = "speaker")]
    #[serde(skip)]
    pub(super) latest: Option<Arc<Latest>>,
}

/// The newest version of a sound, once its file has been saved again. Only a device plays it.
#[cfg(feature = "speaker")]
#[derive(Debug, Default)]
pub(crate) struct Latest {
    version: parking_lot::Mutex<Option<Sound>>,
    is_news: AtomicBool,
}

#[cfg(feature = "speaker")]
impl Latest {
    pub(crate) fn set(&self, version: Sound) {
        *self.version.lock() = Some(version);
        self.is_news.store(true, Ordering::Release);
    }

    pub(super) fn get(self: &Arc<Self>) -> Option<Sound> {
        let version = self.version.lock().clone();
        version.map(|it| it.following(Arc::clone(self)))
    }

    /// Whether it has been set since the last call.
    pub(super) fn take_news(&self) -> bool {
        self.is_news.swap(false, Ordering::Acquire)
    }
}

impl Sound {
    /// A mono sound of `rate` samples a second, each from -1 to 1.
    ///
    /// # Errors
    /// The rate is not from 1,000 to 384,000, a sample is not finite, or there are over 2²⁶.
    pub fn from_samples(rate: u32, samples: impl AsRef<[f32]>) -> Result<Self> {
        let samples = samples.as_ref();
        check::within("the number of samples", samples.len(), 0..=MAX_FRAMES)?;
        Self::new(rate, samples.iter().map(|sample| [*sample; 2]).collect())
    }

    /// The same, with a left and a right sample in each frame.
    ///
    /// # Errors
    /// As for [`from_samples`](Self::from_samples).
    pub fn from_stereo(rate: u32, frames: impl AsRef<[[f32; 2]]>) -> Result<Self> {
        check::within(
            "the number of frames",
            frames.as_ref().len(),
            0..=MAX_FRAMES,
        )?;
        Self::new(rate, frames.as_ref().into())
    }

    /// A mono sound at 48 kHz, whose `sample` is computed from the seconds since its start.
    ///
    /// # Errors
    /// As for [`from_samples`](Self::from_samples).
    pub fn from_fn(duration: Duration, mut sample: impl FnMut(f32) -> f32) -> Result<Self> {
        const RATE: u32 = 48_000;
        let count = (duration.as_secs_f64() * f64::from(RATE)).round() as usize;
        check::within("the number of samples", count, 0..=MAX_FRAMES)?;
        let seconds = (0..count).map(|index| index as f32 / RATE as f32);
        Self::new(RATE, seconds.map(|at| [sample(at); 2]).collect())
    }

    /// Frames a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// How long it plays at its own pitch.
    pub fn duration(&self) -> Duration {
        Duration::from_secs_f64(self.frames as f64 / f64::from(self.rate))
    }

    /// Every frame, as left and right: for a test to assert on.
    ///
    /// # Errors
    /// It is streamed, and its file has since been removed or damaged; or it is from a file, and
    /// there is no `sound` feature to decode that.
    pub fn to_frames(&self) -> Result<Vec<[f32; 2]>> {
        let mut frames = self.head.to_vec();
        if let Some(tail) = &self.tail {
            for chunk in tail.decode()? {
                frames.extend(chunk?);
            }
        }
        Ok(frames)
    }

    /// Whether it sounds like `other`. A tick that runs again may make its sounds anew.
    #[cfg(feature = "online")]
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let is_as_long = (self.rate, self.frames) == (other.rate, other.frames);
        is_as_long && (Arc::ptr_eq(&self.head, &other.head) || self.head == other.head)
    }

    /// This sound, followed by `tail`, which makes it `frames` long.
    pub(crate) fn with_tail(self, tail: Arc<dyn Stream>, tail_bytes: usize, frames: u64) -> Self {
        Self {
            tail: Some(Tail(tail)),
            tail_bytes,
            frames,
            peak: 1.0,
            ..self
        }
    }

    /// This sound, which a device exchanges for whatever is put into `latest`.
    #[cfg(feature = "speaker")]
    pub(crate) fn following(self, latest: Arc<Latest>) -> Self {
        let latest = Some(latest);
        Self { latest, ..self }
    }

    /// Whether it is another version of the same file.
    #[cfg(feature = "speaker")]
    pub(super) fn is_replaced_by(&self, other: &Self) -> bool {
        let files = self.latest.as_ref().zip(other.latest.as_ref());
        files.is_some_and(|(a, b)| Arc::ptr_eq(a, b)) && !Arc::ptr_eq(&self.head, &other.head)
    }

    fn new(rate: u32, head: Arc<[Stereo]>) -> Result<Self> {
        check::within("the sample rate", rate, RATES)?;
        let samples = head.as_flattened();
        if let Some(index) = samples.iter().position(|sample| !sample.is_finite()) {
            let problem = format!("must be finite, but is {}", samples[index]);
            return Err(Error::invalid(format!("sample {}", index / 2), problem));
        }
        Ok(Self {
            rate,
            peak: samples
                .iter()
                .fold(0.0, |peak, sample| sample.abs().max(peak)),
            frames: head.len() as u64,
            head,
            tail: None,
            tail_bytes: 0,
            #[cfg(feature = "speaker")]
            latest: None,
        })
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        census.add(&self.head);
        if let Some(tail) = &self.tail {
            census.add_with(&tail.0, |census| census.add_bytes(self.tail_bytes));
        }
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound")
            .field("rate", &self.rate)
            .field("duration", &self.duration())
            .finish_non_exhaustive()
    }
}
