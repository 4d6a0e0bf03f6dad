//! What can be drawn, as plain data: colours, images, sprites, looks and the layers of a map.

mod color;
mod image;
mod look;
pub(crate) mod map_layer;
mod sprite;

pub use color::Color;
pub use image::Image;
pub(crate) use image::Region;
pub(crate) use look::CHAIN_RADIUS;
pub use look::{Figure, Look, Part};
pub(crate) use sprite::Cel;
pub use sprite::{Sampling, Sheet, Sprite, SpriteView};
