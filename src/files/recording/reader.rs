//! Opens a recording. Every line is checked here, so a replay meets no malformed one.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::entry::Entry;
use super::header::{Cursor, Header, MAGIC, MAX_FILE_BYTES};
use super::reload::KnownFiles;
use crate::error::{Error, Result};
use crate::files::disk;
use crate::input::{Files, Message};

/// The most ticks between two hashes, so that a short file cannot claim a long run.
const MAX_UNCHECKED_TICKS: u64 = 256;

/// A run that a [`Recorder`](crate::Recorder) wrote. Clones share its bytes.
///
/// Build the same first world and game, from the attachments if need be, and give it to
/// [`Simulation::replay`](crate::Simulation::replay).
#[derive(Clone)]
pub struct Recording {
    bytes: Arc<Vec<u8>>,
    header: Arc<Header>,
    pub(super) first_entry: Cursor,
    summary: Summary,
    pub(super) index: Arc<Index>,
    pub(super) checked: bool,
}

impl Recording {
    /// Reads a recording. One that is cut off holds the ticks before the cut.
    ///
    /// # Errors
    /// The file cannot be read, is not a recording, is damaged, or is in a newer format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        check_magic(path)?;
        let bytes = disk::read(path, MAX_FILE_BYTES)?;
        let refusal =
            |at: Cursor, problem: String| Error::file(path, at.with_line_number(&bytes, &problem));
        let mut cursor = Cursor::default();
        let header = Header::read(&bytes, &mut cursor).map_err(|why| refusal(cursor, why))?;
        let first_entry = cursor;
        let (mut summary, mut index) = (Summary::default(), Index::default());
        let mut known = KnownFiles::default();
        while let Some(line) = cursor.line(&bytes) {
            let entry = summary.add(line).map_err(|why| refusal(cursor, why))?;
            if let Some(Entry::Reload(count)) = entry {
                let (start, files) = (cursor, known.read(count, &bytes, &mut cursor));
                let Some(files) = files.map_err(|why| refusal(cursor, why))? else {
                    break;
                };
                index.reloads.insert(start, (files, cursor));
            }
            entry.inspect(|entry| index.add(entry, summary.ticks, cursor));
        }
        Ok(Self {
            bytes: Arc::new(bytes),
            header: Arc::new(header),
            first_entry,
            summary,
            index: Arc::new(index),
            checked: true,
        })
    }

    /// Makes a replay play all the input, whatever the hashes say: to see an old recording to its
    /// end, or to try a bug's input against the fix. The first difference is kept in
    /// [`Simulation::divergence`](crate::Simulation::divergence).
    #[must_use]
    pub fn unchecked(mut self) -> Self {
        self.checked = false;
        self
    }

    /// Makes a replay end after `tick`.
    ///
    /// # Errors
    /// The recording ends before that.
    pub fn up_to(mut self, tick: u64) -> Result<Self> {
        let last = self.ticks();
        if tick > last {
            let problem = format!("is past the end of the recording, which is tick {last}");
            return Err(Error::invalid(format!("tick {tick}"), problem));
        }
        self.summary.failed &= tick == last;
        self.summary.ticks = tick;
        Ok(self)
    }

    /// Whether its last tick failed when it was recorded.
    pub fn ends_in_failure(&self) -> bool {
        self.summary.failed
    }

    /// The number of its last tick.
    pub fn ticks(&self) -> u64 {
        self.summary.ticks
    }

    /// Whether it reaches the end of its run. That of a killed run, or a cut-off file, does not.
    pub fn is_complete(&self) -> bool {
        self.summary.ended
    }

    /// The version of this crate that wrote it.
    pub fn engine_version(&self) -> &str {
        &self.header.engine
    }

    /// What computed its steps: rapier's version, and this engine's physics revision.
    pub fn physics_version(&self) -> &str {
        &self.header.physics
    }

    /// What was given to [`Recorder::attach`](crate::Recorder::attach) under `name`.
    pub fn attachment(&self, name: &str) -> Option<&[u8]> {
        let range = self.header.attachments.get(name)?;
        Some(&self.bytes[range.clone()])
    }

    /// Every attachment with its name, in the order of the names.
    pub fn attachments(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let ranges = self.header.attachments.iter();
        ranges.map(|(name, range)| (name.as_str(), &self.bytes[range.clone()]))
    }

    pub(super) fn entry(&self, cursor: &mut Cursor) -> Option<Entry> {
        let entry = Entry::parse(cursor.line(&self.bytes)?)?;
        let Entry::Reload(_) = entry else {
            return Some(entry);
        };
        let (files, end) = self.index.reloads.get(cursor)?;
        *cursor = *end;
        Some(Entry::Message(Message::Reload(files.clone())))
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording")
            .field("ticks", &self.ticks())
            .field("engine_version", &self.engine_version())
            .field("physics_version", &self.physics_version())
            .finish_non_exhaustive()
    }
}

/// Spares reading all of a large file that is something else.
fn check_magic(path: &Path) -> Result<()> {
    let mut start = Vec::new();
    let mut file = disk::open(path)?.0.take(MAGIC.len() as u64);
    file.read_to_end(&mut start)
        .map_err(|cause| disk::unreadable(path, &cause))?;
    if start.is_empty() {
        return Err(Error::file(path, "the file is empty"));
    }
    if !MAGIC.as_bytes().starts_with(&start) {
        return Err(Error::file(path, "is not a Tickframe recording"));
    }
    Ok(())
}

/// Where things are in the run that is left once every `back` is taken into account.
#[derive(Default)]
pub(super) struct Index {
    /// In order: after this tick, the entries go on from there.
    pub branches: Vec<(u64, Cursor)>,
    /// The ticks with a press or a command.
    pub presses: Vec<u64>,
    /// By the place of each `reload` line: its files, and where they end.
    reloads: BTreeMap<Cursor, (Files, Cursor)>,
}

impl Index {
    /// After `entry` the run stands at `tick`, and the file at `cursor`.
    fn add(&mut self, entry: &Entry, tick: u64, cursor: Cursor) {
        if let Entry::Back(_) = entry {
            (self.branches).truncate(self.branches.partition_point(|(at, _)| *at < tick));
            self.branches.push((tick, cursor));
            (self.presses).truncate(self.presses.partition_point(|at| *at <= tick));
        } else if entry.is_press() && self.presses.last() != Some(&(tick + 1)) {
            self.presses.push(tick + 1);
        }
    }
}

/// Checks the order of the entries, and keeps what they say about the whole run.
#[derive(Clone, Default)]
struct Summary {
    ticks: u64,
    last_hashed_tick: u64,
    has_rate: bool,
    has_dt: bool,
    /// Whether entries have been read that belong to a tick whose `tick` line is still to come.
    tick_is_open: bool,
    ended: bool,
    /// Whether the run ended inside its last tick.
    failed: bool,
}

impl Summary {
    /// `None` for an empty line after the end.
    fn add(&mut self, line: &str) -> Result<Option<Entry>, String> {
        if self.ended {
            let more = "there is more after the end of the recording";
            return line.is_empty().then_some(None).ok_or(more.to_owned());
        }
        let entry = Entry::parse(line).ok_or_else(|| {
            let start = &line[..line.floor_char_boundary(60)];
            format!("{start:?} is damaged, out of range, or from a newer release")
        })?;
        match entry {
            Entry::Rate(_) => self.has_rate = true,
            Entry::Dt(_) => self.has_dt = true,
            Entry::Event(_) | Entry::Message(_) | Entry::Reload(_) => {}
            Entry::Tick(number) => self.advance(number)?,
            Entry::Hash(_)
            | Entry::Digest(_)
            | Entry::Game(_)
            | Entry::Sums { .. }
            | Entry::BodySum(..)
                if self.tick_is_open =>
            {
                return Err("a hash must follow its tick".to_owned());
            }
            Entry::Hash(_) | Entry::Digest(_) => self.last_hashed_tick = self.ticks,
            Entry::Game(_) | Entry::Sums { .. } | Entry::BodySum(..) => {}
            Entry::Back(number) if number >= self.ticks || self.tick_is_open => {
                let ticks = self.ticks;
                return Err(format!(
                    "the run cannot go back from tick {ticks} to {number} here"
                ));
            }
            Entry::Back(number) => {
                (self.ticks, self.has_rate, self.has_dt) = (number, false, false);
                self.last_hashed_tick = self.last_hashed_tick.min(number);
            }
            Entry::End => self.ended = true,
            Entry::Failed => (self.ended, self.failed) = (true, self.ticks > 0),
        }
        self.tick_is_open = entry.is_for_next_tick();
        Ok(Some(entry))
    }

    fn advance(&mut self, number: u64) -> Result<(), String> {
        if !(self.has_rate && self.has_dt) {
            return Err(
                "`rate` and `dt` must come before the first tick, and after `back`".to_owned(),
            );
        }
        if number <= self.ticks {
            return Err(format!("tick {number} cannot follow tick {}", self.ticks));
        }
        if number - self.last_hashed_tick > MAX_UNCHECKED_TICKS {
            return Err(format!(
                "tick {number} is more than the limit of {MAX_UNCHECKED_TICKS} ticks after the \
                 last hash"
            ));
        }
        self.ticks = number;
        Ok(())
    }
}
