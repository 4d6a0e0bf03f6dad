//! A run's sound, mixed with no device and streamed into a WAV file.

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::lock::ExclusiveFile;
use crate::error::{Error, Result};
use crate::sound::{MixSettings, Mixer, Order, Stereo};

const RATE: u32 = 48_000;
const BLOCK: usize = 480;
/// The format's lengths have 32 bits.
const MAX_FRAMES: u64 = 6 * 3600 * RATE as u64;
/// How long sounds may ring on after the last tick.
const LONGEST_TAIL: u64 = 10 * RATE as u64;

/// It runs in simulated time.
pub(crate) struct Soundtrack {
    /// The writer, or the first error that it met.
    file: hound::Result<hound::WavWriter<BufWriter<ExclusiveFile>>>,
    path: PathBuf,
    mixer: Mixer,
    time: Duration,
    frames: u64,
}

impl Soundtrack {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let format = hound::WavSpec {
            channels: 2,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let create = || {
            let mut file = ExclusiveFile::open(path)?;
            file.empty()?;
            hound::WavWriter::new(BufWriter::new(file), format)
        };
        let file = create().map_err(|why| failure(path, why))?;
        Ok(Self {
            file: Ok(file),
            path: path.to_owned(),
            mixer: Mixer::new(true),
            time: Duration::ZERO,
            frames: 0,
        })
    }

    fn mix_until(&mut self, end: u64) {
        let mut block: [Stereo; BLOCK] = [[0.0; 2]; BLOCK];
        if end > MAX_FRAMES && self.file.is_ok() {
            self.file = Err(io::Error::other("it stops at the format's limit of six hours").into());
        }
        while let Some(file) = self.file.as_mut().ok().filter(|_| self.frames < end) {
            let block = &mut block[..BLOCK.min((end - self.frames) as usize)];
            self.mixer
                .mix(self.frames as f64 / f64::from(RATE), RATE, block);
            self.frames += block.len() as u64;
            let mut samples = block
                .as_flattened()
                .iter()
                .map(|it| (it * 32_767.0).round() as i16);
            if let Err(why) = samples.try_for_each(|sample| file.write_sample(sample)) {
                self.file = Err(why);
            }
        }
    }

    /// A tick that covered `dt` gave these orders.
    pub(crate) fn add(&mut self, dt: Duration, mix_settings: MixSettings, orders: &[Order]) {
        self.time += dt;
        self.mix_until((self.time.as_secs_f64() * f64::from(RATE)).round() as u64);
        for order in std::iter::once(&Order::MixSettings(mix_settings)).chain(orders) {
            self.mixer.post(self.time, order.clone());
        }
        self.mixer.carry_out(|_| true);
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        let end = self.frames + LONGEST_TAIL;
        while self.file.is_ok() && self.frames < end && !self.mixer.has_only_loops() {
            self.mix_until(self.frames + BLOCK as u64);
        }
        self.mixer.stop_all();
        self.mixer.carry_out(|_| true);
        while self.file.is_ok() && !self.mixer.has_only_loops() {
            self.mix_until(self.frames + BLOCK as u64);
        }
        (self.file.and_then(hound::WavWriter::finalize)).map_err(|why| failure(&self.path, why))
    }
}

fn failure(path: &Path, why: hound::Error) -> Error {
    match why {
        hound::Error::IoError(cause) => Error::write(path, cause),
        other => Error::write(path, io::Error::other(other)),
    }
}
