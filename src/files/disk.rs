//! Reading and writing whole files. A read is bounded and never blocks on a pipe; a failed write
//! leaves the old file whole.

#[cfg(not(web))]
use std::fs;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use super::assets;
use crate::error::{Error, Result};

pub(crate) const MEGABYTE: u64 = 1 << 20;

/// Reads an ordinary file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (file, length) = open(path)?;
    if length > limit {
        return Err(too_large(path, limit));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    // The file may grow, or its stated length may be wrong.
    file.take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| unreadable(path, &cause))?;
    if bytes.len() as u64 > limit {
        return Err(too_large(path, limit));
    }
    Ok(bytes)
}

pub(crate) fn too_large(path: &Path, limit: u64) -> Error {
    let megabytes = limit / MEGABYTE;
    Error::file(path, format!("is larger than the limit of {megabytes} MB"))
}

/// Opens an ordinary file, and gives its length.
#[cfg(not(web))]
pub(crate) fn open(path: &Path) -> Result<(File, u64)> {
    // Opening a pipe waits for a writer, so look first.
    let metadata = fs::metadata(path).map_err(|cause| unreadable(path, &cause))?;
    if metadata.is_dir() {
        return Err(Error::file(path, "is a folder, not a file"));
    }
    if !metadata.is_file() {
        return Err(Error::file(path, "is a device or a pipe, not a file"));
    }
    let file = File::open(path).map_err(|cause| unreadable(path, &cause))?;
    assets::warn_of_letter_case(path);
    Ok((file, metadata.len()))
}

/// A page has no files but its assets.
#[cfg(web)]
pub(crate) fn open(path: &Path) -> Result<(io::Cursor<Vec<u8>>, u64)> {
    assets::open(path).map_err(|cause| unreadable(path, &cause))
}

pub(crate) fn unreadable(path: &Path, cause: &io::Error) -> Error {
    if cause.kind() != io::ErrorKind::NotFound {
        return Error::file(path, format!("cannot be read: {cause}"));
    }
    let problem = match assets::why_missing(path) {
        Some(help) => &format!("no such file; {help}"),
        None if cfg!(web) => "no such file; a page has only the files that `asset` names",
        None => "no such file",
    };
    Error::file(path, problem)
}

/// Writes `bytes` beside `path`, and then moves them over it in one step. A page downloads them.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).map_err(|cause| Error::write(path, cause))
}

#[cfg(web)]
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default();
    crate::page::download(&name.to_string_lossy(), bytes)
}

#[cfg(not(web))]
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would replace a device or a pipe itself. A folder fails here.
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    super::draft::Draft::begin(path)?.commit(bytes)
}

/// Creates a file in `folder` under a name that nothing has yet. Only its owner can read it, since
/// the folder may be shared.
pub(crate) fn create_unique(
    folder: &Path,
    stem: &str,
    extension: &str,
) -> io::Result<(File, PathBuf)> {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    loop {
        // Only uniqueness matters, so no ordering is needed.
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        let process = std::process::id();
        let path = folder.join(format!("{stem}-{process}-{number}.{extension}"));
        match options.open(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            other => return other.map(|file| (file, path)),
        }
    }
}
