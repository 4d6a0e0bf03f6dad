//! Recordings: each tick's input, and hashes that prove a replay exact.
//!
//! A recording only grows at its end, so any beginning of one is a recording too.
//! `docs/file-formats.md` is the reference.

mod destination;
mod difference;
mod digest;
mod entry;
mod header;
mod queue;
mod reader;
mod recorder;
mod reload;
mod replay;
mod writer;

pub use difference::Difference;
pub use reader::Recording;
pub use recorder::Recorder;
pub(crate) use replay::Replay;
pub(crate) use writer::RecordingWriter;
