//! All that reaches one tick from outside. A recording is a list of these.

use std::time::Duration;

use crate::input::{InputEvent, Message};
use crate::time::Rate;

/// The period of the slowest tick rate.
pub(crate) const LONGEST_DT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TickTiming {
    /// The simulated time that the tick covers. It is zero for an edit during a pause.
    pub dt: Duration,
    /// The world's rate as the tick begins, which something outside a tick may have changed.
    pub rate: Rate,
}

#[derive(Debug, Default)]
pub(crate) struct TickInput {
    pub timing: TickTiming,
    pub events: Vec<InputEvent>,
    pub messages: Vec<Message>,
}

impl Default for TickTiming {
    fn default() -> Self {
        Self {
            dt: Duration::ZERO,
            rate: Rate::DEFAULT,
        }
    }
}

impl TickInput {
    pub(crate) fn clear(&mut self) {
        self.events.clear();
        self.messages.clear();
    }
}
