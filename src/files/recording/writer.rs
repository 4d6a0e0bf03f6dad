//! The thread that writes a recording.
//!
//! The physics thread fills one log while this one writes the other, and the lock is held only to
//! add entries or to swap the two. With nothing to write, the thread sleeps until there is.

use std::fs::File;
use std::io::{self, Write};
use std::mem;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::MAX_FILE_BYTES;
use super::entry::Entry;
use super::header::{self, Attachments};
use crate::error::{Error, Result};

const FLUSH_EVERY: Duration = Duration::from_millis(250);

/// 24 MB, of which only the part that is used is ever touched.
const MAX_ENTRIES: usize = 1 << 20;

/// A run that is faster than real time has its log written early, at this length.
const BATCH_ENTRIES: usize = 4096;

/// Entries that are not written yet.
pub(super) struct Log {
    entries: Vec<Entry>,
    /// Whether entries were left out at the end.
    pub overflowed: bool,
}

impl Log {
    pub(super) fn with_room_for_all() -> Self {
        Self {
            entries: Vec::with_capacity(MAX_ENTRIES),
            overflowed: false,
        }
    }

    pub(super) fn push(&mut self, entry: Entry) {
        self.overflowed |= self.entries.len() == MAX_ENTRIES;
        match (self.entries.last_mut(), entry) {
            _ if self.overflowed => {}
            (Some(Entry::Tick(last)), Entry::Tick(next)) => *last = next,
            _ => self.entries.push(entry),
        }
    }

    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let mut entries = self.entries.iter();
        entries.try_for_each(|entry| writeln!(out, "{entry}"))
    }
}

struct Inbox {
    log: Log,
    /// Whether the thread has nothing to write, and must be woken.
    asleep: bool,
    closed: bool,
}

/// Dropping it writes what is left, and joins the thread.
pub(super) struct Writer {
    inbox: Arc<Mutex<Inbox>>,
    thread: Option<JoinHandle<io::Result<()>>>,
    path: PathBuf,
}

impl Writer {
    pub(super) fn start(file: File, path: PathBuf, attachments: Attachments) -> Result<Self> {
        let inbox = Arc::new(Mutex::new(Inbox {
            log: Log::with_room_for_all(),
            asleep: false,
            closed: false,
        }));
        let theirs = Arc::clone(&inbox);
        let spare = Log::with_room_for_all();
        let thread = thread::Builder::new()
            .name("recorder".to_owned())
            .spawn(move || run(file, attachments, &theirs, spare))
            .map_err(|cause| Error::write(&path, cause))?;
        Ok(Self {
            inbox,
            thread: Some(thread),
            path,
        })
    }

    pub(super) fn note(&self, add: impl FnOnce(&mut Log)) {
        let mut inbox = lock(&self.inbox);
        add(&mut inbox.log);
        let wake = mem::take(&mut inbox.asleep) || inbox.log.entries.len() >= BATCH_ENTRIES;
        drop(inbox);
        if let Some(handle) = self.thread.as_ref().filter(|_| wake) {
            handle.thread().unpark();
        }
    }

    pub(super) fn finish(mut self) -> Result<PathBuf> {
        let closed = self.close();
        closed.map_err(|cause| Error::write(&self.path, cause))?;
        Ok(mem::take(&mut self.path))
    }

    fn close(&mut self) -> io::Result<()> {
        let Some(handle) = self.thread.take() else {
            return Ok(());
        };
        lock(&self.inbox).closed = true;
        handle.thread().unpark();
        let joined = handle.join();
        joined.unwrap_or_else(|_| Err(io::Error::other("the thread that writes it panicked")))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        // Whoever wants the error calls `finish`.
        let _ = self.close();
    }
}

fn lock(inbox: &Mutex<Inbox>) -> MutexGuard<'_, Inbox> {
    inbox.lock().unwrap_or_else(PoisonError::into_inner)
}

fn run(
    mut file: File,
    attachments: Attachments,
    inbox: &Mutex<Inbox>,
    mut log: Log,
) -> io::Result<()> {
    let mut text = Vec::new();
    header::write(&mut text, &attachments)?;
    drop(attachments);
    file.write_all(&text)?;
    let mut size = text.len() as u64;
    text = Vec::new();
    loop {
        let mut guard = lock(inbox);
        mem::swap(&mut guard.log, &mut log);
        guard.log.overflowed = log.overflowed;
        guard.asleep = log.entries.is_empty();
        let (asleep, closed) = (guard.asleep, guard.closed);
        drop(guard);

        text.clear();
        log.write(&mut text)?;
        log.entries.clear();
        size += text.len() as u64;
        if size > MAX_FILE_BYTES {
            return Err(io::Error::other("it stops early, at the limit of 1 GB"));
        }
        file.write_all(&text)?;
        if log.overflowed {
            return Err(io::Error::other("it stops early: the disk fell behind"));
        }
        match (closed, asleep) {
            (true, _) => return Ok(()),
            (false, true) => thread::park(),
            (false, false) => thread::park_timeout(FLUSH_EVERY),
        }
    }
}
