//! Where a store is kept on a desktop: in a file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::error::{Error, Result};
use crate::files::disk::{self, MEGABYTE};
use crate::files::draft::Draft;

/// Holds a full store in which every character is escaped.
const MAX_BYTES: u64 = 32 * MEGABYTE;

/// The folder of every game's store.
pub(super) fn root() -> Option<PathBuf> {
    dirs::data_dir()
}

pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    Draft::clear_abandoned(path).ok();
    let exists = fs::exists(path).map_err(|cause| disk::unreadable(path, &cause))?;
    exists.then(|| disk::read(path, MAX_BYTES)).transpose()
}

pub(super) fn write(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder).map_err(|cause| Error::write(path, cause))?;
    disk::write_atomically(path, text.as_bytes())
}

/// Gives its new name.
pub(super) fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (_, aside) = disk::create_unique(folder, &name, "damaged")?;
    fs::rename(path, &aside).map(|()| aside)
}
