//! Packs rapier's contacts in memory, which changes no result.
//!
//! rapier allocates each pair's manifolds apart, with room for four. A clone has them side by side
//! with no room to spare, and a step over that is about a tenth faster.

use super::rapier::Rapier;

/// Fewer pairs than this fit in the processor's cache anyway.
const LEAST_PAIRS: usize = 2000;
/// A packing takes about half a step, so there are at least this many steps between two.
const LEAST_STEPS: usize = 50;
/// With more pairs than this for each awake body, most are asleep, and a packing would take as long
/// as many steps.
const MOST_PAIRS_A_BODY: usize = 12;

/// What has happened since the last packing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Packing {
    steps: usize,
    /// How many contacts began or ended.
    changes: usize,
}

impl Packing {
    pub(super) fn note_step(&mut self, changes: usize) {
        self.steps = self.steps.saturating_add(1);
        self.changes = self.changes.saturating_add(changes);
    }

    /// Packs the contacts of a world with so many `awake` bodies, if that is worth it.
    pub(super) fn pack_if_due(&mut self, rapier: &mut Rapier, awake: usize) {
        let pairs = rapier.narrow_phase.contact_pairs().size_hint().0;
        if self.steps >= LEAST_STEPS
            && (LEAST_PAIRS..=MOST_PAIRS_A_BODY * awake).contains(&pairs)
            && self.changes > pairs / 4
        {
            rapier.narrow_phase = rapier.narrow_phase.clone();
            *self = Self::default();
        }
    }
}
