//! A check of a large world's state whose cost follows what changed, which that of
//! [`World::state_hash`] cannot. Recordings store it, so it must never change.
//!
//! It is the wrapping sum of one 64-bit FNV-1a hash for each body, and one for the generator.

use std::hash::Hasher;

use fnv::FnvHasher;

use crate::snapshot::{Epoch, Revision, Snapshot};
use crate::world::World;
use crate::world::hash::write_motion;

#[derive(Debug, Default)]
pub(super) struct Digest {
    /// What `hashes` is up to date with.
    seen: (Epoch, Revision),
    /// By slot. That of an empty one is zero.
    hashes: Vec<u64>,
    sum: u64,
}

impl Digest {
    pub(super) fn of(&mut self, world: &World) -> u64 {
        let snapshot = world.snapshot();
        if self.seen.0 != snapshot.epoch() {
            self.hashes.clear();
            (self.seen.1, self.sum) = (Revision::default(), 0);
        }
        self.hashes.resize(snapshot.infos().len(), 0);
        snapshot.for_each_changed(self.seen.1, |slot| {
            let hash = hash_of(snapshot, slot);
            let old = std::mem::replace(&mut self.hashes[slot], hash);
            self.sum = self.sum.wrapping_sub(old).wrapping_add(hash);
        });
        self.seen = (snapshot.epoch(), snapshot.revision());
        let mut generator = FnvHasher::default();
        generator.write(&world.rng_state().to_le_bytes());
        self.sum.wrapping_add(generator.finish())
    }
}

fn hash_of(snapshot: &Snapshot, slot: usize) -> u64 {
    let Some(info) = &snapshot.infos()[slot] else {
        return 0;
    };
    let (motion, mut hash) = (snapshot.motions()[slot], FnvHasher::default());
    hash.write(&info.order.to_le_bytes());
    let vectors = [motion.position, motion.rotation, motion.velocity];
    write_motion(&mut hash, vectors, motion.spin);
    hash.write(&[u8::from(snapshot.awake().contains(slot))]);
    hash.finish()
}
