//! Files: scenes, Tiled maps, images, animations and recordings.
//!
//! A file is never trusted. Its size is checked before anything is allocated for it, and a refusal
//! names the file, the place and the cause.

mod crowding;
mod disk;
mod gif;
mod image;
mod json;
mod recording;
mod scene;
mod spelling;
mod text;
mod tiled;

pub use self::gif::Gif;
pub use self::tiled::{Map, MapObject};
pub use recording::{Recorder, Recording};
