//! Holds a tick that is due until just before the first frame that needs it, so that it takes in
//! later input. The tick keeps its place on the timeline.

use std::time::Duration;

use super::{Forecast, Schedule};

/// A frame at 50 Hz. Slower frames do not slow the ticks' answer to input any further.
const LONGEST_HOLD: Duration = Duration::from_millis(20);
/// The lead covers the slowest of this many ticks.
const MEMORY: usize = 256;
/// Room for a tick that is slower than any of them.
const MARGIN: Duration = Duration::from_micros(750);
/// How many of the following ticks a held one leaves time for.
const MOST_FOLLOWERS: u32 = 16;

#[derive(Debug)]
pub(crate) struct Hold {
    /// How long recent ticks took, from when they should have begun. `next` is the oldest.
    times: [Duration; MEMORY],
    next: usize,
    /// A run that has had no input has no lag, so its ticks keep all their slack.
    has_had_input: bool,
    /// The hold of the coming tick, once that is due.
    decided: Option<Duration>,
}

impl Hold {
    pub(crate) fn new() -> Self {
        Self {
            times: [Duration::ZERO; MEMORY],
            next: 0,
            has_had_input: false,
            decided: None,
        }
    }

    pub(crate) fn note_input(&mut self) {
        self.has_had_input = true;
    }

    /// The tick has ended, `time` after its hold did.
    pub(crate) fn note_tick(&mut self, time: Duration) {
        self.times[self.next] = time;
        self.next = (self.next + 1) % MEMORY;
        self.decided = None;
    }

    /// The coming tick is not held.
    pub(crate) fn waive(&mut self) {
        self.decided = Some(Duration::ZERO);
    }

    /// No tick on `schedule` is held for longer. Nor does one wait until after the next is due.
    pub(crate) fn longest(&self, schedule: &Schedule) -> Duration {
        if self.has_had_input {
            LONGEST_HOLD.min(schedule.period())
        } else {
            Duration::ZERO
        }
    }

    /// How long after its due time, which has come, the next tick begins. The first answer stands,
    /// so that a timer that fires late counts as lateness.
    pub(crate) fn decide(
        &mut self,
        now: Duration,
        schedule: &Schedule,
        forecast: Option<Forecast>,
    ) -> Duration {
        let choose = || self.choose(schedule, forecast.filter(|it| !it.is_stale(now))?);
        let hold = self.decided.or_else(choose).unwrap_or_default();
        *self.decided.insert(hold)
    }

    fn choose(&self, schedule: &Schedule, forecast: Forecast) -> Option<Duration> {
        let mut hold = Some(self.longest(schedule)).filter(|hold| !hold.is_zero())?;
        let (period, slowest) = (schedule.period(), *self.times.iter().max()?);
        let slack = period.checked_sub(slowest + MARGIN)?;
        // A held tick also delays those after it, until their slack has made that up.
        for followers in 0..=MOST_FOLLOWERS {
            if slack * followers >= hold {
                return Some(hold);
            }
            let frame = forecast.first_frame_past(schedule.timeline() + period * followers)?;
            let lead = slowest * (followers + 1) + MARGIN;
            hold = hold.min(frame.checked_sub(schedule.due() + lead)?);
        }
        Some(hold.min(slack * MOST_FOLLOWERS))
    }
}
