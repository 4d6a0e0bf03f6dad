//! What recent snapshots say about how far playback can safely be, and how fast it can go.
//!
//! Until a snapshot is published, playback cannot pass the one before it. So each arrival is a
//! point, (`published`, `from`), on a graph of the timeline against real time, and playback must
//! stay below them all. The target is the highest line that does, less a margin. Its slope is 1,
//! or under overload the measured pace of the ticks.
//!
//! Times are seconds, and real time has pauses and idling cut out. A hold is no lateness, since it
//! ends in time for the frame, so it is cut out too.

use std::collections::VecDeque;

use super::Stamp;

/// How long a late tick is remembered.
const MEMORY: f64 = 2.0;
/// At slow tick rates [`MEMORY`] alone would keep too few.
const LEAST_KEPT: usize = 4;
const MOST_KEPT: usize = 1024;

/// Ticks must have run back to back for this long to count as overload. A shorter streak is
/// jitter, which the delay absorbs.
const OVERLOAD_AFTER: f64 = 0.3;
/// The pace is measured over this much of the streak.
const PACE_MEMORY: f64 = 1.0;

/// Kept between playback and the latest snapshot.
const MARGIN: f64 = 0.000_25;
/// The same under overload, where the cost of the next tick is anyone's guess.
const OVERLOAD_MARGIN: f64 = 0.05;

/// Part of a [`Stamp`], in seconds.
#[derive(Clone, Copy, Debug)]
struct Arrival {
    published: f64,
    from: f64,
    to: f64,
    behind: bool,
}

#[derive(Debug)]
pub(super) struct Arrivals(VecDeque<Arrival>);

/// Where playback should be now, and how fast that point moves.
#[derive(Clone, Copy, Debug)]
pub(super) struct PlaybackTarget {
    /// The latest instant on the timeline at which no recent snapshot would have been missed.
    pub instant: f64,
    /// Timeline seconds a second: 1 unless ticks cannot keep up.
    pub pace: f64,
}

impl Arrivals {
    pub(super) fn new() -> Self {
        Self(VecDeque::with_capacity(MOST_KEPT))
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn push(&mut self, stamp: &Stamp) {
        let published = stamp.published.saturating_sub(stamp.rested + stamp.held);
        let published = published.as_secs_f64();
        while self.0.len() >= MOST_KEPT
            || (self.0.len() >= LEAST_KEPT && self.0[0].published < published - MEMORY)
        {
            self.0.pop_front();
        }
        self.0.push_back(Arrival {
            published,
            from: stamp.from.as_secs_f64(),
            to: stamp.to.as_secs_f64(),
            behind: stamp.behind,
        });
    }

    pub(super) fn target(&self, now: f64) -> Option<PlaybackTarget> {
        // Arrivals from before an overload lie on a steeper line, so only its own count.
        let (count, pace, margin) = match self.overload() {
            Some((streak, pace)) => (streak, pace, OVERLOAD_MARGIN),
            None => (self.0.len(), 1.0, MARGIN),
        };
        let recent = self.0.iter().rev().take(count);
        let safe = recent.map(|arrival| arrival.from + pace * (now - arrival.published - margin));
        let instant = safe.reduce(f64::min)?;
        Some(PlaybackTarget { instant, pace })
    }

    /// How many of the latest arrivals came from a thread that could not keep up, and their pace.
    fn overload(&self) -> Option<(usize, f64)> {
        let newest = self.0.back()?;
        let streak = self.0.iter().rev().enumerate();
        let (steps, oldest) = streak
            .take_while(|(steps, arrival)| {
                let recent =
                    *steps < LEAST_KEPT || arrival.published > newest.published - PACE_MEMORY;
                arrival.behind && recent
            })
            .last()?;
        let span = newest.published - oldest.published;
        let pace = (newest.to - oldest.to) / span;
        (steps >= 2 && span >= OVERLOAD_AFTER && pace < 1.0).then_some((steps + 1, pace))
    }
}
