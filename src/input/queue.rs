//! Input on its way to a tick. It is bounded, and a press that gets in always gets its release.

use std::collections::VecDeque;
use std::mem::discriminant;

use super::pad::{Axes, PLAYERS, partner};
use super::switches::Switches;
use super::{Button, InputEvent, PadAxis, Player};
use crate::math::Vec2;

/// Beyond this, presses and text are refused. Releases, and the moves between them, still get in:
/// there can be only as many as there are keys held.
const CAPACITY: usize = 1024;

#[derive(Debug)]
pub(crate) struct InputQueue {
    /// Each event, and whether it is a mere move, which a later one of its kind may replace.
    events: VecDeque<(InputEvent, bool)>,
    /// What is down once every waiting event has been taken.
    held: Switches,
    /// What is down before any is.
    held_before: Switches,
    /// Each pad's axes as it last said, and as they were last queued. `None` while it is unplugged.
    pads: [Option<(Axes, Axes)>; PLAYERS],
    dropped: u64,
}

impl Default for InputQueue {
    fn default() -> Self {
        Self {
            events: VecDeque::with_capacity(2 * CAPACITY),
            held: Switches::NONE,
            held_before: Switches::NONE,
            pads: [None; PLAYERS],
            dropped: 0,
        }
    }
}

impl InputQueue {
    pub(crate) fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub(crate) fn dropped(&self) -> u64 {
        self.dropped
    }

    pub(crate) fn push(&mut self, event: InputEvent) {
        let (down, up) = self.held.edges(event);
        let changes_nothing = down.with(up) == Switches::NONE;
        match event {
            _ if !event.is_finite() => self.dropped += 1,
            InputEvent::PadAxis(player, axis, value) => self.push_axis(player, axis, value),
            InputEvent::PadConnected(player) | InputEvent::PadDown(player, _) => {
                let is_new = self.pads[player.index()].is_none();
                if (is_new || !changes_nothing) && self.offer(event) {
                    self.pads[player.index()].get_or_insert_default();
                }
            }
            InputEvent::PadDisconnected(player) => {
                let was_connected = self.pads[player.index()].take().is_some();
                if was_connected {
                    self.add(event);
                }
            }
            InputEvent::Text(_) | InputEvent::Picked(_) => _ = self.offer(event),
            InputEvent::FingerDown(..) if changes_nothing => {}
            // A stick that swings round must let go of its old direction, even if the new one is refused.
            InputEvent::TouchControl(id, _) | InputEvent::TouchControlHeld(id, _)
                if down != Switches::NONE =>
            {
                let is_refused = !self.offer(event);
                if is_refused && up != Switches::NONE {
                    self.add(InputEvent::TouchControl(id, Vec2::ZERO));
                }
            }
            _ if down != Switches::NONE => _ = self.offer(event),
            _ if event.movement().is_some() || up != Switches::NONE => self.add(event),
            _ => {}
        }
    }

    /// Whether a press, a release or a drag waits, and not only moves that do nothing.
    pub(crate) fn has_action(&self) -> bool {
        let mut held = self.held_before;
        let is_dragging = (Button::ALL.iter()).any(|it| held.meets(Switches::of(Player::ONE, *it)));
        self.events.iter().any(|&(event, _)| match event {
            InputEvent::Pointer(_) | InputEvent::ScreenPointer(_) => is_dragging,
            InputEvent::Text(_) | InputEvent::Wheel(_) => true,
            InputEvent::FingerMoved(..) => true,
            _ if event.is_late() => {
                held = held.with(held.edges(event).0);
                false
            }
            _ => held.edges(event) != (Switches::NONE, Switches::NONE),
        })
    }

    /// Takes every event, for another queue or for no tick.
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = InputEvent> {
        self.held_before = self.held;
        self.events.drain(..).map(|(event, _)| event)
    }

    /// Takes one tick's events. It stops at one that would hide an earlier one from that tick: a
    /// second press or release of the same key, or a move after a click or a tap. With `in_order`
    /// it stops at any press after a press or text, whose order a sum would lose.
    pub(crate) fn take(&mut self, taken: &mut Vec<InputEvent>, in_order: bool) {
        let (mut pressed, mut released) = (Switches::NONE, Switches::NONE);
        let (mut clicked, mut typed) = (false, false);
        while let Some(&(event, _)) = self.events.front() {
            let (down, up) = self.held_before.edges(event);
            let leaves_the_click = matches!(
                event,
                InputEvent::Pointer(_) | InputEvent::ScreenPointer(_) | InputEvent::Picked(_)
            );
            let leaves_the_tap = !event.is_release()
                && (event.finger())
                    .is_some_and(|id| pressed.with(released).meets(Switches::of_finger(id)));
            let is_out_of_order = down != Switches::NONE && (typed || pressed != Switches::NONE);
            if pressed.meets(down)
                || released.meets(up)
                || (clicked && leaves_the_click)
                || leaves_the_tap
                || (in_order && is_out_of_order)
            {
                return;
            }
            (pressed, released) = (pressed.with(down), released.with(up));
            self.held_before = self.held_before.with(down).without(up);
            clicked |= matches!(event, InputEvent::ButtonDown(_) | InputEvent::ButtonUp(_));
            typed |= matches!(event, InputEvent::Text(_));
            taken.push(event);
            self.events.pop_front();
        }
    }

    /// A stick that trembles inside its dead zone queues nothing.
    fn push_axis(&mut self, player: Player, axis: PadAxis, value: f32) {
        let (mut said, mut queued) = self.pads[player.index()].unwrap_or_default();
        said.set(axis, value);
        for axis in [Some(axis), partner(axis)].into_iter().flatten() {
            let mut value = said.gated(axis);
            let (down, _) = self.held.edges(InputEvent::PadAxis(player, axis, value));
            if down != Switches::NONE && self.is_full() {
                self.dropped += 1;
                value = 0.0;
            }
            if value != queued.raw(axis) {
                queued.set(axis, value);
                self.add(InputEvent::PadAxis(player, axis, value));
            }
        }
        if self.pads[player.index()].is_some() || queued != Axes::default() {
            self.pads[player.index()] = Some((said, queued));
        }
    }

    fn is_full(&self) -> bool {
        self.events.len() >= CAPACITY
    }

    /// Adds `event` if there is room, and says whether there was.
    fn offer(&mut self, event: InputEvent) -> bool {
        let has_room = !self.is_full();
        if has_room {
            self.add(event);
        } else {
            self.dropped += 1;
        }
        has_room
    }

    fn add(&mut self, event: InputEvent) {
        let (down, up) = self.held.edges(event);
        self.held = self.held.with(down).without(up);
        let is_move = event.movement().is_some() && down.with(up) == Switches::NONE;
        if !(is_move && self.coalesce(event)) {
            self.events.push_back((event, is_move));
        }
    }

    /// Merges a move into one of its kind that no key or click has followed, if there is one.
    fn coalesce(&mut self, event: InputEvent) -> bool {
        let latest = self.events.iter_mut().rev();
        let mut moves = latest.take_while(|(_, is_move)| *is_move);
        let Some((queued, _)) = moves.find(|(queued, _)| move_the_same(*queued, event)) else {
            return false;
        };
        *queued = match (*queued, event) {
            (InputEvent::Wheel(earlier), InputEvent::Wheel(later)) => {
                let sum = earlier + later;
                InputEvent::Wheel(if sum.is_finite() { sum } else { later })
            }
            _ => event,
        };
        true
    }
}

fn move_the_same(a: InputEvent, b: InputEvent) -> bool {
    use InputEvent::{PadAxis, TouchControl, TouchControlHeld};
    match (a, b) {
        (PadAxis(player, axis, _), PadAxis(other, other_axis, _)) => {
            (player, axis) == (other, other_axis)
        }
        (
            TouchControl(id, _) | TouchControlHeld(id, _),
            TouchControl(other, _) | TouchControlHeld(other, _),
        ) => id == other,
        _ => discriminant(&a) == discriminant(&b) && a.finger() == b.finger(),
    }
}
