//! A picture as a decoder gives it, and what all decoders share.

use std::fmt::Display;

use crate::error::Error;
use crate::files::disk::MEGABYTE;

pub(super) struct Stored {
    /// Row by row, with one byte for each channel.
    pub samples: Vec<u8>,
    /// Gray or red, green and blue, and then alpha if it has any.
    pub channels: usize,
    pub exif: Option<Vec<u8>>,
}

/// The most that a decoder's own buffers may take, in proportion to the file and to its `pixels`.
pub(super) fn memory_limit(file: &[u8], pixels: u64) -> u64 {
    MEGABYTE + 4 * (file.len() as u64 + pixels)
}

/// Reading from memory can fail only by running out.
pub(super) fn cut_off(what: &str) -> Error {
    Error::invalid(what, "is cut off")
}

pub(super) fn damaged(what: &str, cause: impl Display) -> Error {
    Error::invalid(
        what,
        format!("is damaged: {:.200}", cause.to_string().trim()),
    )
}
