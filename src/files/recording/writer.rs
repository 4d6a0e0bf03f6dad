//! Records a run without making a steady tick wait for the disk or allocate.
//!
//! The physics thread adds lines to a queue. For a file, a second thread swaps them for an empty
//! buffer and writes them, so the lock is held only to add or to swap. With no file they stay in the
//! queue, and are written only if a tick fails, or in a browser when the run ends.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;

use super::destination::Destination;
use super::digest::Digest;
use super::entry::Entry;
use super::header::{self, Attachments, MAX_FILE_BYTES};
use super::queue::{MEMORY_BYTES, Queue};
use crate::error::{Error, Result, warn};
use crate::files::disk;
use crate::files::lock::ExclusiveFile;
use crate::sim::{Game, State, TickInput, TickTiming};

pub(super) const TICKS_PER_HASH: u64 = 30;
/// While a larger world runs, it gets digests in place of hashes.
const MOST_BODIES_HASHED: usize = 1024;
const FLUSH_EVERY: Duration = Duration::from_millis(250);

/// A run that is faster than real time has its queue written early, at this length.
const BATCH_BYTES: usize = 64 << 10;
/// How far the disk may fall behind. It allows for the files of a large map that is loaded again.
const MOST_UNWRITTEN: usize = 512 << 20;

/// Dropping it writes what is left of a file, and joins the thread.
pub(crate) struct RecordingWriter {
    queue: Arc<Mutex<Queue>>,
    /// The thread and its file, if there is a file.
    thread: Option<(JoinHandle<io::Result<()>>, PathBuf)>,
    /// Empty if the thread has taken them.
    attachments: Attachments,
    /// That of the last tick. Only a change is recorded.
    timing: Option<TickTiming>,
    /// The number of that tick.
    last_tick: u64,
    /// Whether the last tick has ended, and has no hash yet.
    is_unchecked: bool,
    digest: Digest,
}

impl RecordingWriter {
    pub(super) fn start(file: Option<Destination>, attachments: Attachments) -> Result<Self> {
        let mut writer = Self {
            queue: Arc::new(Mutex::new(Queue::new(MEMORY_BYTES))),
            thread: None,
            attachments,
            timing: None,
            last_tick: 0,
            is_unchecked: false,
            digest: Digest::default(),
        };
        if let Some(file) = file {
            writer.write_to(file)?;
        }
        #[cfg(web)]
        {
            let (queue, attachments) = (writer.queue.clone(), mem::take(&mut writer.attachments));
            crate::page::set_recording(move || queue.try_lock()?.finish_in_memory(&attachments));
        }
        Ok(writer)
    }

    /// Empties the file, and writes there what is in memory and all that follows.
    pub(crate) fn write_to(&mut self, Destination { file, path }: Destination) -> Result<()> {
        self.queue.lock().text.limit = MOST_UNWRITTEN;
        let handle = self.spawn(file, path.clone());
        self.thread = Some((handle.map_err(|cause| Error::write(&path, cause))?, path));
        Ok(())
    }

    fn spawn(
        &mut self,
        mut file: ExclusiveFile,
        path: PathBuf,
    ) -> io::Result<JoinHandle<io::Result<()>>> {
        file.empty()?;
        let (queue, attachments) = (Arc::clone(&self.queue), mem::take(&mut self.attachments));
        let spare = Vec::with_capacity(MEMORY_BYTES);
        thread::Builder::new()
            .name("recorder".to_owned())
            .spawn(move || {
                write_until_closed(file, attachments, &queue, spare).inspect_err(|cause| {
                    let mut queue = queue.lock();
                    // Nothing will take lines from it any more.
                    queue.overflowed = true;
                    let has_run_ended = queue.closed;
                    drop(queue);
                    // At the end of the run, the error is about to be returned.
                    if !has_run_ended {
                        let path = path.display();
                        warn(format_args!(
                            "the run goes on, but {path} records no more of it: {cause}"
                        ));
                    }
                })
            })
    }

    fn add(&self, entries: impl IntoIterator<Item = Entry>) {
        let mut queue = self.queue.lock();
        entries.into_iter().for_each(|entry| queue.push(&entry));
        let wake = mem::take(&mut queue.parked) || queue.text.bytes.len() >= BATCH_BYTES;
        drop(queue);
        if let Some((handle, _)) = self.thread.as_ref().filter(|_| wake) {
            handle.thread().unpark();
        }
    }

    fn add_hashes<G: Game>(&self, digest: Option<Entry>, state: &State<G>) {
        let world = digest.unwrap_or_else(|| Entry::Hash(state.world.state_hash()));
        self.add(
            [world]
                .into_iter()
                .chain(state.game_hash().map(Entry::Game)),
        );
    }

    /// Joins the thread, if there is one, and gives its file.
    fn close(&mut self) -> Result<Option<PathBuf>> {
        let Some((handle, path)) = self.thread.take() else {
            return Ok(None);
        };
        self.queue.lock().closed = true;
        handle.thread().unpark();
        let panicked = |_| Err(io::Error::other("the thread that writes it panicked"));
        let written = handle.join().unwrap_or_else(panicked);
        written.map_err(|cause| Error::write(&path, cause))?;
        Ok(Some(path))
    }

    fn write_new_file(&self, folder: &Path, name: &str, ending: &[u8]) -> io::Result<PathBuf> {
        let (file, path) = disk::create_unique(folder, name, "tfr")?;
        let written = self.write_whole(file, ending);
        if written.is_err() {
            // It would not lead to the failure. The first error is the one to report.
            std::fs::remove_file(&path).ok();
        }
        written.map(|()| path)
    }

    fn write_whole(&self, file: File, ending: &[u8]) -> io::Result<()> {
        let mut out = BufWriter::new(file);
        self.queue.lock().write(&mut out, &self.attachments)?;
        out.write_all(ending)?;
        out.flush()
    }

    pub(crate) fn before_tick(&mut self, tick: u64, input: &TickInput) {
        #[cfg(web)]
        {
            self.queue.lock().is_in_tick = true;
        }
        (self.last_tick, self.is_unchecked) = (tick, false);
        let timing = input.timing;
        let last = self.timing.replace(timing);
        let new_rate = last.is_none_or(|last| last.rate != timing.rate);
        let new_dt = last.is_none_or(|last| last.dt != timing.dt);
        let changes = [
            new_rate.then_some(Entry::Rate(timing.rate)),
            new_dt.then_some(Entry::Dt(timing.dt)),
        ];
        let changes = changes.into_iter().flatten();
        let events = input.events.iter().copied().map(Entry::Event);
        let messages = input.messages.iter().cloned().map(Entry::Message);
        self.add(
            changes
                .chain(events)
                .chain(messages)
                .chain([Entry::Tick(tick)]),
        );
    }

    /// Not called for a tick that failed.
    pub(crate) fn after_tick<G: Game>(&mut self, state: &State<G>) {
        #[cfg(web)]
        {
            self.queue.lock().is_in_tick = false;
        }
        self.is_unchecked = !state.tick.is_multiple_of(TICKS_PER_HASH);
        if self.is_unchecked {
            return;
        }
        let world = &state.world;
        // The first digest looks at every body, so it is made before the run, though not written.
        let digest = (world.body_count() > MOST_BODIES_HASHED).then(|| self.digest.of(world));
        let digest = digest.filter(|_| state.tick > 0).map(Entry::Digest);
        self.add_hashes(digest, state);
    }

    /// The run has gone back to `state`, and any ticks after it no longer count.
    pub(crate) fn back<G: Game>(&mut self, state: &State<G>) {
        if std::mem::replace(&mut self.last_tick, state.tick) == state.tick {
            return;
        }
        (self.timing, self.is_unchecked) = (None, false);
        self.add([Entry::Back(state.tick)]);
        self.add_hashes(None, state);
    }

    /// Gives the last tick a hash, since it may stay the last. `state` is the one after it.
    pub(crate) fn check_last<G: Game>(&mut self, state: &State<G>) {
        if mem::take(&mut self.is_unchecked) {
            self.add_hashes(None, state);
        }
    }

    /// Lets a recording in memory grow to hold hours of input, even that of all of a room's players.
    #[cfg(any(feature = "online", all(feature = "window", not(web))))]
    pub(crate) fn raise_memory_limit(&self) {
        let limit = &mut self.queue.lock().text.limit;
        *limit = (*limit).max(MOST_UNWRITTEN / 2);
    }

    /// Adds the checksums of an earlier `tick`.
    #[cfg(feature = "online")]
    pub(crate) fn add_sums(&self, tick: u64, sums: &crate::world::checksum::Checksums, game: u64) {
        let bodies = sums
            .bodies
            .iter()
            .map(|(body, sum)| Entry::BodySum(*body, *sum));
        self.add(
            [Entry::Sums {
                tick,
                world: sums.rest,
                game,
            }]
            .into_iter()
            .chain(bodies),
        );
    }

    /// Makes sure that the run so far outlasts the process, and gives its file. The recording goes on.
    #[cfg(feature = "online")]
    pub(crate) fn keep(&self) -> Result<Option<PathBuf>> {
        if let Some((_, path)) = &self.thread {
            return Ok(Some(path.clone()));
        }
        self.queue.lock().close_tick();
        #[cfg(web)]
        crate::page::download_recording();
        self.write_from_memory("tickframe-room", b"end\n")
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.add([Entry::End]);
        self.close().map(drop)
    }

    /// The run ended inside its last tick. Gives the file that leads there, if one was written.
    pub(crate) fn fail(mut self) -> Result<Option<PathBuf>> {
        #[cfg(web)]
        {
            self.queue.lock().is_in_tick = false;
        }
        self.add([Entry::Failed]);
        if self.thread.is_some() {
            return self.close();
        }
        self.write_from_memory("tickframe-failure", b"")
    }

    /// Writes a recording that has no file to the temporary folder, with `ending` after it.
    fn write_from_memory(&self, name: &str, ending: &[u8]) -> Result<Option<PathBuf>> {
        if self.queue.lock().overflowed {
            let problem = "had too much input to keep in memory; record it to a file";
            return Err(Error::invalid("the run", problem));
        }
        if cfg!(web) {
            return Ok(None);
        }
        let folder = std::env::temp_dir();
        let written = self.write_new_file(&folder, name, ending);
        written.map(Some).map_err(|why| Error::write(&folder, why))
    }
}

impl Drop for RecordingWriter {
    fn drop(&mut self) {
        // Whoever wants the error calls `finish`.
        let _ = self.close();
    }
}

fn write_until_closed(
    mut file: ExclusiveFile,
    attachments: Attachments,
    queue: &Mutex<Queue>,
    mut text: Vec<u8>,
) -> io::Result<()> {
    let mut head = Vec::new();
    header::write(&mut head, &attachments)?;
    file.write_all(&head)?;
    let mut size = head.len() as u64;
    // Neither copy of the attachments, which may be large, is kept for the whole run.
    drop((attachments, head));
    loop {
        text.clear();
        text.shrink_to(MEMORY_BYTES);
        let mut guard = queue.lock();
        guard.close_tick();
        mem::swap(&mut guard.text.bytes, &mut text);
        guard.parked = text.is_empty();
        let (overflowed, parked, closed) = (guard.overflowed, guard.parked, guard.closed);
        drop(guard);

        size += text.len() as u64;
        if size > MAX_FILE_BYTES {
            return Err(io::Error::other("it stops early, at the limit of 1 GB"));
        }
        file.write_all(&text)?;
        if overflowed {
            return Err(io::Error::other("it stops early: the disk fell behind"));
        }
        match (closed, parked) {
            (true, _) => return Ok(()),
            (false, true) => thread::park(),
            (false, false) => thread::park_timeout(FLUSH_EVERY),
        }
    }
}
