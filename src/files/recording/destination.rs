//! The file that a run is recorded to.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::lock::ExclusiveFile;

/// It is open and locked, and still has what it had.
pub(crate) struct Destination {
    pub(super) file: ExclusiveFile,
    pub(super) path: PathBuf,
}

impl Destination {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Ok(Self {
            file: ExclusiveFile::open(path).map_err(|cause| Error::write(path, cause))?,
            path: path.to_owned(),
        })
    }

    /// The run that was last recorded to it. A new file has none.
    #[cfg(all(feature = "window", not(web)))]
    pub(crate) fn recording(&self) -> Result<Option<super::Recording>> {
        let is_empty = self.path.metadata().is_ok_and(|it| it.len() == 0);
        (!is_empty)
            .then(|| super::Recording::open(&self.path))
            .transpose()
    }
}
