//! The bodies that rapier has not indexed yet.
//!
//! rapier's tree learns of a change only in a step, and telling it sooner would let a query alter
//! the result. So the colliders of bodies placed since the last step get a tree of their own.

use parking_lot::{Mutex, MutexGuard};
use rapier2d::parry::partitioning::Bvh;
use rapier2d::prelude as rp;

use crate::world::body::registry::Registry;

#[derive(Default)]
pub(crate) struct Unindexed {
    /// The slots whose record is marked.
    marked: Vec<u32>,
    /// Single colliders of fixed bodies that a cut has changed. The rest of each body stays indexed.
    colliders: Vec<rp::ColliderHandle>,
    /// Filled by the first query that needs it, so that spawning does not pay for it.
    lookup: Mutex<Lookup>,
}

#[derive(Clone, Default)]
pub(super) struct Lookup {
    /// The slots of bodies that are missing from the tree or out of date in it.
    pub(super) loose: Vec<u32>,
    /// Its leaves are colliders, since one body can be a whole map.
    pub(super) tree: Bvh,
}

impl Unindexed {
    pub(crate) fn add(&mut self, slot: usize, registry: &mut Registry) {
        if !std::mem::replace(&mut registry.records[slot].unindexed, true) {
            self.marked.push(slot as u32);
        }
        let loose = &mut self.lookup.get_mut().loose;
        if loose.last() != Some(&(slot as u32)) {
            loose.push(slot as u32);
        }
    }

    pub(crate) fn add_collider(&mut self, collider: rp::ColliderHandle) {
        if !self.colliders.contains(&collider) {
            self.colliders.push(collider);
        }
    }

    pub(crate) fn colliders(&self) -> &[rp::ColliderHandle] {
        &self.colliders
    }

    pub(crate) fn slots(&self) -> &[u32] {
        &self.marked
    }

    /// To be called after rapier's step.
    pub(crate) fn clear(&mut self, registry: &mut Registry) {
        for slot in self.marked.drain(..) {
            registry.records[slot as usize].unindexed = false;
        }
        self.colliders.clear();
        let lookup = self.lookup.get_mut();
        lookup.loose.clear();
        if !lookup.tree.is_empty() {
            lookup.tree = Bvh::new();
        }
    }

    pub(super) fn lookup(&self) -> MutexGuard<'_, Lookup> {
        self.lookup.lock()
    }
}

impl Clone for Unindexed {
    fn clone(&self) -> Self {
        Self {
            marked: self.marked.clone(),
            colliders: self.colliders.clone(),
            lookup: Mutex::new(self.lookup().clone()),
        }
    }
}
