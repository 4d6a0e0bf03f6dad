//! What can be drawn, as plain data: colours, fills, strokes, images, sprites, looks and the
//! layers of a map.

mod color;
mod fill;
mod image;
mod look;
pub(crate) mod map_layer;
mod resample;
mod sprite;
mod stroke;

pub use color::Color;
pub use fill::{Fill, Paint};
pub use image::Image;
pub(crate) use image::Region;
pub(crate) use look::CHAIN_RADIUS;
pub use look::{Figure, Look, Part};
pub(crate) use sprite::Cel;
pub use sprite::{Sampling, Sheet, Sprite, SpriteView};
pub(crate) use stroke::MITER_LIMIT;
pub use stroke::{LineCap, LineJoin, Stroke};
