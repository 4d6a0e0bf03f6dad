//! One tick: where its input comes from, what runs in it, and who is told.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::cues::Moment;
use super::pause::Pause;
use super::recording::{Subject, TickTiming};
use super::{Game, Simulation, Tick};
use crate::control::Control;
use crate::error::{Error, Result};
use crate::id::{BodyId, Lineage};
use crate::input::{InputEvent, Message};
use crate::math::check;

/// The period of the slowest tick rate.
pub(crate) const LONGEST_DT: Duration = Duration::from_secs(10);

/// Why a tick runs.
#[derive(Clone, Copy, Debug)]
struct Turn {
    /// Whether it has never run before.
    is_new: bool,
    /// Whether its input is a recording's or the history's.
    is_dictated: bool,
    /// Where the run stands, if the tick runs aside for a seek.
    aside_from: Option<u64>,
}

impl<G: Game> Simulation<G> {
    /// Runs one tick at the world's rate: the game, then the physics. `events` is what the user
    /// did since the last. A replay takes its own events instead, as does a run that has gone back.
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
        self.tick(dt, events)?;
        self.finish_seek()
    }

    /// Like [`Self::step_by`], but a seek that the game asks for is only begun.
    pub(crate) fn tick(&mut self, dt: Duration, events: &[InputEvent]) -> Result<()> {
        let longest = LONGEST_DT.as_secs_f64();
        check::within("dt in seconds", dt.as_secs_f64(), 0.0..=longest)?;
        if let Some(event) = events.iter().find(|event| !event.is_finite()) {
            return Err(Error::invalid(format!("{event:?}"), "is not finite"));
        }
        self.requests.begin_tick();
        if self.finished {
            return Ok(());
        }
        self.keep_edits();
        if !dt.is_zero() {
            self.pause.use_step();
        }
        let timing = if self.is_dictated() {
            self.note_input(events);
            if self.replayer.is_some() {
                self.messages.0.clear();
            }
            self.dictated_input()
        } else {
            Some(self.live_input(dt, events))
        };
        match timing.map_or(Ok(()), |timing| self.run_tick(timing, None)) {
            Err(failure) if !self.finished => {
                self.turn_back(self.ticks, &failure);
                // The half-done state must never be shown.
                self.finish_seek()
            }
            ran => {
                self.wait_if_at_end();
                ran
            }
        }
    }

    /// Runs the next tick of a state that has been put in for the purpose. The run itself stands at
    /// `present`.
    pub(super) fn run_aside(&mut self, present: u64) -> Result<()> {
        let timing = self.dictated_input();
        timing.map_or(Ok(()), |timing| self.run_tick(timing, Some(present)))
    }

    /// Adds the last orders to the sound file, if one is being made.
    pub(super) fn mix_sound(&mut self, dt: Duration) {
        if let Some(mut soundtrack) = self.soundtrack.take() {
            soundtrack.add(dt, self.room(), &self.requests.sounds.list);
            self.soundtrack = Some(soundtrack);
        }
    }

    fn live_input(&mut self, dt: Duration, events: &[InputEvent]) -> TickTiming {
        self.tick_input.clear();
        self.catch_up(events);
        self.tick_input.events.extend_from_slice(events);
        self.tick_input.messages.append(&mut self.messages.0);
        let rate = self.world.rate();
        TickTiming { dt, rate }
    }

    fn dictated_input(&mut self) -> Option<TickTiming> {
        let input = &mut self.tick_input;
        input.clear();
        let logged = (self.past.as_ref()).and_then(|past| past.log.read(self.ticks + 1, input));
        logged.or_else(|| self.replayer.as_mut()?.next(input))
    }

    fn run_tick(&mut self, timing: TickTiming, aside_from: Option<u64>) -> Result<()> {
        let turn = Turn {
            is_new: !self.is_in_past(),
            is_dictated: self.is_dictated(),
            aside_from,
        };
        self.ticks += 1;
        self.last_dt = timing.dt;
        self.world.set_rate(timing.rate);
        self.take_input();
        if turn.is_new {
            self.take_down(timing);
        }
        // After a panic the state is only read, to report on it, so a half-done tick does no harm.
        let played = catch_unwind(AssertUnwindSafe(|| self.play(timing.dt, turn)))
            .unwrap_or_else(|payload| Err(Error::Panic(panic_message(&*payload))));
        let (tick, time) = (self.ticks, self.world.time());
        self.requests.end_tick(Moment { tick, time });
        if let Err(cause) = played {
            if self.survives_failure() || !turn.is_new {
                self.keep_effects(false);
            }
            return Err(self.fail(cause));
        }
        if aside_from.is_none() {
            self.mix_sound(timing.dt);
        }
        self.note_trail();
        if turn.is_new {
            self.conclude(turn)
        } else {
            Ok(())
        }
    }

    fn take_down(&mut self, timing: TickTiming) {
        if let Some(recorder) = &mut self.recorder {
            recorder.before_tick(self.ticks, timing, &self.tick_input);
        }
        if let Some(past) = &mut self.past {
            past.log.push(timing, &self.tick_input);
        }
    }

    /// What follows a tick only the first time that it runs.
    fn conclude(&mut self, turn: Turn) -> Result<()> {
        self.keep_tick(turn.aside_from);
        let (world, game) = (&self.world, &self.game);
        if let Some(recorder) = &mut self.recorder {
            recorder.after_tick(self.ticks, Subject { world, game });
        }
        let Some(replayer) = &mut self.replayer else {
            self.store
                .iter_mut()
                .for_each(|it| it.save(&self.requests.saves));
            return Ok(());
        };
        let had_diverged = replayer.divergence().is_some();
        let checked = replayer.check(self.ticks, Subject { world, game }, self.waits_at_end);
        let diverges = !had_diverged && replayer.divergence().is_some();
        if diverges && self.waits_at_end && turn.aside_from.is_none() {
            self.pause = Pause::STOPPED;
        }
        self.finished |= checked.is_err();
        checked
    }

    fn take_messages(&mut self) -> Result<()> {
        for message in &self.tick_input.messages {
            match message {
                Message::Command(command) => self.input.commands.push(command.clone()),
                Message::Save(save) if self.saved.set(save)? => {
                    self.requests.saves.push(save.clone())
                }
                Message::Save(_) => {}
                Message::Reload(files) => self.input.reloaded = Some(files.clone()),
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

    fn play(&mut self, dt: Duration, turn: Turn) -> Result<()> {
        self.take_messages()?;
        // A game that skips its rules during a pause must not miss what happened just before it.
        self.world_events.clear();
        if !dt.is_zero() {
            self.world_events.extend_from(self.world.events());
        }
        let epoch = self.world.snapshot().epoch();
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
        let is_aside = turn.aside_from.is_some();
        if self.past.is_some() {
            self.lasting.cuts += u64::from(self.world.snapshot().epoch() != epoch);
            self.keep_effects(!is_aside && (turn.is_new || self.repeats_effects()));
        }
        if !turn.is_new {
            self.requests.saves.clear();
        }
        self.apply_controls(turn)?;
        self.world.step(dt)?;
        if !is_aside {
            self.repeat_edits();
            let status = self.game.status();
            self.status_changed = status != self.status;
            self.status = status;
        }
        Ok(())
    }

    /// Leaves only those that are heeded.
    fn apply_controls(&mut self, turn: Turn) -> Result<()> {
        let outlasts_game = self.waits_at_end && self.replayer.is_some();
        self.requests.controls.retain(|control| match control {
            Control::TickHz(_) => true,
            _ if turn.aside_from.is_some() => false,
            Control::Quit => !outlasts_game,
            // A recording holds its pauses as ticks, and nothing would end them in a replay.
            _ => !(turn.is_dictated && control.is_about_time()),
        });
        for index in 0..self.requests.controls.len() {
            self.apply(self.requests.controls[index])?;
        }
        Ok(())
    }

    fn fail(&mut self, cause: Error) -> Error {
        self.finished = !self.survives_failure();
        let recorder = self.recorder.take_if(|_| self.finished);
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

pub(crate) fn panic_message(payload: &(dyn Any + Send)) -> String {
    let literal = payload.downcast_ref::<&str>().copied();
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    literal.or(formatted).unwrap_or("no message").to_owned()
}
