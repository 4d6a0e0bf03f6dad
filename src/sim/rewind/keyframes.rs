//! The states from which a seek runs on: which to make next, and which to give up.

use crate::memory::{Claim, Ledger};
use crate::sim::state::State;

/// A keyframe goes if the gap that it leaves is less than this share of its distance from the
/// present, whatever the budget. Its memory is then used again, which is cheaper than new pages.
const NEEDLESS: f32 = 1.0 / 32.0;
/// Beyond this many ticks from the present all gaps count alike, which bounds the slowest seek.
const FAR: u64 = 3072;
/// Thinning looks at them all.
const MOST_KEYFRAMES: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Regular,
    /// The state was changed between two ticks, so no run from an earlier keyframe arrives at it.
    Edited,
    /// Made for a seek, which uses it up.
    Scratch,
    /// On its way to a later tick.
    Passing,
}

struct Keyframe<G> {
    /// That of the state, kept here so that a search stays in the cache.
    tick: u64,
    kind: Kind,
    /// What it does not share with other states.
    bytes: usize,
    /// What it does share. A passing one has no claim, since it changes with every tick.
    claim: Option<Claim>,
    /// How much its claim added to the ledger.
    claimed_bytes: usize,
    state: Box<State<G>>,
}

impl<G> Keyframe<G> {
    fn set_kind(&mut self, kind: Kind, ledger: &Ledger) {
        self.kind = kind;
        if kind != Kind::Passing && self.claim.is_none() {
            let before = ledger.bytes();
            self.claim = Some(ledger.claim(self.tick, |census| self.state.count_shared(census)));
            self.claimed_bytes = ledger.bytes().saturating_sub(before);
        }
    }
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

    /// One that is there already stays, unless `state` was edited.
    pub(super) fn insert(&mut self, state: Box<State<G>>, kind: Kind, bytes: usize) {
        let tick = state.ticks;
        if self.get(tick).is_some() {
            if kind != Kind::Edited {
                return;
            }
            self.remove(self.after(tick) - 1);
        }
        self.own_bytes += bytes;
        let mut keyframe = Keyframe {
            tick,
            kind,
            bytes,
            claim: None,
            claimed_bytes: 0,
            state,
        };
        keyframe.set_kind(kind, &self.shared);
        self.list.insert(self.after(tick), keyframe);
    }

    /// The last one at or before `tick`. It is taken out if it is of a kind in `used_up`, and comes
    /// with its size then; any other is cloned.
    pub(super) fn fetch(
        &mut self,
        tick: u64,
        used_up: &[Kind],
    ) -> Option<(Box<State<G>>, Option<usize>)> {
        let index = self.after(tick).checked_sub(1)?;
        let found = &self.list[index];
        Some(if index > 0 && used_up.contains(&found.kind) {
            let taken = self.remove(index);
            (taken.state, Some(taken.bytes))
        } else {
            (Box::new(found.state.clone_with(self.clone_game)), None)
        })
    }

    /// Lets the next seek start from wherever the last one had got to.
    pub(super) fn halt(&mut self) {
        let passing = self.list.iter_mut().filter(|it| it.kind == Kind::Passing);
        passing.for_each(|it| it.set_kind(Kind::Scratch, &self.shared));
    }

    /// Where one is most needed, for time to run backwards from `tick`: halfway through the nearest
    /// gap that is longer than the way to it. Each step back then costs half a tick for each halving
    /// of a gap, spread evenly, and the halves are there when they are reached.
    pub(super) fn next_needed(&self, tick: u64) -> Option<u64> {
        let earlier = self.list[..self.after(tick.checked_sub(1)?)].iter().rev();
        let mut end = tick;
        for start in earlier.filter(|it| it.kind != Kind::Passing) {
            let gap = end - start.tick;
            if gap > 1 + (tick - end) {
                return Some(start.tick + gap / 2);
            }
            end = start.tick;
        }
        None
    }

    /// Gives up the one that is least missed from `focus` or from the latest, if it is needless or
    /// they take more than `budget`.
    /// Those that work in hand stands on are spared: `newest`, and the last before `focus`.
    pub(super) fn thin(&mut self, focus: u64, newest: u64, budget: usize) -> bool {
        let list = &self.list;
        let latest = list.last().map_or(0, |it| it.tick);
        let before = &list[..self.after(focus)];
        let settled = before.iter().rfind(|it| it.kind != Kind::Passing);
        let spared = [before.last(), settled].map(|it| it.map_or(newest, |it| it.tick));
        // What seeks leave behind must not crowd out the keyframes that later ones start from.
        let is_scratch = |kind: Kind| matches!(kind, Kind::Scratch | Kind::Passing);
        let scratch = list.iter().filter(|it| is_scratch(it.kind));
        let scratch_bytes: usize = scratch.map(|it| it.bytes + it.claimed_bytes).sum();
        let has_much_scratch = scratch_bytes > budget / 4;
        let loss = |index: usize| {
            let Keyframe { tick, kind, .. } = list[index];
            let end = list.get(index + 1).map_or(tick, |next| next.tick);
            let distance = (tick.abs_diff(focus).min(latest - tick) + 1).min(FAR);
            let may_go = kind != Kind::Edited && tick != newest && !spared.contains(&tick);
            may_go.then(|| (index, (end - list[index - 1].tick) as f32 / distance as f32))
        };
        let must = self.bytes() > budget || list.len() > MOST_KEYFRAMES;
        let waits = |index: usize| must && has_much_scratch && !is_scratch(list[index].kind);
        let candidates = (1..list.len()).filter_map(loss);
        let least = candidates.min_by(|a, b| waits(a.0).cmp(&waits(b.0)).then(a.1.total_cmp(&b.1)));
        let gone = least.filter(|(_, loss)| must || *loss < NEEDLESS);
        gone.map(|(index, _)| self.remove(index)).is_some()
    }

    /// Gives up the first, unless `focus` needs it, and says where they now begin.
    pub(super) fn forget_first(&mut self, focus: u64) -> Option<u64> {
        let second = self.list.get_mut(1).filter(|it| it.tick <= focus)?;
        second.set_kind(Kind::Regular, &self.shared);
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
