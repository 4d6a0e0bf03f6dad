//! Bodies: their records, their coming and going, and how they are read and changed.

mod animation;
pub(super) mod edit;
mod explosion;
pub(super) mod fall;
mod lifecycle;
pub(super) mod lost;
mod properties;
pub(super) mod read;
pub(super) mod registry;
