//! Decodes a sound file packet by packet. An error here is the problem alone, without the file's name.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadBytes};
use symphonia::core::packet::Packet;

use super::container::Container;
use super::mp3::{Mp3, Verdict};
use super::source::Bytes;
use crate::error::panic_message;
use crate::sound::{RATES, Stereo};

const MAX_SECONDS: u64 = 2 * 3600;
/// Encoders disagree by a few packets about the silence at each end.
const LENGTH_TOLERANCE: u64 = 4096;
/// A sound is refused if more than one frame in this many is lost.
const FRAMES_PER_LOSS: u64 = 10;
/// So few bytes after an MP3 are its closing tag, and not another MP3.
const CLOSING_TAG_BYTES: u64 = 512;
const KNOWN: &str = "WAV, Ogg Vorbis, MP3 or FLAC";
/// What to add to the refusal of a file whose first bytes do not tell its format.
const LEFT_OUT: &str = if cfg!(all(feature = "flac", feature = "mp3")) {
    ""
} else {
    "; MP3 and FLAC need Tickframe's `mp3` and `flac` features"
};

pub(super) struct Decoder {
    pub rate: u32,
    /// `None` after the end.
    stream: Option<Stream>,
    /// The frames that could not be decoded, or that are missing between others.
    lost: u64,
    samples: Vec<f32>,
}

/// One run of packets with its codec. A file has one, unless it is several MP3s that were joined.
struct Stream {
    format: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    parameters: AudioCodecParameters,
    track: u32,
    rate: u32,
    mp3: Option<Mp3>,
    /// How many frames its header promises.
    promised: Option<u64>,
    /// How many its packets have had so far, and where the last says that it ends.
    counted: u64,
    end: u64,
}

impl Decoder {
    pub(super) fn new(bytes: Box<dyn Bytes>, size: u64) -> Result<Self, String> {
        let container = Container::open(bytes, size).map_err(|cause| explain(cause.into()))?;
        // symphonia looks for an MP3 anywhere in a file, and may find what looks like one.
        if let Some(name) = container.foreign {
            return Err(format!("is not a {KNOWN} file: it is {name}"));
        }
        if let Some(feature) = container.missing_feature {
            let format = feature.to_ascii_uppercase();
            return Err(format!(
                "is {format}; turn on Tickframe's `{feature}` feature, or save it as Ogg Vorbis"
            ));
        }
        if container.is_cut_off {
            return Err("is cut off: its last Ogg page is missing".to_owned());
        }
        let stream = Stream::new(MediaSourceStream::new(container.media, Default::default()))?;
        Ok(Self {
            rate: stream.rate,
            stream: Some(stream),
            lost: 0,
            samples: Vec::new(),
        })
    }

    /// Appends a packet's frames, or gives false at the end. A damaged packet gives silence, so what
    /// follows it keeps its time.
    pub(super) fn decode(&mut self, frames: &mut Vec<Stereo>) -> Result<bool, String> {
        let (Some(packet), Some(stream)) = (self.next_packet()?, &mut self.stream) else {
            return Ok(false);
        };
        let channels = guard(|| {
            let decoded = stream.codec.decode(&packet).map_err(explain)?;
            decoded.copy_to_vec_interleaved(&mut self.samples);
            Ok(decoded.spec().channels().count())
        });
        match channels {
            Ok(1) => frames.extend(self.samples.iter().map(|sample| [*sample; 2])),
            Ok(2) => frames.extend_from_slice(self.samples.as_chunks().0),
            Ok(count) => return Err(format!("has {count} channels; mix it down to stereo")),
            Err(_) => {
                stream.codec.reset();
                self.lost += packet.dur.get();
                frames.resize(frames.len() + packet.dur.get() as usize, [0.0; 2]);
            }
        }
        Ok(true)
    }

    /// Counts the frames that are left, which finds most damage without decoding them.
    pub(super) fn skip_to_end(&mut self) -> Result<u64, String> {
        let mut frames: u64 = 0;
        while let Some(packet) = self.next_packet()? {
            frames = frames.saturating_add(packet.dur.get());
            if frames > MAX_SECONDS * u64::from(self.rate) {
                return Err("is longer than the limit of two hours".to_owned());
            }
        }
        Ok(frames)
    }

    /// Refuses a file of this many `frames` if too little of it is left to play.
    pub(super) fn check_damage(&self, frames: u64) -> Result<(), String> {
        if self.lost > frames / FRAMES_PER_LOSS {
            let lost = self.seconds(self.lost);
            Err(format!("is damaged: {lost:.2} s of it cannot be decoded"))
        } else if frames == 0 {
            Err("has no sound in it".to_owned())
        } else {
            Ok(())
        }
    }

    /// What has been skipped so far.
    pub(super) fn damage(&self) -> Option<String> {
        let lost = self.seconds(self.lost);
        (self.lost > 0).then(|| format!("is damaged, so {lost:.2} s of it are skipped"))
    }

    fn seconds(&self, frames: u64) -> f64 {
        frames as f64 / f64::from(self.rate)
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, String> {
        while let Some(stream) = &mut self.stream {
            if let Some(packet) = stream.next_packet()? {
                return Ok(Some(packet));
            }
            let (counted, end) = (stream.counted, stream.end);
            let promised = stream.promised.unwrap_or(0);
            if promised.saturating_sub(end) > LENGTH_TOLERANCE {
                let (has, of) = (self.seconds(counted), self.seconds(promised));
                return Err(format!(
                    "is cut off or damaged: it has {has:.1} s of its {of:.1} s"
                ));
            }
            if promised.saturating_sub(counted) > LENGTH_TOLERANCE {
                self.lost += promised - counted;
            }
            self.stream = self.stream.take().and_then(Stream::into_next);
            if let Some(next) = self.stream.as_ref().filter(|it| it.rate != self.rate) {
                return Err(mixed_rates(self.rate, next.rate));
            }
        }
        Ok(None)
    }
}

impl Stream {
    fn new(bytes: MediaSourceStream<'static>) -> Result<Self, String> {
        let (hint, options, metadata) = Default::default();
        let format = symphonia::default::get_probe().probe(&hint, bytes, options, metadata);
        let format = format.map_err(explain)?;
        let track = format.default_track(TrackType::Audio);
        let track = track.ok_or("has no sound in it")?;
        let parameters = track.codec_params.as_ref().and_then(|codec| codec.audio());
        let parameters = parameters.ok_or_else(|| format!("is not a {KNOWN} file"))?;
        let rate = parameters.sample_rate.unwrap_or(0);
        if !RATES.contains(&rate) {
            return Err(format!(
                "has {rate} samples a second, which is not from 1,000 to 384,000"
            ));
        }
        let mp3 = (parameters.codec == CODEC_ID_MP3).then(|| Mp3::new(track, rate));
        let is_guess = mp3.as_ref().is_some_and(|mp3| !mp3.is_gapless);
        Ok(Self {
            codec: codec_for(parameters)?,
            parameters: parameters.clone(),
            track: track.id,
            rate,
            mp3,
            promised: track.num_frames.filter(|_| !is_guess),
            counted: 0,
            end: 0,
            format,
        })
    }

    /// The MP3 that was joined to this one, with its own tags and its own silence to trim.
    fn into_next(self) -> Option<Self> {
        self.mp3.filter(Mp3::has_ended)?;
        let bytes = self.format.into_inner();
        let rest = bytes.byte_len()?.saturating_sub(bytes.pos());
        (rest > CLOSING_TAG_BYTES).then(|| Self::new(bytes).ok())?
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, String> {
        while !self.mp3.as_ref().is_some_and(Mp3::has_ended) {
            let mut packet = match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track => packet,
                Ok(Some(_)) => continue,
                Ok(None) => break,
                // Whether that is too early is for the promised length to say.
                Err(Fault::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => break,
                Err(fault) => return Err(explain(fault)),
            };
            match self.mp3.as_mut().map(|mp3| mp3.follow(&mut packet)) {
                None | Some(Verdict::Sound) => {}
                Some(Verdict::NewChannels) => self.codec = codec_for(&self.parameters)?,
                Some(Verdict::Stray) => continue,
                Some(Verdict::OtherRate(rate)) => return Err(mixed_rates(self.rate, rate)),
            }
            self.counted = self.counted.saturating_add(packet.dur.get());
            let end = packet.dur.get().saturating_add_signed(packet.pts.get());
            self.end = end.max(self.counted);
            return Ok(Some(packet));
        }
        Ok(None)
    }
}

/// symphonia panics on some damaged files.
pub(super) fn guard<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|payload| Err(format!("is damaged: {}", panic_message(&*payload))))
}

fn codec_for(parameters: &AudioCodecParameters) -> Result<Box<dyn AudioDecoder>, String> {
    let codecs = symphonia::default::get_codecs();
    (codecs.make_audio_decoder(parameters, &Default::default())).map_err(explain)
}

fn mixed_rates(first: u32, second: u32) -> String {
    format!("joins MP3s of {first} and {second} samples a second; export it as one")
}

fn explain(fault: Fault) -> String {
    match fault {
        Fault::Unsupported(what) => {
            format!("is not a {KNOWN} file that can be read ({what}){LEFT_OUT}")
        }
        Fault::ResetRequired => "has several streams in a row; export it as one".to_owned(),
        Fault::IoError(cause) if cause.kind() == ErrorKind::UnexpectedEof => {
            "is cut off".to_owned()
        }
        Fault::IoError(cause) => format!("cannot be read: {cause}"),
        other => format!("is damaged: {other}"),
    }
}
