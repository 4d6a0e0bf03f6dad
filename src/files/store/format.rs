//! The store's file: a version, and the values by name.

use std::path::Path;

use super::place;
use crate::error::{Error, Result, warn};
use crate::files::json::{self, Node, Outcome};
use crate::files::{text, value};
use crate::input::{Command, Saved, Value};

const VERSION: u32 = 1;

/// A file that is missing has no values. One that is damaged is set aside, and has none either.
pub(super) fn read(path: &Path) -> Result<Saved> {
    let Some(bytes) = place::read(path)? else {
        return Ok(Saved::default());
    };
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
    place::write(path, &text)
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
    let stuck = |cause| format!("{problem}; and it cannot be set aside: {cause}");
    let aside = place::set_aside(path).map_err(|cause| Error::file(path, stuck(cause)))?;
    warn(format_args!(
        "{}: {problem}; it is kept as {}, and the game starts afresh",
        path.display(),
        aside.display()
    ));
    Ok(())
}
