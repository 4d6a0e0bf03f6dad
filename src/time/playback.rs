//! Which instant of the timeline a frame shows.
//!
//! The settings choose a [`Regime`]. When it changes, the picture goes on from where it is: it
//! stands until a regime that shows an earlier instant has caught up with it.

use std::time::Duration;

use super::arrivals::{Arrivals, PlaybackTarget};
use super::{Delay, Loop, Smoothing, Stamp};

/// Playback slows by at most this share to lengthen the delay.
const MOST_BRAKE: f64 = 0.04;
/// It hurries by a share equal to the excess delay in seconds, within these bounds: unnoticed for
/// the usual millisecond, and done in a few seconds after a hitch.
const LEAST_HURRY: f64 = 0.005;
const MOST_HURRY: f64 = 0.08;
/// An excess delay of more seconds than this is skipped, not played.
const SKIP_BEYOND: f64 = 0.5;
/// Under overload the pace itself is a guess, so errors are steered out over this many seconds.
const OVERLOAD_STEERING: f64 = 0.3;
/// The time constant, in seconds, with which an overloaded picture nears the latest snapshot.
const OVERLOAD_COASTING: f64 = 0.01;
/// A snapshot is extrapolated by at most this many times its span.
const MOST_SPANS: u32 = 2;
/// A frame is even if its advance is within this share of the right one.
const EVEN_WITHIN: f64 = 0.1;
/// Overload is reported for this long after time was last dropped.
const OVERLOAD_SHOWS_FOR: Duration = Duration::from_secs(1);

/// What a frame shows.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameTime {
    /// On the timeline, at most where the latest snapshot stands.
    pub instant: Duration,
    /// How far past the latest snapshot to extrapolate, in multiples of its [`Stamp::span`].
    pub beyond: f32,
    /// How far the picture is behind the physics.
    pub delay: Duration,
    /// A snapshot came too late for this frame to advance evenly.
    pub starved: bool,
    /// Later frames show the same until another snapshot comes.
    pub still: bool,
    pub overloaded: bool,
    /// Later frames will keep pace with real time, and need no snapshot before they reach it.
    pub steady: bool,
}

/// Where the picture is meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Regime {
    /// At the latest snapshot.
    Latest,
    /// Past it, by the time since its tick was due.
    Extrapolated,
    /// One span earlier than that, so between the two latest snapshots.
    OneTickBehind,
    /// Earlier again, by as much as snapshots have recently been late.
    Adaptive,
}

impl Regime {
    fn new(kind: Loop, smoothing: Smoothing, delay: Delay) -> Self {
        match smoothing {
            _ if !kind.has_schedule() => Self::Latest,
            Smoothing::None => Self::Latest,
            Smoothing::Extrapolate => Self::Extrapolated,
            // The fixed loop runs its ticks before the frame, so none is ever late for it.
            _ if kind == Loop::Fixed || delay == Delay::Tick => Self::OneTickBehind,
            Smoothing::Interpolate => Self::Adaptive,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Playback {
    arrivals: Arrivals,
    latest: Stamp,
    /// `latest` is further along the timeline than it was at the last frame.
    advanced: bool,
    /// That of the last frame.
    regime: Option<Regime>,
    /// Where the picture is on the timeline. Only extrapolation takes it past `latest`.
    position: Duration,
    sampled_at: Duration,
    /// Adaptive playback stands until its target reaches it: after a rest, or extrapolation.
    waiting: bool,
    /// Extrapolation has taken over from another regime, and has yet to reach the present.
    catching_up: bool,
    overloaded_until: Duration,
}

impl Playback {
    pub(crate) fn new(first: Stamp) -> Self {
        Self {
            arrivals: Arrivals::new(),
            latest: first,
            advanced: false,
            regime: None,
            position: first.to,
            sampled_at: Duration::ZERO,
            waiting: true,
            catching_up: false,
            overloaded_until: Duration::ZERO,
        }
    }

    pub(crate) fn observe(&mut self, stamp: Stamp) {
        if stamp.to > self.latest.to {
            self.arrivals.push(&stamp);
            self.advanced = true;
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
    ) -> FrameTime {
        let now = now.max(self.sampled_at);
        let elapsed = now - std::mem::replace(&mut self.sampled_at, now);
        let regime = Regime::new(kind, smoothing, delay);
        if let Some(old) = self.regime.replace(regime).filter(|old| *old != regime) {
            self.waiting |= old == Regime::Extrapolated;
            self.catching_up = regime == Regime::Extrapolated;
        }
        if kind != Loop::Threaded {
            // Ticks wait for frames here, so their lateness says nothing about the thread's.
            self.arrivals.clear();
        }
        if self.advanced {
            self.limit_extrapolation(kind);
        }

        let (latest, span) = (self.latest, self.latest.span());
        let target = self
            .arrivals
            .target(now.saturating_sub(latest.rested).as_secs_f64());
        let present = latest.to + now.saturating_sub(latest.due);
        // Where the picture stops if no snapshot comes. In a rest, extrapolation stops where the
        // next tick will put things.
        let end = match regime {
            Regime::Extrapolated if latest.resting => latest.to + span,
            Regime::Extrapolated => latest.to + MOST_SPANS * span,
            _ => latest.to,
        };
        let uneven = match regime {
            Regime::Latest => {
                self.move_on_to(end);
                false
            }
            Regime::Extrapolated => {
                self.extrapolate(present.min(end), elapsed);
                present >= end && !span.is_zero()
            }
            Regime::OneTickBehind => {
                self.move_on_to((present - span).min(end));
                (present - span).saturating_sub(end) > elapsed.mul_f64(EVEN_WITHIN)
            }
            Regime::Adaptive => target.is_some_and(|to| self.follow(to, elapsed.as_secs_f64())),
        };
        self.advanced = false;

        let mut shown = FrameTime {
            instant: self.position.min(latest.to),
            starved: uneven && !latest.resting,
            still: latest.resting && self.position >= end,
            overloaded: !latest.resting
                && (now < self.overloaded_until || target.is_some_and(|to| to.pace < 0.98)),
            ..FrameTime::default()
        };
        shown.steady =
            regime == Regime::Adaptive && !(self.waiting || latest.resting || shown.overloaded);
        if !span.is_zero() {
            shown.beyond = (self.position - shown.instant).div_duration_f32(span);
        }
        if kind.has_schedule() && !shown.still {
            shown.delay = present.saturating_sub(self.position);
        }
        shown
    }

    /// A new snapshot may simulate far more in a second of the timeline than the last did. A
    /// position past it would then stand for a much later state.
    fn limit_extrapolation(&mut self, kind: Loop) {
        if kind == Loop::Simple {
            // Here a whole tick takes only as long as its frame did.
            self.latest.from = self.latest.to;
        }
        // The variable loop's spans are short, but keep to the time scale.
        if kind != Loop::Variable {
            self.position = (self.position).min(self.latest.to + MOST_SPANS * self.latest.span());
        }
    }

    fn move_on_to(&mut self, position: Duration) {
        self.position = self.position.max(position);
    }

    fn extrapolate(&mut self, wanted: Duration, elapsed: Duration) {
        if !self.catching_up {
            self.position = wanted;
            return;
        }
        self.move_on_to(wanted.min(self.position + elapsed.mul_f64(1.0 + MOST_HURRY)));
        // Only a new snapshot decides: one from another loop may put the present elsewhere.
        self.catching_up = self.position != wanted || !self.advanced;
    }

    /// Takes one frame's step towards `target`, and says whether the step was uneven.
    fn follow(&mut self, PlaybackTarget { instant, pace }: PlaybackTarget, elapsed: f64) -> bool {
        let before = self.position.as_secs_f64();
        let even_step = pace * elapsed;
        // Positive if an even step would leave more delay than is needed.
        let error = instant - (before + even_step);
        let was_waiting = self.waiting;
        let step = if self.waiting {
            // Wait: the picture is standing anyway, so it takes its whole delay at once.
            self.waiting = instant <= before;
            (instant - before).clamp(0.0, even_step)
        } else if error > SKIP_BEYOND {
            // Skip: hurrying would take too long.
            instant - before
        } else if pace < 1.0 {
            // Slow motion: steer firmly, and coast up to the latest snapshot, not stop dead at it.
            let steering = error * (elapsed / OVERLOAD_STEERING).min(1.0);
            let step = even_step + steering.clamp(-even_step / 2.0, even_step / 2.0);
            let room = self.latest.to.saturating_sub(self.position).as_secs_f64();
            step.min(room * (elapsed / (elapsed + OVERLOAD_COASTING)))
        } else {
            // Steady: brake or hurry by too little to see.
            let hurry = error.clamp(LEAST_HURRY, MOST_HURRY);
            even_step + error.clamp(-MOST_BRAKE * even_step, hurry * even_step)
        };
        self.move_on_to((self.position + Duration::from_secs_f64(step)).min(self.latest.to));
        let taken = self.position.as_secs_f64() - before;
        !was_waiting && (taken - even_step).abs() > EVEN_WITHIN * even_step
    }
}
