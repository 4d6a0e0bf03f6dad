//! Joints, and the pointer's hold on a body.

mod build;
pub(super) mod drag;
mod edit;
mod grab;
pub(super) mod table;
