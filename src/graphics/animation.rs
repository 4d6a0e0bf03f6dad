//! Which frame of an animation shows when.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Cel;

/// The order in which an animation shows its cels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Order {
    pub is_reversed: bool,
    pub is_ping_pong: bool,
    pub repeat: Repeat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Repeat {
    #[default]
    Forever,
    /// A ping-pong goes there and back.
    Once,
    /// As Aseprite counts: each way of a ping-pong is one pass.
    Passes(u16),
}

/// How far an animation has got.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    /// The index of the cel that shows.
    pub frame: usize,
    /// How long that stays, if another follows.
    pub stays: Option<Duration>,
    pub has_ended: bool,
}

impl Order {
    /// No `passes` means that it loops.
    pub(crate) fn new(is_reversed: bool, is_ping_pong: bool, passes: u16) -> Self {
        Self {
            is_reversed,
            is_ping_pong,
            repeat: match passes {
                0 => Repeat::Forever,
                _ => Repeat::Passes(passes),
            },
        }
    }

    /// `cels` is not empty.
    pub(crate) fn progress(self, cels: &[Cel], age: Duration) -> Progress {
        let (count, steps) = (cels.len(), self.steps(cels.len()));
        let resting = Progress {
            frame: self.frame(count, steps.map_or(count - 1, |steps| steps - 1)),
            stays: None,
            has_ended: steps.is_some(),
        };
        let cycle = self.time_of(cels, self.cycle(count)).as_nanos();
        if cycle == 0 || steps.is_some_and(|steps| age >= self.time_of(cels, steps)) {
            return resting;
        }
        let mut into = Duration::from_nanos_u128(age.as_nanos() % cycle);
        for frame in (0..self.cycle(count)).map(|step| self.frame(count, step)) {
            let duration = cels[frame].duration;
            if into < duration {
                return Progress {
                    frame,
                    stays: (count > 1).then(|| duration - into),
                    has_ended: false,
                };
            }
            into -= duration;
        }
        resting
    }

    /// Until it ends, or until a loop begins again.
    pub(crate) fn duration(self, cels: &[Cel]) -> Duration {
        let count = cels.len();
        self.time_of(cels, self.steps(count).unwrap_or(self.cycle(count)))
    }

    /// After how many steps the frames repeat. A ping-pong shows neither end twice in a row.
    fn cycle(self, count: usize) -> usize {
        if self.is_ping_pong {
            (2 * count - 2).max(1)
        } else {
            count
        }
    }

    /// How many frames it shows in all, unless it loops.
    fn steps(self, count: usize) -> Option<usize> {
        let passes = match self.repeat {
            Repeat::Forever => return None,
            Repeat::Once => 1 + usize::from(self.is_ping_pong),
            Repeat::Passes(passes) => usize::from(passes),
        };
        Some(if self.is_ping_pong {
            1 + passes * (count - 1)
        } else {
            passes * count
        })
    }

    fn frame(self, count: usize, step: usize) -> usize {
        let step = step % self.cycle(count);
        let frame = step.min(2 * count - 2 - step);
        if self.is_reversed {
            count - 1 - frame
        } else {
            frame
        }
    }

    /// How long the first `steps` take.
    fn time_of(self, cels: &[Cel], steps: usize) -> Duration {
        let sum = |steps: usize| {
            let durations = (0..steps).map(|step| cels[self.frame(cels.len(), step)].duration);
            durations.fold(Duration::ZERO, Duration::saturating_add)
        };
        let cycle = self.cycle(cels.len());
        let whole_cycles = sum(cycle).saturating_mul((steps / cycle) as u32);
        whole_cycles.saturating_add(sum(steps % cycle))
    }
}

/// The age of a body's animation, as a function of the world's time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AnimationClock {
    /// The world's time when the animation began or its speed was last set.
    since: Duration,
    /// Its age then.
    age: Duration,
    pub speed: f32,
}

impl AnimationClock {
    pub(crate) const MAX_SPEED: f32 = 1000.0;

    pub(crate) fn new(now: Duration) -> Self {
        Self {
            since: now,
            age: Duration::ZERO,
            speed: 1.0,
        }
    }

    pub(crate) fn age(self, now: Duration) -> Duration {
        let passed = now.saturating_sub(self.since).as_nanos() as f64 * f64::from(self.speed);
        self.age + Duration::from_nanos(passed as u64)
    }

    /// How much of the world's time passes while the animation ages by `time`, unless it is paused.
    pub(crate) fn wait_for(self, time: Duration) -> Option<Duration> {
        let nanoseconds = || (time.as_nanos() as f64 / f64::from(self.speed)).ceil();
        (self.speed > 0.0).then(|| Duration::from_nanos(nanoseconds() as u64))
    }

    pub(crate) fn restart(&mut self, now: Duration) {
        (self.since, self.age) = (now, Duration::ZERO);
    }

    pub(crate) fn set_speed(&mut self, speed: f32, now: Duration) {
        (self.since, self.age, self.speed) = (now, self.age(now), speed);
    }
}
