//! Saving a moment of a simulation, and returning to it.

use super::inbox::Inbox;
use super::play::Play;
use super::present::Session;
use super::simulation::Simulation;
use crate::error::{Error, Result};
use crate::sim::{Game, State};

/// A saved moment of a [`Simulation`]: its world, generator, game, held keys and tick count.
#[derive(Clone, Debug)]
pub struct Checkpoint<G> {
    state: State<G>,
    play: Play,
    /// What waited for the next tick.
    inbox: Inbox,
}

impl<G: Game + Clone> Simulation<G> {
    /// Saves this moment, in memory.
    pub fn checkpoint(&self) -> Checkpoint<G> {
        Checkpoint {
            state: self.session.state.clone(),
            play: self.session.play.settled().clone(),
            inbox: self.session.inbox.clone(),
        }
    }

    /// Returns to a saved moment, bit for bit. A [history](Self::set_rewind) begins again there.
    /// With a [store](Self::set_store), the next tick gets the latest saved values, so none is lost.
    ///
    /// # Errors
    /// The run is being recorded or replayed, in which only a [seek](Self::seek) can go back.
    pub fn restore(&mut self, checkpoint: &Checkpoint<G>) -> Result<()> {
        let old = &mut self.session;
        if old.journal.recorder.is_some() || old.is_replay() {
            let problem = "cannot be restored while recording or replaying; restore a clone of \
                           the world inside a tick instead, or use `seek`";
            return Err(Error::invalid("a checkpoint", problem));
        }
        let mut new = Session::new(checkpoint.state.clone());
        new.play = checkpoint.play.clone();
        new.inbox = checkpoint.inbox.clone();
        if old.store.is_some() {
            new.inbox.saved = old.inbox.saved.clone();
        }
        new.store = old.store.take();
        new.soundtrack = old.soundtrack.take();
        new.journal.history = old.journal.history.take();
        if let Some(history) = &mut new.journal.history {
            history.restart(&new.state);
        }
        new.shown.rewinds = old.shown.rewinds;
        self.session = new;
        Ok(())
    }
}
