//! Characters: kinematic or dynamic bodies that walk.

mod dynamic;
pub(super) mod gait;
pub(super) mod obstacle;
mod step;
pub(super) mod stride;
mod surroundings;
mod walk;
