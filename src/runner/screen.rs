//! What a window and a harness share: frames see all input, and the game what they leave.

use arrayvec::ArrayVec;

use super::banner::Banner;
use super::routing::Router;
use super::touch::TouchScreen;
use crate::control::Request;
use crate::draw::{Display, Frame, Host, OnChange};
use crate::error::Result;
use crate::input::{FINGERS, Input, InputEvent, InputQueue};
use crate::math::Vec2;
use crate::sample::Sample;
use crate::sim::Game;
use crate::viewer::Viewer;

/// The most requests that come at once: one for each finger, and a few for the pointer.
const MOST_ROUTED: usize = FINGERS + 4;

pub(crate) struct Screen<G: Game> {
    pub picture: OnChange<G>,
    viewer: Viewer,
    banner: Banner,
    /// What the current frame sees.
    input: Input,
    queue: InputQueue,
    taken: Vec<InputEvent>,
    router: Router,
    touch: TouchScreen,
    /// What the run gets of the event that is being routed.
    routed: ArrayVec<Request, MOST_ROUTED>,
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
            touch: TouchScreen::default(),
            routed: ArrayVec::new(),
            cursor: None,
            pointer: None,
        }
    }

    #[cfg(feature = "window")]
    pub(crate) fn has_input(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Takes the player to be at a touch screen, until they use something else.
    #[cfg(feature = "window")]
    pub(crate) fn expect_touch(&mut self, is_expected: bool) {
        self.touch.is_in_use = is_expected;
    }

    /// Queues `event` for the frames, and gives what the run gets of it. That is decided now, by
    /// the picture that the user saw, so that the game's input never waits for a frame.
    pub(crate) fn route(&mut self, event: InputEvent) -> impl Iterator<Item = Request> + use<G> {
        self.touch.note_other_device(event);
        self.deliver(event);
        self.routed.take().into_iter()
    }

    /// Routes an event of a real device, with what follows from it by `seen`, the picture that the user
    /// is looking at: where the pointer is in the world, which body a click picks, and what a finger
    /// stands for.
    pub(crate) fn route_device(
        &mut self,
        event: InputEvent,
        seen: &Sample<'_, G>,
    ) -> impl Iterator<Item = Request> + use<G> {
        if event.finger().is_some() {
            for event in self.touch.translate(event, &self.picture.renderer) {
                self.deliver_with_pointer(event, seen);
            }
        } else {
            self.touch.note_other_device(event);
            self.deliver_with_pointer(event, seen);
        }
        self.routed.take().into_iter()
    }

    /// A pointer or a finger that stands still moves through the world when the camera does.
    pub(crate) fn follow_camera(&mut self) -> impl Iterator<Item = Request> + use<G> {
        self.place_pointer();
        for event in self.touch.follow_camera(&self.picture.renderer) {
            self.deliver(event);
        }
        self.routed.take().into_iter()
    }

    fn deliver(&mut self, event: InputEvent) {
        self.queue.push(event);
        (self.routed).extend(self.viewer.control_for(event).map(Request::Control));
        let panels = self.picture.renderer.overlay.takes_pointer.get_mut();
        (self.routed).extend(self.router.route(event, panels).map(Request::Event));
        self.follow_views();
    }

    fn deliver_with_pointer(&mut self, event: InputEvent, seen: &Sample<'_, G>) {
        if let InputEvent::ButtonDown(_) = event {
            self.place_pointer();
            let picked = (self.pointer).and_then(|point| self.picture.renderer.pick(seen, point));
            self.deliver(InputEvent::Picked(picked));
        }
        self.deliver(event);
        if let InputEvent::ScreenPointer(cursor) = event {
            self.cursor = Some(cursor);
            self.place_pointer();
        }
    }

    fn place_pointer(&mut self) {
        let pointer = (self.cursor).and_then(|it| self.picture.renderer.to_world(it));
        if let Some(point) = pointer.filter(|it| self.pointer.replace(*it) != Some(*it)) {
            self.deliver(InputEvent::Pointer(point));
        }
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
                uses_touch: self.touch.is_in_use,
                ..display
            },
            input: &self.input,
            has_input,
            exposed,
        };
        let draw = |frame: &Frame<'_, G>| self.viewer.draw(frame, draw);
        let overlay = |frame: &Frame<'_, G>| {
            self.touch.draw(frame);
            overlay(frame);
            self.banner.draw(frame);
        };
        let changed = self.picture.update(sample, host, draw, overlay)?;
        self.release_hidden_controls();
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

    fn release_hidden_controls(&mut self) {
        for release in self.touch.release_hidden() {
            self.deliver(release);
        }
        let requests = self.picture.renderer.overlay.requests.get_mut();
        requests.extend(self.routed.take());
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
    fn text_is_expected_only_while_a_text_field_has_the_focus() {
        let (mut simulation, mut screen) = (Simulation::new(World::new(), ()), Screen::new());
        let (mut ui, mut name) = (Ui::new(), String::new());
        for (key, is_expected) in [(Key::Left, false), (Key::Down, true), (Key::Up, false)] {
            for event in [InputEvent::KeyDown(key), InputEvent::KeyUp(key)] {
                drop(screen.route(event));
            }
            // A field takes keys from the frame after the one in which it got the focus.
            for _ in 0..2 {
                let draw = |frame: &Frame<'_, ()>| {
                    ui.show(frame, "", |menu| {
                        menu.button("Play");
                        menu.text_field("Name", &mut name);
                        Ok(())
                    })
                };
                let (sample, display) = (simulation.sample(), Display::new(400, 200));
                screen.update(&sample, display, true, draw, |_| {}).unwrap();
            }
            let area = screen.picture.renderer.overlay.text_area.get();
            assert_eq!(area.is_some(), is_expected, "after {key:?}");
        }
    }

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
