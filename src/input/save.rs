//! Changes to saved values, on their way to a session or to the store.

use serde::{Deserialize, Serialize};

use super::{Command, Value};
use crate::error::{Error, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Save {
    /// [`Value::None`] removes the value of that name.
    pub entry: Command,
    /// Whether it counts only if it is above the number that is saved already.
    pub is_best: bool,
}

impl Save {
    pub(crate) fn plain(entry: Command) -> Self {
        let is_best = false;
        Self { entry, is_best }
    }

    pub(crate) fn best(name: &str, score: impl Into<Value>) -> Result<Self> {
        let entry = Command::new(name, score)?;
        if entry.value.number().is_none() {
            let what = format!("the best score \"{name:.40}\"");
            return Err(Error::invalid(what, "must be a number"));
        }
        let is_best = true;
        Ok(Self { entry, is_best })
    }

    /// Whether it takes the place of `old`.
    pub(crate) fn replaces(&self, old: &Value) -> bool {
        !self.is_best || self.entry.value.is_above(old)
    }
}

/// Saves in order, with at most one for each name, so a dragged slider cannot make it grow.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Saves(Vec<Save>);

impl Saves {
    /// `save` must be one that changes the value that the earlier ones leave.
    pub(crate) fn push(&mut self, mut save: Save) {
        let same_name = |old: &Save| old.entry.name == save.entry.name;
        if let Some(index) = self.0.iter().position(same_name) {
            // After a plain save, such as a reset, the score from before that no longer counts.
            save.is_best &= self.0.remove(index).is_best;
        }
        self.0.push(save);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Save> {
        self.0.iter()
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Save> {
        self.0.drain(..)
    }
}
