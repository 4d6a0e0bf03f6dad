//! Opening and closing, and the order of a frame.

use super::inspector::Inspector;
use super::lens::Lens;
use super::timeline::Timeline;
use super::transport::{Button, Transport};
use crate::control::{Control, Settings};
use crate::draw::{Frame, TextStyle};
use crate::error::Result;
use crate::input::Input;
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
    /// It was closed with recorded input still to play, which would look like a game that is stuck.
    left_in_past: bool,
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
            left_in_past: false,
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
        (self.transport, self.left_in_past) = (Transport::default(), !takes_over);
        frame.control(Control::Viewer(false))?;
        frame.control(Control::Rewinding(false))?;
        if takes_over {
            frame.control(Control::TakeOver)?;
        }
        frame.control(Control::Paused(std::mem::take(&mut self.was_paused)))
    }

    fn draw_reminder<G: Game>(&mut self, frame: &Frame<'_, G>) {
        let status = self.left_in_past.then(|| frame.rewind_status()).flatten();
        // The picture is a few ticks behind the run.
        let status = status.filter(|status| frame.stats().ticks < status.last);
        self.left_in_past = status.is_some();
        let Some(key) = status.and_then(|status| status.viewer_key) else {
            return;
        };
        let text = format!("Playing recorded input. {key} opens the viewer");
        let style = TextStyle::new(TEXT_SIZE, self.ui.style.text);
        let size = style.measure(&text);
        let corner = vec2(
            (frame.size().x - size.x) / 2.0,
            frame.size().y - 2.0 * size.y,
        )
        .round();
        let area = Rect::new(corner - 5.0, corner + size + 5.0);
        (frame.screen()).rounded_rect(area, self.ui.style.corner, self.ui.style.panel);
        frame.screen().text(&text, corner, &style);
    }
}
