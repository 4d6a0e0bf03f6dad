//! Atlases: frames, animations and slices by name.

mod contents;
mod foreign;
mod json;
mod named;
mod read;

pub use named::Atlas;
