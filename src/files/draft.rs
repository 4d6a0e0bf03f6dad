//! Replacing a file in one step, one process at a time.
//!
//! The new content is written to a draft beside the file, and renamed over it. A file's draft always
//! has the same name, and its writer holds a lock on it. So a draft with no lock is that of a killed
//! process, and the next writer removes it.

use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use super::lock::{Lock, try_lock};

/// How long another process may take over its draft.
const PATIENCE: Duration = Duration::from_secs(10);
const RETRY_EVERY: Duration = Duration::from_millis(2);

/// The sole right to replace a file. Dropping it leaves the file as it was.
pub(super) struct Draft {
    file: File,
    /// `None` once it has become the target.
    path: Option<PathBuf>,
    target: PathBuf,
}

impl Draft {
    /// Waits for any other writer of `target`.
    pub(super) fn begin(target: &Path) -> io::Result<Self> {
        let (target, path) = paths(target);
        let began = Instant::now();
        while began.elapsed() < PATIENCE {
            // Never an existing file: in a shared folder that could be a link to anything.
            match File::create_new(&path) {
                Ok(file) if try_lock(&file, &path)? == Lock::Taken => {
                    let path = Some(path);
                    return Ok(Self { file, path, target });
                }
                // Another writer took it for abandoned before it was locked.
                Ok(_) => {}
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => clear(&path)?,
                Err(cause) => return Err(cause),
            }
            thread::sleep(RETRY_EVERY);
        }
        Err(io::Error::other("another program is still writing it"))
    }

    pub(super) fn commit(mut self, bytes: &[u8]) -> io::Result<()> {
        if let Ok(old) = fs::metadata(&self.target) {
            if old.permissions().readonly() {
                return Err(ErrorKind::PermissionDenied.into());
            }
            self.file.set_permissions(old.permissions())?;
        }
        self.file.write_all(bytes)?;
        self.file.sync_all()?;
        if let Some(path) = &self.path {
            fs::rename(path, &self.target)?;
        }
        self.path = None;
        Ok(())
    }

    /// Removes the draft of `target` that a killed process left, if there is one.
    pub(super) fn clear_abandoned(target: &Path) -> io::Result<()> {
        let (_, path) = paths(target);
        clear(&path)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(path) = &self.path {
            // If this fails, the next writer removes it.
            fs::remove_file(path).ok();
        }
    }
}

/// The file that `target` leads to, so that a link keeps pointing at it, and that file's draft.
fn paths(target: &Path) -> (PathBuf, PathBuf) {
    let target = fs::canonicalize(target).unwrap_or_else(|_| target.to_owned());
    // The name itself may be too long to add to.
    let mut hash = fnv::FnvHasher::default();
    hash.write(target.file_name().unwrap_or_default().as_encoded_bytes());
    let draft = target.with_file_name(format!(".tickframe-{:016x}.tmp", hash.finish()));
    (target, draft)
}

/// Removes the draft at `path`, unless its writer is alive.
fn clear(path: &Path) -> io::Result<()> {
    let remove_unlocked = || {
        if !fs::symlink_metadata(path)?.is_file() {
            return fs::remove_file(path);
        }
        let file = File::options().write(true).open(path)?;
        match try_lock(&file, path)? {
            Lock::Taken => fs::remove_file(path),
            Lock::Busy | Lock::Stale => Ok(()),
        }
    };
    match remove_unlocked() {
        // Its writer has just finished.
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
