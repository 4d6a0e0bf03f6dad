//! Definitions, which a world makes live: bodies, colliders, joints and the camera.

mod body;
mod camera;
mod collider;
mod joint;

pub use body::{Body, BodyType};
pub use camera::Camera;
pub use collider::{Collider, CombineRule, Layers, Material};
pub use joint::{Joint, JointType};
pub(crate) use joint::{JointKind, Motor};
