//! Writes changed values on a thread of its own, so that no tick waits for the disk.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::format;
use crate::error::{Error, Result, warn};
use crate::input::{Save, Saves};
use crate::link::Shared;

/// Changes that come this close together, as a slider's do, are written together.
const GATHER: Duration = Duration::from_millis(200);

/// Dropping it writes what is left.
pub(crate) struct StoreWriter {
    path: PathBuf,
    queue: Shared<Queue>,
    /// It lives only while there is something to write.
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Queue {
    changes: Saves,
    is_writing: bool,
    warned: bool,
}

impl StoreWriter {
    pub(super) fn new(path: PathBuf) -> Self {
        Self {
            path,
            queue: Shared::default(),
            thread: None,
        }
    }

    pub(crate) fn save(&mut self, save: Save) {
        let was_writing = self.queue.with(|queue| {
            queue.changes.push(save);
            std::mem::replace(&mut queue.is_writing, true)
        });
        if !was_writing {
            let (path, queue) = (self.path.clone(), self.queue.clone());
            let thread = thread::Builder::new().name("store".to_owned());
            self.thread = thread.spawn(move || write_until_done(&path, &queue)).ok();
            if self.thread.is_none() {
                // As in a browser, whose page may close with no notice.
                write_once(&self.path, &self.queue);
            }
        }
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        if let Some(thread) = self.thread.take() {
            thread.thread().unpark();
            thread
                .join()
                .map_err(|_| Error::Panic("while the store was written".to_owned()))?;
        }
        write_changes(&self.path, &self.queue)
    }
}

impl Drop for StoreWriter {
    fn drop(&mut self) {
        // Whoever wants the error calls `finish`.
        self.finish().ok();
    }
}

fn write_until_done(path: &Path, queue: &Shared<Queue>) {
    thread::park_timeout(GATHER);
    while write_once(path, queue) {
        thread::park_timeout(GATHER);
    }
}

/// Says whether more has come meanwhile.
fn write_once(path: &Path, queue: &Shared<Queue>) -> bool {
    let written = write_changes(path, queue);
    let (goes_on, warned) = queue.with(|queue| {
        queue.is_writing = written.is_ok() && !queue.changes.is_empty();
        (
            queue.is_writing,
            std::mem::replace(&mut queue.warned, written.is_err()),
        )
    });
    if let Some(why) = written.err().filter(|_| !warned) {
        warn(why);
    }
    goes_on
}

/// The file is read again first, so that what another copy of the game saved is kept. Changes that
/// cannot be written go back into the queue.
fn write_changes(path: &Path, queue: &Shared<Queue>) -> Result<()> {
    let mut changes = queue.with(|queue| std::mem::take(&mut queue.changes));
    if changes.is_empty() {
        return Ok(());
    }
    let written = format::read(path).and_then(|mut saved| {
        changes
            .iter()
            .try_for_each(|save| saved.apply(save).map(drop))?;
        format::write(path, &saved)
    });
    if written.is_err() {
        queue.with(|queue| {
            queue.changes.drain().for_each(|newer| changes.push(newer));
            queue.changes = changes;
        });
    }
    written
}
