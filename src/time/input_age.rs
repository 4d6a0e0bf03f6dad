//! The ticks' share of the lag. The picture's delay is the rest.
//!
//! An event at a random moment waits for the next tick to begin, and acts from the start of the time
//! that this tick simulates. A picture with no delay shows that start one span before the tick is
//! due. The *age* is from the event to that moment, and is negative if the event came after it.

use std::time::Duration;

/// The time constant of the mean, in seconds. Ticks and frames pass through their phases in it.
const MEMORY: f64 = 2.0;

#[derive(Debug, Default)]
pub(crate) struct InputAge {
    /// When the last tick began, unless a rest has come since.
    last_began: Option<Duration>,
    /// Of the ages, each weighted by how long its tick collected input.
    sum: f64,
    weight: f64,
}

impl InputAge {
    /// The tick covers `span` of the timeline.
    pub(crate) fn note_tick(&mut self, due: Duration, began: Duration, span: Duration) {
        let Some(before) = self.last_began.replace(began) else {
            return;
        };
        let gap = began.saturating_sub(before);
        let age = due.as_secs_f64() - (before + gap / 2 + span).as_secs_f64();
        // After a suspension the gap says nothing about the game.
        let weight = Some(gap.as_secs_f64()).filter(|gap| *gap < MEMORY + span.as_secs_f64());
        let weight = weight.unwrap_or(0.0);
        let kept = MEMORY / (MEMORY + weight);
        self.sum = self.sum * kept + age * weight;
        self.weight = self.weight * kept + weight;
    }

    pub(crate) fn note_rest(&mut self) {
        self.last_began = None;
    }

    /// The recent mean in seconds, once two ticks have run in a row.
    pub(crate) fn mean(&self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }
}
