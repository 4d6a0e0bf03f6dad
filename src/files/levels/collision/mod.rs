//! Turns the shapes of tiles and objects into colliders.

mod merge;
pub(super) mod outline;
mod slopes;
pub(super) mod solids;
