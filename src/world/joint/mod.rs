//! Joints, and the pointer's hold on a body.

pub(super) mod build;
pub(super) mod drag;
mod edit;
mod grab;
pub(super) mod table;
