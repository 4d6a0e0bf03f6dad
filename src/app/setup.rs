//! A game, and the abilities that it opts in to.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::history::Rewind;
#[cfg(worker)]
use crate::runner::worker::WorkerDriver;
use crate::runner::{RunOptions, Runner};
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
    #[cfg(worker)]
    worker: Option<WorkerDriver<G>>,
}

/// A game that is built, and waits for its window.
pub(super) struct Prepared<G: Game> {
    pub simulation: Simulation<G>,
    #[cfg(worker)]
    pub worker: Option<WorkerDriver<G>>,
}

impl<G: Game> Setup<G> {
    /// The game alone.
    pub fn new(game: G) -> Self {
        Self {
            game,
            steps: Vec::new(),
            #[cfg(worker)]
            worker: None,
        }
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

    /// In a browser, runs the ticks in a worker, so that a slow one holds up no frame. On a desktop they
    /// have their thread anyway.
    ///
    /// The worker is a second instance of the program, and runs `main` up to [`App::run`](crate::App::run)
    /// too. The status and the cues cross from it as bytes, and nothing else is shared. If no worker
    /// starts, or `main` builds another world there, the game runs on the page's one thread.
    ///
    /// ```no_run
    /// use serde::{Deserialize, Serialize};
    /// use tickframe::prelude::*;
    ///
    /// #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
    /// struct Score {
    ///     points: u32,
    /// }
    ///
    /// impl Game for Score {
    ///     type Status = Score;
    ///     type Cue = ();
    ///     # fn tick(&mut self, _: &mut Tick) -> tickframe::Result<()> { Ok(()) }
    ///     # fn status(&self) -> Score { self.clone() }
    ///     // ...
    /// }
    ///
    /// let game = tickframe::Setup::new(Score::default()).worker();
    /// App::new(World::new()).run(game, |_frame| Ok(()))?;
    /// # Ok::<(), tickframe::Error>(())
    /// ```
    pub fn worker(self) -> Self
    where
        G::Status: Serialize + DeserializeOwned,
        G::Cue: Serialize + DeserializeOwned,
    {
        Self {
            #[cfg(worker)]
            worker: Some(WorkerDriver::new()),
            ..self
        }
    }

    pub(super) fn prepare(self, world: World) -> Result<Prepared<G>> {
        let mut simulation = Simulation::new(world, self.game);
        for step in self.steps {
            step(&mut simulation)?;
        }
        Ok(Prepared {
            simulation,
            #[cfg(worker)]
            worker: self.worker,
        })
    }
}

impl<G: Game> Prepared<G> {
    pub(super) fn start(self, options: RunOptions) -> Result<Runner<G>> {
        #[cfg(worker)]
        if let Some(worker) = self.worker {
            return Runner::start_with(worker, self.simulation, options);
        }
        Runner::start(self.simulation, options)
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
