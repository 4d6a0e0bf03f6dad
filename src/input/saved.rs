//! The values that outlast a run: scores, settings and bindings. A tick sees them as input.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bindings::{self, SAVED_PREFIX};
use super::{Bindings, Command, Save, Value};
use crate::error::{Error, Result};
use crate::memory::Census;

const MAX_VALUES: usize = 1000;

/// The saved values, and the bindings that follow from them. Cloning it copies only pointers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Saved {
    /// In the order of their names.
    #[serde(with = "crate::wire::shared")]
    values: Arc<[Command]>,
    defaults: Bindings,
    /// The defaults, as the values change them.
    bindings: Bindings,
}

impl Saved {
    pub(crate) fn get(&self, name: &str) -> &Value {
        (self.find(name)).map_or(&Value::None, |index| &self.values[index].value)
    }

    pub(crate) fn values(&self) -> &[Command] {
        &self.values
    }

    pub(crate) fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// The saves that remove every saved binding.
    pub(crate) fn binding_removals(&self) -> impl Iterator<Item = Command> {
        let saved = (self.values.iter()).filter(|it| it.name.starts_with(SAVED_PREFIX));
        saved.map(removal)
    }

    /// Whether one is an unchanged clone of the other.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.values, &other.values)
    }

    pub(crate) fn set_defaults(&mut self, defaults: Bindings) {
        self.bindings = defaults.with_saved(|name| self.get(name));
        self.defaults = defaults;
    }

    fn check(&self, save: &Command) -> Result<()> {
        let what = || format!("the saved value \"{}\"", save.name);
        if save.name.starts_with(SAVED_PREFIX) {
            let wrong = |why: Error| Error::invalid(what(), format!("is wrong: {why}"));
            bindings::parse(&save.value).map_err(wrong)?;
        }
        let is_new = save.value != Value::None && self.find(&save.name).is_err();
        if is_new && self.values.len() == MAX_VALUES {
            let problem = format!("is one more than the limit of {MAX_VALUES}");
            return Err(Error::invalid(what(), problem));
        }
        Ok(())
    }

    /// Says whether anything changed.
    pub(crate) fn apply(&mut self, save: &Save) -> Result<bool> {
        Ok(save.replaces(self.get(&save.entry.name)) && self.set(&save.entry)?)
    }

    /// [`Value::None`] removes a value. Says whether anything changed.
    pub(crate) fn set(&mut self, save: &Command) -> Result<bool> {
        if *self.get(&save.name) == save.value {
            return Ok(false);
        }
        self.check(save)?;
        let (before, after) = match self.find(&save.name) {
            Ok(index) => (index, index + 1),
            Err(index) => (index, index),
        };
        let new = Some(save).filter(|save| save.value != Value::None);
        let values = self.values[..before].iter().chain(new);
        self.values = values.chain(&self.values[after..]).cloned().collect();
        if save.name.starts_with(SAVED_PREFIX) {
            self.set_defaults(self.defaults.clone());
        }
        Ok(true)
    }

    /// The saves that make these values those of `target`. Removals come first, to make room.
    pub(crate) fn saves_to(&self, target: &Self) -> impl Iterator<Item = Command> {
        let removed = (self.values.iter()).filter(|old| target.find(&old.name).is_err());
        let changed = (target.values.iter()).filter(|new| *self.get(&new.name) != new.value);
        removed.map(removal).chain(changed.cloned())
    }

    fn find(&self, name: &str) -> Result<usize, usize> {
        self.values.binary_search_by(|save| (*save.name).cmp(name))
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        census.add_with(&self.values, |census| {
            for save in self.values.iter() {
                census.add(&save.name);
                if let Value::Text(text) = &save.value {
                    census.add(text);
                }
            }
        });
    }
}

fn removal(old: &Command) -> Command {
    Command {
        value: Value::None,
        ..old.clone()
    }
}
