//! States that are being resimulated towards another tick.

use crate::sim::{Game, State};

/// Enough for each halving of a long gap between keyframes to have a seek of its own.
const MOST_SUSPENDED: usize = 16;

/// A copy of a keyframe, which its owner steps with recorded input until it reaches `target`.
pub(crate) struct Seek<G> {
    pub state: Box<State<G>>,
    target: u64,
    bytes: usize,
}

impl<G: Game> Seek<G> {
    pub(super) fn new(state: State<G>, target: u64, bytes: usize) -> Self {
        Self {
            state: Box::new(state),
            target,
            bytes,
        }
    }

    /// A world that is stepped also has the solver's scratch space, which a keyframe does not.
    pub(super) fn bytes_for(keyframe: &State<G>) -> usize {
        2 * keyframe.clone_bytes()
    }

    pub(crate) fn has_arrived(&self) -> bool {
        self.state.tick == self.target
    }
}

/// Seeks between two of their ticks, the least recently run first. While time runs backwards there
/// are several, because a keyframe that is needed soon comes before one that is needed later.
pub(super) struct SuspendedSeeks<G>(Vec<Seek<G>>);

impl<G> SuspendedSeeks<G> {
    pub(super) fn new() -> Self {
        Self(Vec::new())
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|seek| seek.bytes).sum()
    }

    /// The latest tick at or before `tick` that one of them stands at.
    pub(super) fn last_up_to(&self, tick: u64) -> Option<u64> {
        let ticks = self.0.iter().map(|seek| seek.state.tick);
        ticks.filter(|at| *at <= tick).max()
    }

    /// Takes out the one that stands at `tick`, and gives it a new `target`.
    pub(super) fn resume(&mut self, tick: u64, target: u64) -> Option<Seek<G>> {
        let index = self.0.iter().position(|seek| seek.state.tick == tick)?;
        let seek = self.0.remove(index);
        Some(Seek { target, ..seek })
    }

    /// Drops older ones if they all would take more than `budget`.
    pub(super) fn push(&mut self, seek: Seek<G>, budget: usize) {
        self.0.push(seek);
        while self.0.len() > 1 && (self.0.len() > MOST_SUSPENDED || self.bytes() > budget) {
            self.0.remove(0);
        }
    }

    pub(super) fn drop_from(&mut self, tick: u64) {
        self.0.retain(|seek| seek.state.tick < tick);
    }

    pub(super) fn drop_before(&mut self, tick: u64) {
        self.0.retain(|seek| seek.state.tick >= tick);
    }
}
