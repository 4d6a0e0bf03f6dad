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

    /// Moves the grid towards a display that asked for a frame `at` that time. Such a signal can
    /// come late but never early, so the grid goes back at once, and forward little by little.
    #[cfg(feature = "window")]
    pub(crate) fn follow(&mut self, at: Duration) {
        let reach = (at + self.period() / 4).saturating_sub(self.anchor);
        let index = self.rate.count(reach);
        let point = self.anchor + self.rate.span(index);
        // A frame has already taken that point.
        if index < self.next {
            return;
        }
        let moved = at.min(point + at.saturating_sub(point) / 32);
        let missed = index - self.next;
        if let Some(anchor) = moved.checked_sub(self.rate.span(missed)) {
            (self.anchor, self.next) = (anchor, 0);
        }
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

#[cfg(all(test, feature = "window"))]
mod tests {
    use super::*;
    use crate::math::Rng;

    #[test]
    fn the_grid_finds_and_keeps_the_phase_of_a_display_whose_signals_come_late() {
        let mut rng = Rng::new(1);
        for (hz, phase) in [(60.0, 0.1), (59.94, 0.45), (60.05, 0.7), (60.0, 0.9)] {
            let mut pacer = Pacer::new(Rate::DEFAULT);
            pacer.take(Duration::ZERO);
            for frame in 1..2000 {
                let shown = (f64::from(frame) + phase) / hz;
                let at = Duration::from_secs_f64(shown + f64::from(rng.range(0.0..0.002)));
                pacer.follow(at);
                assert!(pacer.due() <= at, "no frame for signal {frame} at {hz} Hz");
                let (expected, due) = (pacer.due(), pacer.take(at));
                if frame > 100 {
                    assert_eq!(due, expected);
                    assert!(
                        (due.as_secs_f64() - shown).abs() < 0.001,
                        "{frame} at {hz} Hz"
                    );
                }
            }
        }
    }
}
