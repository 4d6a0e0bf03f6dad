//! All that has been read of a map so far, and the reading of one more file.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::cells::Cells;
use super::images::Images;
use super::json::{self, Origin};
use super::sources::{BLANK_TILESET, RULE_TILESET, Sources};
use crate::error::{Error, Result};
use crate::files::json::Strict;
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
    /// The same files, from the map's folder.
    pub(super) open_from_map: Vec<String>,
    /// Whether the editor that saved the map takes its parallax origin as the manual does.
    pub subtracts_parallax_origin: bool,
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

/// A file's text as XML, with its origin if that is JSON. It stands for the element `root`.
pub(super) fn as_xml<'a>(
    bytes: &'a [u8],
    root: &str,
) -> Result<(Cow<'a, str>, Option<Origin>), String> {
    let text = text::decode(bytes)?;
    match text.trim_start().chars().next() {
        None => Err("the file is empty".to_owned()),
        Some('<') => Ok((text, None)),
        Some('{' | '/') => {
            let (xml, origin) = json::to_xml(text.into_owned(), root)?;
            Ok((xml.into(), Some(origin)))
        }
        Some(_) => Err(format!("this is not a Tiled {root}: it is not XML or JSON")),
    }
}

/// Whether a file is Tiled's, and not a scene, as far as its beginning and its keys tell.
pub(crate) fn is_tiled(bytes: &[u8]) -> bool {
    let text = text::decode(bytes).unwrap_or_default();
    if text.trim_start().starts_with('<') {
        return text.contains("<map");
    }
    let keys = ["tilewidth", "tilesets", "tiledversion"];
    let json = Strict::new(text.into_owned(), json::MAX_DEPTH);
    json.and_then(|json| json.read(|root| Ok(keys.iter().any(|key| root.peek(key).is_some()))))
        == Ok(true)
}
