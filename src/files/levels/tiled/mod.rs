//! Reads Tiled's maps, tilesets and templates, back to Tiled 0.9.
//!
//! `xml` and `json` each parse a file into the same elements, so what those mean is said once.

mod data;
mod element;
mod json;
mod map;
mod object;
mod properties;
mod reader;
mod tileset;
mod xml;

pub(super) use map::read;
pub(super) use reader::Syntax;
