//! What a game is given in each tick.

use std::time::Duration;

use super::TickOutput;
use crate::control::Control;
use crate::error::{Error, Result};
use crate::id::BodyId;
use crate::input::{Binding, Command, Input, Player, PlayerSet, Rumble, Save, Saved, Value};
use crate::sound::{Sound, Voice, VoiceId};
use crate::world::{BrokenJoint, Contact, Impact, World};

/// Everything that a game can see and do in one tick. `C` is the game's
/// [`Cue`](crate::Game::Cue).
#[derive(Debug)]
pub struct Tick<'a, C = ()> {
    /// The world. Assign another to change level, or a clone to return to a checkpoint. Either
    /// brings its own tick rate, time and random generator.
    pub world: &'a mut World,
    /// What the user did since the last tick.
    pub input: &'a Input,
    /// The contacts that began or ended in the last physics step, in order. A tick during a pause
    /// gets none; they wait for the next in which time passes, as `lost` does.
    pub contacts: &'a [Contact],
    /// The bodies that the last physics step froze for falling past the world's fall limit.
    pub lost: &'a [BodyId],
    /// The joints that broke in the last physics step.
    pub broken: &'a [BrokenJoint],
    /// This tick's number, from 1.
    pub number: u64,
    /// The simulated time that this tick covers. It is zero during a pause.
    pub dt: Duration,
    pub(super) saved: &'a mut Saved,
    pub(super) output: &'a mut TickOutput<C>,
}

impl<C> Tick<'_, C> {
    /// Whether time is stopped, and this tick runs only so that the game sees input.
    pub fn is_paused(&self) -> bool {
        self.dt.is_zero()
    }

    /// Whether this is a tick of a room, or of the replay of one. Such a tick runs on every machine, and
    /// may run more than once; `docs/online.md` says what it must not do.
    pub fn is_online(&self) -> bool {
        self.input.seats.is_some()
    }

    /// The players, in order: those who have a seat in the room, or offline those who have
    /// [bindings](crate::Game::bindings). A game with no bindings has one.
    pub fn players(&self) -> impl Iterator<Item = Player> + Clone + use<C> {
        let seats = self.input.seats.as_ref();
        seats
            .map_or_else(|| self.input.bindings.players(), |seats| seats.taken)
            .iter()
    }

    /// The [players](Self::players) who are new in this tick. Offline, all are new in tick 1.
    pub fn joined(&self) -> impl Iterator<Item = Player> + Clone + use<C> {
        let offline = || self.input.bindings.players();
        let joined = match (&self.input.seats, self.input.former_players) {
            (Some(seats), _) => seats.joined,
            (None, Some(former)) => offline().without(former),
            (None, None) if self.number == 1 => offline(),
            (None, None) => PlayerSet::default(),
        };
        joined.iter()
    }

    /// Those who have left the room since the last tick. Another player may take the seat later. When a
    /// room's run goes on offline, as after a take-over of its replay, those who have no bindings leave.
    pub fn left(&self) -> impl Iterator<Item = Player> + Clone + use<C> {
        let left = match (&self.input.seats, self.input.former_players) {
            (Some(seats), _) => seats.left,
            (None, Some(former)) => former.without(self.input.bindings.players()),
            (None, None) => PlayerSet::default(),
        };
        left.iter()
    }

    /// The [impacts](World::impacts) of the last physics step at `least_speed` metres a second or
    /// more. A tick during a pause gets none, as with contacts. Ask before changing the world.
    pub fn impacts(&self, least_speed: f32) -> Vec<Impact> {
        if self.is_paused() {
            return Vec::new();
        }
        self.world.impacts(least_speed).collect()
    }

    /// Sends a cue to the main thread. Up to 4,096 can wait; more are dropped and counted. Online, it
    /// waits until this tick is final.
    pub fn emit(&mut self, cue: C) {
        self.output.cues.push(cue);
    }

    /// Like [`emit`](Self::emit), but online the machine of `player` gets the cue without waiting: for
    /// the flash of their own gun. It may then be of a tick that is later corrected.
    pub fn emit_at_once(&mut self, player: Player, cue: C) {
        (self.output.early_cues).push((self.output.cues.len(), player));
        self.emit(cue);
    }

    /// Plays `sound` when the picture reaches this tick. What it returns sets the volume and the
    /// rest.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickframe::{Result, Sound, Tick};
    /// # fn tick(tick: &mut Tick, thud: &Sound, hum: &Sound) -> Result<()> {
    /// for impact in tick.impacts(1.0) {
    ///     tick.play(thud).at(impact.point).volume(impact.speed / 10.0);
    /// }
    /// let engine = tick.play(hum).looped(true).id();
    /// tick.voice(engine).pitch(1.5).fade_out(Duration::from_secs(2));
    /// # Ok(())
    /// # }
    /// ```
    pub fn play(&mut self, sound: &Sound) -> Voice<'_> {
        let id = self.output.sounds.start(self.number, sound);
        self.voice(id)
    }

    /// A sound that was started earlier, to change or stop.
    pub fn voice(&mut self, id: VoiceId) -> Voice<'_> {
        self.output.sounds.voice(id, self.world.origin().into())
    }

    /// Shakes `player`'s pad when the picture reaches this tick, with a `strength` from 0 to 1, for
    /// at most 10 s. It replaces an earlier rumble.
    pub fn rumble(&mut self, player: Player, strength: f32, duration: Duration) {
        self.output.rumbles.push(Rumble {
            player,
            strength: if strength > 0.0 {
                strength.min(1.0)
            } else {
                0.0
            },
            duration: duration.min(Duration::from_secs(10)),
        });
    }

    /// The value saved under `name`, or [`Value::None`]. Asking fails an online tick.
    #[track_caller]
    pub fn saved(&self, name: &str) -> &Value {
        let remedy = "read `Frame::saved`, and send it with `Frame::command`";
        self.input.note_local_read("a saved value", remedy);
        self.saved.get(name)
    }

    /// Saves a value, such as a setting. With a [`Store`](crate::Store) it outlasts the run.
    /// `()` removes one.
    ///
    /// # Errors
    /// The name or the [value](Value) is past its limit, 1,000 values are saved already, or the tick is
    /// online.
    pub fn save(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        self.refuse_online("`Tick::save`", "`Tick::save_for`")?;
        let value = value.into();
        // A game may save in every tick, and a steady tick must not allocate.
        if *self.saved.get(name) == value {
            return Ok(());
        }
        self.apply_save(Save::plain(Command::new(name, value)?))
    }

    /// Saves `score` if it is above the number saved under `name`. In the [`Store`](crate::Store) it
    /// does not replace a higher score either, which another copy of the game may have saved since
    /// this one started. For a best time, save it negated.
    ///
    /// # Errors
    /// `score` is not a finite number, or as for [`save`](Self::save).
    pub fn save_best(&mut self, name: &str, score: impl Into<Value>) -> Result<()> {
        self.refuse_online("`Tick::save_best`", "`Tick::save_best_for`")?;
        let score = score.into();
        let is_valid = score.number().is_some_and(f64::is_finite);
        if is_valid && !score.is_above(self.saved.get(name)) {
            return Ok(());
        }
        self.apply_save(Save::best(name, score)?)
    }

    /// Like [`save`](Self::save), but online the value is saved only on the machine of `player`, once this
    /// tick is final.
    ///
    /// # Errors
    /// The name or the [value](Value) is past its limit, or offline as for `save`.
    pub fn save_for(&mut self, player: Player, name: &str, value: impl Into<Value>) -> Result<()> {
        if !self.is_online() {
            return self.save(name, value);
        }
        let save = Save::plain(Command::new(name, value)?);
        self.output.player_saves.push((player, save));
        Ok(())
    }

    /// The same for [`save_best`](Self::save_best).
    ///
    /// # Errors
    /// `score` is not a finite number, or as for [`save_for`](Self::save_for).
    pub fn save_best_for(
        &mut self,
        player: Player,
        name: &str,
        score: impl Into<Value>,
    ) -> Result<()> {
        if !self.is_online() {
            return self.save_best(name, score);
        }
        let save = Save::best(name, score)?;
        self.output.player_saves.push((player, save));
        Ok(())
    }

    /// From the next tick on, `binding` replaces what `player` has for `action` on the same kind of
    /// device. Another action that had it gets the replaced one. The change is [saved](Self::save).
    ///
    /// # Errors
    /// The game has no such action, or the tick is online.
    pub fn rebind(&mut self, player: Player, action: &str, binding: Binding) -> Result<()> {
        self.refuse_online("`Tick::rebind`", "`Frame::rebind`")?;
        for entry in self.saved.bindings().rebind(player, action, binding)? {
            self.apply_save(Save::plain(entry))?;
        }
        Ok(())
    }

    fn refuse_online(&self, what: &str, instead: &str) -> Result<()> {
        if self.is_online() {
            let problem = format!("would write to every machine of a room; use {instead}");
            return Err(Error::invalid(what, problem));
        }
        Ok(())
    }

    fn apply_save(&mut self, save: Save) -> Result<()> {
        if self.saved.apply(&save)? {
            self.output.saves.push(save);
        }
        Ok(())
    }

    /// Changes the run, after this tick.
    ///
    /// # Errors
    /// The control's value is out of range, or the tick is online and the control changes the flow of
    /// time. One that needs a [history](crate::Rewind) ends a run that keeps none, with an error that
    /// says so.
    pub fn control(&mut self, control: Control) -> Result<()> {
        if self.is_online() && (control.pauses(false).is_some() || control.bends_time()) {
            return Err(control.not_in_a_room());
        }
        self.output.controls.push(control.validate()?);
        Ok(())
    }

    /// Ends the run after this tick. Online, that is for every player, once this tick is final.
    pub fn quit(&mut self) {
        self.output.controls.push(Control::Quit);
    }

    /// If the run is paused or goes [idle](crate::RunOptions::idle) after this tick, runs another
    /// within `wait` of real time. `Duration::ZERO` keeps it from idling.
    pub fn wake_after(&mut self, wait: Duration) {
        let earlier = self.output.wake_after.unwrap_or(wait);
        self.output.wake_after = Some(wait.min(earlier));
    }
}
