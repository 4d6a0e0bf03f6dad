//! Turns a parsed map into a world, and the objects that a game looks up.

mod builder;
mod editable;
mod kit;
mod layer;
pub(super) mod level;
mod object_layer;
mod tile_layer;
mod tiles;
mod walls;
