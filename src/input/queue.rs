//! Input on its way to a tick. It is bounded, and a press that gets in always gets its release.

use std::collections::VecDeque;
use std::mem::discriminant;

use super::InputEvent;
use super::state::Switches;

/// Beyond this, presses and text are refused. Releases, and the moves between them, still get in:
/// there can be only as many as there are keys held.
const CAPACITY: usize = 1024;

#[derive(Debug)]
pub(crate) struct InputQueue {
    events: VecDeque<InputEvent>,
    /// What is down once every waiting event has been taken.
    held: Switches,
    dropped: u64,
}

impl Default for InputQueue {
    fn default() -> Self {
        Self {
            events: VecDeque::with_capacity(2 * CAPACITY),
            held: Switches::NONE,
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
        let (down, up) = Switches::edges(event);
        let is_release = up != Switches::NONE;
        if self.held.meets(down) || (is_release && !self.held.meets(up)) {
            return;
        }
        let full = self.events.len() >= CAPACITY && !is_release && event.movement().is_none();
        if full || !event.is_finite() {
            self.dropped += 1;
        } else if !self.coalesce(event) {
            self.held = self.held.with(down).without(up);
            self.events.push_back(event);
        }
    }

    /// Takes one tick's events. It stops at one that would hide an earlier one from that tick: a
    /// second press or release of the same key, or a pointer move after a click.
    pub(crate) fn take(&mut self, taken: &mut Vec<InputEvent>) {
        let (mut pressed, mut released) = (Switches::NONE, Switches::NONE);
        let mut clicked = false;
        while let Some(&event) = self.events.front() {
            let (down, up) = Switches::edges(event);
            let leaves_the_click = matches!(
                event,
                InputEvent::Pointer(_) | InputEvent::ScreenPointer(_) | InputEvent::Picked(_)
            );
            if pressed.meets(down) || released.meets(up) || (clicked && leaves_the_click) {
                return;
            }
            (pressed, released) = (pressed.with(down), released.with(up));
            clicked |= matches!(event, InputEvent::ButtonDown(_) | InputEvent::ButtonUp(_));
            taken.push(event);
            self.events.pop_front();
        }
    }

    /// Merges a move into one of its kind that no key or click has followed, if there is one.
    fn coalesce(&mut self, event: InputEvent) -> bool {
        let latest = self.events.iter_mut().rev();
        let mut moves = latest.take_while(|queued| queued.movement().is_some());
        let Some(queued) = moves.find(|queued| discriminant(*queued) == discriminant(&event))
        else {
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
