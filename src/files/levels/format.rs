//! Tells from a file's content which editor saved it, and gives it to that editor's reader.

use super::limits::MAX_JSON_DEPTH;
use super::loader::Loader;
use super::model::Model;
use super::options::MapOptions;
use super::tiled::Syntax;
use super::{ldtk, tiled};
use crate::error::{Error, Result};
use crate::files::json::{Node, Strict};
use crate::files::text;

#[derive(PartialEq)]
enum Editor {
    Tiled,
    Ldtk,
}

/// Reads the map called `name`.
pub(super) fn read(loader: &mut Loader, name: &str, options: &MapOptions) -> Result<Model> {
    let (bytes, path) = (loader.document(name)?, loader.sources.path(name));
    let refuse = |problem: String| Error::file(&path, problem);
    let syntax = Syntax::of(&bytes, "a Tiled map or an LDtk project").map_err(refuse)?;
    if let Syntax::Json(json) = &syntax {
        let read = |root| {
            let is_ldtk = editor(root) == Some(Editor::Ldtk);
            let model = is_ldtk.then(|| ldtk::read(root, loader, name, options));
            model.transpose()
        };
        if let Some(model) = json.read(read).map_err(refuse)? {
            return Ok(model);
        }
    }
    if let Some(level) = &options.level {
        loader.warnings.add(format!(
            "the level \"{level:.60}\" is not looked for: only an LDtk project has levels"
        ));
    }
    tiled::read(&syntax, loader, name)
}

/// Whether a file is an editor's, and not a scene, as far as its beginning and its keys tell.
pub(super) fn is_map(bytes: &[u8]) -> bool {
    let text = text::decode(bytes).unwrap_or_default();
    if text.trim_start().starts_with('<') {
        return text.contains("<map");
    }
    let json = Strict::new(text.into_owned(), MAX_JSON_DEPTH);
    json.and_then(|json| json.read(|root| Ok(editor(root).is_some()))) == Ok(true)
}

/// By the first key that only one of them writes.
fn editor(root: Node<'_>) -> Option<Editor> {
    let mut found = None;
    // A fault only ends the search.
    let _ = root.each_entry(|key, _| {
        let name = key.text().unwrap_or_default().to_ascii_lowercase();
        found = match name.replace(['_', '-', ' '], "").as_str() {
            "tilewidth" | "tilesets" | "tiledversion" => Some(Editor::Tiled),
            "jsonversion" | "defs" | "layerinstances" => Some(Editor::Ldtk),
            _ => return Ok(()),
        };
        Err(key.fault(""))
    });
    found
}
