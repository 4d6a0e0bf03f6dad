//! Maps from the Tiled editor.
//!
//! `parse` reads and checks the files. `build` turns the result into map layers, bodies and objects,
//! and `collision` makes their colliders. Nothing that reaches the world follows the order of a hash
//! map, so a map gives the same world in every run.

mod build;
mod collision;
mod gid;
mod limits;
mod map;
mod object;
mod options;
mod parse;
mod properties;

pub use map::Map;
pub use object::MapObject;
pub use options::MapOptions;
