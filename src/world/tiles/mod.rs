//! A map's tiles as a game reads and changes them.

pub(super) mod edit;
pub(super) mod read;
pub(super) mod source;
