//! Artificial work, to see what a slow tick or frame does.

use std::hint;
use std::time::{Duration, Instant};

use tickframe::Rng;

/// It has a generator of its own, so that a load never changes a run's result.
#[derive(Clone, Debug)]
pub struct Load {
    least_ms: f32,
    most_ms: f32,
    rng: Rng,
}

impl Load {
    pub fn new(least_ms: f32, most_ms: f32) -> Self {
        Self {
            least_ms,
            most_ms,
            rng: Rng::new(0),
        }
    }

    pub fn burn(&mut self) {
        let began = Instant::now();
        let cost = Duration::from_secs_f32(self.rng.range(self.least_ms..self.most_ms) / 1000.0);
        while began.elapsed() < cost {
            hint::spin_loop();
        }
    }
}
