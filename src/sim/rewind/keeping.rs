//! Keeping the history as ticks run.

use std::sync::Arc;

use super::keyframes::Kind;
use super::options::{Rewind, RewindStatus};
use super::past::{Live, Past};
use crate::control::Control;
use crate::error::warn;
use crate::input::{Input, InputEvent, Message, Saved};
use crate::sim::{Game, Simulation};

/// A keyframe is made once the ticks since the last have cost as much as this many would with
/// every body awake. Making and dropping one costs a little more than one of those.
const SPACING: usize = 24;
const LONGEST_SPACING: u64 = 256;
/// What a tick or a clone costs besides its bodies, in bodies.
const OVERHEAD: usize = 32;
/// A seek stands on a few keyframes, and the input may take a quarter of the budget.
const LEAST_KEYFRAMES: usize = 8;

impl<G: Game + Clone> Simulation<G> {
    /// Keeps the history from this tick on, so that the run can [go back](Self::seek). A runner, a
    /// harness or a window that is given the simulation can too. A second call changes the options.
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
    pub fn set_rewind(&mut self, rewind: Rewind) {
        if let Some(past) = &mut self.past {
            past.options = rewind;
            return;
        }
        self.past = Some(Box::new(Past::new(rewind, G::clone, self.ticks)));
        self.keep_keyframe(Kind::Regular, None);
    }
}

impl<G: Game> Simulation<G> {
    /// The ticks that the run can go to, if it [keeps its history](Self::set_rewind).
    pub fn rewind_status(&self) -> Option<RewindStatus> {
        let past = self.past.as_ref()?;
        let recorded = self.replayer.as_ref().map_or(0, |it| it.last_tick());
        Some(RewindStatus {
            first: past.keyframes.first().unwrap_or(self.ticks),
            last: past.log.end.max(recorded),
            seeking: past.seek.map(|seek| {
                let reached = past.keyframes.last_up_to(seek.to).unwrap_or(seek.from);
                reached.saturating_sub(seek.from) as f32 / (seek.to - seek.from).max(1) as f32
            }),
            bytes: past.bytes(),
            viewer_key: past.options.viewer_key,
            jumps: past.jumps,
            continuity: (past.seeks, self.lasting.cuts),
        })
    }

    /// Whether there has been a seek since this was last asked.
    pub(crate) fn take_rewound(&mut self) -> bool {
        let past = self.past.as_mut();
        past.is_some_and(|past| {
            std::mem::replace(&mut past.sampled_jumps, past.jumps) != past.jumps
        })
    }

    /// Whether the next tick has run before.
    pub(crate) fn is_in_past(&self) -> bool {
        (self.past.as_ref()).is_some_and(|past| self.ticks < past.log.end)
    }

    /// Notes what the user did while no tick takes it, so that the next one that does is told
    /// what is held by then.
    pub(crate) fn note_input(&mut self, events: &[InputEvent]) {
        let Some(past) = &mut self.past else {
            return;
        };
        let live = past.live.get_or_insert_with(|| match self.replayer {
            Some(_) => Live {
                input: Input::default(),
                saved: None,
            },
            None => Live {
                input: self.input.clone(),
                saved: Some(self.saved.clone()),
            },
        });
        events.iter().for_each(|event| live.input.apply(*event));
        live.input.begin();
    }

    /// The saved values, which do not go back in time.
    pub(crate) fn latest_saved(&self) -> &Saved {
        let live = self.past.as_ref().and_then(|past| past.live.as_ref());
        live.and_then(|live| live.saved.as_ref())
            .unwrap_or(&self.saved)
    }

    /// Begins a tick's input with what brings the devices and the saved values up to date. `events`
    /// will follow.
    pub(in crate::sim) fn catch_up(&mut self, events: &[InputEvent]) {
        let Some(mut live) = self.past.as_mut().and_then(|past| past.live.take()) else {
            return;
        };
        // The key that held the rewind must not be pressed only to be released.
        let releases = events.iter().filter(|event| event.is_release());
        releases.for_each(|event| live.input.apply(*event));
        self.input
            .events_to(&live.input, &mut self.tick_input.events);
        if let Some(saved) = &live.saved {
            let saves = self.saved.saves_to(saved).map(Message::Save);
            self.tick_input.messages.extend(saves);
        }
    }

    /// Keeps what was changed by hand since the last tick. It ends any future.
    pub(in crate::sim) fn keep_edits(&mut self) {
        if (self.past.as_mut()).is_some_and(|past| std::mem::take(&mut past.is_edited)) {
            if self.is_in_past() {
                self.take_over();
            }
            self.lasting.cuts += 1;
            self.keep_keyframe(Kind::Edited, None);
        }
    }

    /// Follows what a tick has asked of the run. Unless it `is_heard`, only its loops are left.
    pub(in crate::sim) fn keep_effects(&mut self, is_heard: bool) {
        let (lasting, requests) = (&mut self.lasting, &mut self.requests);
        for control in &requests.controls {
            if let Control::TimeScale(scale) = control {
                lasting.time_scale = Some(*scale);
            }
        }
        let orders = &mut requests.sounds.list;
        if !orders.is_empty() {
            let old = (!is_heard).then(|| lasting.loops.clone());
            lasting.loops.follow(orders);
            if let Some(old) = old {
                orders.clear();
                lasting.loops.change_from(&old, orders);
            }
        }
        if !is_heard {
            requests.cues.forget_last_tick();
            requests.effects.forget_last_tick();
        }
    }

    /// Whether a tick that has run before is heard when it is played again.
    pub(in crate::sim) fn repeats_effects(&self) -> bool {
        (self.past.as_ref()).is_some_and(|past| past.options.repeat_effects)
    }

    /// Makes a keyframe of a new tick, if one is due. `aside_from` is where the run stands, if the
    /// tick ran aside.
    pub(in crate::sim) fn keep_tick(&mut self, aside_from: Option<u64>) {
        let Some(past) = &mut self.past else {
            return;
        };
        let (snapshot, (ticks, work)) = (self.world.snapshot(), &mut past.unkept);
        (*ticks, *work) = (*ticks + 1, *work + snapshot.awake().len() + OVERHEAD);
        // Bodies that doze off in turns should not stretch the spacing.
        let slots = snapshot.infos().len() * 7 / 8;
        // What the latest keyframe shares is not counted, so it must not stay on an earlier level.
        let is_new_world = self.world.lineage() != past.lineage;
        if is_new_world || *work >= SPACING * (slots + OVERHEAD) || *ticks >= LONGEST_SPACING {
            self.keep_keyframe(Kind::Regular, aside_from);
        } else if past.bytes() > past.options.budget {
            past.make_room(0, self.ticks, aside_from.unwrap_or(self.ticks));
        }
    }

    /// Starts the history again from the present state.
    pub(in crate::sim) fn begin_history(&mut self) {
        if let Some(past) = &mut self.past {
            **past = Past::new(past.options, past.keyframes.clone_game, self.ticks);
            self.keep_keyframe(Kind::Regular, None);
        }
    }

    fn keep_keyframe(&mut self, kind: Kind, aside_from: Option<u64>) {
        let bytes = Self::state_bytes(&self.world, &self.game);
        let Some(mut past) = self.past.take() else {
            return;
        };
        past.unkept = (0, 0);
        past.lineage = self.world.lineage();
        if bytes <= past.options.budget / LEAST_KEYFRAMES {
            if past.too_large.take().is_some() {
                past.log.forget_up_to(self.ticks);
            }
            let state = Box::new(self.state(past.keyframes.clone_game));
            past.keep(state, kind, bytes, aside_from.unwrap_or(self.ticks));
        } else if aside_from.is_none() {
            past.keyframes.clear();
            past.log.forget_up_to(self.ticks);
            past.seek = None;
            if past.too_large.is_none() {
                let message = too_large(bytes, past.options.budget);
                warn(&message);
                past.too_large = Some(message);
            }
        }
        self.past = Some(past);
    }
}

fn too_large(bytes: usize, budget: usize) -> Arc<str> {
    let size = |bytes: usize| match bytes >> 20 {
        0 => format!("{} kB", bytes.div_ceil(1 << 10)),
        _ => format!("{:.1} MB", bytes as f64 / f64::from(1 << 20)),
    };
    let message = format!(
        "the world is too large to rewind: one keyframe takes {}, and {LEAST_KEYFRAMES} must \
         fit in the rewind budget of {}",
        size(bytes),
        size(budget)
    );
    message.into()
}
