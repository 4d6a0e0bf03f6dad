//! How a run is set.

use serde::{Deserialize, Serialize};

use super::change::Control;
use crate::time::{Delay, Loop, Rate, Smoothing};

/// The sum of the [`Control`]s so far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
    /// See [`Control::DynamicResolution`].
    pub dynamic_resolution: bool,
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
            dynamic_resolution: true,
            hud: false,
            debug_view: false,
            fullscreen: false,
            rewinding: false,
            wait_at_end: false,
            viewer: false,
        }
    }
}

impl Settings {
    /// `control` must be valid.
    pub(crate) fn apply(&mut self, control: Control) {
        self.paused = control.pauses(self.paused).unwrap_or(self.paused);
        match control {
            Control::TimeScale(scale) => self.time_scale = scale,
            Control::TickHz(hz) => self.tick_hz = hz,
            Control::Fps(fps) => self.fps = fps,
            Control::Loop(kind) => self.run_loop = kind,
            Control::Smoothing(smoothing) => self.smoothing = smoothing,
            Control::Delay(delay) => self.delay = delay,
            Control::DrawOnChange(on) => self.draw_on_change = on,
            Control::PartialRedraw(on) => self.partial_redraw = on,
            Control::DynamicResolution(on) => self.dynamic_resolution = on,
            Control::Hud(on) => self.hud = on,
            Control::DebugView(on) => self.debug_view = on,
            Control::Fullscreen(on) => self.fullscreen = on,
            Control::Rewinding(on) => self.rewinding = on,
            Control::TakeOver => self.rewinding = false,
            Control::WaitAtEnd(on) => self.wait_at_end = on,
            Control::Viewer(on) => self.viewer = on,
            Control::Paused(_) | Control::TogglePause | Control::Step | Control::StepBack => {}
            Control::Quit | Control::Seek(_) => {}
        }
    }
}
