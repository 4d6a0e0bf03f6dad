//! Artificial work, to see what a slow tick or frame does.

use std::hint;
use std::str::FromStr;
use std::time::{Duration, Instant};

use tickframe::Rng;

use crate::args::within;

/// It has a generator of its own, so that a load never changes a run's result.
#[derive(Clone, Debug)]
pub struct Load {
    least_ms: f32,
    most_ms: f32,
    rng: Rng,
}

impl Load {
    pub fn burn(&mut self) {
        let began = Instant::now();
        let cost = Duration::from_secs_f32(self.rng.range(self.least_ms..self.most_ms) / 1000.0);
        while began.elapsed() < cost {
            hint::spin_loop();
        }
    }
}

impl FromStr for Load {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const HOUR_MS: f32 = 3_600_000.0;
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        let least_ms = within(least, 0.0..=HOUR_MS)?;
        Ok(Self {
            least_ms,
            most_ms: within(most, least_ms..=HOUR_MS)?,
            rng: Rng::new(0),
        })
    }
}
