//! Learns the grid of the frames from the times at which they sample, whoever paces them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The grid is judged by this many gaps between frames.
const GAPS: usize = 8;
/// Frames are on no grid if those gaps differ by more than their mean divided by this.
const MOST_JITTER: u32 = 4;

#[derive(Debug, Default)]
pub(crate) struct Cadence {
    last_frame: Duration,
    gaps: [Duration; GAPS],
}

/// When the coming frames are due, and what they will show.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Forecast {
    /// The real time of the last frame.
    frame: Duration,
    /// What it showed, on the timeline.
    instant: Duration,
    period: Duration,
    /// How far from the grid a frame may come.
    jitter: Duration,
}

impl Cadence {
    pub(crate) fn note_frame(&mut self, now: Duration) {
        if now > self.last_frame {
            self.gaps.rotate_left(1);
            self.gaps[GAPS - 1] = now - std::mem::replace(&mut self.last_frame, now);
        }
    }

    /// For a picture that was at `instant` in the last frame, and keeps pace with real time.
    pub(crate) fn forecast(&self, instant: Duration) -> Option<Forecast> {
        let period = self.gaps.iter().sum::<Duration>() / GAPS as u32;
        let jitter = *self.gaps.iter().max()? - *self.gaps.iter().min()?;
        (jitter * MOST_JITTER < period).then_some(Forecast {
            frame: self.last_frame,
            instant,
            period,
            jitter,
        })
    }
}

impl Forecast {
    /// Whether a frame that it foretold has clearly failed to come.
    pub(super) fn is_stale(&self, now: Duration) -> bool {
        now > self.frame + self.period * 3 / 2
    }

    /// The earliest real time of the first frame that shows more of the timeline than `place`.
    /// `None` if a frame has already come to it.
    pub(super) fn first_frame_past(&self, place: Duration) -> Option<Duration> {
        let ahead = (place > self.instant).then(|| place - self.instant)?;
        let frames = ahead
            .saturating_sub(self.jitter)
            .div_duration_f64(self.period);
        Some(self.frame + self.period.mul_f64(frames.floor() + 1.0) - self.jitter)
    }
}
