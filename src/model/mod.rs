//! Definitions, which a world makes live: bodies, colliders, joints and the camera.

mod body;
mod camera;
mod collider;
mod framing;
mod joint;
pub(crate) mod matter;
mod rig;
mod shake;
mod zone;

pub use body::{Body, BodyType};
pub use camera::Camera;
pub(crate) use camera::{camera_axis, upright_extent};
pub use collider::{Collider, CombineRule, Layers, Material};
pub(crate) use framing::Framing;
pub use joint::{Joint, JointType};
pub(crate) use joint::{JointKind, Motor};
pub(crate) use rig::{Rig, Shot};
pub(crate) use shake::Shakes;
pub use zone::{Field, Fluid};
