//! Turns a parsed map into a world, and the objects that a game looks up.

pub(super) mod layers;
mod object_layer;
mod tile_layer;
mod tiles;
