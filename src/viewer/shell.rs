//! Opening and closing, and the order of a frame.

use super::inspector::Inspector;
use super::lens::Lens;
use super::timeline::Timeline;
use super::transport::{Button, Transport};
use crate::control::{Control, Settings};
use crate::draw::{Frame, TextStyle};
use crate::error::Result;
use crate::history::RewindStatus;
use crate::input::{Input, InputEvent};
use crate::math::{Rect, vec2};
use crate::sample::Viewport;
use crate::sim::Game;
use crate::ui::Ui;

/// In logical pixels.
const TEXT_SIZE: f32 = 13.0;

#[derive(Debug)]
pub(crate) struct Viewer {
    ui: Ui,
    transport: Transport,
    timeline: Timeline,
    inspector: Inspector,
    lens: Lens,
    /// Whether the run was paused already when the key opened it.
    was_paused: bool,
    /// `Some` from when it opens until the run is back at its latest tick or is taken over. Recorded
    /// input that plays on after it has closed would look like a game that is stuck.
    left_in_past: Option<RewindStatus>,
    is_open: bool,
    /// What the game's drawing code sees while it is open.
    no_input: Input,
}

impl Viewer {
    pub(crate) fn new() -> Self {
        let mut ui = Ui::new();
        (ui.style.text_size, ui.style.corner) = (TEXT_SIZE, 4.0);
        ui.style.panel = ui.style.panel.with_alpha(235);
        Self {
            ui,
            transport: Transport::default(),
            timeline: Timeline::default(),
            inspector: Inspector::default(),
            lens: Lens::NONE,
            was_paused: false,
            left_in_past: None,
            is_open: false,
            no_input: Input::default(),
        }
    }

    /// What a frame shows, given what the game's camera does.
    pub(crate) fn viewport(&mut self, viewport: Viewport, settings: &Settings) -> Viewport {
        if !settings.viewer {
            self.lens = Lens::NONE;
        }
        self.lens.apply(viewport)
    }

    /// The control that `event` calls for before the game gets it. After the viewer has closed in the
    /// past, any press goes back to the live game.
    pub(crate) fn control_for(&mut self, event: InputEvent) -> Option<Control> {
        let returns = |status: &mut RewindStatus| {
            let reopens = status.viewer_key.map(InputEvent::KeyDown) == Some(event);
            !self.is_open && !status.is_replay && event.release().is_some() && !reopens
        };
        let left = self.left_in_past.take_if(returns);
        left.map(|_| Control::Seek(u64::MAX))
    }

    /// Runs the game's own drawing code, and draws over it.
    pub(crate) fn draw<G: Game>(
        &mut self,
        frame: &Frame<'_, G>,
        draw_game: impl FnOnce(&Frame<'_, G>) -> Result<()>,
    ) -> Result<()> {
        let Some(status) = frame.rewind_status else {
            return draw_game(frame);
        };
        let is_toggled = (status.viewer_key).is_some_and(|key| frame.input().pressed(key));
        self.is_open = frame.settings().viewer;
        if !self.is_open {
            draw_game(frame)?;
            self.draw_reminder(frame);
            return if is_toggled { self.open(frame) } else { Ok(()) };
        }
        self.left_in_past = Some(status);
        self.no_input.bindings.clone_from(frame.bindings());
        draw_game(&frame.with_input(&self.no_input))?;
        frame.take_input();
        self.inspector.show(frame, &mut self.ui)?;
        let clicked = self.timeline.show(frame, &mut self.ui)?;
        if let Some(point) = self.lens.read(frame, &self.ui) {
            self.inspector.select(frame, point);
        }
        let button = self.transport.read_keys(frame)?.or(clicked);
        match button.or(is_toggled.then_some(Button::Close)) {
            Some(Button::Close) => self.close(frame, false),
            Some(Button::TakeOver) => self.close(frame, true),
            Some(button) => button.press(frame),
            None => Ok(()),
        }
    }

    fn open<G: Game>(&mut self, frame: &Frame<'_, G>) -> Result<()> {
        self.was_paused = frame.settings().paused;
        frame.control(Control::Rewinding(false))?;
        frame.control(Control::Paused(true))?;
        frame.control(Control::Viewer(true))
    }

    fn close<G: Game>(&mut self, frame: &Frame<'_, G>, takes_over: bool) -> Result<()> {
        frame.use_presses();
        self.transport = Transport::default();
        self.left_in_past.take_if(|_| takes_over);
        frame.control(Control::Viewer(false))?;
        frame.control(Control::Rewinding(false))?;
        if takes_over {
            frame.control(Control::TakeOver)?;
        }
        frame.control(Control::Paused(std::mem::take(&mut self.was_paused)))
    }

    fn draw_reminder<G: Game>(&mut self, frame: &Frame<'_, G>) {
        let status = self.left_in_past.and_then(|_| frame.rewind_status());
        // The picture is a few ticks behind the run.
        self.left_in_past = status.filter(|status| frame.stats().ticks < status.last);
        let Some(status) = self.left_in_past else {
            return;
        };
        let mut text = "Playing recorded input.".to_owned();
        if let Some(key) = status.viewer_key {
            text += &format!(" {key} opens the viewer.");
        }
        if !status.is_replay {
            text += "\nAny other key returns to the game.";
        }
        let style = TextStyle::new(TEXT_SIZE, self.ui.style.text);
        let size = style.measure(&text);
        let corner = vec2(
            (frame.size().x - size.x) / 2.0,
            frame.size().y - size.y - TEXT_SIZE,
        )
        .round();
        let area = Rect::new(corner - 5.0, corner + size + 5.0);
        (frame.screen()).rounded_rect(area, self.ui.style.corner, self.ui.style.panel);
        frame.screen().text(&text, corner, &style);
    }
}
