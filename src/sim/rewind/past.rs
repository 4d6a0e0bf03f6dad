//! All that a simulation keeps so that it can go back.

use std::sync::Arc;

use super::keyframes::{Keyframes, Kind};
use super::log::Log;
use super::options::Rewind;
use crate::id::Lineage;
use crate::input::{Input, Saved};
use crate::inspection::{SaveScene, Trail};
use crate::sim::state::State;

pub(in crate::sim) struct Past<G> {
    pub options: Rewind,
    pub log: Log,
    pub(super) keyframes: Keyframes<G>,
    /// The new ticks since the last keyframe, and a measure of their cost.
    pub(super) unkept: (u64, usize),
    /// That of the world when a keyframe was last due.
    pub(super) lineage: Lineage,
    /// Whether the world or the game may have been changed since the last tick.
    pub is_edited: bool,
    /// Why there are no keyframes.
    pub(super) too_large: Option<Arc<str>>,
    /// `Some` from when ticks stop taking the user's input until they take it again.
    pub live: Option<Live>,
    pub(super) seek: Option<Seek>,
    /// While time runs backwards, how many more ticks may be run ahead of need in this step.
    pub(super) rewinding: Option<u32>,
    /// How many seeks have arrived.
    pub(super) seeks: u64,
    /// The same, and the steps backwards too.
    pub(super) jumps: u64,
    /// `jumps` at the last sample by hand.
    pub sampled_jumps: u64,
    /// Of the body that the viewer has selected.
    pub(super) trail: Option<Trail>,
    /// To be called once no seek is under way.
    pub(super) save_scene: Option<SaveScene>,
    /// For the viewer to show.
    pub(super) notice: Option<Arc<str>>,
    /// Whether something that a frame shows has changed outside a tick.
    pub has_news: bool,
}

/// What does not go back in time.
#[derive(Debug)]
pub(in crate::sim) struct Live {
    /// The devices as they really stand.
    pub input: Input,
    /// The latest saved values, unless they are a recording's.
    pub saved: Option<Saved>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Seek {
    pub to: u64,
    /// The keyframe that it began at.
    pub from: u64,
    pub then_take_over: bool,
}

impl<G> Past<G> {
    pub(super) fn new(options: Rewind, clone_game: fn(&G) -> G, tick: u64) -> Self {
        let mut log = Log::default();
        log.end = tick;
        Self {
            options,
            log,
            keyframes: Keyframes::new(clone_game),
            unkept: (0, 0),
            lineage: Lineage::UNBOUND,
            is_edited: false,
            too_large: None,
            live: None,
            seek: None,
            rewinding: None,
            seeks: 0,
            jumps: 0,
            sampled_jumps: 0,
            trail: None,
            save_scene: None,
            notice: None,
            has_news: false,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.keyframes.bytes() + self.log.bytes()
    }

    /// Adds a keyframe, and leaves room for the next. The run stands at `present`.
    pub(super) fn keep(&mut self, state: Box<State<G>>, kind: Kind, bytes: usize, present: u64) {
        let newest = state.ticks;
        self.keyframes.insert(state, kind, bytes);
        self.make_room(bytes, newest, present);
    }

    /// Frees `room` of the budget, but spares the keyframe at `newest`.
    pub(super) fn make_room(&mut self, room: usize, newest: u64, present: u64) {
        let budget = self.options.budget;
        // A step backwards needs what comes before the present.
        let behind = present.saturating_sub(self.rewinding.is_some().into());
        let focus = self.seek.map_or(behind, |seek| seek.to);
        while self.log.bytes() > budget / 4 && self.forget_first(focus.min(present)) {}
        let left = budget.saturating_sub(self.log.bytes() + room);
        while self.keyframes.thin(focus, newest, left) {}
        while self.bytes() > budget && self.forget_first(focus.min(present)) {}
    }

    fn forget_first(&mut self, needed: u64) -> bool {
        let first = self.keyframes.forget_first(needed);
        first.map(|tick| self.log.forget_up_to(tick)).is_some()
    }
}
