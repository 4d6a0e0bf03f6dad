//! The values along a slider's track.

use std::ops::RangeInclusive;

/// A slider with no step of its own is crossed in this many presses.
const PRESSES: f64 = 20.0;

/// The end may be below the start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    start: f64,
    end: f64,
    /// From the start towards the end.
    step: f64,
    /// Whether a drag too gives only whole steps.
    snaps: bool,
}

impl Scale {
    /// `step` must be positive.
    pub(super) fn new(range: RangeInclusive<f32>, step: Option<f32>) -> Self {
        let (start, end) = (f64::from(*range.start()), f64::from(*range.end()));
        let span = end - start;
        Self {
            start,
            end,
            step: step.map_or(span / PRESSES, |step| f64::from(step).copysign(span)),
            snaps: step.is_some(),
        }
    }

    /// How far along `value` is, from 0 to 1.
    pub(super) fn share_of(self, value: f32) -> f32 {
        within((f64::from(value) - self.start) / (self.end - self.start)) as f32
    }

    /// The value that a drag to `share` of the track gives.
    pub(super) fn at(self, share: f32) -> f32 {
        let steps = within(share.into()) * self.steps();
        self.after(if self.snaps && share < 1.0 {
            steps.round()
        } else {
            steps
        })
    }

    /// Where a press moves `value` to: towards the end for 1, and back for -1.
    pub(super) fn stepped(self, value: f32, direction: isize) -> f32 {
        let steps = ((f64::from(value) - self.start) / self.step)
            .max(0.0)
            .min(self.steps());
        // A value that was rounded on its way through a file still counts as being on its step.
        let slack = 0.05;
        self.after(if direction > 0 {
            (steps + slack).floor() + 1.0
        } else {
            (steps - slack).ceil() - 1.0
        })
    }

    /// How many steps the track has. The last may be a part of one.
    fn steps(self) -> f64 {
        (self.end - self.start) / self.step
    }

    fn after(self, steps: f64) -> f32 {
        if steps >= self.steps() {
            self.end as f32
        } else {
            (self.start + steps.max(0.0) * self.step) as f32
        }
    }
}

/// What is not a number counts as 0.
fn within(share: f64) -> f64 {
    if share > 0.0 { share.min(1.0) } else { 0.0 }
}
