//! The picture: where things land, strokes, fills, text, particles, the camera, views and lights.

mod animations;
mod camera;
mod cuts;
mod effects;
mod fills;
mod groups;
mod lights;
mod order;
mod particles;
mod placement;
mod scenery;
mod sprites;
mod strokes;
mod support;
mod text;
mod transitions;
mod unseen;
mod views;

#[path = "../support/maps.rs"]
mod maps;
