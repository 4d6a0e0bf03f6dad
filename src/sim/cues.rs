//! What ticks send to the picture, each with the tick that sent it.

use std::time::Duration;

use crate::input::Rumble;

/// At most this many wait for the picture. More are dropped and counted.
pub(crate) const MOST_CUES: usize = 4096;

/// A cue of the engine's own.
#[derive(Clone, Debug)]
pub(crate) enum Effect {
    Rumble(Rumble),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub tick: u64,
    /// The world's time after that tick.
    pub time: Duration,
}

/// Cues in order. They are apart from their moments because a sample gives them out as a slice.
#[derive(Debug)]
pub(crate) struct Cues<C> {
    pub items: Vec<C>,
    /// One for each item, once its tick has ended.
    pub moments: Vec<Moment>,
    /// Where the last tick's begin.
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

    /// Adds one to the tick that is running.
    pub(crate) fn emit(&mut self, cue: C) {
        // All at once, so that a run that nobody samples does not allocate again and again.
        if self.items.capacity() == 0 || self.moments.capacity() == 0 {
            self.items.reserve(2 * MOST_CUES);
            self.moments.reserve(2 * MOST_CUES);
        }
        self.items.push(cue);
    }

    /// Adds one of an earlier tick.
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

    /// Drops the oldest if too many have gone unsampled, a good many at a time.
    pub(super) fn begin_tick(&mut self) {
        if self.items.len() > MOST_CUES + MOST_CUES / 2 {
            let excess = self.items.len() - MOST_CUES;
            self.items.drain(..excess);
            self.moments.drain(..excess);
            self.dropped += excess as u64;
        }
        self.latest = self.items.len();
    }

    pub(super) fn forget_last_tick(&mut self) {
        self.items.truncate(self.latest);
        self.moments.truncate(self.latest);
    }

    pub(super) fn end_tick(&mut self, moment: Moment) {
        self.moments.resize(self.items.len(), moment);
    }
}
