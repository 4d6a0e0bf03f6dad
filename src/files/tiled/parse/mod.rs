//! Reads a map and every file that it names, and has the `tiled` crate parse checked copies of them.
//!
//! The crate has no limits and refuses some valid files, so it never sees an original. In a copy, a
//! file is named by an index, and the tile data is left out: `cells` decodes it.

pub(super) mod cells;
pub(super) mod documents;
pub(super) mod images;
mod json;
mod normalise;
mod schema;
pub(super) mod sources;
mod xml;

use std::io;
use std::path::Path;

use crate::error::{Error, Result};
use documents::{Document, Documents};
use sources::index_in;

/// Reads the map called `name`.
pub(super) fn map(documents: &mut Documents, name: &str) -> Result<tiled::Map> {
    let index = normalise::load(documents, name, "map", |error| error)?;
    let mut loader = tiled::Loader::with_reader(Copies(&documents.copies));
    let parsed = loader.load_tmx_map(index.to_string());
    let map = parsed.map_err(|cause| Error::file(&documents.sources.path(name), cause))?;
    // Frees the memory before the world is built.
    for copy in &mut documents.copies {
        copy.text = String::new();
    }
    Ok(map)
}

struct Copies<'a>(&'a [Document]);

impl<'a> tiled::ResourceReader for Copies<'a> {
    type Resource = &'a [u8];
    type Error = io::Error;

    fn read_from(&mut self, path: &Path) -> io::Result<&'a [u8]> {
        let copy = index_in(path).and_then(|index| self.0.get(index));
        Ok(copy.ok_or(io::ErrorKind::NotFound)?.text.as_bytes())
    }
}
