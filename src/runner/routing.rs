//! Which events reach the game, and which a menu keeps from it.

use crate::control::Request;
use crate::input::{Binding, Button, Input, InputEvent};
use crate::math::{Rect, Vec2};

#[derive(Debug, Default)]
pub(super) struct Router {
    /// Whether the last frame kept all presses from the game.
    is_modal: bool,
    /// How the devices stand, apart from presses that a menu has answered.
    devices: Input,
    /// How the game has been told that they stand.
    told: Input,
}

impl Router {
    pub(super) fn is_modal(&self) -> bool {
        self.is_modal
    }

    /// Where the pointer is on the screen, unless it drags.
    pub(super) fn hovered(&self) -> Option<Vec2> {
        let buttons = [Button::Left, Button::Middle, Button::Right];
        let drags = buttons.into_iter().any(|it| self.devices.button_held(it));
        (!drags).then(|| self.devices.screen_pointer())
    }

    /// What the game gets of `event`. `panels` are the parts of the screen that keep the pointer.
    pub(super) fn route(&mut self, event: InputEvent, panels: &[Rect]) -> Option<InputEvent> {
        let is_new_finger = (event.finger()).is_some_and(|id| !self.devices.is_finger_down(id));
        follow(&mut self.devices, event);
        let is_covered = |point| self.is_modal || panels.iter().any(|panel| panel.contains(point));
        let is_taken = match event {
            InputEvent::FingerDown(id, point) | InputEvent::FingerMoved(id, point) => {
                if is_new_finger {
                    is_covered(point)
                } else {
                    !self.told.is_finger_down(id)
                }
            }
            InputEvent::TouchControl(id, _) | InputEvent::TouchControlHeld(id, _)
                if self.is_modal =>
            {
                return Some(self.pass(InputEvent::TouchControl(id, Vec2::ZERO)));
            }
            InputEvent::PadAxis(player, axis, _) if self.is_modal => {
                return Some(self.pass(InputEvent::PadAxis(player, axis, 0.0)));
            }
            InputEvent::KeyDown(_)
            | InputEvent::Text(_)
            | InputEvent::PadDown(..)
            | InputEvent::Held(..) => self.is_modal,
            InputEvent::ButtonDown(_) | InputEvent::Picked(_) | InputEvent::Wheel(_) => {
                is_covered(self.devices.screen_pointer())
            }
            _ => false,
        };
        (!is_taken).then(|| self.pass(event))
    }

    /// Treats the presses among `events` as over, since a menu has answered them.
    pub(super) fn forget_presses(&mut self, events: &[InputEvent]) {
        for release in events.iter().filter_map(|event| event.release()) {
            follow(&mut self.devices, release);
        }
    }

    /// Takes in whether a frame keeps all presses, and adds what the run must be told of a change.
    pub(super) fn set_modal(&mut self, is_modal: bool, requests: &mut Vec<Request>) {
        if std::mem::replace(&mut self.is_modal, is_modal) == is_modal {
            return;
        }
        requests.push(Request::Modal(is_modal));
        if is_modal {
            return;
        }
        let mut missed = Vec::new();
        self.told.events_to(&self.devices, &mut missed);
        // A click or a touch that began on a menu is the menu's to its end.
        missed.retain(|event| !matches!(event, InputEvent::Held(_, Binding::Mouse(_))));
        missed.retain(|event| event.finger().is_none_or(|id| self.told.is_finger_down(id)));
        requests.extend(missed.into_iter().map(|it| Request::Event(self.pass(it))));
    }

    fn pass(&mut self, event: InputEvent) -> InputEvent {
        follow(&mut self.told, event);
        event
    }
}

/// Keeps only how the devices stand after `event`.
fn follow(devices: &mut Input, event: InputEvent) {
    if event.is_finite() {
        devices.apply(event);
        devices.begin();
    }
}
