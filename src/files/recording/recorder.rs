//! What a user chooses before a run is recorded: where it goes, and what is attached.

use std::fmt;
use std::path::Path;

use super::destination::Destination;
use super::header::{Attachments, MAX_ATTACHMENTS, MAX_FILE_BYTES, MAX_NAME_BYTES};
use super::writer::RecordingWriter;
use crate::error::Result;
use crate::math::check;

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
    file: Option<Destination>,
    attachments: Attachments,
}

impl Recorder {
    /// Records to a file. It is opened now, and emptied only when the run starts.
    ///
    /// A thread of its own writes four times a second, so a killed run loses less than its last
    /// second. In a browser it is like [`on_failure`](Self::on_failure), and the page offers the
    /// recording when the run ends.
    ///
    /// # Errors
    /// The file cannot be created, or another run is recording to it.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        if cfg!(web) {
            return Ok(Self::on_failure());
        }
        Ok(Self {
            file: Some(Destination::open(path.as_ref())?),
            attachments: Attachments::new(),
        })
    }

    /// Records in memory, and writes a file in the temporary folder only if a tick fails.
    /// [`Error::Tick`](crate::Error::Tick) then says where it is.
    ///
    /// It holds 24 MB of input, which is over an hour of a moving pointer at 60 Hz. A run with
    /// more leaves no file, and the error says so. In a room it holds 256 MB.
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

    /// Gives up its own file, if it has one, and opens `path` for [`RecordingWriter::write_to`].
    #[cfg(all(feature = "window", not(web)))]
    pub(crate) fn redirect(mut self, path: &Path) -> Result<(Self, Destination)> {
        // First, since it may be the same file.
        self.file = None;
        Ok((self, Destination::open(path)?))
    }

    pub(crate) fn start(self) -> Result<RecordingWriter> {
        self.validate()?;
        RecordingWriter::start(self.file, self.attachments)
    }

    /// Refuses attachments with which the recording would not open again.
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
            .field("path", &self.file.as_ref().map(|file| &file.path))
            .field("attachments", &self.attachments.keys())
            .finish()
    }
}
