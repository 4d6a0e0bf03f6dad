//! What a window and a harness share: frames see all input, and the game what they leave.

use super::banner;
use crate::control::Request;
use crate::draw::{Frame, Host, OnChange};
use crate::error::Result;
use crate::input::{Input, InputEvent, InputQueue};
use crate::math::Vec2;
use crate::sample::{Sample, Viewport};
use crate::sim::Game;
use crate::viewer::Viewer;

pub(crate) struct Screen<G: Game> {
    pub picture: OnChange<G>,
    viewer: Viewer,
    /// What the current frame sees.
    input: Input,
    queue: InputQueue,
    taken: Vec<InputEvent>,
    /// As of the latest event, which is ahead of `input`.
    pointer: Vec2,
    /// Whether the last frame kept all presses from the game.
    is_modal: bool,
}

impl<G: Game> Screen<G> {
    pub(crate) fn new() -> Self {
        Self {
            picture: OnChange::new(),
            viewer: Viewer::new(),
            input: Input::default(),
            queue: InputQueue::default(),
            taken: Vec::new(),
            pointer: Vec2::ZERO,
            is_modal: false,
        }
    }

    #[cfg(feature = "app")]
    pub(crate) fn has_input(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Queues `event` for the frames, and gives what the game gets of it. That is decided now, by
    /// the picture that the user saw, so that the game's input never waits for a frame.
    pub(crate) fn route(&mut self, event: InputEvent) -> Option<InputEvent> {
        self.queue.push(event);
        let (overlay, takes_all) = (&mut self.picture.renderer.overlay, self.is_modal);
        let is_taken = match event {
            InputEvent::ScreenPointer(point) => {
                self.pointer = point;
                false
            }
            InputEvent::PadAxis(player, axis, _) if takes_all => {
                return Some(InputEvent::PadAxis(player, axis, 0.0));
            }
            InputEvent::KeyDown(_) | InputEvent::Text(_) | InputEvent::PadDown(..) => takes_all,
            InputEvent::ButtonDown(_) | InputEvent::Picked(_) | InputEvent::Wheel(_) => {
                let mut areas = overlay.takes_pointer.get_mut().iter();
                takes_all || areas.any(|area| area.contains(self.pointer))
            }
            _ => false,
        };
        (!is_taken).then_some(event)
    }

    /// Moves on to the next frame's input, and then does [`OnChange::update`].
    pub(crate) fn update(
        &mut self,
        sample: &Sample<'_, G>,
        viewport: Viewport,
        exposed: bool,
        draw: impl FnOnce(&Frame<'_, G>) -> Result<()>,
        overlay: impl FnOnce(&Frame<'_, G>),
    ) -> Result<bool> {
        self.input.begin();
        self.input.bindings.clone_from(sample.bindings());
        self.taken.clear();
        self.queue.take(&mut self.taken, self.is_modal);
        for event in &self.taken {
            self.input.apply(*event);
        }
        let has_input = !self.taken.is_empty();
        let host = Host {
            viewport: self.viewer.viewport(viewport, sample.settings()),
            input: &self.input,
            has_input,
            exposed,
        };
        let draw = |frame: &Frame<'_, G>| self.viewer.draw(frame, draw);
        let overlay = |frame: &Frame<'_, G>| {
            overlay(frame);
            banner::draw(frame);
        };
        let changed = self.picture.update(sample, host, draw, overlay)?;
        self.follow_menus();
        Ok(changed)
    }

    /// Tells the run when a frame has begun or ceased to keep input from it.
    fn follow_menus(&mut self) {
        let overlay = &mut self.picture.renderer.overlay;
        let is_modal = overlay.takes_input.get();
        if std::mem::replace(&mut self.is_modal, is_modal) != is_modal {
            overlay.requests.get_mut().push(Request::Modal(is_modal));
        }
    }

    /// What the last frame asked of the run.
    pub(crate) fn requests(&mut self) -> impl Iterator<Item = Request> {
        self.picture.renderer.overlay.requests.get_mut().drain(..)
    }
}
