//! Vectors, poses, shapes, bit sets and random numbers. Metres and radians; y points up.

pub(crate) mod bits;
pub(crate) mod check;
pub(crate) mod clip;
mod ease;
pub(crate) mod outline;
pub(crate) mod polygon;
pub mod portable;
mod pose;
mod rect;
mod rng;
mod shape;

pub use ease::Ease;
pub(crate) use glam::Affine2;
pub use glam::{Vec2, vec2};
pub use pose::Pose;
pub use rect::Rect;
pub use rng::Rng;
pub use shape::Shape;
