//! Which moment of the run a device's next samples are of. All times are in seconds.
//!
//! The playhead moves by counting samples, so neither a late tick nor a late callback moves a beat.
//! Its *lag* is how far it is behind real time when a block is mixed. That has to be enough for
//! every order to have come, and should put the sound where the picture is. It is corrected too
//! slowly to hear, and in one step only where there is no beat to keep.

use serde::{Deserialize, Serialize};

/// Room for a tick that is later than any recent one.
const MARGIN: f64 = 0.010;
/// More lag than is wanted, by up to this, is left alone.
const SPARE: f64 = 0.015;
/// The share by which the playhead slows or hurries. Clocks drift apart by a tenth of that.
const SLEW: f64 = 0.002;
/// More lag than is wanted, by over this, is skipped at once.
const SKIP_BEYOND: f64 = 0.2;
/// Callbacks come in bursts, so the least lag in this long counts.
const WINDOW: f64 = 0.5;
/// Sounds that start farther apart than this make no beat.
const LONGEST_BEAT: f64 = 1.2;

/// The worst of the recent ticks.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lateness {
    /// From the time of a tick's orders to their posting. It is negative if they come early.
    pub orders: f64,
    /// From the same time to when the picture reaches the tick.
    pub picture: f64,
}

/// One callback of the device.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub now: f64,
    pub length: f64,
    /// Until its first sample is heard.
    pub delay: f64,
    /// When the first sound that has yet to start is due.
    pub next_start: Option<f64>,
}

#[derive(Debug)]
pub(super) struct Playhead {
    position: f64,
    slew: f64,
    window_end: f64,
    least_lag: f64,
    last_start: f64,
    /// When a sound last came too late for its sample.
    last_miss: f64,
}

impl Playhead {
    pub(super) fn new(block: Block, lateness: Lateness) -> Self {
        // A device begins by filling its buffer, which takes a block off the lag.
        let position = block.now - wanted_lag(block, lateness) - block.length;
        Self {
            // Opening took time. The first sound is late by that, and the next keep their distance.
            position: block
                .next_start
                .map_or(position, |start| start.min(position)),
            slew: 0.0,
            window_end: block.now + WINDOW,
            least_lag: f64::INFINITY,
            last_start: block.now,
            last_miss: f64::NEG_INFINITY,
        }
    }

    /// Where `block` begins.
    pub(super) fn advance(&mut self, block: Block, lateness: Lateness) -> f64 {
        let wanted = wanted_lag(block, lateness);
        self.least_lag = self.least_lag.min(block.now - self.position);
        if let Some(start) = block
            .next_start
            .filter(|at| *at < self.position + block.length)
        {
            self.last_start = block.now;
            // One miss is a hitch. A second soon after means that ticks have become slower.
            if start < self.position - MARGIN / 10.0 {
                let since = block.now - std::mem::replace(&mut self.last_miss, block.now);
                if since < LONGEST_BEAT {
                    self.step((self.least_lag - wanted).min(0.0));
                }
            }
        }
        if block.now >= self.window_end {
            let excess = self.least_lag - wanted;
            let is_right = (-MARGIN / 2.0..SPARE).contains(&excess);
            let has_beat = block.now - self.last_start < LONGEST_BEAT;
            self.slew = 0.0;
            if !is_right && has_beat && excess < SKIP_BEYOND {
                self.slew = SLEW.copysign(excess);
            } else if !is_right {
                self.step(excess);
            }
            (self.window_end, self.least_lag) = (block.now + WINDOW, f64::INFINITY);
        }
        let from = self.position;
        self.position += block.length * (1.0 + self.slew);
        from
    }

    fn step(&mut self, forward: f64) {
        self.position += forward;
        self.least_lag -= forward;
    }
}

fn wanted_lag(block: Block, lateness: Lateness) -> f64 {
    (lateness.orders + block.length + MARGIN).max(lateness.picture - block.delay)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    const LENGTH: f64 = 0.01;

    struct Click {
        due: f64,
        /// By the device's clock.
        played: f64,
    }

    /// Plays a click every 0.25 s for `seconds`, on a device whose clock runs at `pace`. Each
    /// click's order comes `late(its time)` after that time.
    fn clicks(
        seconds: f64,
        pace: f64,
        late: impl Fn(f64) -> f64,
        usual: impl Fn(f64) -> f64,
    ) -> Vec<Click> {
        let (mut rng, mut heard, mut playhead) = (Rng::new(1), Vec::new(), None);
        for index in 0..(seconds / LENGTH) as u32 {
            let played = f64::from(index) * LENGTH;
            let now = 0.02 + played / pace + f64::from(rng.range(0.0..0.004));
            let due = heard.len() as f64 * 0.25;
            let next_start = Some(due).filter(|due| due + late(*due) <= now);
            let block = Block {
                now,
                length: LENGTH,
                delay: LENGTH,
                next_start,
            };
            let lateness = Lateness {
                orders: usual(now),
                picture: usual(now) + 0.016,
            };
            let playhead = playhead.get_or_insert_with(|| Playhead::new(block, lateness));
            let from = playhead.advance(block, lateness);
            if let Some(due) = next_start.filter(|due| *due < from + LENGTH) {
                let played = played + (due - from).max(0.0);
                heard.push(Click { due, played });
            }
        }
        heard
    }

    fn uneven_gaps(heard: &[Click]) -> usize {
        let gaps = heard.windows(2).map(|pair| pair[1].played - pair[0].played);
        gaps.filter(|gap| (gap - 0.25).abs() > 0.001).count()
    }

    #[test]
    fn a_beat_stays_even_and_near_for_an_hour_on_a_clock_that_drifts() {
        for pace in [0.9997, 1.0, 1.0003] {
            let heard = clicks(3600.0, pace, |at| -0.016 + at % 0.009, |_| -0.007);
            assert_eq!(uneven_gaps(&heard), 0);
            let Click { due, played } = heard[heard.len() - 1];
            assert!(due > 3590.0 && (0.02 + played / pace - due).abs() < 0.035);
        }
    }

    #[test]
    fn one_late_tick_moves_only_its_own_sound() {
        let heard = clicks(
            20.0,
            1.0,
            |at| if at == 10.0 { 0.08 } else { -0.01 },
            |_| -0.007,
        );
        let offset = |click: &Click| click.played - click.due;
        let moved = heard
            .iter()
            .filter(|click| (offset(click) - offset(&heard[0])).abs() > 1e-4);
        assert_eq!(Vec::from_iter(moved.map(|click| click.due)), [10.0]);
    }

    #[test]
    fn the_beat_is_even_again_soon_after_ticks_become_slow_for_good() {
        let late = |at: f64| if at < 10.0 { -0.01 } else { 0.06 + at % 0.03 };
        let heard = clicks(
            30.0,
            1.0,
            late,
            |now| if now < 10.0 { -0.007 } else { 0.09 },
        );
        assert!(heard.len() > 110);
        assert_eq!(uneven_gaps(&heard[43..]), 0);
    }
}
