//! When each tick is due.
//!
//! The *timeline* is real time with *rests* (pauses and idling) and dropped time cut out. A tick
//! spans it from its own due time to the next tick's, and its snapshot stands at the end of that
//! span. So a new rate or time scale needs no new delay, and causes no jump.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Rate;

/// Where a snapshot stands in time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    /// On the timeline, where the snapshot published before it stands.
    pub from: Duration,
    /// On the timeline, where it stands.
    pub to: Duration,
    /// The real time at which its last tick was due.
    pub due: Duration,
    /// How long that tick was then [held](super::Hold).
    pub held: Duration,
    /// The real time at which it was published.
    pub published: Duration,
    /// All real time so far spent paused or idle.
    pub rested: Duration,
    /// All real time so far that was given up for being too late.
    pub dropped: Duration,
    /// Even with no hold, the next tick would have been due before it was published.
    pub behind: bool,
    /// No tick is due after it until something happens.
    pub resting: bool,
}

impl Stamp {
    /// How much of the timeline its ticks cover.
    pub(super) fn span(&self) -> Duration {
        self.to - self.from
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    rate: Rate,
    /// The next tick is due `count` periods after this.
    anchor: Duration,
    count: u64,
    rested: Duration,
    dropped: Duration,
    /// How far changes of loop have put the timeline ahead. See [`Self::advance_to`].
    gained: Duration,
}

impl Schedule {
    /// Tick k is due k periods after time zero.
    pub(crate) fn new(rate: Rate) -> Self {
        Self {
            rate,
            anchor: Duration::ZERO,
            count: 1,
            rested: Duration::ZERO,
            dropped: Duration::ZERO,
            gained: Duration::ZERO,
        }
    }

    /// For a loop without a schedule, whose first tick runs at once.
    pub(crate) fn start_at_zero(&mut self) {
        self.count = 0;
    }

    pub(crate) fn due(&self) -> Duration {
        self.anchor + self.rate.span(self.count)
    }

    pub(crate) fn period(&self) -> Duration {
        self.rate.period()
    }

    /// Where the state after the last tick stands on the timeline.
    pub(crate) fn timeline(&self) -> Duration {
        self.due() + self.gained - self.rested - self.dropped
    }

    pub(crate) fn rested(&self) -> Duration {
        self.rested
    }

    pub(crate) fn dropped(&self) -> Duration {
        self.dropped
    }

    /// The next tick stays due when it was; the gaps after it change.
    pub(crate) fn set_rate(&mut self, rate: Rate) {
        if rate != self.rate {
            self.anchor = self.due();
            self.count = 0;
            self.rate = rate;
        }
    }

    /// Gives up, and counts, whatever lateness exceeds `cap`.
    pub(crate) fn limit_lateness(&mut self, now: Duration, cap: Duration) {
        let excess = now.saturating_sub(self.due()).saturating_sub(cap);
        self.anchor += excess;
        self.dropped += excess;
    }

    /// Gives up every tick that is due by `now`.
    pub(crate) fn drop_due_ticks(&mut self, now: Duration) {
        if let Some(late) = now.checked_sub(self.due()) {
            let excess = self.rate.span(self.rate.count(late) + 1);
            self.anchor += excess;
            self.dropped += excess;
        }
    }

    /// Ends a rest. The time spent in it is never caught up.
    pub(crate) fn resume(&mut self, now: Duration) {
        let rest = now.saturating_sub(self.due());
        self.anchor += rest;
        self.rested += rest;
    }

    pub(crate) fn advance(&mut self) {
        self.count += 1;
    }

    /// For a loop without a schedule: moves on to `now`, and returns how long that was, up to
    /// `most`. Any more is dropped.
    pub(crate) fn advance_to(&mut self, now: Duration, most: Duration) -> Duration {
        self.limit_lateness(now, most);
        let mut elapsed = now.saturating_sub(self.due());
        if self.count > 0 && elapsed.is_zero() {
            // A loop with a schedule has just handed over, and its last tick spans the timeline
            // up to `now` or beyond. This tick follows on from there, by the time since that one
            // was due.
            let early = self.due() - now;
            elapsed = self.rate.period().saturating_sub(early).min(most);
            self.gained += early + elapsed;
            self.anchor = now;
        } else {
            self.anchor = self.due() + elapsed;
        }
        self.count = 0;
        elapsed
    }
}
