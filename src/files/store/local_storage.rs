//! Where a store is kept in a browser: in local storage, with its path as the key.

use std::io;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::page;

pub(super) fn root() -> Option<PathBuf> {
    Some(PathBuf::new())
}

/// A game that is denied storage still starts, and is told when it saves.
pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    Ok(get(path).ok().flatten().map(String::into_bytes))
}

/// One tab's turn to change the store. Local storage has no lock, but a change does not yield
/// between its reading and its writing.
pub(super) struct Turn<'a> {
    path: &'a Path,
}

impl<'a> Turn<'a> {
    pub(super) fn take(path: &'a Path) -> Result<Self> {
        Ok(Self { path })
    }

    pub(super) fn write(self, text: &str) -> Result<()> {
        set(self.path, text).map_err(|cause| Error::write(self.path, cause))
    }

    /// Gives the store a new key, and returns that.
    pub(super) fn set_aside(&self) -> io::Result<PathBuf> {
        let kept_as = self.path.with_added_extension("damaged");
        set(&kept_as, &get(self.path)?.unwrap_or_default())?;
        let removed = page::storage()?.remove_item(&self.path.to_string_lossy());
        removed.map(|()| kept_as).map_err(page::refusal)
    }
}

fn get(path: &Path) -> io::Result<Option<String>> {
    (page::storage()?.get_item(&path.to_string_lossy())).map_err(page::refusal)
}

fn set(path: &Path, text: &str) -> io::Result<()> {
    (page::storage()?.set_item(&path.to_string_lossy(), text)).map_err(page::refusal)
}
