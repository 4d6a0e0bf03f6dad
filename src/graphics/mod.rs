//! What can be drawn, as plain data: colours, fills, strokes, images, sprites, looks, particles
//! and the layers of a map.

mod color;
pub(crate) mod decal;
mod decoded;
mod emission;
mod fill;
pub(crate) mod grid;
mod image;
mod look;
pub(crate) mod map_layer;
mod mosaic;
mod particles;
mod resample;
mod sprite;
mod stroke;

pub use color::Color;
pub(crate) use decoded::DecodedImages;
pub(crate) use emission::Emission;
pub use emission::ParticleView;
pub use fill::{Fill, Paint};
pub use grid::TileId;
pub use image::Image;
pub(crate) use image::Region;
pub(crate) use look::CHAIN_RADIUS;
pub use look::{Figure, Look, Part};
pub(crate) use mosaic::Mosaic;
pub use particles::Particles;
pub(crate) use sprite::Cel;
pub use sprite::{Sampling, Sheet, Sprite, SpriteView};
pub(crate) use stroke::MITER_LIMIT;
pub use stroke::{LineCap, LineJoin, Stroke};
