//! What can be changed about a run while it goes on.

use super::inspection::Ask;
use crate::error::{Error, Result};
use crate::input::{Command, InputEvent, Message, Value};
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
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Control {
    /// Stops or starts time. While it is stopped, input still runs ticks, with a `dt` of zero.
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

/// Anything that reaches a run from outside a tick. Its values have been checked.
#[derive(Clone, Debug)]
pub(crate) enum Request {
    Event(InputEvent),
    Message(Message),
    Control(Control),
    Ask(Ask),
    /// Why the watched files cannot be loaded, or that they can again.
    #[cfg(feature = "watch")]
    LoadError(Option<std::sync::Arc<str>>),
}

impl Request {
    pub(crate) fn command(name: &str, value: impl Into<Value>) -> Result<Self> {
        Ok(Self::Message(Message::Command(Command::new(name, value)?)))
    }
}

/// The sum of the [`Control`]s so far.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// See [`Control::Paused`].
    pub paused: bool,
    /// See [`Control::TimeScale`].
    pub time_scale: f64,
    /// See [`Control::TickHz`].
    pub tick_hz: f64,
    /// See [`Control::Fps`].
    pub fps: Option<f64>,
    /// See [`Control::Loop`].
    pub run_loop: Loop,
    /// See [`Control::Smoothing`].
    pub smoothing: Smoothing,
    /// See [`Control::Delay`].
    pub delay: Delay,
    /// See [`Control::DrawOnChange`].
    pub draw_on_change: bool,
    /// See [`Control::PartialRedraw`].
    pub partial_redraw: bool,
    /// See [`Control::Hud`].
    pub hud: bool,
    /// See [`Control::DebugView`].
    pub debug_view: bool,
    /// See [`Control::Fullscreen`].
    pub fullscreen: bool,
    /// See [`Control::Rewinding`].
    pub rewinding: bool,
    /// See [`Control::WaitAtEnd`].
    pub wait_at_end: bool,
    /// See [`Control::Viewer`].
    pub viewer: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            paused: false,
            time_scale: 1.0,
            tick_hz: Rate::DEFAULT.hz(),
            fps: None,
            run_loop: Loop::default(),
            smoothing: Smoothing::default(),
            delay: Delay::default(),
            draw_on_change: true,
            partial_redraw: true,
            hud: false,
            debug_view: false,
            fullscreen: false,
            rewinding: false,
            wait_at_end: false,
            viewer: false,
        }
    }
}

impl Control {
    /// Whether it decides which tick comes next. A recording holds what came of that.
    pub(crate) fn is_about_time(self) -> bool {
        matches!(self, Self::Paused(_) | Self::TogglePause | Self::Step) || self.needs_history()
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

    /// Whether it changes the simulation itself, and not how that is run or shown.
    pub(crate) fn is_for_simulation(self) -> bool {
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

impl Settings {
    /// `control` must be valid.
    pub(crate) fn apply(&mut self, control: Control) {
        match control {
            Control::Paused(paused) => self.paused = paused,
            Control::TogglePause => self.paused = !self.paused,
            Control::Step | Control::StepBack => self.paused = true,
            Control::TimeScale(scale) => self.time_scale = scale,
            Control::TickHz(hz) => self.tick_hz = hz,
            Control::Fps(fps) => self.fps = fps,
            Control::Loop(kind) => self.run_loop = kind,
            Control::Smoothing(smoothing) => self.smoothing = smoothing,
            Control::Delay(delay) => self.delay = delay,
            Control::DrawOnChange(on) => self.draw_on_change = on,
            Control::PartialRedraw(on) => self.partial_redraw = on,
            Control::Hud(on) => self.hud = on,
            Control::DebugView(on) => self.debug_view = on,
            Control::Fullscreen(on) => self.fullscreen = on,
            Control::Rewinding(on) => self.rewinding = on,
            Control::TakeOver => self.rewinding = false,
            Control::WaitAtEnd(on) => self.wait_at_end = on,
            Control::Viewer(on) => self.viewer = on,
            Control::Quit | Control::Seek(_) => {}
        }
    }
}
