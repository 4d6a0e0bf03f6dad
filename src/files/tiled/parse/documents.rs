//! All that has been read of a map so far, and the reading of one more file.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::cells::Cells;
use super::images::Images;
use super::json;
use super::sources::{BLANK_TILESET, RULE_TILESET, Sources};
use crate::error::{Error, Result};
use crate::files::text;
use crate::files::tiled::limits::{Budget, MAX_DOCUMENT_BYTES, MAX_FILE_DEPTH, Warnings};

/// A map, a tileset or a template, rewritten so that the `tiled` crate can safely parse it.
#[derive(Debug, Default)]
pub(crate) struct Document {
    pub text: String,
    /// What it holds, and so what each instance of a template adds.
    pub elements: u64,
    pub text_bytes: u64,
    /// The first gid of each of its tilesets.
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
    /// Into `copies`, by a file's name and root element.
    pub(super) indices: HashMap<(String, &'static str), usize>,
    /// The files that are being read, each named by the one before.
    pub(super) open: Vec<String>,
}

impl Documents {
    /// Reads a map, a tileset or a template.
    pub(super) fn read(&mut self, name: &str) -> Result<Arc<[u8]>> {
        let refuse = |problem: &str| Err(Error::file(&self.sources.path(name), problem));
        if self.open.iter().any(|open| open == name) {
            return refuse("it refers to itself, in a cycle");
        }
        if self.open.len() == MAX_FILE_DEPTH {
            return refuse(&format!(
                "files name each other past the limit of {MAX_FILE_DEPTH} levels"
            ));
        }
        if name == RULE_TILESET {
            let warning = "the tiles for automapping rules are not drawn";
            self.warnings.add(warning.to_owned());
            return Ok(BLANK_TILESET.into());
        }
        (self.sources).read(name, MAX_DOCUMENT_BYTES, &mut self.budget)
    }
}

/// A file's text as XML, and whether it was converted from JSON. It stands for the element `root`.
pub(super) fn as_xml<'a>(bytes: &'a [u8], root: &str) -> Result<(Cow<'a, str>, bool), String> {
    let text = text::decode(bytes)?;
    match text.trim_start().chars().next() {
        None => Err("the file is empty".to_owned()),
        Some('<') => Ok((text, false)),
        Some('{') if root == "map" => Err(
            "this is JSON; open the map in Tiled and save it as .tmx, with File > Save As"
                .to_owned(),
        ),
        Some('{') => Ok((json::to_xml(&text, root)?.into(), true)),
        Some(_) => Err(format!("this is not a Tiled {root}: it is not XML")),
    }
}
