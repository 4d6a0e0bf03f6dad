//! The store's file: a version, and the values by name.

use std::fs;
use std::path::Path;

use crate::error::{Error, Result, warn};
use crate::files::disk::{self, MEGABYTE};
use crate::files::json::{self, Node, Outcome};
use crate::files::{text, value};
use crate::input::{Command, Saved, Value};

const VERSION: u32 = 1;
/// Holds a full store in which every character is escaped.
const MAX_BYTES: u64 = 32 * MEGABYTE;

/// A file that is missing has no values. One that is damaged is set aside, and has none either.
pub(super) fn read(path: &Path) -> Result<Saved> {
    if !fs::exists(path).map_err(|cause| disk::unreadable(path, &cause))? {
        return Ok(Saved::default());
    }
    let bytes = disk::read(path, MAX_BYTES)?;
    let parsed = text::decode(&bytes).and_then(|text| json::read(text.into_owned(), parse));
    match parsed {
        Ok(Some(saved)) => Ok(saved),
        Ok(None) => Err(Error::file(
            path,
            "was written by a newer release of the game",
        )),
        Err(problem) => set_aside(path, &problem).map(|()| Saved::default()),
    }
}

pub(super) fn write(path: &Path, saved: &Saved) -> Result<()> {
    let entries = saved.values().iter().map(|save| {
        let name = serde_json::Value::from(&*save.name);
        format!("\n  {name}: {}", value::to_json(&save.value))
    });
    let entries = Vec::from_iter(entries).join(",");
    let text = format!("{{\"version\": {VERSION}, \"values\": {{{entries}\n}}}}\n");
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder).map_err(|cause| Error::write(path, cause))?;
    disk::write_atomically(path, text.as_bytes())
}

/// `None` if it is in a newer format.
fn parse(root: Node<'_>) -> Outcome<'_, Option<Saved>> {
    let version = root
        .peek("version")
        .map(|version| version.whole::<u32>("a whole number"));
    if version
        .transpose()?
        .is_some_and(|version| version > VERSION)
    {
        return Ok(None);
    }
    let store = root.named("the store").object(&[&["version", "values"]])?;
    let mut saved = Saved::default();
    store.require("values")?.each_entry(|name, json| {
        if *saved.get(name) != Value::None {
            return Err(format!("\"{name}\" is given twice"));
        }
        let kinds = || format!("\"{name:.40}\" must be a number, text, true, false or [x, y]");
        let save = Command::new(name, value::from_json(&json).ok_or_else(kinds)?);
        (save.and_then(|save| saved.set(&save)))
            .map(drop)
            .map_err(|why| why.to_string())
    })?;
    Ok(Some(saved))
}

fn set_aside(path: &Path, problem: &str) -> Result<()> {
    let (folder, name) = (path.parent(), path.file_name().unwrap_or_default());
    let made = disk::create_unique(
        folder.unwrap_or(Path::new("")),
        &name.to_string_lossy(),
        "damaged",
    );
    let aside = made
        .map(|(_, aside)| aside)
        .and_then(|aside| fs::rename(path, &aside).map(|()| aside));
    let aside = aside.map_err(|cause| {
        Error::file(
            path,
            format!("{problem}; and it cannot be set aside: {cause}"),
        )
    })?;
    warn(format_args!(
        "{}: {problem}; it is kept as {}, and the game starts afresh",
        path.display(),
        aside.display()
    ));
    Ok(())
}
