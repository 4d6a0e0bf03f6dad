//! Sets of things that are pressed, on all devices.

use super::finger::FINGERS;
use super::pad::PLAYERS;
use super::touch_control::{Push, PushDirection, TOUCH_CONTROLS};
use super::{
    Binding, Button, FingerId, InputEvent, Key, PadAxis, PadButton, Player, TouchControlId,
};
use crate::math::Vec2;

/// An axis counts as pressed from the first of these, until it is back under the second.
const AXIS_DOWN: f32 = 0.5;
const AXIS_UP: f32 = 0.35;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Switches {
    /// The keyboard and the mouse.
    desk: u128,
    pads: [u32; PLAYERS],
    /// The fingers, and then each direction of each touch control.
    touch: u128,
}

const _: () = assert!(Key::ALL.len() + Button::ALL.len() <= u128::BITS as usize);
const _: () = assert!(PadButton::ALL.len() + 2 * PadAxis::ALL.len() <= u32::BITS as usize);
const _: () = assert!(FINGERS + PushDirection::ALL.len() * TOUCH_CONTROLS <= u128::BITS as usize);

impl Switches {
    pub(super) const NONE: Self = Self::desk(0);
    pub(super) const DESK: Self = Self::desk(u128::MAX);

    /// The keyboard and the mouse belong to every player.
    pub(super) fn of(player: Player, binding: impl Into<Binding>) -> Self {
        let half = |axis: PadAxis, side: usize| PadButton::ALL.len() + 2 * axis as usize + side;
        match binding.into() {
            Binding::Key(key) => Self::desk(1 << key as usize),
            Binding::Mouse(button) => Self::desk(1 << (Key::ALL.len() + button as usize)),
            Binding::Pad(button) => Self::pad(player, 1 << button as usize),
            Binding::Positive(axis) => Self::pad(player, 1 << half(axis, 0)),
            Binding::Negative(axis) => Self::pad(player, 1 << half(axis, 1)),
        }
    }

    pub(super) fn of_finger(finger: FingerId) -> Self {
        Self::touch(1 << finger.index())
    }

    pub(super) fn of_push(push: Push) -> Self {
        let first = FINGERS + PushDirection::ALL.len() * push.control.index();
        Self::touch(1 << (first + push.direction as usize))
    }

    /// What `event` presses, and what it releases, while these are held.
    pub(super) fn edges(self, event: InputEvent) -> (Self, Self) {
        let (one, none) = (Player::ONE, Self::NONE);
        let (down, up) = match event {
            InputEvent::KeyDown(key) => (Self::of(one, key), none),
            InputEvent::KeyUp(key) => (none, Self::of(one, key)),
            InputEvent::ButtonDown(button) => (Self::of(one, button), none),
            InputEvent::ButtonUp(button) => (none, Self::of(one, button)),
            InputEvent::Held(player, binding) => (Self::of(player, binding), none),
            InputEvent::FocusLost => (none, Self::DESK.with(Self::touch(u128::MAX))),
            InputEvent::FingerDown(id, _) | InputEvent::FingerMoved(id, _) => {
                (Self::of_finger(id), none)
            }
            InputEvent::FingerUp(id) => (none, Self::of_finger(id)),
            InputEvent::TouchControl(id, value) | InputEvent::TouchControlHeld(id, value) => (
                Self::pushes(id, value, |share| share >= AXIS_DOWN),
                Self::pushes(id, value, |share| share < AXIS_UP),
            ),
            InputEvent::PadDown(player, button) => (Self::of(player, button), none),
            InputEvent::PadUp(player, button) => (none, Self::of(player, button)),
            InputEvent::PadDisconnected(player) => (none, Self::pad(player, u32::MAX)),
            InputEvent::PadAxis(player, axis, value) => {
                let halves = |positive: bool, negative: bool| {
                    let half =
                        |on: bool, half: Binding| if on { Self::of(player, half) } else { none };
                    half(positive, Binding::Positive(axis))
                        .with(half(negative, Binding::Negative(axis)))
                };
                (
                    halves(value >= AXIS_DOWN, -value >= AXIS_DOWN),
                    halves(value < AXIS_UP, -value < AXIS_UP),
                )
            }
            _ => (none, none),
        };
        (down.without(self), up.among(self))
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self {
            desk: self.desk | other.desk,
            pads: std::array::from_fn(|index| self.pads[index] | other.pads[index]),
            touch: self.touch | other.touch,
        }
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self {
            desk: self.desk & !other.desk,
            pads: std::array::from_fn(|index| self.pads[index] & !other.pads[index]),
            touch: self.touch & !other.touch,
        }
    }

    pub(super) fn among(self, other: Self) -> Self {
        self.without(self.without(other))
    }

    pub(super) fn meets(self, other: Self) -> bool {
        self.without(other) != self
    }

    const fn desk(desk: u128) -> Self {
        let pads = [0; PLAYERS];
        Self {
            desk,
            pads,
            touch: 0,
        }
    }

    fn touch(touch: u128) -> Self {
        Self {
            touch,
            ..Self::NONE
        }
    }

    /// The directions in which a control with `value` is pushed by a share that passes `test`.
    fn pushes(control: TouchControlId, value: Vec2, test: fn(f32) -> bool) -> Self {
        let directions = PushDirection::ALL
            .into_iter()
            .filter(|it| test(it.share_of(value)));
        let each = directions.map(|direction| Self::of_push(Push { control, direction }));
        each.fold(Self::NONE, Self::with)
    }

    fn pad(player: Player, bits: u32) -> Self {
        let mut switches = Self::NONE;
        switches.pads[player.index()] = bits;
        switches
    }
}
