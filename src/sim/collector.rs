//! Takes down rapier's events during a step, with what is cheap to learn only then.
//!
//! After the step a collider or a pair of them is far from the cache, and a search for the pair
//! fetches each of its neighbours on the way.

use std::hint::black_box;
use std::sync::{Mutex, PoisonError};

use rapier2d::prelude as rp;

#[derive(Clone, Copy, Debug)]
pub(super) struct Collision {
    pub event: rp::CollisionEvent,
    /// The two colliders' bodies. A collider that was removed has none.
    pub owners: [Option<rp::RigidBodyHandle>; 2],
    pub bookmark: Bookmark,
}

/// Where rapier kept a pair of colliders. It may have moved the pair since.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bookmark {
    pub colliders: [rp::ColliderHandle; 2],
    /// Only ever turned into an index, since an event does not give that.
    address: usize,
}

impl Bookmark {
    /// The pair, wherever it is now, so that no result depends on an address.
    pub(super) fn find(self, narrow_phase: &rp::NarrowPhase) -> Option<&rp::ContactPair> {
        let [first, second] = self.colliders;
        (self.open(narrow_phase)).or_else(|| narrow_phase.contact_pair(first, second))
    }

    /// The pair, if it has not moved.
    #[inline]
    pub(super) fn open(self, narrow_phase: &rp::NarrowPhase) -> Option<&rp::ContactPair> {
        let edges = narrow_phase.contact_graph().raw_graph().raw_edges();
        let offset = self.address.checked_sub(edges.as_ptr().addr())?;
        let pair = &edges.get(offset / size_of_val(edges.first()?))?.weight;
        ([pair.collider1, pair.collider2] == self.colliders).then_some(pair)
    }

    /// Brings the pair's points into the cache. In a loop of nothing else, the misses overlap.
    #[inline]
    pub(super) fn fetch(self, narrow_phase: &rp::NarrowPhase) {
        let manifold = self
            .open(narrow_phase)
            .and_then(|pair| pair.manifolds().first());
        black_box(manifold.map(|rp::ContactManifold { data, points, .. }| {
            let impulse = points.last().map(|point| point.data.impulse);
            (data.rigid_body1, data.solver_contacts.len(), impulse)
        }));
    }
}

/// Empty except during a step.
#[derive(Default)]
pub(super) struct Collector(Mutex<Vec<Collision>>);

impl Collector {
    pub(super) fn drain(&mut self) -> impl Iterator<Item = Collision> {
        let collisions = self.0.get_mut();
        collisions.unwrap_or_else(PoisonError::into_inner).drain(..)
    }
}

impl Clone for Collector {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl rp::EventHandler for Collector {
    fn handle_collision_event(
        &self,
        _: &rp::RigidBodySet,
        all: &rp::ColliderSet,
        event: rp::CollisionEvent,
        pair: Option<&rp::ContactPair>,
    ) {
        let colliders = [event.collider1(), event.collider2()];
        let address = pair.map_or(0, |pair| std::ptr::from_ref(pair).addr());
        let collision = Collision {
            event,
            owners: colliders.map(|collider| all.get(collider)?.parent()),
            bookmark: Bookmark { colliders, address },
        };
        let mut collisions = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        collisions.push(collision);
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &rp::RigidBodySet,
        _: &rp::ColliderSet,
        _: &rp::ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &rp::SoftBodySet, _: &rp::SoftBodyTearEvent) {}
}
