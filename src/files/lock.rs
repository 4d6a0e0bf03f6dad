//! Locks on files, which the system drops when their process ends, however it ends.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use same_file::Handle;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lock {
    Taken,
    /// Another handle has it.
    Busy,
    /// The file was moved or removed before it was locked, so the lock guards nothing.
    Stale,
}

/// Locks `file`, which was opened as `path`, without waiting.
pub(super) fn try_lock(file: &File, path: &Path) -> io::Result<Lock> {
    // Any other error is that of a file system with no locks, which must still be usable.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Ok(Lock::Busy);
    }
    match Handle::from_path(path) {
        Ok(named) if named == Handle::from_file(file.try_clone()?)? => Ok(Lock::Taken),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        _ => Ok(Lock::Stale),
    }
}
