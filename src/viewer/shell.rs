//! Opening and closing, and the order of a frame.

use super::buttons::{Keyboard, ViewerButton};
use super::inspector::Inspector;
use super::lens::Lens;
use super::timeline::Timeline;
use crate::control::{Control, Settings};
use crate::draw::{Font, Frame, TextStyle};
use crate::error::Result;
use crate::history::RewindStatus;
use crate::input::{Input, InputEvent};
use crate::math::{Rect, vec2};
use crate::sample::Magnifier;
use crate::sim::Game;
use crate::ui::Ui;

/// In logical pixels.
const TEXT_SIZE: f32 = 13.0;

#[derive(Debug)]
pub(crate) struct Viewer {
    ui: Ui,
    keyboard: Keyboard,
    timeline: Timeline,
    inspector: Inspector,
    lens: Lens,
    /// Whether the run was paused already when the key opened it.
    was_paused: bool,
    /// How the history stood at the last frame, from when the viewer opens until the game is live
    /// again. Recorded input that plays on after it has closed would look like a game that is stuck.
    watched: Option<RewindStatus>,
    /// Whether it is closed, and the run is in the past or on its way there.
    is_closed_in_past: bool,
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
            keyboard: Keyboard::default(),
            timeline: Timeline::default(),
            inspector: Inspector::default(),
            lens: Lens::NONE,
            was_paused: false,
            watched: None,
            is_closed_in_past: false,
            no_input: Input::default(),
        }
    }

    /// What a frame adds to what the game's cameras do.
    pub(crate) fn magnifier(&mut self, settings: &Settings) -> Option<Magnifier> {
        if !settings.viewer {
            self.lens = Lens::NONE;
        }
        self.lens.magnifier()
    }

    /// The logical pixels along the bottom of the screen that the game is to leave free.
    pub(crate) fn docked(&self, settings: &Settings) -> f32 {
        if settings.viewer {
            self.timeline.height
        } else {
            0.0
        }
    }

    /// The control that `event` calls for before the game gets it. After the viewer has closed in the
    /// past, any press goes back to the live game.
    pub(crate) fn control_for(&mut self, event: InputEvent) -> Option<Control> {
        let status = self.watched.filter(|_| self.is_closed_in_past)?;
        let reopens = status.viewer_key.map(InputEvent::KeyDown) == Some(event);
        if status.is_replay || reopens || event.release().is_none() {
            return None;
        }
        self.watched = None;
        Some(Control::Seek(u64::MAX))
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
        if !frame.settings().viewer {
            draw_game(frame)?;
            self.draw_reminder(frame);
            return if is_toggled { self.open(frame) } else { Ok(()) };
        }
        (self.watched, self.is_closed_in_past) = (Some(status), false);
        self.no_input.bindings.clone_from(frame.bindings());
        draw_game(&frame.with_input(&self.no_input))?;
        frame.take_input();
        // The inspector lines up columns of figures.
        self.ui.style.font = Font::monospace();
        self.inspector.show(frame, &mut self.ui)?;
        self.ui.style.font = Font::default();
        let clicked = self.timeline.show(frame, &mut self.ui)?;
        if let Some(view) = frame.per_view().nth(frame.pointer_view().unwrap_or(0))
            && let Some(point) = self.lens.read(&view, &self.ui)
        {
            self.inspector.select(&view, point);
        }
        let button = self.keyboard.read_keys(frame)?.or(clicked);
        match button.or(is_toggled.then_some(ViewerButton::Close)) {
            Some(ViewerButton::Close) => self.close(frame, false),
            Some(ViewerButton::TakeOver) => self.close(frame, true),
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
        self.keyboard = Keyboard::default();
        self.watched.take_if(|_| takes_over);
        frame.control(Control::Viewer(false))?;
        frame.control(Control::Rewinding(false))?;
        if takes_over {
            frame.control(Control::TakeOver)?;
        }
        frame.control(Control::Paused(std::mem::take(&mut self.was_paused)))
    }

    fn draw_reminder<G: Game>(&mut self, frame: &Frame<'_, G>) {
        let (Some(before), Some(status)) = (self.watched, frame.rewind_status) else {
            return;
        };
        // Only a live tick or a take-over moves the end of the history.
        self.watched = frame.rewind_status().filter(|_| status.last == before.last);
        // The picture is a few ticks behind the run.
        let is_behind = frame.stats().ticks < status.last || status.seeking.is_some();
        self.is_closed_in_past = self.watched.is_some() && is_behind;
        if !self.is_closed_in_past {
            return;
        }
        let mut text = "Playing recorded input.".to_owned();
        if let Some(key) = status.viewer_key.filter(|_| !frame.uses_touch()) {
            text += &format!(" {key} opens the viewer.");
        }
        if !status.is_replay {
            let press = if frame.uses_touch() {
                "A touch"
            } else {
                "Any other key"
            };
            text += &format!("\n{press} returns to the game.");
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
