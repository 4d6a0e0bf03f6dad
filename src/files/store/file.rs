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

/// Removes what a killed copy of the game left beside the store.
pub(super) fn tidy(path: &Path) {
    // In a folder that cannot be changed, the store can still be read.
    Draft::clear_abandoned(path).ok();
}

pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    let exists = fs::exists(path).map_err(|cause| disk::unreadable(path, &cause))?;
    exists.then(|| disk::read(path, MAX_BYTES)).transpose()
}

/// One copy's turn to change the store. The others wait until it is dropped.
pub(super) struct Turn<'a> {
    path: &'a Path,
    draft: Draft,
}

impl<'a> Turn<'a> {
    pub(super) fn take(path: &'a Path) -> Result<Self> {
        let draft = fs::create_dir_all(folder_of(path)).and_then(|()| Draft::begin(path));
        let draft = draft.map_err(|cause| Error::write(path, cause))?;
        Ok(Self { path, draft })
    }

    pub(super) fn write(self, text: &str) -> Result<()> {
        (self.draft.commit(text.as_bytes())).map_err(|cause| Error::write(self.path, cause))
    }

    /// Gives the store's file a new name, and returns that.
    pub(super) fn set_aside(&self) -> io::Result<PathBuf> {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let (_, kept_as) = disk::create_unique(folder_of(self.path), &name, "damaged")?;
        fs::rename(self.path, &kept_as).inspect_err(|_| _ = fs::remove_file(&kept_as))?;
        Ok(kept_as)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
