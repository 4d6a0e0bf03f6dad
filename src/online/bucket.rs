//! A limit on a rate: a token bucket.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bucket {
    /// How much it gains in a second, and the most that it holds.
    rate: f64,
    size: f64,
    /// How much has been taken, as of `at`.
    used: f64,
    at: Duration,
}

impl Bucket {
    /// It starts full.
    pub(super) fn new(rate: f64, size: f64) -> Self {
        Self {
            rate,
            size,
            used: 0.0,
            at: Duration::ZERO,
        }
    }

    /// Takes `amount` even if there is not so much, and says whether there was.
    pub(super) fn take(&mut self, amount: f64, now: Duration) -> bool {
        (self.used, self.at) = (self.used_at(now) + amount, self.at.max(now));
        self.used <= self.size
    }

    pub(super) fn has(&self, amount: f64, now: Duration) -> bool {
        self.used_at(now) + amount <= self.size
    }

    pub(super) fn is_full(&self, now: Duration) -> bool {
        self.used_at(now) == 0.0
    }

    fn used_at(&self, now: Duration) -> f64 {
        (self.used - self.rate * now.saturating_sub(self.at).as_secs_f64()).max(0.0)
    }
}
