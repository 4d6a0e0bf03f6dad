//! Where a sound's bytes come from. A streamed sound reads them again each time that it plays.

use std::io::{Cursor, Read, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::files::disk::{self, MEGABYTE};

pub(super) const MAX_BYTES: u64 = 512 * MEGABYTE;

pub(super) trait Bytes: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> Bytes for T {}

#[derive(Clone)]
pub(super) enum Source {
    File(PathBuf),
    Bytes(Arc<[u8]>),
    /// A file as it was when it was read, since it may be saved again while it is streamed, or
    /// as it was sent to a worker.
    Copy(PathBuf, Arc<[u8]>),
}

impl Source {
    /// Its bytes, and how many there are.
    pub(super) fn open(&self) -> Result<(Box<dyn Bytes>, u64)> {
        let in_memory = |it: &Arc<[u8]>| (Box::new(Cursor::new(it.clone())) as _, it.len() as u64);
        let (bytes, size) = match self {
            Self::File(path) => disk::open(path).map(|(file, size)| (Box::new(file) as _, size))?,
            Self::Bytes(bytes) | Self::Copy(_, bytes) => in_memory(bytes),
        };
        let megabytes = MAX_BYTES / MEGABYTE;
        match size {
            0 => Err(self.error("is empty")),
            1..=MAX_BYTES => Ok((bytes, size)),
            _ => Err(self.error(&format!("is larger than the limit of {megabytes} MB"))),
        }
    }

    pub(super) fn error(&self, problem: &str) -> Error {
        match self {
            Self::File(path) | Self::Copy(path, _) => Error::file(path, problem),
            Self::Bytes(_) => Error::invalid("the sound", problem),
        }
    }
}
