//! Saving a moment of a simulation, and returning to it.

use super::messages::Messages;
use super::pause::Pause;
use super::state::State;
use super::{Game, Simulation};
use crate::error::{Error, Result};
use crate::input::Message;

/// A saved moment of a [`Simulation`]: its world, generator, game, held keys and tick count.
#[derive(Clone, Debug)]
pub struct Checkpoint<G> {
    state: State<G>,
    pause: Pause,
    /// What waited for the next tick.
    messages: Vec<Message>,
}

impl<G: Game + Clone> Simulation<G> {
    /// Saves this moment, in memory.
    pub fn checkpoint(&self) -> Checkpoint<G> {
        Checkpoint {
            state: self.state(G::clone),
            pause: self.pause,
            messages: self.messages.0.clone(),
        }
    }

    /// Returns to a saved moment, bit for bit. A [history](Self::set_rewind) begins again there.
    /// With a [store](Self::set_store), the next tick gets the latest saved values, so none is lost.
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
        let mut messages = checkpoint.messages.clone();
        if self.store.is_some() {
            let is_save = |message: &Message| matches!(message, Message::Save(_));
            messages.retain(|message| !is_save(message));
            messages.extend(state.saved.saves_to(&self.saved).map(Message::Save));
            messages.extend(self.messages.0.drain(..).filter(is_save));
        }
        *self = Self {
            messages: Messages(messages),
            last_dt: state.last_dt,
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
