//! Plain data: what a body is made of, how it looks, what a snapshot holds and what a frame draws.

mod body;
mod camera;
mod collider;
mod color;
pub(crate) mod draw_list;
mod image;
mod joint;
mod look;
pub(crate) mod polygon;
pub(crate) mod scenery;
mod shape;
pub(crate) mod snapshot;
mod sprite;

pub use body::{Body, BodyType};
pub use camera::Camera;
pub use collider::{Collider, Layers};
pub use color::Color;
pub use image::Image;
pub(crate) use image::Region;
pub use joint::Joint;
pub(crate) use joint::{JointKind, Motor};
pub use look::{Figure, Look, Part};
pub use shape::Shape;
pub(crate) use sprite::Cel;
pub use sprite::{Sampling, Sheet, Sprite, SpriteView};
