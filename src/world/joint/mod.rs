//! Joints, and dragging a body with the pointer (Box2D's mouse joint).

pub(super) mod assembly;
pub(super) mod build;
pub(super) mod drag;
mod edit;
mod energy;
pub(super) mod geometry;
mod grab;
pub(super) mod load;
pub(super) mod read;
mod step;
pub(super) mod table;
pub(super) mod tuning;
