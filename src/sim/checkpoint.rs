//! Saving a moment of a simulation, and returning to it.

use super::pause::Pause;
use super::{Game, Simulation};
use crate::error::{Error, Result};
use crate::input::{Input, Saved};
use crate::world::World;

/// A saved moment of a [`Simulation`]: its world, generator, game, held keys and tick count.
#[derive(Clone, Debug)]
pub struct Checkpoint<G> {
    world: World,
    game: G,
    input: Input,
    saved: Saved,
    ticks: u64,
    pause: Pause,
}

impl<G: Game + Clone> Simulation<G> {
    /// Saves this moment, in memory.
    pub fn checkpoint(&self) -> Checkpoint<G> {
        Checkpoint {
            world: self.world.clone(),
            game: self.game.clone(),
            input: self.input.clone(),
            saved: self.saved.clone(),
            ticks: self.ticks,
            pause: self.pause,
        }
    }

    /// Returns to a saved moment, bit for bit.
    ///
    /// # Errors
    /// The run is being recorded or replayed, which cannot go back.
    pub fn restore(&mut self, checkpoint: &Checkpoint<G>) -> Result<()> {
        if self.recorder.is_some() || self.replayer.is_some() {
            let problem = "cannot be restored while recording or replaying; restore a clone of \
                           the world inside a tick instead";
            return Err(Error::invalid("a checkpoint", problem));
        }
        *self = Self {
            input: checkpoint.input.clone(),
            saved: checkpoint.saved.clone(),
            ticks: checkpoint.ticks,
            store: self.store.take(),
            soundtrack: self.soundtrack.take(),
            pause: checkpoint.pause,
            ..Self::new(checkpoint.world.clone(), checkpoint.game.clone())
        };
        Ok(())
    }
}
