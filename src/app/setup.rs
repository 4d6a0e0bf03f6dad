//! A game, and the abilities that it opts in to.

use std::fmt;

use crate::error::Result;
use crate::history::Rewind;
use crate::session::Simulation;
use crate::sim::Game;
use crate::world::World;

type Step<G> = Box<dyn FnOnce(&mut Simulation<G>) -> Result<()>>;

/// A game together with the abilities that ask something of its type, as rewinding asks for
/// `Clone`. [`App::run`](crate::App::run) takes one in place of a bare game.
///
/// Each ability is one method, and any of them can be combined. For a [`Runner`](crate::Runner) or
/// a [`Harness`](crate::Harness), call the [`Simulation`] method that each one names.
///
/// ```no_run
/// use tickframe::prelude::*;
/// use tickframe::{Rewind, Setup};
///
/// let game = Setup::new(()).rewind(Rewind::new());
/// App::new(World::new()).run(game, |_frame| Ok(()))?;
/// # Ok::<(), tickframe::Error>(())
/// ```
#[must_use]
pub struct Setup<G: Game> {
    game: G,
    /// Each was made where the bound that it needs was known, so running them needs none.
    steps: Vec<Step<G>>,
}

impl<G: Game> Setup<G> {
    /// The game alone.
    pub fn new(game: G) -> Self {
        let steps = Vec::new();
        Self { game, steps }
    }

    /// Keeps the game's history, as [`Simulation::set_rewind`] does. It can then go back, and F9
    /// opens [the viewer](crate::Control::Viewer). The recording of a failure opens there, at the
    /// tick before.
    pub fn rewind(mut self, rewind: Rewind) -> Self
    where
        G: Clone,
    {
        let step = move |simulation: &mut Simulation<G>| {
            simulation.set_rewind(rewind);
            Ok(())
        };
        self.steps.push(Box::new(step));
        self
    }

    /// Lets the game be played in a room, as [`Simulation::set_online`] does. It cannot be rewound while it
    /// is in one.
    #[cfg(feature = "online")]
    pub fn online(mut self, online: crate::online::Online) -> Self
    where
        G: Clone,
    {
        let step = move |simulation: &mut Simulation<G>| simulation.set_online(online);
        self.steps.push(Box::new(step));
        self
    }

    pub(super) fn start(self, world: World) -> Result<Simulation<G>> {
        let mut simulation = Simulation::new(world, self.game);
        for step in self.steps {
            step(&mut simulation)?;
        }
        Ok(simulation)
    }
}

impl<G: Game> From<G> for Setup<G> {
    fn from(game: G) -> Self {
        Self::new(game)
    }
}

impl<G: Game> fmt::Debug for Setup<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setup").finish_non_exhaustive()
    }
}
