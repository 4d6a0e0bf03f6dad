//! Saving a moment of a simulation, and returning to it.

use super::pause::Pause;
use super::state::State;
use super::{Game, Simulation};
use crate::error::{Error, Result};

/// A saved moment of a [`Simulation`]: its world, generator, game, held keys and tick count.
#[derive(Clone, Debug)]
pub struct Checkpoint<G> {
    state: State<G>,
    pause: Pause,
}

impl<G: Game + Clone> Simulation<G> {
    /// Saves this moment, in memory.
    pub fn checkpoint(&self) -> Checkpoint<G> {
        Checkpoint {
            state: self.state(G::clone),
            pause: self.pause,
        }
    }

    /// Returns to a saved moment, bit for bit. A [history](Self::set_rewind) begins again there.
    ///
    /// # Errors
    /// The run is being recorded or replayed, in which only a [seek](Self::seek) can go back.
    pub fn restore(&mut self, checkpoint: &Checkpoint<G>) -> Result<()> {
        if self.recorder.is_some() || self.replayer.is_some() {
            let problem = "cannot be restored while recording or replaying; restore a clone of \
                           the world inside a tick instead, or use `seek`";
            return Err(Error::invalid("a checkpoint", problem));
        }
        let state = checkpoint.state.clone();
        *self = Self {
            input: state.input,
            saved: state.saved,
            ticks: state.ticks,
            lasting: state.lasting,
            store: self.store.take(),
            soundtrack: self.soundtrack.take(),
            past: self.past.take(),
            pause: checkpoint.pause,
            ..Self::new(state.world, state.game)
        };
        self.begin_history();
        Ok(())
    }
}
