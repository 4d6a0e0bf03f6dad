//! Turns the model of a map into a world, and the objects that a game looks up.

mod builder;
mod editable;
mod kit;
mod layer;
mod object_layer;
mod tile_layer;
mod tiles;
mod walls;
pub(super) mod world;
