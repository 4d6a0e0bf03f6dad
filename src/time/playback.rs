//! Which instant of the timeline a frame shows. It never goes back.

use std::time::Duration;

use super::arrivals::{Arrivals, Course};
use super::{Delay, Loop, Smoothing, Stamp};

/// Playback slows by at most this share to lengthen the delay.
const MOST_BRAKE: f64 = 0.04;
/// It hurries by the excess delay in seconds, within this range: unnoticed for the usual
/// millisecond, and done in a few seconds after a hitch.
const HURRY: (f64, f64) = (0.005, 0.08);
/// An excess delay of more seconds than this is skipped, not played.
const SKIP_BEYOND: f64 = 0.5;
/// Under overload the pace itself is a guess, so errors are steered out over this many seconds.
const OVERLOAD_STEERING: f64 = 0.3;
/// A frame is even if its advance is within this share of the right one.
const EVEN_WITHIN: f64 = 0.1;
/// Overload is reported for this long after time was last dropped.
const OVERLOAD_SHOWS_FOR: Duration = Duration::from_secs(1);

/// What a frame shows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shown {
    /// On the timeline, at most where the latest snapshot stands.
    pub instant: Duration,
    /// How far past the latest snapshot to extrapolate, in shares of the stretch that it covers.
    pub beyond: f32,
    /// How far the picture is behind the physics.
    pub delay: Duration,
    /// A snapshot came too late for this frame to advance evenly.
    pub starved: bool,
    /// Later frames show the same until another snapshot comes.
    pub still: bool,
    pub overloaded: bool,
}

#[derive(Debug)]
pub(crate) struct Playback {
    arrivals: Arrivals,
    latest: Stamp,
    instant: Duration,
    sampled_at: Duration,
    /// After a rest, playback stands until its target has caught up with it.
    waiting: bool,
    overloaded_until: Duration,
}

impl Playback {
    pub(crate) fn new(first: Stamp) -> Self {
        Self {
            arrivals: Arrivals::new(),
            latest: first,
            instant: first.to,
            sampled_at: Duration::ZERO,
            waiting: true,
            overloaded_until: Duration::ZERO,
        }
    }

    pub(crate) fn observe(&mut self, stamp: Stamp) {
        if stamp.to > self.latest.to {
            self.arrivals.push(&stamp);
        }
        if stamp.dropped > self.latest.dropped {
            self.overloaded_until = stamp.published + OVERLOAD_SHOWS_FOR;
        }
        self.waiting |= stamp.rested > self.latest.rested;
        self.latest = stamp;
    }

    pub(crate) fn advance(
        &mut self,
        now: Duration,
        kind: Loop,
        smoothing: Smoothing,
        delay: Delay,
    ) -> Shown {
        let now = now.max(self.sampled_at);
        let elapsed = (now - self.sampled_at).as_secs_f64();
        self.sampled_at = now;
        if kind != Loop::Threaded {
            // Ticks wait for frames here, so their lateness says nothing about the thread's.
            self.arrivals.clear();
        }
        let latest = self.latest;
        let unrested = now.saturating_sub(latest.rested);
        let course = self.arrivals.course(unrested.as_secs_f64());
        let since_due = now.saturating_sub(latest.due);
        let stretch = latest.to - latest.from;
        let mut shown = Shown::default();
        let mut extrapolating = false;

        match smoothing {
            _ if !kind.has_schedule() => self.instant = latest.to,
            Smoothing::None => self.instant = latest.to,
            Smoothing::Extrapolate => {
                self.instant = latest.to;
                // A rest stops one stretch ahead, which is where the next tick will put things.
                let most = if latest.resting { 1.0 } else { 2.0 };
                if !stretch.is_zero() {
                    shown.beyond = since_due.div_duration_f32(stretch).min(most);
                    extrapolating = shown.beyond < most;
                    shown.starved = !extrapolating && !latest.resting;
                }
            }
            Smoothing::Interpolate if kind == Loop::Fixed || delay == Delay::Tick => {
                let wanted = latest.from + since_due;
                self.instant = wanted.clamp(self.instant, latest.to);
                let short = wanted.saturating_sub(latest.to).as_secs_f64();
                shown.starved = !latest.resting && short > EVEN_WITHIN * elapsed;
            }
            Smoothing::Interpolate => {
                shown.starved = course.is_some_and(|course| self.follow(course, elapsed));
            }
        }

        shown.instant = self.instant;
        shown.still = latest.resting && self.instant == latest.to && !extrapolating;
        shown.overloaded = !latest.resting
            && (now < self.overloaded_until || course.is_some_and(|course| course.pace < 0.98));
        if kind.has_schedule() && !extrapolating && !shown.still {
            shown.delay = since_due + (latest.to - self.instant);
        }
        shown
    }

    /// Moves along `course`, and says whether the step was uneven.
    fn follow(&mut self, Course { target, pace }: Course, elapsed: f64) -> bool {
        let (before, end) = (self.instant.as_secs_f64(), self.latest.to.as_secs_f64());
        let even_step = pace * elapsed;
        let error = target - (before + even_step);
        let was_waiting = self.waiting;
        let step = if self.waiting {
            self.waiting = target <= before;
            (target - before).clamp(0.0, even_step)
        } else if error > SKIP_BEYOND {
            target - before
        } else if pace < 1.0 {
            let steering = error * (elapsed / OVERLOAD_STEERING).min(1.0);
            let step = even_step + steering.clamp(-even_step / 2.0, even_step / 2.0);
            // Coasting up to the newest snapshot looks better than stopping dead at it.
            step.min((end - before) * (elapsed / (elapsed + 0.01)))
        } else {
            let hurry = error.clamp(HURRY.0, HURRY.1);
            even_step + error.clamp(-MOST_BRAKE * even_step, hurry * even_step)
        };
        self.instant = (self.instant + Duration::from_secs_f64(step)).min(self.latest.to);
        let taken = self.instant.as_secs_f64() - before;
        let uneven = (taken - even_step).abs() > EVEN_WITHIN * even_step;
        uneven && !was_waiting && !self.latest.resting
    }
}
