//! What ticks send to the picture, each with the tick that sent it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// At most this many wait for the picture. More are dropped and counted.
pub(crate) const MOST_CUES: usize = 4096;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Moment {
    pub tick: u64,
    /// The world's time after that tick.
    pub time: Duration,
}

/// Cues in order. They are apart from their moments because a sample gives them out as a slice.
#[derive(Debug)]
pub(crate) struct Cues<C> {
    pub items: Vec<C>,
    /// One for each item.
    pub moments: Vec<Moment>,
    /// The index of the last tick's first cue.
    latest: usize,
    pub dropped: u64,
}

impl<C> Cues<C> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self {
            items: Vec::with_capacity(capacity),
            moments: Vec::with_capacity(capacity),
            latest: 0,
            dropped: 0,
        }
    }

    /// Moves in the cues of one tick. If too many have gone unsampled, it drops the oldest, a good
    /// many at a time.
    pub(crate) fn add_tick(&mut self, cues: &mut Vec<C>, moment: Moment) {
        if self.items.len() > MOST_CUES + MOST_CUES / 2 {
            let excess = self.items.len() - MOST_CUES;
            self.items.drain(..excess);
            self.moments.drain(..excess);
            self.dropped += excess as u64;
        }
        self.latest = self.items.len();
        if cues.is_empty() {
            return;
        }
        // All at once, so that a run that nobody samples does not allocate again and again.
        if self.items.capacity() == 0 {
            self.items.reserve(2 * MOST_CUES);
            self.moments.reserve(2 * MOST_CUES);
        }
        self.items.append(cues);
        self.moments.resize(self.items.len(), moment);
    }

    /// Adds a cue that does not count as one of the last tick's.
    pub(crate) fn push(&mut self, cue: C, moment: Moment) {
        self.items.push(cue);
        self.moments.push(moment);
        self.latest = self.items.len();
    }

    pub(crate) fn of_last_tick(&self) -> &[C] {
        &self.items[self.latest..]
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = (C, Moment)> {
        self.latest = 0;
        self.items.drain(..).zip(self.moments.drain(..))
    }

    pub(crate) fn clear(&mut self) {
        self.drain().for_each(drop);
    }

    /// After a seek, no cue is of the last tick.
    pub(crate) fn end_last_tick(&mut self) {
        self.latest = self.items.len();
    }
}
