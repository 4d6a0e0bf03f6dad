//! What a change of bindings does to keys that are down, so that an action's presses and releases pair up.
//!
//! The action that such a key held is released at once. No action sees the key again until it has come up.

use super::switches::Switches;
use super::{Bindings, Player};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Rebinding {
    /// What was down before this tick's events.
    held_before: Switches,
    /// What has been down since its actions changed.
    ignored: Switches,
    /// In the tick of a change: the earlier bindings, and what has just stopped counting for them.
    ended: Option<(Bindings, Switches)>,
}

impl Rebinding {
    /// Starts a tick. `held` and `released` are those of the tick before.
    pub(super) fn begin(&mut self, held: Switches, released: Switches) {
        self.held_before = held;
        self.ignored = self.ignored.without(released);
        self.ended = None;
    }

    pub(super) fn change(&mut self, old: &Bindings, new: &Bindings) {
        if self.held_before == Switches::NONE || old.is_same(new) {
            return;
        }
        let changed = old.switches_not_in(new).with(new.switches_not_in(old));
        let ended = changed.among(self.held_before).without(self.ignored);
        self.ignored = self.ignored.with(ended);
        self.ended = Some((old.clone(), ended));
    }

    /// The switches that no action sees until they are pressed again.
    pub(super) fn ignored(&self) -> Switches {
        self.ignored
    }

    /// Whether a change in this tick has taken from `action` something that held it.
    pub(super) fn has_released(&self, player: Player, action: &str) -> bool {
        self.ended.as_ref().is_some_and(|(old, ended)| {
            let bindings = old.sides(player, action).into_iter().flatten().flatten();
            old.switches(player, bindings).meets(*ended)
        })
    }
}
