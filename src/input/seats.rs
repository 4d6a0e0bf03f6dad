//! What the players of a room did. An online tick sees this in place of any one machine's devices.

use std::panic::Location;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::Command;
use super::action::{Action, PackedAction};
use super::pad::{PLAYERS, Player, PlayerSet};
use crate::error::{Error, Result};
use crate::id::BodyId;
use crate::math::Vec2;

/// A game's actions in sorted order, by which they are numbered.
pub(crate) type ActionNames = Arc<[Box<str>]>;

/// One thing that happened at one seat. Its values have been checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum SeatEvent {
    Joined,
    Left,
    /// The player's connection has dropped, which releases every action.
    Away,
    /// The number of an action, and its new state.
    Action(u8, PackedAction),
    Pointer(Vec2),
    Picked(Option<BodyId>),
    Command(Command),
}

impl SeatEvent {
    /// Whether a later event in the same tick could hide it.
    pub(crate) fn is_edge(&self) -> bool {
        match self {
            Self::Joined | Self::Left | Self::Away | Self::Picked(_) => true,
            Self::Action(_, state) => state.has_edge(),
            Self::Pointer(_) | Self::Command(_) => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seats {
    names: ActionNames,
    pub taken: PlayerSet,
    /// The players who joined, and those who left, in the current tick.
    pub joined: PlayerSet,
    pub left: PlayerSet,
    /// All of the first player's, then all of the second's, and so on.
    actions: Vec<Action>,
    pub pointers: [Vec2; PLAYERS],
    pub picks: [Option<BodyId>; PLAYERS],
    /// The first thing that the current tick read which differs from machine to machine.
    local_read: OnceLock<LocalRead>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct LocalRead {
    what: &'static str,
    remedy: &'static str,
    caller: &'static Location<'static>,
}

impl Seats {
    pub(super) fn new(names: ActionNames) -> Self {
        Self {
            actions: vec![Action::default(); PLAYERS * names.len()],
            names,
            taken: PlayerSet::default(),
            joined: PlayerSet::default(),
            left: PlayerSet::default(),
            pointers: [Vec2::ZERO; PLAYERS],
            picks: [None; PLAYERS],
            local_read: OnceLock::new(),
        }
    }

    pub(super) fn action(&self, player: Player, name: &str) -> Option<Action> {
        let index = self.names.iter().position(|known| **known == *name)?;
        Some(self.actions[player.index() * self.names.len() + index])
    }

    /// Forgets what lasts for one tick.
    pub(super) fn begin(&mut self) {
        (self.joined, self.left) = (PlayerSet::default(), PlayerSet::default());
        for action in &mut self.actions {
            (action.pressed, action.released) = (false, false);
        }
        self.local_read.take();
    }

    /// An event of an empty seat, or of an action that does not exist, does nothing.
    pub(super) fn apply(&mut self, player: Player, event: &SeatEvent, commands: &mut Vec<Command>) {
        if self.taken.contains(player) == (*event == SeatEvent::Joined) {
            return;
        }
        let count = self.names.len();
        let actions = &mut self.actions[player.index() * count..][..count];
        match event {
            SeatEvent::Joined => {
                self.taken.insert(player);
                self.joined.insert(player);
                (self.pointers[player.index()], self.picks[player.index()]) = (Vec2::ZERO, None);
            }
            SeatEvent::Left => {
                self.taken.remove(player);
                self.left.insert(player);
                release(actions);
            }
            SeatEvent::Away => release(actions),
            SeatEvent::Action(index, state) => {
                if let Some(action) = actions.get_mut(usize::from(*index)) {
                    change(action, state.unpack());
                }
            }
            SeatEvent::Pointer(point) => self.pointers[player.index()] = *point,
            SeatEvent::Picked(body) => self.picks[player.index()] = *body,
            SeatEvent::Command(command) => commands.push(Command {
                player,
                ..command.clone()
            }),
        }
    }

    #[track_caller]
    pub(super) fn note_local_read(&self, what: &'static str, remedy: &'static str) {
        let caller = Location::caller();
        self.local_read.get_or_init(|| LocalRead {
            what,
            remedy,
            caller,
        });
    }

    /// Fails if the current tick has read something that differs from machine to machine.
    pub(crate) fn check_reads(&self) -> Result<()> {
        self.local_read.get().map_or(Ok(()), |read| {
            let what = format!("{}, read at {},", read.what, read.caller);
            let problem = format!(
                "differs from machine to machine, so an online tick cannot use it; {}",
                read.remedy
            );
            Err(Error::invalid(what, problem))
        })
    }
}

fn release(actions: &mut [Action]) {
    for action in actions {
        change(action, Action::default());
    }
}

/// Keeps the edges that `action` already has in this tick. Whatever was down is released once.
fn change(action: &mut Action, new: Action) {
    let was_down = action.held || new.pressed;
    *action = Action {
        pressed: action.pressed || new.pressed,
        released: action.released || (was_down && (new.released || !new.held)),
        ..new
    };
}
