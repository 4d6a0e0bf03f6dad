//! What keys, pads and the pointer mean to a menu, and which widget they go to.

use std::time::Duration;

use super::layout::Node;
use crate::input::{Action, Binding, Input, Key, PadAxis, PadButton, Player};
use crate::math::Vec2;

/// How long a key is held before it first repeats.
const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_INTERVAL: Duration = Duration::from_millis(70);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gesture {
    Up,
    Down,
    Left,
    Right,
    Next,
    Erase,
    Delete,
    Home,
    End,
    Confirm,
    /// Confirms too, except in a text field.
    Space,
    Back,
}

const GESTURES: &[(Gesture, &[Binding])] = {
    use Binding::{Key as K, Negative, Pad, Positive};
    &[
        (
            Gesture::Up,
            &[K(Key::Up), Pad(PadButton::Up), Positive(PadAxis::LeftY)],
        ),
        (
            Gesture::Down,
            &[K(Key::Down), Pad(PadButton::Down), Negative(PadAxis::LeftY)],
        ),
        (
            Gesture::Left,
            &[K(Key::Left), Pad(PadButton::Left), Negative(PadAxis::LeftX)],
        ),
        (
            Gesture::Right,
            &[
                K(Key::Right),
                Pad(PadButton::Right),
                Positive(PadAxis::LeftX),
            ],
        ),
        (Gesture::Next, &[K(Key::Tab)]),
        (Gesture::Erase, &[K(Key::Backspace)]),
        (Gesture::Delete, &[K(Key::Delete)]),
        (Gesture::Home, &[K(Key::Home)]),
        (Gesture::End, &[K(Key::End)]),
        (
            Gesture::Confirm,
            &[K(Key::Enter), K(Key::NumpadEnter), Pad(PadButton::South)],
        ),
        (Gesture::Space, &[K(Key::Space)]),
        (
            Gesture::Back,
            &[K(Key::Escape), Pad(PadButton::East), Pad(PadButton::Start)],
        ),
    ]
};

impl Gesture {
    /// Whether one of its keys or buttons passes `test`.
    pub(super) fn is(self, input: &Input, test: fn(Action) -> bool) -> bool {
        let own = GESTURES.iter().filter(|(known, _)| *known == self);
        let bindings = own.flat_map(|(_, bindings)| *bindings);
        let mut states = bindings.flat_map(|it| Player::all().map(|player| input.pad(player, *it)));
        states.any(test)
    }
}

/// Repeats a gesture while its key or button is held.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Repeat {
    held: Option<Held>,
}

#[derive(Clone, Copy, Debug)]
struct Held {
    gesture: Gesture,
    /// When it next repeats.
    due: Duration,
}

impl Repeat {
    /// When the held gesture next repeats, if there is one.
    pub(super) fn due(&self) -> Option<Duration> {
        self.held.map(|held| held.due)
    }

    /// This frame's gesture. While a menu takes the input, a frame gets one press at a time.
    pub(super) fn gesture(&mut self, input: &Input, now: Duration) -> Option<Gesture> {
        let pressed = GESTURES
            .iter()
            .map(|(gesture, _)| *gesture)
            .find(|it| it.is(input, |state| state.pressed));
        let repeats =
            |it: &Gesture| !matches!(it, Gesture::Confirm | Gesture::Space | Gesture::Back);
        if pressed.is_some() {
            self.held = pressed.filter(repeats).map(|gesture| Held {
                gesture,
                due: now + REPEAT_DELAY,
            });
        }
        self.held
            .take_if(|held| !held.gesture.is(input, |state| state.held));
        match &mut self.held {
            Some(Held { gesture, due }) if *due <= now => {
                *due = now + REPEAT_INTERVAL;
                Some(*gesture)
            }
            _ => pressed,
        }
    }
}

/// The nearest widget from `from` in `direction`, where y is down. Up and down wrap around.
pub(super) fn neighbour(nodes: &[Node], from: usize, direction: Vec2) -> Option<usize> {
    let own = nodes.get(from)?.area;
    let others = nodes
        .iter()
        .enumerate()
        .filter(|(index, node)| *index != from && node.takes_focus());
    let offsets = others.map(|(index, node)| {
        let nearest = own.center().clamp(node.area.min, node.area.max) - own.center();
        (
            index,
            nearest.dot(direction),
            nearest.perp_dot(direction).abs(),
        )
    });
    let is_level = |sideways: f32| direction.y != 0.0 || sideways < own.size().y / 2.0;
    let reachable = offsets.filter(|(_, ahead, sideways)| {
        is_level(*sideways) && (*ahead > 0.0 || (*ahead < 0.0 && direction.y != 0.0))
    });
    let rank =
        |&(_, ahead, sideways): &(usize, f32, f32)| (ahead < 0.0, ahead as i32, sideways as i32);
    reachable.min_by_key(rank).map(|(index, ..)| index)
}

/// The next widget in order, or the one before.
pub(super) fn in_order(nodes: &[Node], from: usize, backwards: bool) -> Option<usize> {
    let step = if backwards {
        nodes.len().saturating_sub(1)
    } else {
        1
    };
    let mut round = (1..=nodes.len()).map(|count| (from + count * step) % nodes.len());
    round.find(|index| nodes[*index].takes_focus())
}
