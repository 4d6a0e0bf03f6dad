//! Colliders: from our shapes and materials to rapier's.

pub(super) mod build;
mod decompose;
pub(super) mod outline;
pub(super) mod user_data;
