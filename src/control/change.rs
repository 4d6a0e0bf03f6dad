//! What can be changed about a run while it goes on.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::math::check;
use crate::time::{Delay, Loop, Rate, Smoothing};

/// A change to a run. A tick, a frame or the owner of a [`Runner`](crate::Runner) can send one.
///
/// Only a seek makes the picture jump. A [`Simulation`](crate::Simulation) on its own has no
/// clock and no window, and heeds only `TickHz`, `Quit` and those that pause or seek. Its pause
/// goes with it into a runner, and out again.
///
/// `Seek`, `StepBack`, `Rewinding`, `TakeOver` and `Viewer` are refused unless the run
/// [keeps its history](crate::Rewind).
///
/// In a room those are refused, and so are `Step`, `TimeScale`, `TickHz` and a loop with no fixed rate.
/// A frame's pause there only sets [`Settings::paused`](crate::Settings::paused), and stops nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Control {
    /// Stops or starts time. While it is stopped, a command runs a tick with a `dt` of zero. So does a
    /// press, a release or a drag, unless a modal menu is open.
    Paused(bool),
    /// Pauses if running, and resumes if paused.
    TogglePause,
    /// Pauses, and runs one more tick for each of these.
    Step,
    /// Slow motion or fast forward, from 0.1 to 10. It changes when ticks run, not their result.
    TimeScale(f64),
    /// The world's tick rate, from 0.1 to 10,000.
    TickHz(f64),
    /// The frame rate, from 0.1 to 10,000, or `None` for the monitor's.
    Fps(Option<f64>),
    /// How ticks and frames take turns.
    Loop(Loop),
    /// How a frame is made from the snapshots.
    Smoothing(Smoothing),
    /// How far behind the present a frame is.
    Delay(Delay),
    /// Whether a frame is drawn only when something changed. It starts on.
    DrawOnChange(bool),
    /// Whether only the damaged part of a frame is redrawn. It starts on.
    PartialRedraw(bool),
    /// Whether a window that cannot hold its frame rate draws the world at a lower resolution, for as
    /// long as that helps. It starts on. A `Renderer` and a `Harness` never do.
    DynamicResolution(bool),
    /// Whether the window shows rates and timings. It starts off.
    Hud(bool),
    /// Whether colliders, joints, contacts and sleep are drawn. It starts off.
    DebugView(bool),
    /// Whether the window fills the screen.
    Fullscreen(bool),
    /// Ends the run.
    Quit,
    /// Like [`Simulation::seek`], but a tick outside the history stands for the nearest one in it.
    /// Frames go on meanwhile, and a newer seek takes its place.
    ///
    /// [`Simulation::seek`]: crate::Simulation::seek
    Seek(u64),
    /// Pauses, and goes back by one tick.
    StepBack,
    /// Whether time runs backwards, paused or not, at the time scale.
    Rewinding(bool),
    /// Stops rewinding, and [takes new input](crate::Simulation::take_over) from here on. After a
    /// `Seek`, it waits for that to arrive.
    TakeOver,
    /// Whether a replay pauses at its end, and does not end the run. If it does, it also pauses where
    /// it diverges, and with a history before a tick that fails.
    WaitAtEnd(bool),
    /// Whether the viewer is open: a timeline, and the facts about a body. It takes all input.
    /// Opening it makes a replay wait at its end.
    Viewer(bool),
}

impl Control {
    /// Whether a run is paused after it, given whether it was before. `None` if it has no say.
    pub(crate) fn pauses(self, was_paused: bool) -> Option<bool> {
        match self {
            Self::Paused(paused) => Some(paused),
            Self::TogglePause => Some(!was_paused),
            Self::Step | Self::StepBack => Some(true),
            _ => None,
        }
    }

    /// Whether it decides which tick comes next. A recording holds what came of that.
    pub(crate) fn is_about_time(self) -> bool {
        self.pauses(false).is_some() || self.needs_history()
    }

    pub(crate) fn needs_history(self) -> bool {
        matches!(
            self,
            Self::Seek(_) | Self::StepBack | Self::Rewinding(_) | Self::TakeOver | Self::Viewer(_)
        )
    }

    pub(crate) fn no_history() -> Error {
        let problem = "keeps no history to go back in; see `Simulation::set_rewind`";
        Error::invalid("the run", problem)
    }

    /// Whether it changes how time flows, other than by a pause. No room allows that.
    pub(crate) fn bends_time(self) -> bool {
        match self {
            Self::TimeScale(scale) => scale != 1.0,
            Self::Loop(kind) => !kind.has_schedule(),
            Self::TickHz(_) | Self::Step => true,
            _ => self.needs_history(),
        }
    }

    pub(crate) fn not_in_a_room(self) -> Error {
        let problem = "would change the flow of time, which all players of a room share; pause a menu \
                       with `Frame::control`, and keep any other pause or slow motion in the game's own state";
        Error::invalid(format!("`Control::{self:?}`"), problem)
    }

    /// Whether it changes the session itself, and not how that is paced or shown.
    pub(crate) fn is_for_session(self) -> bool {
        self.is_about_time() || matches!(self, Self::TickHz(_) | Self::WaitAtEnd(_))
    }

    pub(crate) fn validate(self) -> Result<Self> {
        match self {
            Self::TimeScale(scale) => check::within("time scale", scale, 0.1..=10.0).map(drop)?,
            Self::TickHz(hz) => Rate::from_hz("tick rate", hz).map(drop)?,
            Self::Fps(Some(fps)) => Rate::from_hz("frame rate", fps).map(drop)?,
            _ => {}
        }
        Ok(self)
    }
}
