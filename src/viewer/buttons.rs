//! The viewer's buttons and keys, and what each does to the run.

use std::time::Duration;

use crate::control::{Control, Request};
use crate::draw::Frame;
use crate::error::Result;
use crate::input::Key;
use crate::sim::Game;

/// An arrow that is held for longer than this makes time run.
const TAP: Duration = Duration::from_millis(250);
const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ViewerButton {
    Start,
    Back,
    Play,
    Step,
    End,
    Slower,
    Faster,
    Colliders,
    Save,
    TakeOver,
    Close,
}

const KEYS: [(Key, ViewerButton); 13] = [
    (Key::Home, ViewerButton::Start),
    (Key::Left, ViewerButton::Back),
    (Key::Comma, ViewerButton::Back),
    (Key::Space, ViewerButton::Play),
    (Key::Right, ViewerButton::Step),
    (Key::Period, ViewerButton::Step),
    (Key::End, ViewerButton::End),
    (Key::Minus, ViewerButton::Slower),
    (Key::Equal, ViewerButton::Faster),
    (Key::B, ViewerButton::Colliders),
    (Key::S, ViewerButton::Save),
    (Key::Enter, ViewerButton::TakeOver),
    (Key::Escape, ViewerButton::Close),
];

impl ViewerButton {
    /// Those that close the viewer are not handled here.
    pub(super) fn press<G: Game>(self, frame: &Frame<'_, G>) -> Result<()> {
        let settings = frame.settings();
        let (mut speeds, speed) = (SPEEDS.into_iter(), settings.time_scale);
        let at_speed = |next: Option<f64>| frame.control(Control::TimeScale(next.unwrap_or(speed)));
        match self {
            Self::Start => go_to(frame, 0),
            Self::End => go_to(frame, u64::MAX),
            Self::Back => frame.control(Control::StepBack),
            Self::Step => frame.control(Control::Step),
            Self::Play => frame.control(Control::TogglePause),
            Self::Slower => at_speed(speeds.rfind(|it| *it < speed)),
            Self::Faster => at_speed(speeds.find(|it| *it > speed)),
            Self::Colliders => frame.control(Control::DebugView(!settings.debug_view)),
            Self::Save => {
                // While it plays, the run is ahead of the picture.
                go_to(frame, frame.tick())?;
                frame.request(Request::SaveScene);
                Ok(())
            }
            Self::TakeOver | Self::Close => Ok(()),
        }
    }
}

pub(super) fn go_to<G: Game>(frame: &Frame<'_, G>, tick: u64) -> Result<()> {
    frame.control(Control::Paused(true))?;
    frame.control(Control::Seek(tick))
}

#[derive(Debug, Default)]
pub(super) struct Keyboard {
    /// The arrow that is down, and when it will make time run, unless it does by now.
    held: Option<(Key, Option<Duration>)>,
}

impl Keyboard {
    /// Follows a held arrow, and gives the button whose key was pressed.
    pub(super) fn read_keys<G: Game>(
        &mut self,
        frame: &Frame<'_, G>,
    ) -> Result<Option<ViewerButton>> {
        let (input, now) = (frame.input(), frame.elapsed());
        let run = |key: Key, on: bool| match key {
            Key::Left => frame.control(Control::Rewinding(on)),
            _ => frame.control(Control::Paused(!on)),
        };
        let pressed = KEYS.into_iter().find(|(key, _)| input.pressed(*key));
        let ended = (self.held).take_if(|(key, _)| !input.held(*key) || pressed.is_some());
        if let Some((key, None)) = ended {
            run(key, false)?;
        }
        if let Some((key @ (Key::Left | Key::Right), _)) = pressed {
            self.held = Some((key, Some(now + TAP)));
        }
        if let Some((key, wait)) = &mut self.held {
            if wait.take_if(|until| *until <= now).is_some() {
                run(*key, true)?;
            }
            wait.inspect(|until| frame.redraw_after(*until - now));
        }
        Ok(pressed.map(|(_, button)| button))
    }
}
