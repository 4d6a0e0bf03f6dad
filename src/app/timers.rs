//! Everything that the window's thread waits for, in one table. Times count from the run's start.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timer {
    /// The next frame is due, and is wanted.
    Frame,
    /// The picture is still, but the drawing code asked to run again.
    Redraw,
    /// No frame is coming, but a loop with one thread has a tick to run.
    Tick,
    /// A compositor or a browser has held a redraw back for so long that the window must be hidden.
    Withheld,
    /// The window closes by itself.
    Close,
    /// A worker that was told to stop has had long enough.
    #[cfg(worker)]
    WorkerHung,
    /// Until then, the system is not asked again about the window. It wakes nothing.
    WindowCheck,
    /// Until then, frames at a set rate do not test whether Wayland shows them. It wakes nothing.
    VisibilityCheck,
    /// Until then, a hidden window runs no more ticks. It wakes nothing.
    HiddenTickGap,
}

const COUNT: usize = Timer::HiddenTickGap as usize + 1;
/// The timers before this one wake the thread.
const WAKING: usize = Timer::WindowCheck as usize;

#[derive(Debug, Default)]
pub(super) struct Timers([Option<Duration>; COUNT]);

impl Timers {
    /// `None` stops it.
    pub(super) fn set(&mut self, timer: Timer, at: Option<Duration>) {
        self.0[timer as usize] = at;
    }

    pub(super) fn get(&self, timer: Timer) -> Option<Duration> {
        self.0[timer as usize]
    }

    /// Stops it if its time has come, and says whether it had.
    pub(super) fn expire(&mut self, timer: Timer, now: Duration) -> bool {
        self.0[timer as usize].take_if(|at| *at <= now).is_some()
    }

    /// Starts it to run for `span`, unless it still runs. Says whether it was started.
    pub(super) fn restart(&mut self, timer: Timer, now: Duration, span: Duration) -> bool {
        let is_over = self.get(timer).is_none_or(|at| at <= now);
        if is_over {
            self.set(timer, Some(now + span));
        }
        is_over
    }

    /// When the thread must wake, unless an event comes first.
    pub(super) fn next(&self) -> Option<Duration> {
        self.0[..WAKING].iter().flatten().copied().min()
    }
}
