//! Chooses the resolution at which a window's world is drawn, so that its frame rate holds.
//!
//! Frames are judged half a second at a time. The resolution drops after a second of slow frames, and
//! stays down only if that helped. It rises once a finer one would have fitted for a while. That
//! while doubles whenever a change had to be taken back, so the picture does not flicker.

use std::time::Duration;

/// What the resolution is divided by, from the finest down.
const REDUCTIONS: [f32; 4] = [1.0, 1.5, 2.0, 3.0];
const SPAN: Duration = Duration::from_millis(500);
const FIRST_PATIENCE: Duration = Duration::from_secs(2);
const MOST_PATIENCE: Duration = Duration::from_secs(128);
/// A rise that has lasted this long was right.
const PROVEN: Duration = Duration::from_secs(30);
/// There is room for a finer resolution if its frames would take this share of their period.
const ROOM: f32 = 0.8;
/// A drop has helped if frames then take this share of what they did.
const HELPED: f32 = 0.9;

/// What one frame took.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FrameCost {
    pub total: Duration,
    /// Of that, painting pictures of a lower resolution.
    pub targets: Duration,
    /// And painting the window's own pixels.
    pub surface: Duration,
}

/// The frames of one span.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    start: Duration,
    frames: u32,
    slow_frames: u32,
    sum: FrameCost,
    periods: Duration,
}

#[derive(Debug)]
pub(super) struct Governor {
    level: usize,
    tally: Tally,
    was_failing: bool,
    /// The mean frame before a drop that has not been judged yet.
    before_drop: Option<Duration>,
    patience: Duration,
    rises_at: Duration,
    rose_at: Option<Duration>,
    /// No drop is tried before this.
    may_drop_at: Duration,
}

impl Governor {
    pub(super) fn new() -> Self {
        Self {
            level: 0,
            tally: Tally::default(),
            was_failing: false,
            before_drop: None,
            patience: FIRST_PATIENCE,
            rises_at: Duration::ZERO,
            rose_at: None,
            may_drop_at: Duration::ZERO,
        }
    }

    pub(super) fn note_frame(&mut self, cost: FrameCost, period: Duration) {
        let tally = &mut self.tally;
        tally.frames += 1;
        tally.slow_frames += u32::from(cost.total > period);
        tally.sum.total += cost.total;
        tally.sum.targets += cost.targets;
        tally.sum.surface += cost.surface;
        tally.periods += period;
    }

    /// What to divide the resolution by in a frame that begins `now`.
    pub(super) fn reduction(&mut self, now: Duration) -> f32 {
        let is_due = self.wake_at().is_some_and(|at| at <= now);
        if is_due || now >= self.tally.start + SPAN {
            let tally = std::mem::take(&mut self.tally);
            self.tally.start = now;
            self.judge(tally, now);
        }
        REDUCTIONS[self.level]
    }

    /// When a picture that has come to rest is to be drawn again, since it can then be finer.
    pub(super) fn wake_at(&self) -> Option<Duration> {
        (self.level > 0).then_some(self.rises_at)
    }

    fn judge(&mut self, tally: Tally, now: Duration) {
        let mean = tally.sum.total / tally.frames.max(1);
        if (self.before_drop.take()).is_some_and(|before| mean > before.mul_f32(HELPED)) {
            self.level -= 1;
            self.grow_patience();
            self.may_drop_at = now + self.patience;
            self.rises_at = now + self.patience;
            return;
        }
        let is_failing = tally.is_failing(now);
        let has_failed_twice = std::mem::replace(&mut self.was_failing, is_failing) && is_failing;
        if has_failed_twice && self.level + 1 < REDUCTIONS.len() && now >= self.may_drop_at {
            match self.rose_at.take() {
                Some(at) if now < at + PROVEN => self.grow_patience(),
                Some(_) => self.patience = FIRST_PATIENCE,
                None => {}
            }
            self.level += 1;
            (self.was_failing, self.before_drop) = (false, Some(mean));
            self.rises_at = now + self.patience;
        } else if self.level > 0 && self.if_finer(tally.sum) > tally.periods.mul_f32(ROOM) {
            self.rises_at = now + self.patience;
        } else if self.level > 0 && now >= self.rises_at {
            self.level -= 1;
            (self.rose_at, self.rises_at) = (Some(now), now + FIRST_PATIENCE);
        }
    }

    /// What the frames would have taken one level up, if all their painting goes by the pixel.
    fn if_finer(&self, cost: FrameCost) -> Duration {
        let growth = (REDUCTIONS[self.level] / REDUCTIONS[self.level - 1]).powi(2);
        // At the full resolution nothing is enlarged.
        let spared = cost.targets + cost.surface * u32::from(self.level == 1);
        cost.total.saturating_sub(spared) + cost.targets.mul_f32(growth)
    }

    fn grow_patience(&mut self) {
        self.patience = (2 * self.patience).min(MOST_PATIENCE);
    }
}

impl Tally {
    /// Whether frames came one after another, many were slow, and painting had a real part in that.
    fn is_failing(&self, now: Duration) -> bool {
        let FrameCost {
            total,
            targets,
            surface,
        } = self.sum;
        2 * total > now - self.start
            && 4 * self.slow_frames > self.frames
            && 3 * (targets + surface) > total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: Duration = Duration::from_micros(16_667);

    /// Milliseconds of a frame at the full resolution: those that go by the pixel, other painting, and
    /// the rest.
    type Load = [f32; 3];

    /// When the reduction changed, in seconds, and to what.
    fn changes(seconds: u64, load: impl Fn(f32, f32) -> Load) -> Vec<(f32, f32)> {
        let (mut governor, mut now) = (Governor::new(), Duration::ZERO);
        let mut changes = vec![(0.0, 1.0)];
        while now.as_secs() < seconds {
            let reduction = governor.reduction(now);
            if reduction != changes[changes.len() - 1].1 {
                changes.push((now.as_secs_f32(), reduction));
            }
            let millis = |count: f32| Duration::from_secs_f32(count / 1e3);
            let [by_pixel, by_item, other] = load(now.as_secs_f32(), reduction);
            let world = millis(by_pixel / reduction.powi(2) + by_item);
            let (targets, surface) = if reduction > 1.0 {
                (world, millis(2.0))
            } else {
                (Duration::ZERO, world)
            };
            let total = targets + surface + millis(other);
            governor.note_frame(
                FrameCost {
                    total,
                    targets,
                    surface,
                },
                PERIOD,
            );
            now += total.max(PERIOD);
        }
        changes.split_off(1)
    }

    #[test]
    fn frames_that_fit_or_are_slow_for_another_reason_stay_sharp() {
        assert_eq!(changes(60, |_, _| [15.0, 0.0, 1.0]), []);
        assert_eq!(changes(60, |_, _| [4.0, 0.0, 100.0]), []);
        let hiccups = |time: f32, _| [if time % 3.0 < 0.2 { 80.0 } else { 8.0 }, 0.0, 1.0];
        assert_eq!(changes(60, hiccups), []);
    }

    #[test]
    fn it_drops_as_far_as_it_must_and_returns_when_there_is_room() {
        let changes = changes(120, |time, _| {
            [if time < 60.0 { 45.0 } else { 9.0 }, 0.0, 1.0]
        });
        let (times, reductions): (Vec<f32>, Vec<f32>) = changes.into_iter().unzip();
        assert_eq!(reductions, [1.5, 2.0, 1.5, 1.0]);
        assert!(
            times[1] < 3.0 && times[2] > 61.0 && times[3] < 66.0,
            "{times:?}"
        );
    }

    #[test]
    fn a_load_that_only_just_fails_does_not_flicker() {
        assert_eq!(changes(600, |_, _| [16.0, 0.0, 1.0]).len(), 1);
    }

    #[test]
    fn a_change_that_has_to_be_taken_back_is_tried_ever_more_seldom() {
        let by_item = changes(600, |_, _| [1.0, 25.0, 1.0]);
        let deceptive = changes(600, |_, reduction| {
            [if reduction > 1.0 { 6.0 } else { 20.0 }, 0.0, 1.0]
        });
        for changes in [&by_item, &deceptive] {
            let late = changes.iter().filter(|(time, _)| *time > 300.0);
            assert!((2..=6).contains(&late.count()), "{changes:?}");
        }
        let blurred: f32 = by_item.chunks(2).map(|pair| pair[1].0 - pair[0].0).sum();
        assert!(blurred < 6.0, "{by_item:?}");
    }

    #[test]
    fn a_picture_that_comes_to_rest_gets_sharp_again() {
        let (mut governor, mut now) = (Governor::new(), Duration::ZERO);
        let (total, targets, surface) = (3 * PERIOD, Duration::ZERO, 3 * PERIOD);
        while governor.reduction(now) == 1.0 {
            governor.note_frame(
                FrameCost {
                    total,
                    targets,
                    surface,
                },
                PERIOD,
            );
            now += total;
        }
        let wake = governor.wake_at().unwrap();
        assert_eq!(
            (wake - now, governor.reduction(wake)),
            (FIRST_PATIENCE, 1.0)
        );
        assert_eq!(governor.wake_at(), None);
    }
}
