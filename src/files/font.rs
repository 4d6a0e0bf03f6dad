//! Reading a font from a file.

use std::path::Path;

use super::disk::{self, MEGABYTE};
use crate::draw::Font;
use crate::error::{Error, Result};

/// Collections for Chinese, Japanese and Korean in every weight come to about half of this.
const MAX_FILE_BYTES: u64 = 256 * MEGABYTE;

impl Font {
    /// Reads a TrueType or OpenType file. Of a collection (`.ttc`) it reads the first font.
    ///
    /// # Errors
    /// The file cannot be read or is over 256 MB, or [`from_bytes`](Self::from_bytes) refuses it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = disk::read(path, MAX_FILE_BYTES)?;
        Self::from_bytes(bytes).map_err(|error| Error::file(path, error))
    }
}
