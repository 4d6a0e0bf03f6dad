//! A world and a game, stepped by hand. There is no thread and no clock here.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::cues::Moment;
use super::messages::Messages;
use super::pause::Pause;
use super::recording::{Persist, Record, Replay, Soundtrack, Subject, TickInput, TickTiming};
use super::tick::Requests;
use super::{Control, FnGame, Game, Settings, Tick};
use crate::error::{Error, Result};
use crate::id::{BodyId, Lineage};
use crate::input::{Bindings, Command, Input, InputEvent, Message, Saved, Value};
use crate::math::check;
use crate::sound::Room;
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
    pub(super) world: World,
    pub(super) game: G,
    pub(super) input: Input,
    pub(crate) saved: Saved,
    pub(super) ticks: u64,
    pub(super) last_dt: Duration,
    pub(super) finished: bool,
    pub(super) pause: Pause,
    /// The game's status as of the last tick.
    pub(super) status: G::Status,
    pub(super) status_changed: bool,
    /// For the next tick.
    pub(crate) messages: Messages,
    pub(crate) requests: Requests<G::Cue>,
    pub(crate) recorder: Option<Box<dyn Record>>,
    pub(crate) replayer: Option<Box<dyn Replay>>,
    pub(crate) store: Option<Box<dyn Persist>>,
    pub(crate) soundtrack: Option<Box<dyn Soundtrack>>,
    /// The world's events, copied so that a game can read them while it changes the world.
    pub(super) world_events: Events,
    pub(super) tick_input: TickInput,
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
        let mut saved = Saved::default();
        saved.set_defaults(game.bindings());
        Self {
            saved,
            messages: Messages::default(),
            store: None,
            soundtrack: None,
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
            tick_input: TickInput::default(),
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
        self.requests.begin_tick();
        if self.finished {
            return Ok(());
        }
        if !dt.is_zero() {
            self.pause.use_step();
        }
        self.tick_input.events.clear();
        self.tick_input.messages.clear();
        let timing = if let Some(replayer) = &mut self.replayer {
            self.messages.0.clear();
            replayer.next(&mut self.tick_input)
        } else {
            self.tick_input.events.extend_from_slice(events);
            self.tick_input.messages.append(&mut self.messages.0);
            let rate = self.world.rate();
            Some(TickTiming { dt, rate })
        };
        timing.map_or(Ok(()), |timing| self.run_tick(timing))
    }

    /// Sends a command, which the next tick finds in its [`Input::command`]. A replay ignores it.
    ///
    /// # Errors
    /// The name or the [value](Value) is past its limit, or 2,048 commands are waiting.
    pub fn command(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        (self.messages).push(Message::Command(Command::new(name, value)?))
    }

    /// Takes the place of [`Game::bindings`], for a game that is a closure. A replay needs the same.
    pub fn set_bindings(&mut self, bindings: Bindings) {
        self.saved.set_defaults(bindings);
    }

    /// The value [saved](Tick::save) under `name` as of the last tick, or [`Value::None`].
    pub fn saved(&self, name: &str) -> &Value {
        self.saved.get(name)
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

    /// The cues that the last tick emitted. A [`sample`](Self::sample) has all since the one before.
    pub fn cues(&self) -> &[G::Cue] {
        self.requests.cues.of_last_tick()
    }

    /// Completes the recording and the sound file, if they are being made, and writes the store.
    ///
    /// # Errors
    /// One of them could not be written.
    pub fn finish(&mut self) -> Result<()> {
        let recorded = self.recorder.take().map_or(Ok(()), |recorder| {
            recorder.finish(self.ticks, Some(self.subject())).map(drop)
        });
        let stored = self.store.as_mut().map_or(Ok(()), |store| store.finish());
        let mixed = self.soundtrack.take().map_or(Ok(()), Soundtrack::finish);
        recorded.and(stored).and(mixed)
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

    pub(crate) fn subject(&self) -> Subject<'_> {
        let (world, game) = (&self.world, &self.game);
        Subject { world, game }
    }

    pub(crate) fn last_dt(&self) -> Duration {
        self.last_dt
    }

    pub(crate) fn status(&self) -> &G::Status {
        &self.status
    }

    /// Keeps what a menu saved just before the run ended, which no tick will now see.
    pub(crate) fn store_waiting_saves(&mut self) {
        for message in &self.messages.0 {
            if let (Message::Save(save), Some(store)) = (message, &mut self.store) {
                store.save(std::slice::from_ref(save));
            }
        }
    }

    /// The volumes, and the view from which sounds are heard.
    pub(crate) fn room(&self) -> Room {
        let screen = self.input.screen_size();
        let aspect = if screen.min_element() > 0.0 {
            screen.x / screen.y
        } else {
            16.0 / 9.0
        };
        let view = self.world.view(aspect);
        let listener = view.center().as_dvec2() + glam::DVec2::from(self.world.origin());
        Room::new(&self.saved, listener, view.size() / 2.0)
    }

    /// Whether a tick without input would, as far as the engine can tell, change nothing.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.world.is_at_rest()
            && !self.status_changed
            && !self.input.any_held()
            && self.tick_input.events.is_empty()
            && self.tick_input.messages.is_empty()
            && self.replayer.is_none()
    }

    fn run_tick(&mut self, timing: TickTiming) -> Result<()> {
        self.ticks += 1;
        self.last_dt = timing.dt;
        self.world.set_rate(timing.rate);
        self.take_input();
        if let Some(recorder) = &mut self.recorder {
            recorder.before_tick(self.ticks, timing, &self.tick_input);
        }
        // After a panic the state is only read, to report on it, so a half-done tick does no harm.
        let played = catch_unwind(AssertUnwindSafe(|| self.play(timing.dt)))
            .unwrap_or_else(|payload| Err(Error::Panic(panic_message(&*payload))));
        let (tick, time) = (self.ticks, self.world.time());
        self.requests.end_tick(Moment { tick, time });
        played.map_err(|cause| self.fail(cause))?;
        self.write_files();
        let (world, game) = (&self.world, &self.game);
        let checked = (self.replayer.as_mut()).map_or(Ok(()), |replayer| {
            replayer.check(self.ticks, Subject { world, game })
        });
        self.finished |= checked.is_err();
        checked
    }

    fn write_files(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            let (world, game) = (&self.world, &self.game);
            recorder.after_tick(self.ticks, Subject { world, game });
        }
        if let Some(store) = self.store.as_mut().filter(|_| self.replayer.is_none()) {
            store.save(&self.requests.saves);
        }
        if let Some(mut soundtrack) = self.soundtrack.take() {
            soundtrack.add(self.last_dt, self.room(), &self.requests.sounds.list);
            self.soundtrack = Some(soundtrack);
        }
    }

    fn take_messages(&mut self) -> Result<()> {
        for message in &self.tick_input.messages {
            match message {
                Message::Command(command) => self.input.commands.push(command.clone()),
                Message::Save(save) if self.saved.set(save)? => {
                    self.requests.saves.push(save.clone())
                }
                Message::Save(_) => {}
            }
        }
        self.input.bindings.clone_from(self.saved.bindings());
        Ok(())
    }

    fn take_input(&mut self) {
        let world = &self.world;
        let living = |picked: Option<BodyId>| {
            let bind = |id: BodyId| match id.lineage {
                Lineage::UNBOUND => id.in_lineage(world.lineage()),
                _ => id,
            };
            picked.map(bind).filter(|id| world.contains(*id))
        };
        self.input.begin();
        self.input
            .apply(InputEvent::Picked(living(self.input.picked())));
        for event in &mut self.tick_input.events {
            if let InputEvent::Picked(picked) = event {
                *picked = living(*picked);
            }
            self.input.apply(*event);
        }
    }

    fn play(&mut self, dt: Duration) -> Result<()> {
        self.take_messages()?;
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
            saved: &mut self.saved,
            requests: &mut self.requests,
        })?;
        self.requests.sounds.refused.take().map_or(Ok(()), Err)?;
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
