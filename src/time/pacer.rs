//! When each frame is due: on a grid, so that one late frame does not shift the rest.

use std::time::Duration;

use super::Rate;

#[derive(Clone, Debug)]
pub(crate) struct Pacer {
    rate: Rate,
    anchor: Duration,
    /// The first grid point after `anchor` that no frame has taken.
    next: u64,
}

impl Pacer {
    pub(crate) fn new(rate: Rate) -> Self {
        Self {
            rate,
            anchor: Duration::ZERO,
            next: 0,
        }
    }

    pub(crate) fn period(&self) -> Duration {
        self.rate.period()
    }

    /// The grid of the new rate starts at the last frame.
    pub(crate) fn set_rate(&mut self, rate: Rate) {
        if rate != self.rate {
            self.anchor += self.rate.span(self.next.saturating_sub(1));
            self.next = self.next.min(1);
            self.rate = rate;
        }
    }

    pub(crate) fn due(&self) -> Duration {
        self.anchor + self.rate.span(self.next)
    }

    /// Takes the latest grid point that has come, passing over any that were missed.
    pub(crate) fn take(&mut self, now: Duration) -> Duration {
        let latest = self.rate.count(now.saturating_sub(self.anchor));
        self.next = self.next.max(latest);
        let due = self.due();
        self.next += 1;
        due
    }
}
