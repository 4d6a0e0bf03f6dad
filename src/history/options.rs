//! How a run keeps its history, and what it says about it.

use serde::{Deserialize, Serialize};

use crate::input::Key;

/// How a run keeps its history, so that it can go back to any earlier tick.
///
/// [`Simulation::set_rewind`](crate::Simulation::set_rewind) and `Setup::rewind` take one.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Rewind {
    pub(crate) budget: usize,
    pub(crate) repeat_effects: bool,
    pub(crate) viewer_key: Option<Key>,
}

impl Rewind {
    /// A budget of 256 MB, and the viewer on F9.
    pub fn new() -> Self {
        Self {
            budget: 256 << 20,
            repeat_effects: false,
            viewer_key: Some(Key::F9),
        }
    }

    /// The most memory that the history takes. Less makes a seek to an old tick slower. A world
    /// that needs over an eighth of it cannot be rewound; a warning says so, and the game runs on.
    pub fn budget(mut self, bytes: usize) -> Self {
        self.budget = bytes;
        self
    }

    /// Whether ticks that are played again, at their own pace, repeat their cues, sounds and
    /// rumbles: for an action replay. It is off by default. Those that a seek passes never do.
    pub fn repeat_effects(mut self, repeat: bool) -> Self {
        self.repeat_effects = repeat;
        self
    }

    /// The key that opens and closes [the viewer](crate::Control::Viewer). `None` keeps it from
    /// players.
    pub fn viewer_key(mut self, key: Option<Key>) -> Self {
        self.viewer_key = key;
        self
    }
}

impl Default for Rewind {
    fn default() -> Self {
        Self::new()
    }
}

/// The ticks that a run can go to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RewindStatus {
    /// The earliest.
    pub first: u64,
    /// The latest. Until the run is back there, its ticks take their recorded input.
    pub last: u64,
    /// How far a seek has got, from 0 to 1, while one is under way.
    pub seeking: Option<f32>,
    /// The memory that the history takes.
    pub bytes: usize,
    /// Whether the ticks are a recording's, so that no live game follows the last.
    pub(crate) is_replay: bool,
    pub(crate) viewer_key: Option<Key>,
}
