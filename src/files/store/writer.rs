//! Writes changed values on a thread of its own, so that no tick waits for the disk. A write that
//! fails is tried again until it works.

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use super::format::StoredValues;
use super::transaction;
use crate::error::{Error, Result, warn};
use crate::input::{Save, Saves};
use crate::link::Shared;

/// Changes that come this close together, as a slider's do, are written together.
const GATHER: Duration = Duration::from_millis(200);
const RETRY_EVERY: Duration = Duration::from_secs(1);

/// Dropping it writes what is left.
pub(crate) struct StoreWriter {
    path: PathBuf,
    queue: Shared<Queue>,
    /// It lives only while there is something to write.
    thread: Option<JoinHandle<()>>,
    /// A worker has no storage, so its saves wait here for the page's writer.
    for_page: Option<Shared<Saves>>,
}

#[derive(Default)]
struct Queue {
    saves: Saves,
    /// What the file held after the last read or write.
    known: Arc<StoredValues>,
    /// Whether a thread or a timer will come for the saves.
    is_writing: bool,
    /// The thread is to end, even if its write has failed.
    is_closing: bool,
    /// Why the last write failed.
    error: Option<Arc<str>>,
}

impl StoreWriter {
    pub(super) fn new(path: PathBuf, known: StoredValues, error: Option<Arc<str>>) -> Self {
        let queue = Queue {
            known: Arc::new(known),
            error,
            ..Queue::default()
        };
        Self {
            path,
            queue: Shared::new(queue),
            thread: None,
            for_page: None,
        }
    }

    #[cfg(any(worker, test))]
    pub(crate) fn forwarding(for_page: Shared<Saves>) -> Self {
        let mut writer = Self::new(PathBuf::new(), StoredValues::default(), None);
        writer.for_page = Some(for_page);
        writer
    }

    pub(crate) fn save(&mut self, save: Save) {
        if let Some(for_page) = &self.for_page {
            return for_page.with(|saves| saves.push(save));
        }
        let was_writing = self.queue.with(|queue| {
            queue.saves.push(save);
            mem::replace(&mut queue.is_writing, true)
        });
        if !was_writing {
            self.start_writing();
        }
    }

    #[cfg(not(web))]
    fn start_writing(&mut self) {
        let (path, queue) = (self.path.clone(), self.queue.clone());
        let work = move || {
            let mut pause = Some(GATHER);
            while let Some(time) = pause {
                std::thread::park_timeout(time);
                pause = write_and_plan(&path, &queue);
            }
        };
        let thread = std::thread::Builder::new().name("store".to_owned());
        self.thread = thread.spawn(work).ok();
        if self.thread.is_none() {
            // If this fails too, the next save or the end of the run tries again.
            write_and_plan(&self.path, &self.queue);
            self.queue.with(|queue| queue.is_writing = false);
        }
    }

    /// A page may close with no notice, so the first try is made at once.
    #[cfg(web)]
    fn start_writing(&mut self) {
        let (path, queue) = (self.path.clone(), self.queue.clone());
        if let Some(pause) = write_and_plan(&path, &queue) {
            crate::page::repeat(pause, move || write_and_plan(&path, &queue).is_some());
        }
    }

    /// Why the last write failed, until one works.
    pub(crate) fn error(&self) -> Option<Arc<str>> {
        self.queue.with(|queue| queue.error.clone())
    }

    /// Whether a write is still to come, which may change the error.
    pub(crate) fn is_writing(&self) -> bool {
        self.queue.with(|queue| queue.is_writing)
    }

    /// Writes what is still waiting.
    pub(crate) fn finish(&mut self) -> Result<()> {
        if let Some(thread) = self.thread.take() {
            self.queue.with(|queue| queue.is_closing = true);
            thread.thread().unpark();
            let ended = thread.join();
            self.queue.with(|queue| queue.is_closing = false);
            ended.map_err(|_| Error::Panic("while the store was written".to_owned()))?;
        }
        write(&self.path, &self.queue)
    }
}

impl Drop for StoreWriter {
    fn drop(&mut self) {
        // Whoever wants the error calls `finish`.
        self.finish().ok();
    }
}

/// Writes once, and says how soon to write again, if at all.
fn write_and_plan(path: &Path, queue: &Shared<Queue>) -> Option<Duration> {
    let was_failing = queue.with(|queue| queue.error.is_some());
    let written = write(path, queue);
    if let Some(why) = written.as_ref().err().filter(|_| !was_failing) {
        warn(why);
    }
    let goes_on = queue.with(|queue| {
        queue.is_writing = !queue.saves.is_empty() && !queue.is_closing;
        queue.is_writing
    });
    goes_on.then_some(if written.is_ok() { GATHER } else { RETRY_EVERY })
}

/// Saves that cannot be written go back into the queue.
fn write(path: &Path, queue: &Shared<Queue>) -> Result<()> {
    let (mut saves, known) = queue.with(|it| (mem::take(&mut it.saves), Arc::clone(&it.known)));
    if saves.is_empty() {
        return Ok(());
    }
    let written = transaction::write(path, &saves, &known);
    queue.with(|queue| {
        queue.error = written.as_ref().err().map(|why| why.to_string().into());
        if written.is_err() {
            queue.saves.drain().for_each(|newer| saves.push(newer));
            queue.saves = saves;
        }
        queue.known = Arc::new(written?);
        Ok(())
    })
}
