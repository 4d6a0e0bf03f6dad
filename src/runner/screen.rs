//! What a window and a harness share: frames see all input, and the game what they leave.

use arrayvec::ArrayVec;

use super::banner::Banner;
use super::routing::Router;
use crate::control::Request;
use crate::draw::{Display, Frame, Host, OnChange};
use crate::error::Result;
use crate::input::{Input, InputEvent, InputQueue};
use crate::math::Vec2;
use crate::sample::Sample;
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
    /// Where a mouse or a finger is on the screen, once it has been there.
    cursor: Option<Vec2>,
    /// Where the ticks were last told that it is in the world.
    pointer: Option<Vec2>,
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
            cursor: None,
            pointer: None,
        }
    }

    #[cfg(feature = "window")]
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
        self.follow_views();
        control.into_iter().chain(event)
    }

    /// Routes an event of a real device, with what follows from it by `seen`, the picture that the user
    /// is looking at: where the pointer is in the world, and which body a click picks.
    pub(crate) fn route_device(
        &mut self,
        event: InputEvent,
        seen: &Sample<'_, G>,
    ) -> impl Iterator<Item = Request> + use<G> {
        let mut requests = ArrayVec::<Request, 6>::new();
        if let InputEvent::ButtonDown(_) = event {
            requests.extend(self.follow_camera());
            let picked = (self.pointer).and_then(|point| self.picture.renderer.pick(seen, point));
            requests.extend(self.route(InputEvent::Picked(picked)));
        }
        requests.extend(self.route(event));
        if let InputEvent::ScreenPointer(cursor) = event {
            self.cursor = Some(cursor);
            requests.extend(self.follow_camera());
        }
        requests.into_iter()
    }

    /// A pointer that stands still moves through the world when the camera does.
    pub(crate) fn follow_camera(&mut self) -> impl Iterator<Item = Request> + use<G> {
        let pointer = self
            .cursor
            .and_then(|it| self.picture.renderer.to_world(it));
        let moved = pointer.filter(|it| self.pointer.replace(*it) != Some(*it));
        moved
            .map(|it| self.route(InputEvent::Pointer(it)))
            .into_iter()
            .flatten()
    }

    /// Moves on to the next frame's input, and then does [`OnChange::update`].
    pub(crate) fn update(
        &mut self,
        sample: &Sample<'_, G>,
        display: Display,
        exposed: bool,
        draw: impl FnOnce(&Frame<'_, G>) -> Result<()>,
        overlay: impl FnOnce(&Frame<'_, G>),
    ) -> Result<bool> {
        self.input.begin();
        self.input.set_bindings(sample.bindings());
        self.taken.clear();
        self.queue.take(&mut self.taken, self.router.is_modal());
        for event in &self.taken {
            self.input.apply(*event);
        }
        let has_input = !self.taken.is_empty();
        let host = Host {
            display: Display {
                magnifier: self.viewer.magnifier(sample.settings()),
                docked: self.viewer.docked(sample.settings()),
                ..display
            },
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
        self.follow_views();
        Ok(changed)
    }

    /// A drag stays in the view in which it began.
    fn follow_views(&mut self) {
        if let Some(point) = self.router.hovered() {
            self.picture.renderer.point_at(point);
        }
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::input::Key;
    use crate::session::Simulation;
    use crate::sound::Sound;
    use crate::ui::Ui;
    use crate::world::World;

    #[test]
    fn a_menu_asks_for_one_sound_when_the_player_moves_or_presses_and_for_none_when_it_opens() {
        let (mut simulation, mut screen) = (Simulation::new(World::new(), ()), Screen::new());
        let [focus, press] = [10, 20].map(Duration::from_millis);
        let mut ui = Ui::new();
        ui.style.focus_sound = Sound::from_fn(focus, |_| 0.5).ok();
        ui.style.press_sound = Sound::from_fn(press, |_| 0.5).ok();
        let tap = |key| vec![InputEvent::KeyDown(key), InputEvent::KeyUp(key)];
        for (events, wanted) in [
            (Vec::new(), None),
            (tap(Key::Left), None),
            (tap(Key::Enter), Some(press)),
            (tap(Key::Down), Some(focus)),
            (tap(Key::Right), Some(press)),
            (
                vec![InputEvent::ScreenPointer(Vec2::new(200.0, 80.0))],
                Some(focus),
            ),
            (
                vec![InputEvent::ScreenPointer(Vec2::new(201.0, 80.0))],
                None,
            ),
            (tap(Key::Escape), Some(press)),
        ] {
            events.iter().for_each(|event| drop(screen.route(*event)));
            let draw = |frame: &Frame<'_, ()>| {
                ui.show(frame, "", |menu| {
                    menu.button("Play");
                    menu.toggle("Hard", &mut false);
                    menu.back();
                    Ok(())
                })
            };
            (screen.update(
                &simulation.sample(),
                Display::new(400, 200),
                true,
                draw,
                |_| {},
            ))
            .unwrap();
            let heard = screen.requests().filter_map(|request| match request {
                Request::Sound(sound) => Some(sound.duration().as_millis()),
                _ => None,
            });
            let wanted = Vec::from_iter(wanted.map(|it| it.as_millis()));
            assert_eq!(Vec::from_iter(heard), wanted, "after {events:?}");
        }
    }
}
