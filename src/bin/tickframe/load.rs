//! Artificial work, to see what a slow tick or frame does.

use std::hint;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use tickframe::Rng;
use web_time::Instant;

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
        burn(Duration::from_secs_f32(
            self.rng.range(self.least_ms..self.most_ms) / 1000.0,
        ));
    }
}

/// A load that frames set and ticks burn. It is no part of the game's state, so a run with no window,
/// or a seek from another sample, does not wait for it.
#[derive(Clone, Debug, Default)]
pub struct SharedLoad {
    milliseconds: Arc<AtomicU32>,
}

impl SharedLoad {
    pub fn set(&self, milliseconds: f32) {
        self.milliseconds
            .store(milliseconds as u32, Ordering::Relaxed);
    }

    pub fn burn(&self) {
        let milliseconds = self.milliseconds.load(Ordering::Relaxed);
        if milliseconds > 0 {
            burn(Duration::from_millis(milliseconds.into()));
        }
    }
}

fn burn(cost: Duration) {
    let began = Instant::now();
    while began.elapsed() < cost {
        hint::spin_loop();
    }
}
