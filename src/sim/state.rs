//! All that a tick depends on besides its input, and all that it leaves behind.

use std::time::Duration;

use super::{Game, StateHasher};
use crate::id::{BodyId, Lineage};
use crate::input::{Input, InputEvent, Saved};
use crate::memory::Census;
use crate::sound::Loops;
use crate::world::World;

#[derive(Clone, Debug)]
pub(crate) struct State<G> {
    pub world: World,
    pub game: G,
    /// The devices and the commands, as the last tick saw them.
    pub input: Input,
    pub saved: Saved,
    /// The number of the last tick.
    pub tick: u64,
    /// The time that the last tick covered.
    pub dt: Duration,
    /// The looped sounds and the music that ticks have started and not stopped.
    pub loops: Loops,
    /// The last time scale that a tick asked for.
    pub time_scale: Option<f64>,
    /// Whether the world was replaced since the tick before, so that nothing moved from there to here.
    pub is_cut: bool,
}

impl<G: Game> State<G> {
    /// The state before tick 1.
    pub(crate) fn new(mut world: World, game: G) -> Self {
        world.refresh_snapshot();
        let mut saved = Saved::default();
        saved.set_defaults(game.bindings());
        Self {
            world,
            game,
            input: Input::default(),
            saved,
            tick: 0,
            dt: Duration::ZERO,
            loops: Loops::default(),
            time_scale: None,
            is_cut: false,
        }
    }

    /// `None` if the game hashes nothing.
    pub(crate) fn game_hash(&self) -> Option<u64> {
        StateHasher::hash_of(|hasher| self.game.hash_state(hasher))
    }

    /// The memory that a clone takes, apart from what it shares.
    pub(crate) fn clone_bytes(&self) -> usize {
        size_of::<Self>() + self.world.clone_bytes() + self.game.heap_bytes()
    }
}

impl<G> State<G> {
    /// The same event, but a pick names a body of this world, or none if the world has no such body.
    pub(crate) fn resolve_pick(&self, event: InputEvent) -> InputEvent {
        match event {
            InputEvent::Picked(body) => InputEvent::Picked(body_in(&self.world, body)),
            other => other,
        }
    }

    /// Does the same for the pick of each seat.
    pub(super) fn resolve_seats_picks(&mut self) {
        for pick in self
            .input
            .seats
            .iter_mut()
            .flat_map(|seats| &mut seats.picks)
        {
            *pick = body_in(&self.world, *pick);
        }
    }

    /// A clone, for code that does not know `G` to be `Clone`.
    pub(crate) fn clone_with(&self, clone_game: fn(&G) -> G) -> Self {
        Self {
            world: self.world.clone(),
            game: clone_game(&self.game),
            input: self.input.clone(),
            saved: self.saved.clone(),
            loops: self.loops.clone(),
            ..*self
        }
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        self.world.count_shared(census);
        self.input.count_shared(census);
        self.saved.count_shared(census);
        self.loops.count_shared(census);
    }
}

fn body_in(world: &World, picked: Option<BodyId>) -> Option<BodyId> {
    let mut id = picked?;
    if id.lineage == Lineage::UNBOUND {
        id = id.in_lineage(world.lineage());
    }
    world.contains(id).then_some(id)
}
