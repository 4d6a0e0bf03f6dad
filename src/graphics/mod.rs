//! What can be drawn, as plain data: colours, fills, strokes, images, sprites, looks, particles
//! and the layers of a map.

pub(crate) mod animation;
mod cel;
mod color;
pub(crate) mod cursor;
mod cutting;
pub(crate) mod decal;
mod decoded;
mod emission;
mod fill;
pub(crate) mod grid;
mod image;
mod look;
pub(crate) mod map_layer;
mod mosaic;
pub(crate) mod nine_slice;
mod particles;
pub(crate) mod replacement;
mod resample;
mod sheet;
mod sprite;
mod stroke;
mod thumbnail;

pub(crate) use cel::Cel;
pub use color::Color;
pub use cursor::Cursor;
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
pub use sheet::Sheet;
pub use sprite::{Sampling, Sprite, SpriteView};
pub(crate) use stroke::MITER_LIMIT;
pub use stroke::{LineCap, LineJoin, Stroke};
