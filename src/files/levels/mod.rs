//! Levels from the Tiled and LDtk editors.
//!
//! `tiled` and `ldtk` each read and check their files into the one `model`. `build` turns that into
//! map layers, bodies and objects, and `collision` makes their colliders. Nothing that reaches the
//! world follows the order of a hash map, so a map gives the same world in every run.

mod build;
mod cells;
mod collision;
mod format;
mod gid;
mod images;
mod info;
mod ldtk;
mod limits;
mod loader;
mod map;
mod model;
mod object;
mod options;
mod properties;
mod sources;
mod tiled;

pub use info::{LayerInfo, LayerKind, LevelInfo};
pub use map::Map;
pub use object::MapObject;
pub use options::MapOptions;
#[cfg(feature = "watch")]
pub(crate) use sources::NamedFile;
