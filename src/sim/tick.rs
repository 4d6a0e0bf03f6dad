//! What a game is given in each tick.

use std::time::Duration;

use super::TickOutput;
use crate::control::Control;
use crate::error::Result;
use crate::id::BodyId;
use crate::input::{Binding, Command, Input, Player, Rumble, Save, Saved, Value};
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

    /// The [impacts](World::impacts) of the last physics step at `least_speed` metres a second or
    /// more. A tick during a pause gets none, as with contacts. Ask before changing the world.
    pub fn impacts(&self, least_speed: f32) -> Vec<Impact> {
        if self.is_paused() {
            return Vec::new();
        }
        self.world.impacts(least_speed).collect()
    }

    /// Sends a cue to the main thread. Up to 4,096 can wait; more are dropped and counted.
    pub fn emit(&mut self, cue: C) {
        self.output.cues.push(cue);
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

    /// The value saved under `name`, or [`Value::None`].
    pub fn saved(&self, name: &str) -> &Value {
        self.saved.get(name)
    }

    /// Saves a value, such as a setting. With a [`Store`](crate::Store) it outlasts the run.
    /// `()` removes one.
    ///
    /// # Errors
    /// The name or the [value](Value) is past its limit, or 1,000 values are saved already.
    pub fn save(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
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
        let score = score.into();
        let is_valid = score.number().is_some_and(f64::is_finite);
        if is_valid && !score.is_above(self.saved.get(name)) {
            return Ok(());
        }
        self.apply_save(Save::best(name, score)?)
    }

    /// From the next tick on, `binding` replaces what `player` has for `action` on the same kind of
    /// device. Another action that had it gets the replaced one. The change is [saved](Self::save).
    ///
    /// # Errors
    /// The game has no such action.
    pub fn rebind(&mut self, player: Player, action: &str, binding: Binding) -> Result<()> {
        for entry in self.saved.bindings().rebind(player, action, binding)? {
            self.apply_save(Save::plain(entry))?;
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
    /// The control's value is out of range. One that needs a [history](crate::Rewind) ends a run that
    /// keeps none, with an error that says so.
    pub fn control(&mut self, control: Control) -> Result<()> {
        self.output.controls.push(control.validate()?);
        Ok(())
    }

    /// Ends the run after this tick.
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
