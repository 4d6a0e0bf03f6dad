//! Aseprite's own files. Each frame's visible layers are put together as the editor exports them.
//!
//! The `aseprite-loader` crate is not used: it leaves out the opacity of cels, hidden groups and
//! tilemaps, and panics on damaged pixels.

mod blend;
mod bytes;
mod chunks;
mod compose;
mod document;
mod pixels;

pub(super) use compose::Composer;
pub(super) use document::{Document, Slice, Tag};

/// What is wrong with a file, and in which frame or layer.
type Outcome<T> = Result<T, String>;

pub(super) fn is_aseprite(file: &[u8]) -> bool {
    matches!(file, [_, _, _, _, 0xe0, 0xa5, ..])
}
