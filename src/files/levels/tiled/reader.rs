//! Opens the files that a map names, each once, and knows which one is being read.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::element::{Document, Element};
use super::{json, xml};
use crate::error::{Error, Result};
use crate::files::json::Strict;
use crate::files::levels::limits::{MAX_FILE_DEPTH, MAX_JSON_DEPTH};
use crate::files::levels::loader::Loader;
use crate::files::levels::model::{ObjectData, Tileset};
use crate::files::levels::sources::resolve;
use crate::files::text;

/// A file's text, and how it is to be parsed.
pub(crate) enum Syntax<'a> {
    Xml(Cow<'a, str>),
    Json(Strict),
}

impl<'a> Syntax<'a> {
    /// `expected` says what the file should be.
    pub(crate) fn of(bytes: &'a [u8], expected: &str) -> Result<Self, String> {
        let text = text::decode(bytes)?;
        match text.trim_start().chars().next() {
            None => Err("the file is empty".to_owned()),
            Some('<') => Ok(Self::Xml(text)),
            Some('{' | '/') => Strict::new(text.into_owned(), MAX_JSON_DEPTH).map(Self::Json),
            Some(_) => Err(format!("this is not {expected}: it is not XML or JSON")),
        }
    }
}

/// For each property, its name and value, or those of all its members. A nearer property replaces
/// a whole class or list.
pub(super) type Members = BTreeMap<String, Vec<(String, String)>>;

/// An object whose properties are not final yet: an instance of a template replaces some.
#[derive(Clone, Default)]
pub(super) struct Template {
    pub object: ObjectData,
    pub properties: Members,
}

pub(super) struct OpenFile {
    pub name: String,
    /// Its path from the map's folder. The map itself has none.
    pub from_map: Option<String>,
}

pub(super) struct Reader<'l> {
    pub loader: &'l mut Loader,
    /// By the names of their files.
    pub tilesets: HashMap<String, Arc<Tileset>>,
    pub templates: HashMap<String, Template>,
    pub file: OpenFile,
    /// The files that led to it, each named by the one before.
    outer: Vec<OpenFile>,
}

impl<'l> Reader<'l> {
    pub(super) fn new(loader: &'l mut Loader, map: &str) -> Self {
        Self {
            loader,
            tilesets: HashMap::new(),
            templates: HashMap::new(),
            file: OpenFile {
                name: map.to_owned(),
                from_map: None,
            },
            outer: Vec::new(),
        }
    }

    /// Gives `read` the element `root` of the open file.
    pub(super) fn parse<T>(
        &mut self,
        syntax: &Syntax<'_>,
        root: &'static str,
        read: impl FnOnce(&mut Self, &Element<'_>) -> Result<T>,
    ) -> Result<T> {
        let document = Document {
            path: self.loader.sources.path(&self.file.name),
            text: match syntax {
                Syntax::Xml(text) => text,
                Syntax::Json(json) => json.text(),
            },
        };
        let element = match syntax {
            Syntax::Xml(_) => xml::parse(&document, root, self.loader)?,
            Syntax::Json(json) => json::parse(json, &document, root, &mut self.loader.budget)
                .map_err(|problem| Error::file(&document.path, problem))?,
        };
        read(self, &element)
    }

    /// Gives `read` the element `root` of the file that `user` calls `reference`.
    pub(super) fn follow<T>(
        &mut self,
        user: &Element<'_>,
        reference: &str,
        root: &'static str,
        read: impl FnOnce(&mut Self, &Element<'_>) -> Result<T>,
    ) -> Result<T> {
        let name = resolve(&self.file.name, reference);
        let path = self.loader.sources.path(&name);
        let bytes = self.open(&name).map_err(|cause| {
            user.fail(format!(
                "the {root} \"{reference:.200}\" cannot be used: {cause}"
            ))
        })?;
        let syntax = Syntax::of(&bytes, &format!("a Tiled {root}"));
        let syntax = syntax.map_err(|problem| Error::file(&path, problem))?;
        let from_map = Some(resolve(
            self.file.from_map.as_deref().unwrap_or(""),
            reference,
        ));
        let outer = std::mem::replace(&mut self.file, OpenFile { name, from_map });
        self.outer.push(outer);
        let read = self.parse(&syntax, root, read);
        self.file = self.outer.pop().expect("it was pushed above");
        read
    }

    fn open(&mut self, name: &str) -> Result<Arc<[u8]>> {
        let refuse = |problem: &str| Err(Error::file(&self.loader.sources.path(name), problem));
        if self.file.name == name || self.outer.iter().any(|open| open.name == name) {
            return refuse("it refers to itself, in a cycle");
        }
        if self.outer.len() + 1 == MAX_FILE_DEPTH {
            return refuse(&format!(
                "files name each other past the limit of {MAX_FILE_DEPTH} levels"
            ));
        }
        self.loader.document(name)
    }
}
