//! Sound files. Only this file names symphonia.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use symphonia::core::codecs::audio::{AudioDecoder, well_known::CODEC_ID_MP3};
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::packet::Packet;

use super::disk::{self, MEGABYTE};
use crate::error::panic_message;
use crate::error::{Error, Result};
use crate::sound::{Chunks, RATES, Sound, Stereo};

const MAX_BYTES: u64 = 512 * MEGABYTE;
const MAX_SECONDS: u64 = 2 * 3600;
/// A sound of more frames, about 22 s, is streamed.
const MOST_KEPT_FRAMES: usize = 1 << 20;
/// Of a streamed sound, this many stay decoded, so that it starts and loops on time.
const HEAD_FRAMES: usize = 1 << 16;
const CHUNK_FRAMES: usize = 4096;

impl Sound {
    /// Opens a WAV, Ogg Vorbis, MP3 or FLAC file, in mono or stereo. One that is longer than about
    /// 20 s is streamed from the file as it plays.
    ///
    /// # Errors
    /// The file cannot be read, is in another format, is damaged, or is over 512 MB or two hours.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Source::File(path.as_ref().to_owned()).load()
    }

    /// The same from memory, such as the result of `include_bytes!`.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Source::Bytes(bytes.into().into()).load()
    }
}

#[derive(Clone)]
enum Source {
    File(PathBuf),
    Bytes(Arc<[u8]>),
}

impl Source {
    fn load(self) -> Result<Sound> {
        let mut decoder = self.open()?;
        let mut frames = Vec::new();
        while frames.len() <= MOST_KEPT_FRAMES && self.guard(|| decoder.decode(&mut frames))? {}
        let length = frames.len() as u64 + self.guard(|| decoder.skip_to_end())?;
        self.guard(|| decoder.check_length(length))?;
        let is_long = frames.len() > MOST_KEPT_FRAMES;
        frames.truncate(if is_long { HEAD_FRAMES } else { usize::MAX });
        let sound = Sound::from_stereo(decoder.rate, frames)
            .map_err(|why| self.refusal(why.to_string()))?;
        let tail_bytes = match &self {
            Self::File(_) => 0,
            Self::Bytes(bytes) => bytes.len(),
        };
        Ok(if is_long {
            sound.with_tail(Arc::new(move || self.tail()), tail_bytes, length)
        } else {
            sound
        })
    }

    fn tail(&self) -> Result<Chunks> {
        let (source, mut decoder, mut skip) = (self.clone(), self.open()?, HEAD_FRAMES);
        let mut next = move || {
            let mut chunk = Vec::new();
            while chunk.len() < skip + CHUNK_FRAMES
                && source.guard(|| decoder.decode(&mut chunk))?
            {}
            chunk.drain(..std::mem::take(&mut skip).min(chunk.len()));
            Ok(Some(chunk).filter(|chunk| !chunk.is_empty()))
        };
        Ok(Box::new(std::iter::from_fn(move || next().transpose())))
    }

    fn open(&self) -> Result<Decoder> {
        let (media, size): (Box<dyn MediaSource>, u64) = match self {
            Self::File(path) => disk::open(path).map(|(file, size)| (Box::new(file) as _, size))?,
            Self::Bytes(bytes) => (Box::new(Cursor::new(bytes.clone())), bytes.len() as u64),
        };
        self.guard(|| match size {
            0 => Err("is empty".to_owned()),
            1..=MAX_BYTES => Decoder::new(media),
            _ => Err(format!(
                "is larger than the limit of {} MB",
                MAX_BYTES / MEGABYTE
            )),
        })
    }

    /// symphonia panics on some damaged files.
    fn guard<T>(&self, work: impl FnOnce() -> Result<T, String>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(work))
            .unwrap_or_else(|payload| Err(format!("is damaged: {}", panic_message(&*payload))))
            .map_err(|problem| self.refusal(problem))
    }

    fn refusal(&self, problem: String) -> Error {
        match self {
            Self::File(path) => Error::file(path, problem),
            Self::Bytes(_) => Error::invalid("the sound", problem),
        }
    }
}

struct Decoder {
    format: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    rate: u32,
    /// How many frames its header promises.
    promised: Option<u64>,
    samples: Vec<f32>,
}

impl Decoder {
    fn new(media: Box<dyn MediaSource>) -> Result<Self, String> {
        let stream = MediaSourceStream::new(media, Default::default());
        let probe = symphonia::default::get_probe();
        let format = probe
            .probe(
                &Default::default(),
                stream,
                Default::default(),
                Default::default(),
            )
            .map_err(explain)?;
        let track = format
            .default_track(TrackType::Audio)
            .ok_or("has no sound in it")?;
        let audio = track
            .codec_params
            .as_ref()
            .and_then(|codec| codec.audio())
            .ok_or(UNKNOWN)?;
        let rate = audio.sample_rate.unwrap_or(0);
        if !RATES.contains(&rate) {
            return Err(format!(
                "has {rate} samples a second, which is not from 1,000 to 384,000"
            ));
        }
        // Without a header from its encoder, which also gives the delay, an MP3's length is a guess.
        let is_known = audio.codec != CODEC_ID_MP3 || track.delay.is_some();
        let codec = symphonia::default::get_codecs().make_audio_decoder(audio, &Default::default());
        Ok(Self {
            codec: codec.map_err(explain)?,
            track: track.id,
            rate,
            promised: track.num_frames.filter(|_| is_known),
            samples: Vec::new(),
            format,
        })
    }

    /// Appends a packet's frames, or gives false at the end.
    fn decode(&mut self, frames: &mut Vec<Stereo>) -> Result<bool, String> {
        let Some(packet) = self.next_packet()? else {
            return Ok(false);
        };
        let decoded = self.codec.decode(&packet).map_err(explain)?;
        decoded.copy_to_vec_interleaved(&mut self.samples);
        match decoded.spec().channels().count() {
            1 => frames.extend(self.samples.iter().map(|sample| [*sample; 2])),
            2 => frames.extend_from_slice(self.samples.as_chunks().0),
            count => return Err(format!("has {count} channels; mix it down to stereo")),
        }
        Ok(true)
    }

    /// Counts the frames that are left, which finds most damage without decoding them.
    fn skip_to_end(&mut self) -> Result<u64, String> {
        let mut frames: u64 = 0;
        while let Some(packet) = self.next_packet()? {
            frames = frames.saturating_add(packet.dur.get());
            if frames > MAX_SECONDS * u64::from(self.rate) {
                return Err("is longer than the limit of two hours".to_owned());
            }
        }
        Ok(frames)
    }

    fn check_length(&self, frames: u64) -> Result<(), String> {
        // Encoders disagree by a few packets about the silence at each end.
        let is_short = |promised: &u64| promised.saturating_sub(frames) > CHUNK_FRAMES as u64;
        let seconds = |frames: u64| frames as f64 / f64::from(self.rate);
        match self.promised.filter(is_short) {
            Some(promised) => Err(format!(
                "is cut off or damaged: it has {:.1} s of its {:.1} s",
                seconds(frames),
                seconds(promised)
            )),
            None if frames == 0 => Err("has no sound in it".to_owned()),
            None => Ok(()),
        }
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, String> {
        loop {
            match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => {}
                // A WAV that was written to a pipe has no length, and ends where the file does.
                Err(Fault::IoError(cause)) if cause.kind() == std::io::ErrorKind::UnexpectedEof => {
                    return Ok(None);
                }
                other => return other.map_err(explain),
            }
        }
    }
}

const UNKNOWN: &str = "is not a WAV, Ogg Vorbis, MP3 or FLAC file";

fn explain(fault: Fault) -> String {
    match fault {
        Fault::Unsupported(what) => format!("{UNKNOWN} that can be read ({what})"),
        Fault::ResetRequired => "has several streams in a row; export it as one".to_owned(),
        Fault::IoError(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => {
            "is cut off".to_owned()
        }
        other => format!("is damaged: {other}"),
    }
}
