//! Bodies: their records, their coming and going, and how they are read and changed.

pub(super) mod edit;
pub(super) mod fall;
pub(super) mod lifecycle;
pub(super) mod read;
pub(super) mod registry;
