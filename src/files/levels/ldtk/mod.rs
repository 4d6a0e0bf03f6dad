//! Reads the projects of LDtk 1.0 and later.
//!
//! The editor stores the tiles that its rules produced, so no rule is run. All levels that are open
//! become one map: a layer holds its tiles for every level whose cells line up with its own.

mod definitions;
mod entity;
mod fields;
mod layers;
mod layout;
mod pictures;
mod project;
mod scalar;
mod stack;
mod tileset;

pub(super) use project::read;
