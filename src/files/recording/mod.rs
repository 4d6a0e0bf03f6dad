//! Recordings: each tick's input, and hashes that prove a replay exact.
//!
//! A recording only grows at its end, so any beginning of one is a recording too.
//! `docs/file-formats.md` is the reference.

mod entry;
mod header;
mod reader;
mod recorder;
mod replay;
mod writer;

pub use reader::Recording;
pub use recorder::Recorder;

const MAX_FILE_BYTES: u64 = 1024 * super::disk::MEGABYTE;

/// Ticks between two hashes, as they are written.
const CHECK_EVERY: u64 = 30;

/// Ticks between two hashes, as they are accepted. A short file therefore cannot claim a long run.
const MAX_UNCHECKED_TICKS: u64 = 256;
