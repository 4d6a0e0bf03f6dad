//! Where the input of new ticks comes from.

use crate::files::Replay;

/// A tick that has run before takes its input from the history instead, whatever the source.
pub(super) enum Source {
    /// The user.
    Live,
    /// A recording, until the run is taken over.
    Recorded(Box<Replay>),
}

impl Source {
    pub(super) fn replay(&self) -> Option<&Replay> {
        match self {
            Self::Live => None,
            Self::Recorded(replay) => Some(replay),
        }
    }

    pub(super) fn is_live(&self) -> bool {
        matches!(self, Self::Live)
    }
}
