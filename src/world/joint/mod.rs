//! Joints, and dragging a body with the pointer (Box2D's mouse joint).

pub(super) mod assembly;
pub(super) mod breaking;
pub(super) mod build;
mod closing;
pub(super) mod drag;
mod edit;
mod energy;
pub(super) mod geometry;
mod grab;
pub(super) mod island;
pub(super) mod load;
mod load_cache;
pub(super) mod read;
mod step;
mod substeps;
pub(super) mod table;
mod transfer;
pub(super) mod tuning;
mod winch;
