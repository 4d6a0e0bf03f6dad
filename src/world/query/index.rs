//! Finds the colliders in a region, including those that rapier has not indexed yet.
//!
//! rapier's tree learns of a change only in a step, and telling it sooner would let a query alter
//! the result. So the colliders of bodies placed since the last step get a tree of their own.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rapier2d::parry::partitioning::Bvh;
use rapier2d::prelude as rp;

use crate::world::World;
use crate::world::body::registry::Registry;
use crate::world::rapier::{Rapier, slot_of};

/// Up to this many colliders are tried one by one, which allocates nothing.
const FEW: usize = 32;

#[derive(Default)]
pub(crate) struct Unindexed {
    /// The slots whose record is marked.
    marked: Vec<u32>,
    /// Filled by the first query that needs it, so that spawning does not pay for it.
    lookup: Mutex<Lookup>,
}

#[derive(Clone, Default)]
struct Lookup {
    /// The slots of bodies that are missing from the tree or out of date in it.
    loose: Vec<u32>,
    /// Its leaves are colliders, since one body can be a whole map.
    tree: Bvh,
}

/// A collider where it is now.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub owner: rp::RigidBodyHandle,
    pub body: &'a rp::RigidBody,
    pub handle: rp::ColliderHandle,
    pub collider: &'a rp::Collider,
    pub pose: rp::Pose,
}

impl Candidate<'_> {
    pub(crate) fn bounds(&self) -> rp::Aabb {
        self.collider.shape().compute_aabb(&self.pose)
    }
}

impl Unindexed {
    pub(crate) fn add(&mut self, slot: usize, registry: &mut Registry) {
        if !std::mem::replace(&mut registry.records[slot].unindexed, true) {
            self.marked.push(slot as u32);
        }
        let loose = &mut self.lookup_mut().loose;
        if loose.last() != Some(&(slot as u32)) {
            loose.push(slot as u32);
        }
    }

    pub(crate) fn slots(&self) -> &[u32] {
        &self.marked
    }

    /// To be called after rapier's step.
    pub(crate) fn clear(&mut self, registry: &mut Registry) {
        for slot in self.marked.drain(..) {
            registry.records[slot as usize].unindexed = false;
        }
        let lookup = self.lookup_mut();
        lookup.loose.clear();
        if !lookup.tree.is_empty() {
            lookup.tree = Bvh::new();
        }
    }

    fn lookup(&self) -> MutexGuard<'_, Lookup> {
        self.lookup.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lookup_mut(&mut self) -> &mut Lookup {
        (self.lookup.get_mut()).unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Unindexed {
    fn clone(&self) -> Self {
        Self {
            marked: self.marked.clone(),
            lookup: Mutex::new(self.lookup().clone()),
        }
    }
}

impl World {
    /// Visits at least every collider whose box passes `reaches`.
    ///
    /// The order depends on earlier queries, and one may come twice; no result may depend on that.
    pub(in crate::world) fn for_each_candidate<'a>(
        &'a self,
        reaches: impl Fn(&rp::Aabb) -> bool,
        mut visit: impl FnMut(Candidate<'a>),
    ) {
        let rapier = &self.rapier;
        let at_leaf = |leaf: u32| self.candidate(rapier.colliders.get_unknown_gen(leaf)?.1);
        let indexed = rapier.query_pipeline().bvh;
        for found in indexed
            .leaves(|node| reaches(&node.aabb()))
            .filter_map(at_leaf)
        {
            if !self.registry.records[slot_of(found.owner)].unindexed {
                visit(found);
            }
        }
        if self.unindexed.marked.is_empty() {
            return;
        }
        let mut lookup = self.unindexed.lookup();
        let Lookup { loose, tree } = &mut *lookup;
        if loose.len() > FEW || self.candidates_of(loose).nth(FEW).is_some() {
            for found in self.candidates_of(loose) {
                tree.insert(found.bounds(), found.handle.into_raw_parts().0);
            }
            loose.clear();
        }
        let in_tree = tree.leaves(|node| reaches(&node.aabb()));
        let candidates = in_tree.filter_map(at_leaf).chain(self.candidates_of(loose));
        candidates
            .filter(|found| reaches(&found.bounds()))
            .for_each(visit);
    }

    /// The colliders of the bodies in `slots`.
    pub(in crate::world) fn candidates_of<'a>(
        &'a self,
        slots: &[u32],
    ) -> impl Iterator<Item = Candidate<'a>> {
        let bodies = slots
            .iter()
            .filter_map(|slot| self.rapier.bodies.get_unknown_gen(*slot));
        let colliders = bodies.flat_map(|(body, _)| body.colliders());
        colliders.filter_map(|handle| self.candidate(*handle))
    }

    /// `None` for a collider that was removed, or whose body is lost.
    pub(in crate::world) fn candidate(&self, handle: rp::ColliderHandle) -> Option<Candidate<'_>> {
        let collider = self.rapier.colliders.get(handle)?;
        let owner = collider.parent()?;
        let body = &self.rapier.bodies[owner];
        body.is_enabled().then(|| Candidate {
            owner,
            body,
            handle,
            collider,
            pose: Rapier::collider_pose(body, collider),
        })
    }
}
