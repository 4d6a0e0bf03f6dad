//! The tail of a streamed sound. It crosses to a browser's worker as its whole file, undecoded.

use std::io::Read;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::source::Source;
use crate::error::Result;
use crate::sound::{Chunks, SoundFile, Stream};

impl Stream for Source {
    fn decode(&self) -> Result<Chunks> {
        super::tail(self.clone())
    }

    fn file(&self) -> Result<SoundFile> {
        let mut bytes = Vec::new();
        let read = self.open()?.0.read_to_end(&mut bytes);
        read.map_err(|cause| self.error(&format!("cannot be read: {cause}")))?;
        let name = match self {
            Self::File(path) | Self::Copy(path, _) => Some(path.display().to_string()),
            Self::Bytes(_) => None,
        };
        Ok(SoundFile { name, bytes })
    }
}

impl Serialize for dyn Stream {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let file = self.file().map_err(ser::Error::custom)?;
        file.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Box<dyn Stream> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SoundFile { name, bytes } = SoundFile::deserialize(deserializer)?;
        Ok(Box::new(match name {
            Some(name) => Source::Copy(PathBuf::from(name), bytes.into()),
            None => Source::Bytes(bytes.into()),
        }))
    }
}

#[cfg(test)]
#[cfg(feature = "speaker")]
mod tests {
    use crate::sound::Sound;
    use crate::wire::{Decoder, Encoder};

    #[test]
    fn a_streamed_sound_crosses_once_and_plays_where_its_file_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("long.wav");
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: 8000,
            bits_per_sample: 8,
            sample_format: hound::SampleFormat::Int,
        };
        let mut file = hound::WavWriter::create(&path, spec).unwrap();
        (0..1_100_000).for_each(|index| file.write_sample((index % 101) as i8).unwrap());
        file.finalize().unwrap();
        let sent = Sound::open(&path).unwrap();
        let frames = sent.to_frames().unwrap();
        let (mut encoder, mut decoder) = (Encoder::default(), Decoder::default());
        let messages = [(); 2].map(|()| encoder.encode(&sent).unwrap());
        folder.close().unwrap();

        assert!(sent.to_frames().is_err(), "it is streamed from its file");
        assert!(messages[1].len() < 40);
        let [_, received] = messages.map(|it| decoder.decode::<Sound>(&it).unwrap());
        assert_eq!(received.duration(), sent.duration());
        assert!(received.to_frames().unwrap() == frames);
    }
}
