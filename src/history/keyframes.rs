//! The states from which a seek runs on: which to make next, and which to give up.

use std::cmp::Ordering;

use crate::memory::{Claim, Ledger};
use crate::sim::State;

/// A keyframe is dropped, whatever the budget, if the gap that it leaves is less than this share of
/// its distance from the present. Reusing its memory is cheaper than touching new pages.
const NEEDLESS: f32 = 1.0 / 32.0;
/// Beyond this many ticks from the present all gaps count alike, which bounds the slowest seek.
const FAR: u64 = 3072;
/// Thinning takes time in proportion to their number.
const MOST_KEYFRAMES: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Regular,
    /// The state was changed between two ticks, so no run from an earlier keyframe arrives at it.
    Edited,
    /// Left behind by a seek, for a step back to use up.
    Scratch,
}

struct Keyframe<G> {
    /// The state's tick, kept here so that a search stays in the cache.
    tick: u64,
    kind: Kind,
    /// The memory that it does not share with other states.
    bytes: usize,
    /// Keeps the memory that it does share counted in the ledger.
    _claim: Claim,
    /// How much its claim added to the ledger.
    claimed_bytes: usize,
    state: Box<State<G>>,
}

/// In the order of their ticks, at most one for each.
pub(super) struct Keyframes<G> {
    list: Vec<Keyframe<G>>,
    own_bytes: usize,
    shared: Ledger,
    pub clone_game: fn(&G) -> G,
}

impl<G> Keyframes<G> {
    pub(super) fn new(clone_game: fn(&G) -> G) -> Self {
        Self {
            list: Vec::new(),
            own_bytes: 0,
            shared: Ledger::default(),
            clone_game,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.own_bytes + self.shared.bytes()
    }

    pub(super) fn first(&self) -> Option<u64> {
        Some(self.list.first()?.tick)
    }

    /// The tick of the last one at or before `tick`.
    pub(super) fn last_up_to(&self, tick: u64) -> Option<u64> {
        Some(self.list[..self.after(tick)].last()?.tick)
    }

    pub(super) fn get(&self, tick: u64) -> Option<(&State<G>, Kind)> {
        let found = self.list[..self.after(tick)].last();
        found
            .filter(|it| it.tick == tick)
            .map(|it| (&*it.state, it.kind))
    }

    /// Adds a keyframe. If its tick has one already, that stays, unless `state` was edited.
    pub(super) fn insert(&mut self, state: Box<State<G>>, kind: Kind, bytes: usize) {
        let tick = state.tick;
        if self.get(tick).is_some() {
            if kind != Kind::Edited {
                return;
            }
            self.remove(self.after(tick) - 1);
        }
        self.own_bytes += bytes;
        let before = self.shared.bytes();
        let keyframe = Keyframe {
            tick,
            kind,
            bytes,
            _claim: self.shared.claim(tick, |census| state.count_shared(census)),
            claimed_bytes: self.shared.bytes().saturating_sub(before),
            state,
        };
        self.list.insert(self.after(tick), keyframe);
    }

    /// The state after `tick`. A scratch keyframe is taken out, and any other is cloned.
    pub(super) fn fetch(&mut self, tick: u64) -> Option<Box<State<G>>> {
        match self.get(tick)? {
            (_, Kind::Scratch) => Some(self.remove(self.after(tick) - 1).state),
            (state, _) => Some(Box::new(state.clone_with(self.clone_game))),
        }
    }

    /// Where a keyframe is needed next, for time to run backwards from `tick`: halfway through the
    /// nearest gap that is longer than its distance from `tick`.
    ///
    /// Halving gaps ahead of need spreads the work evenly. Each step back then costs about half a
    /// tick for each time that a regular gap must be halved.
    pub(super) fn next_needed(&self, tick: u64) -> Option<u64> {
        let earlier = &self.list[..self.after(tick.checked_sub(1)?)];
        let mut end = tick;
        for start in earlier.iter().rev() {
            let gap = end - start.tick;
            if gap > 1 + (tick - end) {
                return Some(start.tick + gap / 2);
            }
            end = start.tick;
        }
        None
    }

    /// Drops the keyframe that would be missed least, if it is needless or they all take more than
    /// `budget`. Says whether it dropped one.
    ///
    /// The one at `spared` stays, and so does the one that a seek to `focus` would start from.
    pub(super) fn thin(&mut self, focus: u64, spared: u64, budget: usize) -> bool {
        let list = &self.list;
        let latest = list.last().map_or(0, |it| it.tick);
        let seek_start = self.last_up_to(focus);
        let is_over_budget = self.bytes() > budget || list.len() > MOST_KEYFRAMES;
        // What seeks leave behind must not crowd out the keyframes that later ones start from.
        let scratch = list.iter().filter(|it| it.kind == Kind::Scratch);
        let scratch_bytes: usize = scratch.map(|it| it.bytes + it.claimed_bytes).sum();
        let drops_scratch_first = is_over_budget && scratch_bytes > budget / 4;

        let may_go = |index: &usize| {
            let Keyframe { tick, kind, .. } = list[*index];
            kind != Kind::Edited && tick != spared && Some(tick) != seek_start
        };
        let goes_last = |index: usize| drops_scratch_first && list[index].kind != Kind::Scratch;
        // The gap that it would leave, over its distance from where keyframes are needed.
        let loss = |index: usize| {
            let tick = list[index].tick;
            let end = list.get(index + 1).map_or(tick, |next| next.tick);
            let distance = (tick.abs_diff(focus).min(latest - tick) + 1).min(FAR);
            (end - list[index - 1].tick) as f32 / distance as f32
        };
        let candidates = (1..list.len()).filter(may_go);
        let ranked = candidates.map(|index| (goes_last(index), loss(index), index));
        match ranked.min_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal)) {
            Some((_, loss, index)) if is_over_budget || loss < NEEDLESS => {
                self.remove(index);
                true
            }
            _ => false,
        }
    }

    /// Drops the first, unless `focus` needs it, and says where they now begin.
    pub(super) fn forget_first(&mut self, focus: u64) -> Option<u64> {
        let second = self.list.get_mut(1).filter(|it| it.tick <= focus)?;
        second.kind = Kind::Regular;
        self.remove(0);
        self.first()
    }

    pub(super) fn forget_after(&mut self, tick: u64) {
        let later = self.list.drain(self.after(tick)..);
        self.own_bytes -= later.map(|it| it.bytes).sum::<usize>();
    }

    pub(super) fn clear(&mut self) {
        *self = Self::new(self.clone_game);
    }

    fn after(&self, tick: u64) -> usize {
        self.list.partition_point(|it| it.tick <= tick)
    }

    fn remove(&mut self, index: usize) -> Keyframe<G> {
        let keyframe = self.list.remove(index);
        self.own_bytes -= keyframe.bytes;
        keyframe
    }
}
