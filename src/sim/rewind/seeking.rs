//! Reaching another tick.

use super::keyframes::Kind;
use super::past::Seek;
use crate::control::Control;
use crate::error::{Error, Result, warn};
use crate::sim::pause::Pause;
use crate::sim::state::State;
use crate::sim::{Game, Simulation};
use crate::world::World;

/// Enough for the halvings of any gap. It bounds the waste where a small budget undoes the work.
const MOST_AHEAD: u32 = 16;

/// Whether there is a tick to run aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Errand {
    /// The run cannot go on before it.
    Urgent,
    /// It is for when there is time.
    Spare,
}

impl<G: Game> Simulation<G> {
    /// Goes to the state after `tick`. The ticks on the way emit nothing.
    ///
    /// Later steps take their recorded input and ignore any other, until the run is back at its
    /// latest tick or is [taken over](Self::take_over). In a replay, `tick` may be one that has not
    /// been played yet. A run that has quit or failed goes on again.
    ///
    /// # Errors
    /// The run [keeps no history](Self::set_rewind), `tick` is outside it, or a tick fails.
    pub fn seek(&mut self, tick: u64) -> Result<()> {
        self.keep_edits();
        let status = self.rewind_status().ok_or_else(Control::no_history)?;
        let too_large = self.past.as_ref().and_then(|past| past.too_large.as_ref());
        let problem = match too_large {
            Some(why) if tick != self.ticks => format!("cannot be reached: {why}"),
            _ if !(status.first..=status.last).contains(&tick) => {
                let (first, last) = (status.first, status.last);
                format!("is outside the history, which is from tick {first} to {last}")
            }
            _ => {
                self.begin_seek(tick);
                return self.finish_seek();
            }
        };
        Err(Error::invalid(format!("tick {tick}"), problem))
    }

    /// Forgets every later tick, and ends any replay, so that the next step takes new input. That
    /// step also sees the keys that are held now, and the latest saved values. A recording follows.
    ///
    /// A run that keeps no history is left as it is.
    pub fn take_over(&mut self) {
        let Some(past) = &mut self.past else {
            return;
        };
        past.rewinding = None;
        if let Some(seek) = &mut past.seek {
            seek.then_take_over = true;
            return;
        }
        self.note_input(&[]);
        self.record_way_back();
        if self.replayer.take().is_some() {
            // The saved values are the recording's, which must not replace the player's.
            self.store = None;
        }
        if let Some(past) = &mut self.past {
            past.log.forget_after(self.ticks);
            past.keyframes.forget_after(self.ticks);
            past.trail
                .iter_mut()
                .for_each(|it| it.forget_after(self.ticks));
            (past.notice, past.has_news) = (None, true);
            // The last keyframe may be far back.
            past.unkept.1 = usize::MAX / 2;
        }
    }

    /// Applies a control that needs a history.
    pub(in crate::sim) fn travel(&mut self, control: Control) -> Result<()> {
        let past = self.past.as_mut().ok_or_else(Control::no_history)?;
        past.has_news = true;
        match control {
            Control::Seek(tick) => self.begin_seek(tick),
            Control::StepBack => {
                let from = past.seek.map_or(self.ticks, |seek| seek.to);
                self.begin_seek(from.saturating_sub(1));
            }
            Control::Rewinding(on) => past.rewinding = on.then_some(MOST_AHEAD),
            Control::TakeOver => self.take_over(),
            _ => {}
        }
        Ok(())
    }

    /// Gives up any seek that is under way, and stops rewinding.
    pub(crate) fn stay(&mut self) {
        if let Some(past) = &mut self.past {
            (past.seek, past.rewinding) = (None, None);
        }
    }

    /// How often it has arrived at another tick, or stepped backwards.
    pub(crate) fn jumps(&self) -> u64 {
        self.past.as_ref().map_or(0, |past| past.jumps)
    }

    pub(crate) fn is_seeking(&self) -> bool {
        self.past.as_ref().is_some_and(|past| past.seek.is_some())
    }

    pub(crate) fn is_rewinding(&self) -> bool {
        (self.past.as_ref()).is_some_and(|past| past.rewinding.is_some())
    }

    /// Whether the history has a tick before this one.
    pub(crate) fn can_step_back(&self) -> bool {
        let first = self.past.as_ref().and_then(|past| past.keyframes.first());
        first.is_some_and(|first| first < self.ticks)
    }

    /// One step of time running backwards. There must be no urgent errand.
    pub(crate) fn step_back(&mut self) {
        self.jump(self.ticks - 1);
        if let Some(past) = &mut self.past {
            past.rewinding = Some(MOST_AHEAD);
        }
    }

    pub(crate) fn errand(&self) -> Option<Errand> {
        let past = self.past.as_ref()?;
        if past.seek.is_some() || past.save_scene.is_some() {
            return Some(Errand::Urgent);
        }
        let Some(allowed) = past.rewinding else {
            return self.missing_from_trail().map(|_| Errand::Spare);
        };
        past.keyframes.next_needed(self.ticks)?;
        match past.keyframes.get(self.ticks - 1) {
            None => Some(Errand::Urgent),
            Some(_) => (allowed > 0).then_some(Errand::Spare),
        }
    }

    /// Does the most urgent errand: at most one tick, or the jump that ends a seek.
    pub(crate) fn run_errand(&mut self) -> Result<()> {
        self.requests.begin_tick();
        let Some(past) = &mut self.past else {
            return Ok(());
        };
        let goal = if let Some(seek) = past.seek {
            if past.keyframes.get(seek.to).is_some() {
                self.arrive(seek);
                return Ok(());
            }
            // Going by halves leaves what the next step back needs.
            past.keyframes.next_needed(seek.to + 1)
        } else if let Some(save) = past.save_scene.take() {
            past.notice = Some(save(&self.world, self.ticks).into());
            past.has_news = true;
            None
        } else if let Some(allowed) = &mut past.rewinding {
            *allowed = allowed.saturating_sub(1);
            past.keyframes.next_needed(self.ticks)
        } else {
            return self.extend_trail();
        };
        goal.map_or(Ok(()), |goal| self.run_towards(goal, Kind::Scratch))
    }

    pub(in crate::sim) fn finish_seek(&mut self) -> Result<()> {
        while self.is_seeking() {
            self.run_errand()?;
        }
        Ok(())
    }

    /// Whether a tick that fails leaves the run paused before it, and does not end it.
    pub(in crate::sim) fn survives_failure(&self) -> bool {
        let has_keyframes = (self.past.as_ref()).is_some_and(|it| it.keyframes.first().is_some());
        has_keyframes && self.waits_at_end && self.replayer.is_some()
    }

    /// Gives up the half-done `tick`, and heads for the one before.
    pub(in crate::sim) fn turn_back(&mut self, tick: u64, failure: &Error) {
        self.pause = Pause::STOPPED;
        if let Some(past) = &mut self.past {
            let notice = Some(failure.to_string().into());
            if std::mem::replace(&mut past.notice, notice.clone()) != notice {
                warn(failure);
            }
            past.rewinding = None;
            past.trail
                .iter_mut()
                .for_each(|it| it.forget_after(tick - 1));
        }
        self.begin_seek(tick - 1);
    }

    /// After a tick that is played again: takes over what was then changed by hand.
    pub(in crate::sim) fn repeat_edits(&mut self) {
        if let Some(past) = &self.past
            && let Some((state, Kind::Edited)) = past.keyframes.get(self.ticks)
        {
            self.exchange(&mut state.clone_with(past.keyframes.clone_game));
        }
    }

    /// Tells the recording if the run has gone back and is to stay there.
    pub(in crate::sim) fn record_way_back(&mut self) {
        if let Some(mut recorder) = self.recorder.take() {
            if self.is_in_past() {
                recorder.back(self.ticks, self.subject());
            }
            self.recorder = Some(recorder);
        }
    }

    /// The memory that a keyframe of these takes.
    pub(super) fn state_bytes(world: &World, game: &G) -> usize {
        size_of::<State<G>>() + world.clone_bytes() + game.heap_bytes()
    }

    /// Runs one tick aside, from the last keyframe before `goal`. There it becomes one of `kind`.
    pub(super) fn run_towards(&mut self, goal: u64, kind: Kind) -> Result<()> {
        let past = self.past.as_mut();
        let fetched = past.and_then(|past| past.keyframes.fetch(goal, &[Kind::Passing]));
        let Some((mut state, known_bytes)) = fetched else {
            return Ok(());
        };
        let present = self.ticks;
        if state.ticks < goal {
            self.exchange(&mut state);
            let ran = self.run_aside(present);
            self.exchange(&mut state);
            self.requests.begin_tick();
            if let Err(failure) = ran {
                return self.give_up(state.ticks, failure);
            }
        }
        let kind = if state.ticks == goal {
            kind
        } else {
            Kind::Passing
        };
        if let Some(past) = &mut self.past {
            match known_bytes.filter(|_| kind == Kind::Passing) {
                Some(bytes) => past.keyframes.insert(state, kind, bytes),
                None => {
                    // A world that has been stepped has the solver's scratch space; a clone does not.
                    let mut bytes = Self::state_bytes(&state.world, &state.game);
                    match kind {
                        Kind::Passing => bytes *= 2,
                        _ => state.world = state.world.clone(),
                    }
                    past.keep(state, kind, bytes, present);
                }
            }
        }
        Ok(())
    }

    fn give_up(&mut self, tick: u64, failure: Error) -> Result<()> {
        if !self.finished {
            self.turn_back(tick, &failure);
            return Ok(());
        }
        self.past.iter_mut().for_each(|past| past.seek = None);
        Err(failure)
    }

    /// A tick outside the history stands for the nearest one in it.
    fn begin_seek(&mut self, tick: u64) {
        self.keep_edits();
        let (Some(status), Some(past)) = (self.rewind_status(), &mut self.past) else {
            return;
        };
        let to = tick.clamp(status.first, status.last);
        past.keyframes.halt();
        let from = past.keyframes.last_up_to(to);
        past.seek = from.filter(|_| to != self.ticks).map(|from| Seek {
            to,
            from,
            then_take_over: false,
        });
        self.finished &= past.seek.is_none();
    }

    fn arrive(&mut self, seek: Seek) {
        self.jump(seek.to);
        if let Some(past) = &mut self.past {
            (past.seek, past.seeks) = (None, past.seeks + 1);
        }
        if seek.then_take_over {
            self.take_over();
        }
        self.wait_if_at_end();
    }

    /// Makes the keyframe at `tick` the present.
    fn jump(&mut self, tick: u64) {
        self.requests.begin_tick();
        self.note_input(&[]);
        let used_up = [Kind::Scratch, Kind::Passing];
        let past = self.past.as_mut();
        let Some((mut state, _)) = past.and_then(|past| past.keyframes.fetch(tick, &used_up))
        else {
            return;
        };
        self.exchange(&mut state);
        let (old, new) = (&state.lasting, &self.lasting);
        (new.loops).seek_from(&old.loops, tick, &mut self.requests.sounds.list);
        if new.time_scale != old.time_scale {
            let scale = new.time_scale.unwrap_or(1.0);
            self.requests.controls.push(Control::TimeScale(scale));
        }
        self.status = self.game.status();
        self.mix_sound(std::time::Duration::ZERO);
        self.note_trail();
        if let Some(past) = &mut self.past {
            past.jumps += 1;
        }
    }
}
