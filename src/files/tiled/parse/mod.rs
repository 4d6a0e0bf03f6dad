//! Reads a map and every file that it names.

pub(super) mod cells;
pub(super) mod documents;
pub(super) mod images;
mod json;
mod normalise;
mod schema;
pub(super) mod sources;
mod xml;
