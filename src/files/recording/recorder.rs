//! Takes down a run on the physics thread, without waiting or allocating in a steady tick.

use std::fmt;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::entry::Entry;
use super::header::{self, Attachments, MAX_ATTACHMENTS, MAX_NAME_BYTES};
use super::writer::{Log, Writer};
use super::{CHECK_EVERY, MAX_FILE_BYTES};
use crate::error::{Error, Result};
use crate::files::disk;
use crate::input::InputEvent;
use crate::math::check;
use crate::sim::recording::{Record, TickTiming};
use crate::sim::{Game, Simulation};
use crate::world::World;

/// Writes down each tick's input, so that the run can be replayed exactly.
///
/// ```
/// use tickframe::prelude::*;
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("run.tfr");
/// let scene = r#"{"bodies": [{"shape": {"circle": 0.5}}]}"#;
/// let mut run = Simulation::new(World::from_json(scene)?, ());
/// run.record(Recorder::create(&path)?.attach("level", scene))?;
/// for _ in 0..100 {
///     run.step(&[])?;
/// }
/// run.finish()?;
///
/// let recording = Recording::open(&path)?;
/// let level = recording.attachment("level").unwrap_or_default();
/// let mut replay = Simulation::new(World::from_json(level)?, ());
/// replay.replay(recording)?;
/// while !replay.is_finished() {
///     replay.step(&[])?;
/// }
/// assert_eq!(replay.world().state_hash(), run.world().state_hash());
/// # Ok::<(), tickframe::Error>(())
/// ```
#[must_use]
pub struct Recorder {
    file: Option<(File, PathBuf)>,
    attachments: Attachments,
}

impl Recorder {
    /// Records to a file. It is opened now, and emptied only when the run starts.
    ///
    /// A thread of its own writes four times a second, so a killed run loses less than its last
    /// second.
    ///
    /// # Errors
    /// The file cannot be created.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let opened = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path);
        let file = opened.map_err(|cause| Error::write(path, cause))?;
        Ok(Self {
            file: Some((file, path.to_owned())),
            attachments: Attachments::new(),
        })
    }

    /// Records in memory, and writes a file in the temporary folder only if a tick fails.
    /// [`Error::Tick`] then says where it is.
    ///
    /// It holds a million events, which is over an hour of a moving pointer at 60 Hz. A run with
    /// more leaves no file, and the error says so.
    pub fn on_failure() -> Self {
        Self {
            file: None,
            attachments: Attachments::new(),
        }
    }

    /// Stores what a replay needs to rebuild the first world, such as a seed or a level's file.
    /// It replaces an earlier attachment of the same name.
    pub fn attach(mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        self.attachments.insert(name.into(), bytes.into());
        self
    }

    /// Nothing is written that could not be opened.
    fn validate(&self) -> Result<()> {
        let count = self.attachments.len();
        check::within("the number of attachments", count, 0..=MAX_ATTACHMENTS)?;
        let mut size = 0;
        for (name, bytes) in &self.attachments {
            let length = name.len();
            check::within("an attachment name's length", length, 0..=MAX_NAME_BYTES)?;
            size += (length + bytes.len()) as u64;
        }
        check::within("the size of the attachments", size, 0..=MAX_FILE_BYTES / 2).map(drop)
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder")
            .field("path", &self.file.as_ref().map(|(_, path)| path))
            .field("attachments", &self.attachments.keys())
            .finish()
    }
}

impl<G: Game> Simulation<G> {
    /// Records every tick from now on. [`finish`](Self::finish) completes the recording, and
    /// reports a write that failed.
    ///
    /// # Errors
    /// A tick has already run, the attachments are above 512 MB, or no thread can be started.
    pub fn record(&mut self, recorder: Recorder) -> Result<()> {
        if self.ticks() > 0 {
            return Err(Error::invalid("a recording", "must begin before tick 1"));
        }
        recorder.validate()?;
        let sink = match recorder.file {
            Some((file, path)) => {
                if file.metadata().is_ok_and(|metadata| metadata.is_file()) {
                    file.set_len(0)
                        .map_err(|cause| Error::write(&path, cause))?;
                }
                Sink::File(Writer::start(file, path, recorder.attachments)?)
            }
            None => Sink::Memory(Log::with_room_for_all(), recorder.attachments),
        };
        let mut active = ActiveRecorder { sink, timing: None };
        active.after_tick(0, self.world());
        self.recorder = Some(Box::new(active));
        Ok(())
    }
}

enum Sink {
    File(Writer),
    Memory(Log, Attachments),
}

impl Sink {
    fn note(&mut self, add: impl FnOnce(&mut Log)) {
        match self {
            Self::File(writer) => writer.note(add),
            Self::Memory(log, _) => add(log),
        }
    }

    fn note_hash(&mut self, world: &World) {
        let hash = world.state_hash();
        self.note(|log| log.push(Entry::Hash(hash)));
    }
}

struct ActiveRecorder {
    sink: Sink,
    timing: Option<TickTiming>,
}

impl Record for ActiveRecorder {
    fn before_tick(&mut self, tick: u64, timing: TickTiming, events: &[InputEvent]) {
        let before = self.timing.replace(timing);
        self.sink.note(|log| {
            if before.is_none_or(|before| before.rate != timing.rate) {
                log.push(Entry::Rate(timing.rate));
            }
            if before.is_none_or(|before| before.dt != timing.dt) {
                log.push(Entry::Dt(timing.dt));
            }
            for event in events {
                log.push(Entry::Event(*event));
            }
            log.push(Entry::Tick(tick));
        });
    }

    fn after_tick(&mut self, tick: u64, world: &World) {
        if tick.is_multiple_of(CHECK_EVERY) {
            self.sink.note_hash(world);
        }
    }

    fn finish(self: Box<Self>, tick: u64, world: Option<&World>) -> Result<Option<PathBuf>> {
        let mut sink = self.sink;
        if let Some(world) = world.filter(|_| !tick.is_multiple_of(CHECK_EVERY)) {
            sink.note_hash(world);
        }
        sink.note(|log| log.push(world.map_or(Entry::Failed, |_| Entry::End)));
        match sink {
            Sink::File(writer) => writer.finish().map(Some),
            Sink::Memory(..) if world.is_some() => Ok(None),
            Sink::Memory(log, _) if log.overflowed => Err(Error::invalid(
                "the run",
                "had too much input to keep in memory; record it to a file",
            )),
            Sink::Memory(log, attachments) => {
                let folder = std::env::temp_dir();
                let written = dump(&folder, &log, &attachments);
                written.map(Some).map_err(|why| Error::write(&folder, why))
            }
        }
    }
}

fn dump(folder: &Path, log: &Log, attachments: &Attachments) -> io::Result<PathBuf> {
    let (file, path) = disk::create_unique(folder, "tickframe-failure", "tfr")?;
    // The folder is shared, and the recording holds what was typed.
    #[cfg(unix)]
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
    let mut out = BufWriter::new(file);
    header::write(&mut out, attachments)?;
    log.write(&mut out)?;
    out.flush()?;
    Ok(path)
}
