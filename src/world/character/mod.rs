//! Characters: kinematic bodies that walk.

pub(super) mod obstacle;
mod step;
pub(super) mod stride;
mod surroundings;
mod walk;
