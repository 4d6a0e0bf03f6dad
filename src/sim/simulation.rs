//! A world and a game, stepped by hand. There is no thread and no clock here.

use std::fmt;
use std::mem::swap;
use std::time::Duration;

use super::messages::Messages;
use super::pause::Pause;
use super::recording::{Persist, Record, Replay, Soundtrack, Subject, TickInput};
use super::rewind::past::Past;
use super::state::{Lasting, State};
use super::tick::Requests;
use super::{FnGame, Game, Tick};
use crate::control::{Control, Settings};
use crate::error::{Error, Result};
use crate::input::{Bindings, Command, Input, Message, Saved, Value};
use crate::sound::Room;
use crate::world::{Events, World};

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
    /// These seven are its [`State`].
    pub(crate) world: World,
    pub(super) game: G,
    pub(super) input: Input,
    pub(crate) saved: Saved,
    pub(super) ticks: u64,
    pub(super) last_dt: Duration,
    pub(super) lasting: Lasting,
    /// `None` unless it can be rewound.
    pub(super) past: Option<Box<Past<G>>>,
    pub(super) finished: bool,
    pub(super) waits_at_end: bool,
    pub(super) has_viewer: bool,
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
            lasting: Lasting::default(),
            past: None,
            finished: false,
            waits_at_end: false,
            has_viewer: false,
            pause: Pause::Off,
            requests: Requests::new(),
            recorder: None,
            replayer: None,
            world_events: Events::default(),
            tick_input: TickInput::default(),
        }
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
        self.note_edit();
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

    /// Whether the game has quit, a tick has failed or a replay has reached its end and does not
    /// [wait](Control::WaitAtEnd) there.
    pub fn is_finished(&self) -> bool {
        self.finished || (self.is_at_end() && !self.waits_at_end)
    }

    /// The first [`Error::Diverged`] that an [unchecked](crate::Recording::unchecked) replay has
    /// played past, or one that [waits](Control::WaitAtEnd).
    pub fn divergence(&self) -> Option<&Error> {
        self.replayer.as_ref()?.divergence()
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to change between ticks. A recording does not hold such changes. A
    /// [history](Self::set_rewind) does, at the cost of a keyframe, and forgets any later ticks.
    pub fn world_mut(&mut self) -> &mut World {
        self.note_edit();
        &mut self.world
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The game, to change between ticks, as [`world_mut`](Self::world_mut) gives the world.
    pub fn game_mut(&mut self) -> &mut G {
        self.note_edit();
        &mut self.game
    }

    /// The cues that the last tick emitted. A [`sample`](Self::sample) has all since the one before.
    pub fn cues(&self) -> &[G::Cue] {
        self.requests.cues.of_last_tick()
    }

    /// Completes the recording and the sound file, if they are being made, and writes the store.
    /// After a [seek](Self::seek), the recording ends where the run stands.
    ///
    /// # Errors
    /// One of them could not be written.
    pub fn finish(&mut self) -> Result<()> {
        self.record_way_back();
        let recorded = self.recorder.take().map_or(Ok(()), |recorder| {
            recorder.finish(self.ticks, Some(self.subject())).map(drop)
        });
        let stored = self.store.as_mut().map_or(Ok(()), |store| store.finish());
        let mixed = self.soundtrack.take().map_or(Ok(()), Soundtrack::finish);
        recorded.and(stored).and(mixed)
    }

    /// Applies a valid control, if it is one of those that change the simulation itself.
    pub(crate) fn apply(&mut self, control: Control) -> Result<()> {
        if control.needs_history() {
            self.travel(control)?;
        }
        self.pause.apply(control);
        match control {
            Control::TickHz(hz) => self.world.set_tick_hz(hz)?,
            Control::Quit => self.finished = true,
            Control::WaitAtEnd(on) => self.waits_at_end = on,
            Control::Viewer(on) => {
                self.has_viewer = on;
                self.waits_at_end |= on;
            }
            _ => {}
        }
        self.wait_if_at_end();
        Ok(())
    }

    pub(super) fn wait_if_at_end(&mut self) {
        if self.waits_at_end && self.is_at_end() {
            self.pause = Pause::STOPPED;
        }
    }

    /// Whether a replay is at its last tick, and is not on its way to another.
    fn is_at_end(&self) -> bool {
        let is_last = (self.replayer.as_ref()).is_some_and(|it| it.last_tick() == self.ticks);
        is_last && !self.is_seeking() && !self.is_rewinding()
    }

    /// Whether the next tick takes its input from a recording or from the history.
    pub(crate) fn is_dictated(&self) -> bool {
        self.replayer.is_some() || self.is_in_past()
    }

    /// Whether input would now run a tick that sees it. A pointer that moves over the viewer must
    /// not add ticks to a paused run.
    pub(crate) fn takes_input(&self) -> bool {
        let is_inspected = self.has_viewer && self.is_stopped();
        !(self.is_dictated() || self.is_seeking() || self.is_rewinding() || is_inspected)
    }

    /// Whether input is not to wait for a tick, but to be [noted](Self::note_input) at once.
    pub(crate) fn only_notes_input(&self) -> bool {
        self.past.is_some() && !self.takes_input()
    }

    pub(super) fn state(&self, clone_game: fn(&G) -> G) -> State<G> {
        State {
            world: self.world.clone(),
            game: clone_game(&self.game),
            input: self.input.clone(),
            saved: self.saved.clone(),
            ticks: self.ticks,
            last_dt: self.last_dt,
            lasting: self.lasting.clone(),
        }
    }

    pub(super) fn exchange(&mut self, state: &mut State<G>) {
        swap(&mut self.world, &mut state.world);
        swap(&mut self.game, &mut state.game);
        swap(&mut self.input, &mut state.input);
        swap(&mut self.saved, &mut state.saved);
        swap(&mut self.ticks, &mut state.ticks);
        swap(&mut self.last_dt, &mut state.last_dt);
        swap(&mut self.lasting, &mut state.lasting);
    }

    fn note_edit(&mut self) {
        self.past.iter_mut().for_each(|past| past.is_edited = true);
    }

    /// Puts into `settings` those that the simulation owns.
    pub(crate) fn report_to(&self, settings: &mut Settings) {
        settings.paused = self.pause != Pause::Off;
        settings.tick_hz = self.world.tick_hz();
        settings.rewinding = self.is_rewinding();
        settings.wait_at_end = self.waits_at_end;
        settings.viewer = self.has_viewer;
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
        Room::new(self.latest_saved(), listener, view.size() / 2.0)
    }

    /// Whether a tick without input would, as far as the engine can tell, change nothing.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.world.is_at_rest()
            && !self.status_changed
            && !self.input.any_held()
            && self.tick_input.events.is_empty()
            && self.tick_input.messages.is_empty()
            && !self.is_dictated()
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
