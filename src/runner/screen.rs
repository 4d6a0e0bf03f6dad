//! What a window and a harness share: frames see all input, and the game what they leave.

use super::banner::Banner;
use super::routing::Router;
use crate::control::Request;
use crate::draw::{Frame, Host, OnChange};
use crate::error::Result;
use crate::input::{Input, InputEvent, InputQueue};
use crate::sample::{Sample, Viewport};
use crate::sim::Game;
use crate::viewer::Viewer;

pub(crate) struct Screen<G: Game> {
    pub picture: OnChange<G>,
    viewer: Viewer,
    banner: Banner,
    /// What the current frame sees.
    input: Input,
    queue: InputQueue,
    taken: Vec<InputEvent>,
    router: Router,
}

impl<G: Game> Screen<G> {
    pub(crate) fn new() -> Self {
        Self {
            picture: OnChange::new(),
            viewer: Viewer::new(),
            banner: Banner::default(),
            input: Input::default(),
            queue: InputQueue::default(),
            taken: Vec::new(),
            router: Router::default(),
        }
    }

    #[cfg(feature = "app")]
    pub(crate) fn has_input(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Queues `event` for the frames, and gives what the run gets of it. That is decided now, by
    /// the picture that the user saw, so that the game's input never waits for a frame.
    pub(crate) fn route(&mut self, event: InputEvent) -> impl Iterator<Item = Request> + use<G> {
        self.queue.push(event);
        let control = self.viewer.control_for(event).map(Request::Control);
        let panels = self.picture.renderer.overlay.takes_pointer.get_mut();
        let event = self.router.route(event, panels).map(Request::Event);
        control.into_iter().chain(event)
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
        self.queue.take(&mut self.taken, self.router.is_modal());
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
            self.banner.draw(frame);
        };
        let changed = self.picture.update(sample, host, draw, overlay)?;
        self.follow_menus();
        Ok(changed)
    }

    fn follow_menus(&mut self) {
        let overlay = &mut self.picture.renderer.overlay;
        if overlay.uses_presses.take() && self.router.is_modal() {
            self.router.forget_presses(&self.taken);
        }
        (self.router).set_modal(overlay.takes_input.get(), overlay.requests.get_mut());
    }

    /// What the last frame asked of the run.
    pub(crate) fn requests(&mut self) -> impl Iterator<Item = Request> {
        self.picture.renderer.overlay.requests.get_mut().drain(..)
    }
}
