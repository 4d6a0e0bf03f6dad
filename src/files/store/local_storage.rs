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

pub(super) fn write(path: &Path, text: &str) -> Result<()> {
    set(path, text).map_err(|cause| Error::write(path, cause))
}

/// Gives its new name.
pub(super) fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let aside = path.with_added_extension("damaged");
    set(&aside, &get(path)?.unwrap_or_default())?;
    let removed = page::storage()?.remove_item(&path.to_string_lossy());
    removed.map(|()| aside).map_err(page::refusal)
}

fn get(path: &Path) -> io::Result<Option<String>> {
    (page::storage()?.get_item(&path.to_string_lossy())).map_err(page::refusal)
}

fn set(path: &Path, text: &str) -> io::Result<()> {
    (page::storage()?.set_item(&path.to_string_lossy(), text)).map_err(page::refusal)
}
