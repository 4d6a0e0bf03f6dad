//! Locks on files, which the system drops when their process ends, however it ends.

use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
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

/// A file that no other run can record to until this is dropped. It is created if need be, but not
/// emptied.
pub(super) struct ExclusiveFile(File);

impl ExclusiveFile {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let mut options = File::options();
        options.write(true).create(true).truncate(false);
        // A lock on Windows would keep readers out too. Sharing only for reading does not.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
        let file = options.open(path)?;
        // Any number of runs may write to a device, such as `/dev/null`.
        let needs_lock = !cfg!(windows) && file.metadata()?.is_file();
        if needs_lock && try_lock(&file, path)? != Lock::Taken {
            return Err(io::Error::other("another run is writing to it"));
        }
        Ok(Self(file))
    }

    pub(super) fn empty(&mut self) -> io::Result<()> {
        // A pipe or a device cannot be emptied.
        if self.0.metadata()?.is_file() {
            self.0.set_len(0)?;
        }
        Ok(())
    }
}

impl Write for ExclusiveFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for ExclusiveFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

impl Drop for ExclusiveFile {
    fn drop(&mut self) {
        // Closing is not enough while a process that is just being started has a copy of the handle.
        self.0.unlock().ok();
    }
}
