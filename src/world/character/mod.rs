//! Characters: kinematic bodies that walk.

pub(super) mod definition;
mod walk;
