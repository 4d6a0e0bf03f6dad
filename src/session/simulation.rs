//! The public face of a session: a world and a game, stepped by hand.

use std::cell::Cell;
use std::fmt;
use std::path::Path;
use std::time::Duration;

use super::present::Session;
use super::source::Source;
use crate::control::{Control, Settings};
use crate::error::{Error, Result};
use crate::files::{Recorder, Recording, Replay, Soundtrack, Store, StoreWriter};
use crate::history::{History, Rewind, RewindStatus};
use crate::input::{Bindings, Command, Input, InputEvent, Message, Value};
use crate::math::check;
use crate::sample::{Interpolation, Sample, Stats};
use crate::sim::{FnGame, Game, LONGEST_DT, State, Tick};
use crate::world::World;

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
    pub(crate) session: Session<G>,
    /// Whether a sample has had the session's cues, so that the next step drops them.
    pub(crate) is_sampled: bool,
    /// The session's count of rewinds at the last sample.
    sampled_rewinds: u64,
    /// What a sample has for real time: that of the last runner, and the steps by hand since.
    pub(crate) elapsed: Duration,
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
    pub fn new(world: World, game: G) -> Self {
        Self {
            session: Session::new(State::new(world, game)),
            is_sampled: false,
            sampled_rewinds: 0,
            elapsed: Duration::ZERO,
        }
    }

    /// Runs one tick at the world's rate: the game, then the physics. `events` is what the user
    /// did since the last. A replay takes its own events instead, as does a run that has gone back.
    ///
    /// While the run is paused, the tick's `dt` is zero, as it is in a window. Once the
    /// run [is finished](Self::is_finished), this does nothing.
    ///
    /// # Errors
    /// [`Error::Tick`] if the game fails or panics, and [`Error::Diverged`] if a replay does.
    pub fn step(&mut self, events: &[InputEvent]) -> Result<()> {
        if self.session.play.is_stopped() {
            return self.step_by(Duration::ZERO, events);
        }
        self.step_by(self.world().rate().period(), events)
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
        if self.session.is_in_room() {
            let problem =
                "needs a clock, so it cannot be stepped by hand; use a `Runner` or a `Harness`";
            return Err(Error::invalid("a simulation in a room", problem));
        }
        self.drop_sampled_cues();
        let before = self.ticks();
        self.session.tick(dt, events)?;
        if self.ticks() > before {
            self.elapsed += self.session.state.dt;
        }
        self.session.state.world.pack_contacts();
        self.session.finish_seek()
    }

    /// Sends a command, which the next tick finds in its [`Input::command`]. A replay ignores it.
    ///
    /// # Errors
    /// The name or the [value](Value) is past its limit, or 2,048 commands are waiting.
    pub fn command(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        (self.session).send(Message::Command(Command::new(name, value)?))
    }

    /// The number of the last tick.
    pub fn ticks(&self) -> u64 {
        self.session.state.tick
    }

    /// Whether the game has quit, a tick has failed or a replay has reached its end and does not
    /// [wait](Control::WaitAtEnd) there.
    pub fn is_finished(&self) -> bool {
        self.session.is_finished()
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.session.state.world
    }

    /// The world, to change between ticks. A recording does not hold such changes. A
    /// [history](Self::set_rewind) does, at the cost of a keyframe, and forgets any later ticks.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.edit().world
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.session.state.game
    }

    /// The game, to change between ticks, as [`world_mut`](Self::world_mut) gives the world.
    pub fn game_mut(&mut self) -> &mut G {
        &mut self.edit().game
    }

    /// Takes the place of [`Game::bindings`], for a game that is a closure. A replay needs the same.
    pub fn set_bindings(&mut self, bindings: Bindings) {
        self.session.inbox.saved.set_defaults(bindings.clone());
        self.edit().saved.set_defaults(bindings);
    }

    /// The value [saved](Tick::save) under `name` as of the last tick, or [`Value::None`].
    pub fn saved(&self, name: &str) -> &Value {
        self.session.state.saved.get(name)
    }

    /// The cues that the last tick emitted. A [`sample`](Self::sample) has all since the one before.
    pub fn cues(&self) -> &[G::Cue] {
        self.session.shown.cues.of_last_tick()
    }

    /// The world after the last tick, to draw with a [`Renderer`](crate::Renderer). It has the cues
    /// of every tick since the last sample, or at least the latest 4,096.
    pub fn sample(&mut self) -> Sample<'_, G> {
        self.session.state.world.refresh_snapshot();
        self.session.follow_store();
        let (state, shown) = (&self.session.state, &self.session.shown);
        let rewound = self.sampled_rewinds != shown.rewinds;
        (self.is_sampled, self.sampled_rewinds) = (true, shown.rewinds);
        let mut settings = Settings::default();
        self.session.report_to(&mut settings);
        let snapshot = state.world.snapshot();
        Sample {
            interpolation: Interpolation::new(snapshot, snapshot, 1.0, 0.0),
            previous_status: &shown.status,
            status: &shown.status,
            alpha: 1.0,
            cues: (&shown.cues.items, &shown.cues.moments),
            rumbles: &shown.rumbles.items,
            saved: self.session.saved(),
            load_error: None,
            save_error: shown.save_error.as_ref(),
            connection: shown.connection.as_ref(),
            tick: state.tick,
            elapsed: self.elapsed,
            still: true,
            rewound,
            rewind_status: self.session.rewind_status(),
            inspection: None,
            stats: Stats {
                ticks: state.tick,
                awake: snapshot.awake().len(),
                input_dropped: self.session.commands_dropped(),
                cues_dropped: shown.cues.dropped,
                ..Stats::default()
            },
            settings,
            reads: Cell::default(),
        }
    }

    /// Records every tick from now on. [`finish`](Self::finish) completes the recording, and
    /// reports a write that failed.
    ///
    /// # Errors
    /// A tick has already run, the attachments are above 512 MB, or no thread can be started.
    pub fn record(&mut self, recorder: Recorder) -> Result<()> {
        if self.ticks() > 0 {
            return Err(Error::invalid("a recording", "must begin before tick 1"));
        }
        let mut writer = recorder.start()?;
        writer.after_tick(&self.session.state);
        self.session.journal.recorder = Some(writer);
        Ok(())
    }

    /// Makes every tick from now on take its input and `dt` from `recording`. Step until
    /// [`is_finished`](Self::is_finished); [`Recorder`] has an example.
    ///
    /// A step fails with [`Error::Diverged`] at the first checked tick whose state is not the
    /// recorded one, unless the recording is [unchecked](Recording::unchecked).
    ///
    /// # Errors
    /// A tick has already run, or the world is not the one that the recording began with.
    pub fn replay(&mut self, recording: Recording) -> Result<()> {
        if self.ticks() > 0 {
            return Err(Error::invalid("a replay", "must begin before tick 1"));
        }
        let replay = Replay::start(recording, &self.session.state)?;
        self.session.journal.source = Source::Recorded(Box::new(replay));
        (self.session.rooms, self.session.shown.connection) = (None, None);
        self.session.inbox.messages.drain().for_each(drop);
        // What the recording holds down is not what the user does.
        self.session.inbox.devices = Some(Input::default());
        Ok(())
    }

    /// The first [`Error::Diverged`] that an [unchecked](Recording::unchecked) replay has played
    /// past, or one that [waits](Control::WaitAtEnd).
    pub fn divergence(&self) -> Option<&Error> {
        self.session.divergence()
    }

    /// Gives the next tick the values in `store`, and writes every later change to it within a
    /// moment. A write that fails is tried again; [`Sample::save_error`] and
    /// [`finish`](Self::finish) report it.
    ///
    /// # Errors
    /// Together with those that the game has saved already, there are over 1,000 values.
    pub fn set_store(&mut self, store: Store) -> Result<()> {
        let values = store.values().to_vec();
        self.save_to(store.into_writer(), &values)
    }

    pub(crate) fn save_to(&mut self, writer: StoreWriter, stored: &[Command]) -> Result<()> {
        for value in stored {
            self.session.inbox.saved.set(value)?;
        }
        self.session.store = Some(writer);
        Ok(())
    }

    /// Mixes the sound of every tick from now on into a WAV file: 48 kHz, 16 bits, stereo. It needs
    /// no device and no feature. [`finish`](Self::finish) lets the last sounds end, and completes it.
    ///
    /// The file runs in simulated time: what tick k plays begins k periods in, and a pause takes no
    /// room.
    ///
    /// # Errors
    /// The file cannot be created.
    pub fn record_sound(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.session.soundtrack = Some(Soundtrack::create(path.as_ref())?);
        Ok(())
    }

    /// Completes the recording and the sound file, if they are being made, and writes the store.
    /// The recording keeps the ticks after a [seek](Self::seek), unless the run was
    /// [taken over](Self::take_over) there.
    ///
    /// # Errors
    /// One of them could not be written.
    pub fn finish(&mut self) -> Result<()> {
        self.session.finish()
    }

    /// Keeps the history from this tick on, so that the run can [go back](Self::seek). A runner or a
    /// harness that is given the simulation can too. A second call changes the options.
    ///
    /// ```
    /// use tickframe::prelude::*;
    ///
    /// let world = World::from_json(r#"{"bodies": [{"shape": {"circle": 0.5}}]}"#)?;
    /// let mut run = Simulation::new(world, ());
    /// run.set_rewind(tickframe::Rewind::new());
    /// (0..100).try_for_each(|_| run.step(&[]))?;
    /// let hash = run.world().state_hash();
    ///
    /// run.seek(40)?;
    /// (40..100).try_for_each(|_| run.step(&[]))?;
    /// assert_eq!(run.world().state_hash(), hash);
    /// # Ok::<(), tickframe::Error>(())
    /// ```
    pub fn set_rewind(&mut self, rewind: Rewind)
    where
        G: Clone,
    {
        let Session { state, journal, .. } = &mut self.session;
        match &mut journal.history {
            Some(history) => history.options = rewind,
            None => journal.history = Some(Box::new(History::new(rewind, G::clone, state))),
        }
    }

    /// The ticks that the run can go to, if it [keeps its history](Self::set_rewind).
    pub fn rewind_status(&self) -> Option<RewindStatus> {
        self.session.rewind_status()
    }

    /// Goes to the state after `tick`. The ticks on the way emit nothing.
    ///
    /// Later steps take their recorded input and ignore any other, until the run is back at its
    /// latest tick or is [taken over](Self::take_over). In a replay, `tick` may be one that has not
    /// been played yet. A run that has quit or failed goes on again.
    ///
    /// # Errors
    /// The run [keeps no history](Self::set_rewind), `tick` is outside it, or a tick fails.
    pub fn seek(&mut self, tick: u64) -> Result<()> {
        self.session.keep_edits();
        let RewindStatus { first, last, .. } =
            self.rewind_status().ok_or_else(Control::no_history)?;
        let refuse = |problem: String| Err(Error::invalid(format!("tick {tick}"), problem));
        let history = self.session.journal.history.as_ref();
        if let Some(why) = history.and_then(|history| history.too_large())
            && tick != self.ticks()
        {
            return refuse(format!("cannot be reached: {why}"));
        }
        if !(first..=last).contains(&tick) {
            return refuse(format!(
                "is outside the history, which is from tick {first} to {last}"
            ));
        }
        self.drop_sampled_cues();
        self.session.begin_seek(tick);
        self.session.finish_seek()
    }

    /// Forgets every later tick, and ends any replay, so that the next step takes new input. That
    /// step also sees the keys that are held now, and the latest saved values. A recording follows.
    ///
    /// A run that keeps no history is left as it is.
    pub fn take_over(&mut self) {
        self.session.take_over();
    }

    fn edit(&mut self) -> &mut State<G> {
        self.session.is_edited = self.session.journal.history.is_some();
        &mut self.session.state
    }

    fn drop_sampled_cues(&mut self) {
        if std::mem::take(&mut self.is_sampled) {
            self.session.shown.cues.clear();
            self.session.shown.rumbles.clear();
        }
    }
}

impl<G: Game> fmt::Debug for Simulation<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation")
            .field("ticks", &self.ticks())
            .field("world", self.world())
            .finish_non_exhaustive()
    }
}
