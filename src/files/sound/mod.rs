//! Sound files. Only this module names symphonia.

#[cfg(feature = "speaker")]
mod container;
#[cfg(feature = "speaker")]
mod decoder;
#[cfg(feature = "speaker")]
mod load;
#[cfg(feature = "speaker")]
mod mp3;
#[cfg(not(feature = "speaker"))]
mod silent;
mod source;
mod stream;

use std::path::Path;

use crate::error::Result;
use crate::sound::Sound;
#[cfg(feature = "speaker")]
use load::{load, tail};
#[cfg(not(feature = "speaker"))]
use silent::{load, tail};
use source::Source;

impl Sound {
    /// Opens a WAV, Ogg Vorbis, MP3 or FLAC file, in mono or stereo. One that is longer than about
    /// 20 s is streamed from the file as it plays. A little damage is skipped, with a warning.
    ///
    /// The `sound` feature reads all four, and `speaker` the first two. With neither, the file must
    /// exist, but is not decoded: the sound is silent, and its [duration](Self::duration) is zero.
    ///
    /// # Errors
    /// The file cannot be read, is in another format, is cut off or badly damaged, or is over 512 MB
    /// or two hours.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        load(Source::File(path.as_ref().to_owned()))
    }

    /// The same from memory, such as the result of `include_bytes!`.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        load(Source::Bytes(bytes.into().into()))
    }
}
