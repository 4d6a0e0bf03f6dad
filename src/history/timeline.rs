//! The log, the keyframes and the seeks of one run, kept within one budget.

use std::sync::Arc;

use super::keyframes::{Keyframes, Kind};
use super::log::Log;
use super::options::Rewind;
use super::seek::{Seek, SuspendedSeeks};
use crate::error::warn;
use crate::id::Lineage;
use crate::sim::{Game, State};

/// A keyframe is made once the ticks since the last have cost as much as this many would with
/// every body awake. Making and dropping one costs a little more than one of those.
const SPACING: usize = 24;
/// However cheap the ticks are, a keyframe is made after this many.
const LONGEST_SPACING: u64 = 256;
/// What a tick or a clone costs besides its bodies, in bodies.
const OVERHEAD: usize = 32;
/// The budget must hold this many keyframes: a seek needs a few, and the log may take a quarter.
const LEAST_KEYFRAMES: usize = 8;

pub(crate) struct History<G> {
    pub options: Rewind,
    pub log: Log,
    keyframes: Keyframes<G>,
    seeks: SuspendedSeeks<G>,
    /// `None` if the next new tick is to get a keyframe.
    since_keyframe: Option<SinceKeyframe>,
    /// Why there are no keyframes.
    too_large: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug)]
struct SinceKeyframe {
    ticks: u64,
    /// What those ticks cost, in awake bodies.
    work: usize,
    /// The lineage of the last keyframe's world.
    lineage: Lineage,
}

/// Where keyframes are needed most.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Focus {
    /// The tick that the run stands at.
    pub present: u64,
    /// The tick that it is to stand at next, if it seeks or rewinds. Otherwise the present.
    pub wanted: u64,
}

impl Focus {
    pub(crate) fn on(present: u64) -> Self {
        let wanted = present;
        Self { present, wanted }
    }
}

impl<G: Game> History<G> {
    /// A history that begins at `state`.
    pub(crate) fn new(options: Rewind, clone_game: fn(&G) -> G, state: &State<G>) -> Self {
        let mut history = Self {
            options,
            log: Log::starting_after(state.tick),
            keyframes: Keyframes::new(clone_game),
            seeks: SuspendedSeeks::new(),
            since_keyframe: None,
            too_large: None,
        };
        history.keep_if_it_fits(state, Kind::Regular, Focus::on(state.tick));
        history
    }

    pub(crate) fn restart(&mut self, state: &State<G>) {
        *self = Self::new(self.options, self.keyframes.clone_game, state);
    }

    /// The earliest tick that can be reached. `None` while the world is too large.
    pub(crate) fn first(&self) -> Option<u64> {
        self.keyframes.first()
    }

    pub(crate) fn too_large(&self) -> Option<&Arc<str>> {
        self.too_large.as_ref()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.keyframes.bytes() + self.log.bytes() + self.seeks.bytes()
    }

    /// Whether the log is over its share of the budget, and cannot shrink while the run stands at
    /// `present`.
    pub(crate) fn is_held_back_by(&self, present: u64) -> bool {
        self.is_log_too_long() && self.keyframes.last_up_to(present) == self.first()
    }

    fn is_log_too_long(&self) -> bool {
        self.log.bytes() > self.options.budget / 4
    }

    /// Follows a tick that ran for the first time, and makes a keyframe of it if one is due.
    pub(crate) fn follow(&mut self, state: &State<G>, focus: Focus) {
        let snapshot = state.world.snapshot();
        // Bodies that fall asleep and wake in turns should not stretch the spacing.
        let bodies = snapshot.infos().len() * 7 / 8;
        let is_due = self.since_keyframe.as_mut().is_none_or(|since| {
            since.ticks += 1;
            since.work += snapshot.awake().len() + OVERHEAD;
            // What the latest keyframe shares is not counted, so it must not stay on an old level.
            since.lineage != state.world.lineage()
                || since.work >= SPACING * (bodies + OVERHEAD)
                || since.ticks >= LONGEST_SPACING
        });
        if is_due {
            self.keep_if_it_fits(state, Kind::Regular, focus);
        } else if self.bytes() > self.options.budget {
            self.make_room(0, state.tick, focus);
        }
    }

    /// Keeps the present state, which was changed by hand since its tick ran.
    pub(crate) fn keep_edit(&mut self, state: &State<G>) {
        self.keep_if_it_fits(state, Kind::Edited, Focus::on(state.tick));
    }

    /// Keeps a state that a seek has reached, for a later seek or a step back to start from.
    pub(crate) fn keep_scratch(&mut self, state: &State<G>, focus: Focus) {
        self.keep(state, Kind::Scratch, state.clone_bytes(), focus);
    }

    /// The state after `tick`, if it was changed by hand then.
    pub(crate) fn edit_at(&self, tick: u64) -> Option<State<G>> {
        let (state, kind) = self.keyframes.get(tick)?;
        (kind == Kind::Edited).then(|| state.clone_with(self.keyframes.clone_game))
    }

    pub(crate) fn has_keyframe(&self, tick: u64) -> bool {
        self.keyframes.get(tick).is_some()
    }

    /// The state after `tick`, if there is a keyframe of it.
    pub(crate) fn fetch(&mut self, tick: u64) -> Option<Box<State<G>>> {
        self.seeks.drop_from(tick);
        self.keyframes.fetch(tick)
    }

    /// Where a keyframe is needed next, for time to run backwards from `tick`.
    pub(crate) fn next_needed(&self, tick: u64) -> Option<u64> {
        self.keyframes.next_needed(tick)
    }

    /// The tick from which a seek to `target` would go on.
    pub(crate) fn nearest(&self, target: u64) -> Option<u64> {
        let suspended = self.seeks.last_up_to(target);
        self.keyframes.last_up_to(target).max(suspended)
    }

    /// The seek that has the fewest ticks to run to `target`: a suspended one, or a new one from a
    /// keyframe.
    pub(crate) fn seek(&mut self, target: u64, focus: Focus) -> Option<Seek<G>> {
        let start = self.nearest(target)?;
        if let Some(seek) = self.seeks.resume(start, target) {
            return Some(seek);
        }
        let bytes = Seek::bytes_for(self.keyframes.get(start)?.0);
        self.make_room(bytes, start, focus);
        let (keyframe, _) = self.keyframes.get(start)?;
        let state = keyframe.clone_with(self.keyframes.clone_game);
        Some(Seek::new(state, target, bytes))
    }

    /// Keeps a seek between two of its ticks.
    pub(crate) fn suspend(&mut self, seek: Seek<G>) {
        self.seeks.push(seek, self.options.budget / 4);
    }

    pub(crate) fn drop_seeks(&mut self) {
        self.seeks.drop_from(0);
    }

    pub(crate) fn forget_after(&mut self, tick: u64) {
        self.log.forget_after(tick);
        self.keyframes.forget_after(tick);
        self.drop_seeks();
        // The last keyframe that is left may be far back.
        self.since_keyframe = None;
    }

    fn keep_if_it_fits(&mut self, state: &State<G>, kind: Kind, focus: Focus) {
        self.since_keyframe = Some(SinceKeyframe {
            ticks: 0,
            work: 0,
            lineage: state.world.lineage(),
        });
        let (bytes, budget) = (state.clone_bytes(), self.options.budget);
        if bytes <= budget / LEAST_KEYFRAMES {
            if self.too_large.take().is_some() {
                self.log.forget_up_to(state.tick);
            }
            self.keep(state, kind, bytes, focus);
        } else if state.tick == focus.present {
            self.keyframes.clear();
            self.drop_seeks();
            self.log.forget_up_to(state.tick);
            if self.too_large.is_none() {
                warn(self.too_large.insert(too_large(bytes, budget)));
            }
        }
    }

    /// Adds a keyframe of `bytes`, and leaves room for the next.
    fn keep(&mut self, state: &State<G>, kind: Kind, bytes: usize, focus: Focus) {
        let keyframe = Box::new(state.clone_with(self.keyframes.clone_game));
        self.keyframes.insert(keyframe, kind, bytes);
        // Any state but the present is that of a running seek, which needs room too.
        let mut room = bytes;
        if state.tick != focus.present {
            room += Seek::bytes_for(state);
        }
        self.make_room(room, state.tick, focus);
    }

    /// Frees `room` bytes of the budget, but keeps the keyframe at `spared`.
    fn make_room(&mut self, room: usize, spared: u64, focus: Focus) {
        let budget = self.options.budget;
        let needed = focus.wanted.min(focus.present).min(spared);
        while self.is_log_too_long() && self.forget_first(needed) {}
        let left = budget.saturating_sub(self.log.bytes() + self.seeks.bytes() + room);
        while self.keyframes.thin(focus.wanted, spared, left) {}
        while self.bytes() > budget && self.forget_first(needed) {}
    }

    /// Makes the history begin at its second keyframe, unless that is after `needed`.
    fn forget_first(&mut self, needed: u64) -> bool {
        let Some(first) = self.keyframes.forget_first(needed) else {
            return false;
        };
        self.log.forget_up_to(first);
        self.seeks.drop_before(first);
        true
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
