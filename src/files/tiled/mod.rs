//! Maps from the Tiled editor.
//!
//! `documents` reads the files and has the `tiled` crate parse checked copies of them. `layers` then
//! turns the result into scenery, bodies and objects. Nothing that reaches the world follows the
//! order of a hash map, so a map gives the same world in every run.

mod cells;
mod documents;
mod images;
mod json;
mod layers;
mod limits;
mod map;
mod merge;
mod normalise;
mod object;
mod object_layer;
mod outline;
mod properties;
mod schema;
mod slopes;
mod solids;
mod sources;
mod tile_layer;
mod tiles;
mod xml;

pub use map::Map;
pub use object::MapObject;
