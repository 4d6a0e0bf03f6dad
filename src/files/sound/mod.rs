//! Sound files. Only this module names symphonia.

#[cfg(feature = "sound")]
mod container;
#[cfg(feature = "sound")]
mod decoder;
#[cfg(feature = "sound")]
mod load;
#[cfg(feature = "sound")]
mod mp3;
#[cfg(not(feature = "sound"))]
mod silent;
mod source;

use std::path::Path;

use crate::error::Result;
use crate::sound::Sound;
#[cfg(feature = "sound")]
use load::load;
#[cfg(not(feature = "sound"))]
use silent::load;
use source::Source;

impl Sound {
    /// Opens a WAV, Ogg Vorbis, MP3 or FLAC file, in mono or stereo. One that is longer than about
    /// 20 s is streamed from the file as it plays. A little damage is skipped, with a warning.
    ///
    /// Without the `sound` feature the file must exist, but is not decoded: the sound is silent, and
    /// its [duration](Self::duration) is zero.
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
