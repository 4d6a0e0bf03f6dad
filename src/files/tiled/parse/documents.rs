//! Reads a map and every file that it names, and has the `tiled` crate parse their checked copies.
//!
//! The crate has no limits and refuses some valid files, so it never sees an original. In a copy,
//! a file is named by its index here, and the tile data is left out: it is decoded into `cells`.

use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::cells::Cells;
use super::images::Images;
use super::normalise::Normaliser;
use super::sources::{BLANK_TILESET, RULE_TILESET, Sources};
use super::xml::Xml;
use crate::error::{Error, Result};
use crate::files::text;
use crate::files::tiled::limits::{Budget, MAX_DOCUMENT_BYTES, MAX_FILE_DEPTH, Warnings};

/// A checked copy of a map, a tileset or a template.
#[derive(Debug, Default)]
pub(crate) struct Document {
    pub text: String,
    /// What it holds, and so what each instance of a template adds.
    pub elements: u64,
    pub text_bytes: u64,
    /// The first tile number of each of its tilesets.
    pub first_gids: Vec<u32>,
}

#[derive(Debug, Default)]
pub(crate) struct Documents {
    pub sources: Sources,
    pub budget: Budget,
    pub warnings: Warnings,
    pub images: Images,
    /// One for each tile layer, in the order of the file.
    pub cells: Vec<Cells>,
    /// The map is the first.
    pub copies: Vec<Document>,
    indices: HashMap<(String, &'static str), usize>,
    /// The files that are being read, each named by the one before.
    open: Vec<String>,
}

impl Documents {
    /// Reads the map called `name`.
    pub(crate) fn parse(sources: Sources, name: &str) -> Result<(Self, tiled::Map)> {
        let mut documents = Self {
            sources,
            ..Self::default()
        };
        let index = documents.load(name, "map", |error| error)?;
        let mut loader = tiled::Loader::with_reader(Copies(&documents.copies));
        let parsed = loader.load_tmx_map(index.to_string());
        let map = parsed.map_err(|cause| Error::file(&documents.sources.path(name), cause))?;
        for copy in &mut documents.copies {
            copy.text = String::new();
        }
        Ok((documents, map))
    }

    /// The index of the copy of a file whose root is the element `root`. `unreadable` adds the
    /// place that named it to an error that is not about its content.
    pub(crate) fn load(
        &mut self,
        name: &str,
        root: &'static str,
        unreadable: impl Fn(Error) -> Error,
    ) -> Result<usize> {
        let key = (name.to_owned(), root);
        if let Some(index) = self.indices.get(&key) {
            return Ok(*index);
        }
        let path = self.sources.path(name);
        let refuse = |problem: &str| Error::file(&path, problem);
        if self.open.iter().any(|open| open == name) {
            return Err(unreadable(refuse("it refers to itself, in a cycle")));
        }
        if self.open.len() == MAX_FILE_DEPTH {
            let problem =
                format!("files name each other past the limit of {MAX_FILE_DEPTH} levels");
            return Err(unreadable(refuse(&problem)));
        }
        let bytes = self.read(name).map_err(unreadable)?;
        let mut text = text::decode(&bytes).map_err(|problem| refuse(&problem))?;
        let is_json = match text.trim_start().chars().next() {
            None => return Err(refuse("the file is empty")),
            Some('<') => false,
            Some('{') if root == "map" => {
                return Err(refuse(
                    "this is JSON; open the map in Tiled and save it as .tmx, with File > Save As",
                ));
            }
            Some('{') => true,
            Some(_) => {
                return Err(refuse(&format!(
                    "this is not a Tiled {root}: it is not XML"
                )));
            }
        };
        if is_json {
            let converted = super::json::to_xml(&text, root);
            text = converted.map_err(|problem| refuse(&problem))?.into();
        }

        let index = self.copies.len();
        self.copies.push(Document::default());
        self.open.push(name.to_owned());
        let xml = Xml::new(&text, path, !is_json);
        self.copies[index] = Normaliser::run(self, xml, name, root)?;
        self.open.pop();
        self.indices.insert(key, index);
        Ok(index)
    }

    fn read(&mut self, name: &str) -> Result<Arc<[u8]>> {
        if name == RULE_TILESET {
            let warning = "the tiles for automapping rules are not drawn";
            self.warnings.add(warning.to_owned());
            return Ok(BLANK_TILESET.into());
        }
        (self.sources).read(name, MAX_DOCUMENT_BYTES, &mut self.budget)
    }
}

/// The index that stands for a file in a copy.
pub(crate) fn index_in(path: &Path) -> Option<usize> {
    path.file_name()?.to_str()?.parse().ok()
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
