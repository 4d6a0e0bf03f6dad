//! The crate's one error type. Each message names the cause and the place.

use std::fmt;
use std::panic::Location;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::id::{BodyId, JointId};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something failed.
///
/// `Debug` prints the same text as `Display`, so returning one from `main` reads well.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value was refused.
    #[error("{what} {problem}")]
    #[non_exhaustive]
    Invalid {
        /// The value's name, such as `radius`.
        what: String,
        /// What is wrong with it.
        problem: String,
    },
    /// The body was removed, or belongs to another world.
    #[error(
        "{id}{}, used at {caller}, was removed or belongs to another world; check with \
         `World::contains` first",
        quoted(name)
    )]
    #[non_exhaustive]
    StaleBody {
        /// The id that was used.
        id: BodyId,
        /// The name that the body had, if that is still known.
        name: Option<Arc<str>>,
        /// Where in the game's code it was used.
        caller: &'static Location<'static>,
    },
    /// The joint broke or was removed, by itself or with one of its bodies.
    #[error("{id}, used at {caller}, broke or was removed, by itself or with one of its bodies")]
    #[non_exhaustive]
    StaleJoint {
        /// The id that was used.
        id: JointId,
        /// Where in the game's code it was used.
        caller: &'static Location<'static>,
    },
    /// A file could not be read, or its content was refused.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// The place in the file, where there is one, and the cause.
        problem: String,
    },
    /// A file could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// A tick returned an error or panicked, which ended the run.
    #[error("tick {tick} failed: {cause}{}", recording_note(recording, unrecorded))]
    #[non_exhaustive]
    Tick {
        /// The tick's number.
        tick: u64,
        /// What went wrong in it.
        cause: Box<Error>,
        /// The recording that leads to the failure, if one was written.
        recording: Option<PathBuf>,
        /// Why there is no recording, if one was being made.
        unrecorded: Option<Box<Error>>,
    },
    /// A panic, with its message. It is the cause in an [`Error::Tick`].
    #[error("panicked: {0}")]
    Panic(String),
    /// A tick did not return when the run was stopped, so its thread was left behind.
    #[error("tick {tick} did not return; look for an endless loop or a blocking call in it")]
    #[non_exhaustive]
    Hung {
        /// The tick's number.
        tick: u64,
    },
    /// A replay reached another state than the recorded run did.
    #[error("the replay diverges at tick {tick}: {detail}")]
    #[non_exhaustive]
    Diverged {
        /// The first checked tick that differs.
        tick: u64,
        /// The two hashes, and the likely reason.
        detail: String,
    },
    /// A room could not be joined or was lost for good, or a relay could not be started.
    #[error("{0}")]
    Online(String),
    /// The window could not be opened or drawn to.
    #[error("{0}")]
    Window(String),
    /// A game's own error. Make one with [`Error::game`].
    #[error("{0}")]
    Game(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps a game's own error or message, so that a tick can return it.
    pub fn game(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Game(cause.into())
    }

    #[track_caller]
    pub(crate) fn stale_body(id: BodyId, name: Option<Arc<str>>) -> Self {
        let caller = Location::caller();
        Self::StaleBody { id, name, caller }
    }

    #[track_caller]
    pub(crate) fn stale_joint(id: JointId) -> Self {
        let caller = Location::caller();
        Self::StaleJoint { id, caller }
    }

    pub(crate) fn invalid(what: impl Into<String>, problem: impl Into<String>) -> Self {
        Self::Invalid {
            what: what.into(),
            problem: problem.into(),
        }
    }

    pub(crate) fn file(path: &Path, problem: impl fmt::Display) -> Self {
        Self::File {
            path: path.to_owned(),
            problem: problem.to_string(),
        }
    }

    pub(crate) fn write(path: &Path, cause: std::io::Error) -> Self {
        Self::Write {
            path: path.to_owned(),
            cause,
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // This is how an error that `main` returns is printed, and a page has no stderr.
        #[cfg(web)]
        crate::page::note_error(&self.to_string());
        fmt::Display::fmt(self, f)
    }
}

fn quoted(name: &Option<Arc<str>>) -> String {
    name.as_ref()
        .map_or_else(String::new, |name| format!(" \"{name}\""))
}

fn recording_note(recording: &Option<PathBuf>, unrecorded: &Option<Box<Error>>) -> String {
    match (recording, unrecorded) {
        (Some(path), _) => format!("\nThe recording that leads to it is in {}", path.display()),
        (None, Some(cause)) => format!("\nNo recording leads to it: {cause}"),
        (None, None) => String::new(),
    }
}
