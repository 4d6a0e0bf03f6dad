//! The picture: where things land, strokes, fills, text, particles and the camera.

mod camera;
mod effects;
mod fills;
mod order;
mod particles;
mod placement;
mod scenery;
mod strokes;
mod support;
mod text;
mod unseen;

#[path = "../support/maps.rs"]
mod maps;
