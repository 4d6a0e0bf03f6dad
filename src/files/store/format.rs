//! The store's file: a version, and the values by name.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::error::{Error, Result};
use crate::files::json::{self, Node, Outcome};
use crate::files::{text, value};
use crate::input::{Command, Save, Value};

const VERSION: u32 = 1;

/// A file's entries as they were written. One that the game cannot use stays among them, so that
/// saving another does not lose it.
#[derive(Clone, Debug, Default)]
pub(super) struct StoredValues(BTreeMap<String, Json>);

pub(super) enum Contents {
    StoredValues(StoredValues),
    /// With the place and the cause.
    Damaged(String),
    /// It is in a format that this release does not know.
    Newer,
}

impl Contents {
    pub(super) fn parse(bytes: &[u8]) -> Self {
        let parsed = text::decode(bytes).and_then(|text| json::read(text.into_owned(), parse));
        parsed.unwrap_or_else(Self::Damaged)
    }
}

impl StoredValues {
    /// Each entry as a saved value, or why it is none.
    pub(super) fn values(&self) -> impl Iterator<Item = Result<Command>> {
        self.0.iter().map(|(name, json)| {
            let refusal = || {
                let kinds = "must be a number that needs no rounding, text, true, false or [x, y]";
                Error::invalid(format!("\"{name:.40}\""), kinds)
            };
            Command::new(name, value::from_json(json).ok_or_else(refusal)?)
        })
    }

    pub(super) fn apply(&mut self, save: &Save) {
        let Command { name, value, .. } = &save.entry;
        let old = self.0.get(&**name).and_then(value::from_json);
        if *value == Value::None {
            self.0.remove(&**name);
        } else if save.replaces(&old.unwrap_or_default()) {
            self.0.insert(name.to_string(), value::to_json(value));
        }
    }

    pub(super) fn to_text(&self) -> String {
        let line = |(name, json): (&String, &Json)| format!("\n  {}: {json}", Json::from(&**name));
        let lines = Vec::from_iter(self.0.iter().map(line)).join(",");
        format!("{{\"version\": {VERSION}, \"values\": {{{lines}\n}}}}\n")
    }
}

fn parse(root: Node<'_>) -> Outcome<'_, Contents> {
    if let Some(version) = root.peek("version")
        && version.whole::<u32>("a whole number")? > VERSION
    {
        return Ok(Contents::Newer);
    }
    let store = root.named("the store").object(&[&["version", "values"]])?;
    let mut entries = BTreeMap::new();
    store.require("values")?.each_entry(|name, json| {
        if !json.is_null() && entries.insert(name.to_owned(), json).is_some() {
            return Err(format!("\"{name:.40}\" is given twice"));
        }
        Ok(())
    })?;
    Ok(Contents::StoredValues(StoredValues(entries)))
}
