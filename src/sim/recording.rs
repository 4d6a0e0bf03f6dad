//! How a simulation reaches files: its recording, its replay, its store and its sound. `files`
//! implements these traits.

use std::path::PathBuf;
use std::time::Duration;

use super::{Game, StateHasher};
use crate::error::{Error, Result};
use crate::input::{Command, InputEvent, Message};
use crate::sound::{Order, Room};
use crate::time::Rate;
use crate::world::World;

/// Besides its events, all that a tick depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TickTiming {
    pub dt: Duration,
    /// The world's rate as the tick begins, which something outside a tick may have changed.
    pub rate: Rate,
}

/// What came for one tick.
#[derive(Debug, Default)]
pub(crate) struct TickInput {
    pub events: Vec<InputEvent>,
    pub messages: Vec<Message>,
}

impl TickInput {
    pub(super) fn clear(&mut self) {
        self.events.clear();
        self.messages.clear();
    }
}

/// What a recording hashes.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub world: &'a World,
    pub game: &'a dyn GameHash,
}

/// A game, of whatever type.
pub(crate) trait GameHash {
    /// `None` if the game hashes nothing.
    fn game_hash(&self) -> Option<u64>;
}

impl<G: Game> GameHash for G {
    fn game_hash(&self) -> Option<u64> {
        StateHasher::hash_of(|hasher| self.hash_state(hasher))
    }
}

/// Takes down a run. It is called on the physics thread, so only `finish` may wait.
pub(crate) trait Record: Send {
    fn before_tick(&mut self, tick: u64, timing: TickTiming, input: &TickInput);

    /// Not called for a tick that failed.
    fn after_tick(&mut self, tick: u64, state: Subject<'_>);

    /// The run has gone back to `tick`, and the ticks after it no longer count.
    fn back(&mut self, tick: u64, state: Subject<'_>);

    /// The run ended after `tick`; or in it, if there is no `state`. Returns the file written.
    fn finish(self: Box<Self>, tick: u64, state: Option<Subject<'_>>) -> Result<Option<PathBuf>>;
}

/// Dictates a run.
pub(crate) trait Replay: Send {
    /// Appends the next tick's input. `None` is the end.
    fn next(&mut self, input: &mut TickInput) -> Option<TickTiming>;

    fn last_tick(&self) -> u64;

    /// Whether the last tick failed when it was recorded.
    #[cfg(feature = "app")]
    fn ends_in_failure(&self) -> bool;

    /// The first tick after `tick` with a press or a command.
    fn next_press(&self, tick: u64) -> Option<u64>;

    /// Compares the state after `tick` with the recorded one, if there is one. With `goes_on`, a
    /// difference is only noted.
    fn check(&mut self, tick: u64, state: Subject<'_>, goes_on: bool) -> Result<()>;

    /// The first difference that `check` let pass.
    fn divergence(&self) -> Option<&Error>;
}

/// Keeps saved values beyond the run. Only `finish` may wait.
pub(crate) trait Persist: Send {
    fn save(&mut self, saves: &[Command]);

    /// Writes what is still waiting.
    fn finish(&mut self) -> Result<()>;
}

/// Mixes a run's sound as it goes, in simulated time.
pub(crate) trait Soundtrack: Send {
    /// A tick that covered `dt` gave these orders.
    fn add(&mut self, dt: Duration, room: Room, orders: &[Order]);

    fn finish(self: Box<Self>) -> Result<()>;
}
