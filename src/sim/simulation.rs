//! A world and a game, stepped by hand. There is no thread and no clock here.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::game::Requests;
use super::pause::Pause;
use super::recording::{Record, Replay, TickTiming};
use super::{Control, FnGame, Game, Settings, Tick};
use crate::error::{Error, Result};
use crate::id::{BodyId, Lineage};
use crate::input::{Input, InputEvent};
use crate::math::check;
use crate::world::{Events, World};

/// The period of the slowest tick rate.
pub(crate) const LONGEST_DT: Duration = Duration::from_secs(10);

/// A world and a game, stepped by hand: for tests, servers and replays.
///
/// The same start and the same input give the same state, bit for bit.
///
/// ```
/// use tickframe::prelude::*;
///
/// let mut world = World::new();
/// let ball = world.spawn(Body::dynamic(Shape::circle(0.5)))?;
/// let mut simulation = Simulation::new(world, ());
/// for _ in 0..60 {
///     simulation.step(&[])?;
/// }
/// assert!(simulation.world().body(ball)?.position().y < -4.8);
/// # Ok::<(), tickframe::Error>(())
/// ```
pub struct Simulation<G: Game> {
    world: World,
    game: G,
    input: Input,
    ticks: u64,
    last_dt: Duration,
    finished: bool,
    pause: Pause,
    /// The game's status as of the last tick.
    status: G::Status,
    status_changed: bool,
    pub(crate) requests: Requests<G::Cue>,
    pub(crate) recorder: Option<Box<dyn Record>>,
    pub(crate) replayer: Option<Box<dyn Replay>>,
    /// The world's events, copied so that a game can read them while it changes the world.
    world_events: Events,
    input_events: Vec<InputEvent>,
}

/// A saved moment of a [`Simulation`]: its world, generator, game, held keys and tick count.
#[derive(Clone, Debug)]
pub struct Checkpoint<G> {
    world: World,
    game: G,
    input: Input,
    ticks: u64,
    pause: Pause,
}

impl Simulation<FnGame> {
    /// A simulation whose game is one closure.
    pub fn from_fn(
        world: World,
        tick: impl FnMut(&mut Tick<'_>) -> Result<()> + Send + 'static,
    ) -> Self {
        Self::new(world, FnGame(Box::new(tick)))
    }
}

impl<G: Game> Simulation<G> {
    /// A simulation at tick 0.
    pub fn new(mut world: World, game: G) -> Self {
        world.refresh_snapshot();
        Self {
            world,
            status: game.status(),
            status_changed: false,
            game,
            input: Input::default(),
            ticks: 0,
            last_dt: Duration::ZERO,
            finished: false,
            pause: Pause::Off,
            requests: Requests::new(),
            recorder: None,
            replayer: None,
            world_events: Events::default(),
            input_events: Vec::new(),
        }
    }

    /// Runs one tick at the world's rate: the game, then the physics. `events` is what the user
    /// did since the last. A replay takes its own events instead.
    ///
    /// While the run is paused, the tick's `dt` is zero, as it is in a window. Once the
    /// run [is finished](Self::is_finished), this does nothing.
    ///
    /// # Errors
    /// [`Error::Tick`] if the game fails or panics, and [`Error::Diverged`] if a replay does.
    pub fn step(&mut self, events: &[InputEvent]) -> Result<()> {
        let dt = match self.is_stopped() {
            true => Duration::ZERO,
            false => self.world.rate().period(),
        };
        self.step_by(dt, events)
    }

    /// Runs one tick that covers `dt`, paused or not. With zero, the game sees the input and
    /// nothing moves.
    ///
    /// # Errors
    /// As [`step`](Self::step), and if `dt` is over 10 s or an event is not finite.
    pub fn step_by(&mut self, dt: Duration, events: &[InputEvent]) -> Result<()> {
        let longest = LONGEST_DT.as_secs_f64();
        check::within("dt in seconds", dt.as_secs_f64(), 0.0..=longest)?;
        if let Some(event) = events.iter().find(|event| !event.is_finite()) {
            return Err(Error::invalid(format!("{event:?}"), "is not finite"));
        }
        self.requests.clear();
        if self.finished {
            return Ok(());
        }
        if !dt.is_zero() {
            self.pause.use_step();
        }
        self.input_events.clear();
        let timing = if let Some(replayer) = &mut self.replayer {
            replayer.next(&mut self.input_events)
        } else {
            self.input_events.extend_from_slice(events);
            let rate = self.world.rate();
            Some(TickTiming { dt, rate })
        };
        timing.map_or(Ok(()), |timing| self.run_tick(timing))
    }

    /// The number of the last tick.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Whether the game has quit, a tick has failed or a replay has reached its end.
    pub fn is_finished(&self) -> bool {
        self.finished
            || self
                .replayer
                .as_ref()
                .is_some_and(|replayer| replayer.is_over())
    }

    /// The first [`Error::Diverged`] that an [unchecked](crate::Recording::unchecked) replay has
    /// played past.
    pub fn divergence(&self) -> Option<&Error> {
        self.replayer.as_ref()?.divergence()
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change between ticks. A recording does not hold such changes.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The game, to change between ticks. A recording does not hold such changes.
    pub fn game_mut(&mut self) -> &mut G {
        &mut self.game
    }

    /// The cues that the last tick emitted.
    pub fn cues(&self) -> &[G::Cue] {
        &self.requests.cues
    }

    /// Completes the recording, if one is being made.
    ///
    /// # Errors
    /// It could not be written.
    pub fn finish(&mut self) -> Result<()> {
        self.recorder.take().map_or(Ok(()), |recorder| {
            recorder.finish(self.ticks, Some(&self.world)).map(drop)
        })
    }

    /// Applies a valid control, if it is one of those that change the simulation itself.
    pub(crate) fn apply(&mut self, control: Control) -> Result<()> {
        self.pause.apply(control);
        match control {
            Control::TickHz(hz) => self.world.set_tick_hz(hz)?,
            Control::Quit => self.finished = true,
            _ => {}
        }
        Ok(())
    }

    /// Puts into `settings` the two that the simulation owns.
    pub(crate) fn report_to(&self, settings: &mut Settings) {
        settings.paused = self.pause != Pause::Off;
        settings.tick_hz = self.world.tick_hz();
    }

    /// Whether it is paused, with no single step left to run.
    pub(crate) fn is_stopped(&self) -> bool {
        self.pause == Pause::STOPPED
    }

    /// Whether it is paused, but has a single step to run.
    pub(crate) fn is_stepping(&self) -> bool {
        self.pause != Pause::Off && !self.is_stopped()
    }

    pub(crate) fn last_dt(&self) -> Duration {
        self.last_dt
    }

    pub(crate) fn status(&self) -> &G::Status {
        &self.status
    }

    /// Whether a tick without input would, as far as the engine can tell, change nothing.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.world.is_at_rest()
            && !self.status_changed
            && !self.input.any_held()
            && self.input_events.is_empty()
            && self.replayer.is_none()
    }

    fn run_tick(&mut self, timing: TickTiming) -> Result<()> {
        self.ticks += 1;
        self.last_dt = timing.dt;
        self.world.set_rate(timing.rate);
        self.take_input();
        if let Some(recorder) = &mut self.recorder {
            recorder.before_tick(self.ticks, timing, &self.input_events);
        }
        // After a panic the state is only read, to report on it, so a half-done tick does no harm.
        catch_unwind(AssertUnwindSafe(|| self.play(timing.dt)))
            .unwrap_or_else(|payload| Err(Error::Panic(panic_message(&*payload))))
            .map_err(|cause| self.fail(cause))?;
        if let Some(recorder) = &mut self.recorder {
            recorder.after_tick(self.ticks, &self.world);
        }
        let checked = self.replayer.as_mut();
        let checked = checked.map_or(Ok(()), |replayer| replayer.check(self.ticks, &self.world));
        self.finished |= checked.is_err();
        checked
    }

    fn take_input(&mut self) {
        let world = &self.world;
        let living = |picked: Option<BodyId>| {
            let bind = |id: BodyId| match id.lineage {
                Lineage::UNBOUND => BodyId {
                    lineage: world.lineage(),
                    ..id
                },
                _ => id,
            };
            picked.map(bind).filter(|id| world.contains(*id))
        };
        self.input.begin();
        self.input
            .apply(InputEvent::Picked(living(self.input.picked())));
        for event in &mut self.input_events {
            if let InputEvent::Picked(picked) = event {
                *picked = living(*picked);
            }
            self.input.apply(*event);
        }
    }

    fn play(&mut self, dt: Duration) -> Result<()> {
        // A game that skips its rules during a pause must not miss what happened just before it.
        self.world_events.clear();
        if !dt.is_zero() {
            self.world_events.extend_from(self.world.events());
        }
        self.game.tick(&mut Tick {
            world: &mut self.world,
            input: &self.input,
            contacts: &self.world_events.contacts,
            lost: &self.world_events.lost,
            broken: &self.world_events.broken,
            number: self.ticks,
            dt,
            requests: &mut self.requests,
        })?;
        for index in 0..self.requests.controls.len() {
            let control = self.requests.controls[index];
            // A recording holds its pauses as ticks, and nothing would end them in a replay.
            if !(control.is_about_pause() && self.replayer.is_some()) {
                self.apply(control)?;
            }
        }
        self.world.step(dt)?;
        let status = self.game.status();
        self.status_changed = status != self.status;
        self.status = status;
        Ok(())
    }

    fn fail(&mut self, cause: Error) -> Error {
        self.finished = true;
        let recorder = self.recorder.take();
        let written = recorder.map_or(Ok(None), |recorder| recorder.finish(self.ticks, None));
        let (recording, unrecorded) = match written {
            Ok(path) => (path, None),
            Err(why) => (None, Some(Box::new(why))),
        };
        Error::Tick {
            tick: self.ticks,
            cause: Box::new(cause),
            recording,
            unrecorded,
        }
    }
}

impl<G: Game + Clone> Simulation<G> {
    /// Saves this moment, in memory.
    pub fn checkpoint(&self) -> Checkpoint<G> {
        Checkpoint {
            world: self.world.clone(),
            game: self.game.clone(),
            input: self.input.clone(),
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
            ticks: checkpoint.ticks,
            pause: checkpoint.pause,
            ..Self::new(checkpoint.world.clone(), checkpoint.game.clone())
        };
        Ok(())
    }
}

impl<G: Game> fmt::Debug for Simulation<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("ticks", &self.ticks)
            .field("world", &self.world)
            .finish_non_exhaustive()
    }
}

pub(crate) fn panic_message(payload: &(dyn Any + Send)) -> String {
    let literal = payload.downcast_ref::<&str>().copied();
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    literal.or(formatted).unwrap_or("no message").to_owned()
}
