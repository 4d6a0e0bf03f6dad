//! Joints, and the pointer's hold on a body.

pub(super) mod drag;
pub(super) mod edit;
