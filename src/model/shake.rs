//! Shaking of the view. It is a function of simulated time, which each frame works out for its own
//! instant, so it looks the same at any tick rate and needs no random numbers.

use std::f32::consts::TAU;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::math::{Vec2, portable, vec2};

/// Two waves for each axis, in hertz. They share no short period, so no pattern shows.
const WAVES: [[f64; 2]; 2] = [[9.7, 16.3], [12.1, 7.3]];

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Shake {
    metres: f32,
    start: Duration,
    length: Duration,
}

impl Shake {
    fn left(&self, now: Duration) -> Duration {
        self.length.saturating_sub(now.saturating_sub(self.start))
    }

    fn strength(&self, now: Duration) -> f32 {
        let left = self.left(now);
        if now < self.start || left.is_zero() {
            return 0.0;
        }
        let share = left.div_duration_f32(self.length);
        self.metres * share * share
    }
}

/// The shakes that are under way. At each instant the strongest counts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shakes([Shake; 4]);

impl Shakes {
    /// Takes the place of the one that has the least shaking left to do.
    pub(crate) fn add(&mut self, metres: f32, length: Duration, now: Duration) {
        let to_do = |shake: &Shake| shake.strength(now) * shake.left(now).as_secs_f32();
        let least = self
            .0
            .iter_mut()
            .min_by(|a, b| to_do(a).total_cmp(&to_do(b)));
        if let Some(place) = least.filter(|_| metres > 0.0 && !length.is_zero()) {
            *place = Shake {
                metres,
                start: now,
                length,
            };
        }
    }

    /// The farthest that the view may be thrown at `now`, in metres.
    pub(crate) fn strength(&self, now: Duration) -> f32 {
        let strengths = self.0.iter().map(|shake| shake.strength(now));
        strengths.fold(0.0, f32::max)
    }

    /// Where a shake of one metre has the view at `now`.
    pub(crate) fn wobble(now: Duration) -> Vec2 {
        let wave = |hz: f64| portable::sin(TAU * (now.as_secs_f64() * hz).fract() as f32);
        let [x, y] = WAVES.map(|[main, other]| 0.65 * wave(main) + 0.35 * wave(other));
        vec2(x, y).clamp_length_max(1.0)
    }
}
