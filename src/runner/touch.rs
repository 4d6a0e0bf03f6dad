//! What each finger on the screen stands for: a touch control, the pointer, or only itself.
//!
//! That is decided when it comes down, by the picture that the user saw, and holds until it is lifted.

use arrayvec::ArrayVec;

use crate::draw::{Frame, Renderer};
use crate::input::{Button, FINGERS, FingerId, InputEvent, TouchControlId};
use crate::math::Vec2;
use crate::sim::Game;
use crate::ui::{PlacedControl, place_controls};

#[derive(Debug, Default)]
pub(super) struct TouchScreen {
    /// Whether the player was last seen to use it, and not a keyboard, a mouse or a pad.
    pub is_in_use: bool,
    roles: [Option<Role>; FINGERS],
    /// The controls that the last frame showed.
    shown: Vec<PlacedControl>,
}

#[derive(Clone, Copy, Debug)]
enum Role {
    Control {
        id: TouchControlId,
        value: Vec2,
    },
    Free(FreeFinger),
    /// It held a control that is no longer shown.
    Spent,
}

#[derive(Clone, Copy, Debug)]
struct FreeFinger {
    is_pointer: bool,
    /// The view in which it came down.
    view: Option<usize>,
    screen: Vec2,
    /// Where the ticks were last told that it is.
    world: Option<Vec2>,
}

impl FreeFinger {
    fn follow_camera(&mut self, id: FingerId, renderer: &Renderer) -> Option<InputEvent> {
        let world = renderer.to_world_in(self.view, self.screen)?;
        (self.world.replace(world) != Some(world)).then_some(InputEvent::FingerInWorld(id, world))
    }
}

type Translation = ArrayVec<InputEvent, 4>;

impl TouchScreen {
    /// Takes in an event that did not come from a finger.
    pub(super) fn note_other_device(&mut self, event: InputEvent) {
        match event {
            InputEvent::FocusLost => self.roles = Default::default(),
            InputEvent::KeyDown(_) | InputEvent::ButtonDown(_) | InputEvent::PadDown(..) => {
                self.is_in_use &= self.roles.iter().any(Option::is_some);
            }
            _ => {}
        }
    }

    /// What the frames and the game get in place of `event`, which is a finger's.
    pub(super) fn translate(&mut self, event: InputEvent, renderer: &Renderer) -> Translation {
        let mut events = Translation::new();
        match event {
            _ if !event.is_finite() => {}
            InputEvent::FingerDown(id, point) if self.roles[id.index()].is_none() => {
                self.is_in_use = true;
                self.roles[id.index()] = Some(self.role_at(point, renderer));
                self.follow(id, point, renderer, &mut events);
                if let Some(Role::Free(finger)) = self.roles[id.index()] {
                    events.extend(
                        finger
                            .is_pointer
                            .then_some(InputEvent::ButtonDown(Button::Left)),
                    );
                    events.push(event);
                }
            }
            InputEvent::FingerMoved(id, point) => match self.roles[id.index()] {
                Some(Role::Free(finger)) if finger.screen == point => {}
                role => {
                    self.follow(id, point, renderer, &mut events);
                    events.extend(matches!(role, Some(Role::Free(_))).then_some(event));
                }
            },
            InputEvent::FingerUp(id) => match self.roles[id.index()].take() {
                Some(Role::Control { id, .. }) => events.push(release(id)),
                Some(Role::Free(finger)) => {
                    events.extend(
                        finger
                            .is_pointer
                            .then_some(InputEvent::ButtonUp(Button::Left)),
                    );
                    events.push(event);
                }
                Some(Role::Spent) | None => {}
            },
            _ => {}
        }
        events
    }

    /// A finger that stands still moves through the world when the camera does.
    pub(super) fn follow_camera(&mut self, renderer: &Renderer) -> ArrayVec<InputEvent, FINGERS> {
        let fingers = FingerId::all().zip(&mut self.roles);
        let moves = fingers.filter_map(|(id, role)| match role {
            Some(Role::Free(finger)) => finger.follow_camera(id, renderer),
            _ => None,
        });
        moves.collect()
    }

    /// Draws the controls over the game, unless a menu or the viewer takes the input.
    pub(super) fn draw<G: Game>(&mut self, frame: &Frame<'_, G>) {
        self.shown.clear();
        if !self.is_in_use || frame.is_input_taken() {
            return;
        }
        // A spectator has no seat, and still needs the first player's way to a menu.
        let players = frame.local_players().count().max(1);
        let controls = || {
            let all = frame.bindings().touch_controls();
            all.filter(|(_, control)| control.player.index() < players)
        };
        self.shown.extend(place_controls(controls(), frame.size()));
        for (placed, (id, control)) in self.shown.iter().zip(controls()) {
            placed.paint(
                frame.screen(),
                control,
                self.value_of(id).unwrap_or_default(),
            );
        }
    }

    /// Takes the fingers off the controls that the last frame did not show.
    pub(super) fn release_hidden(&mut self) -> ArrayVec<InputEvent, FINGERS> {
        let mut releases = ArrayVec::new();
        for role in self.roles.iter_mut().flatten() {
            if let Role::Control { id, .. } = *role
                && !self.shown.iter().any(|placed| placed.id == id)
            {
                *role = Role::Spent;
                releases.push(release(id));
            }
        }
        releases
    }

    fn role_at(&self, point: Vec2, renderer: &Renderer) -> Role {
        let near = (self.shown.iter()).filter_map(|placed| Some((placed.id, placed.miss(point)?)));
        match near.min_by(|(_, a), (_, b)| a.total_cmp(b)) {
            Some((id, _)) if self.value_of(id).is_some() => Role::Spent,
            Some((id, _)) => Role::Control {
                id,
                value: Vec2::ZERO,
            },
            None => {
                let mut roles = self.roles.iter().flatten();
                Role::Free(FreeFinger {
                    is_pointer: !roles.any(|role| matches!(role, Role::Free(it) if it.is_pointer)),
                    view: renderer.view_at(point),
                    screen: point,
                    world: None,
                })
            }
        }
    }

    /// Moves a finger to `point`, and with it its control or the pointer.
    fn follow(
        &mut self,
        finger: FingerId,
        point: Vec2,
        renderer: &Renderer,
        events: &mut Translation,
    ) {
        match &mut self.roles[finger.index()] {
            Some(Role::Control { id, value }) => {
                let placed = self.shown.iter().find(|placed| placed.id == *id);
                let new = placed.map_or(Vec2::ZERO, |placed| placed.value_at(point));
                if std::mem::replace(value, new) != new {
                    events.push(InputEvent::TouchControl(*id, new));
                }
            }
            Some(Role::Free(free)) => {
                free.screen = point;
                events.extend(free.follow_camera(finger, renderer));
                events.extend(free.is_pointer.then_some(InputEvent::ScreenPointer(point)));
            }
            Some(Role::Spent) | None => {}
        }
    }

    /// `None` if no finger holds it.
    fn value_of(&self, control: TouchControlId) -> Option<Vec2> {
        self.roles.iter().find_map(|role| match role {
            Some(Role::Control { id, value }) if *id == control => Some(*value),
            _ => None,
        })
    }
}

fn release(control: TouchControlId) -> InputEvent {
    InputEvent::TouchControl(control, Vec2::ZERO)
}
