//! Collects rapier's collision events during a step.

use std::sync::{Mutex, PoisonError};

use rapier2d::prelude as rp;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Collision {
    pub event: rp::CollisionEvent,
    /// The two colliders' bodies. A collider that was removed has none.
    pub owners: [Option<rp::RigidBodyHandle>; 2],
}

/// Empty except during a step.
#[derive(Default)]
pub(crate) struct Collector(Mutex<Vec<Collision>>);

impl Collector {
    /// Drops the crossings that rapier's own sweep reported: a beginning, and at once its end. It
    /// takes a near miss for one, and sees only some of the real ones.
    pub(crate) fn forget_crossings(&self) {
        let mut collisions = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // That sweep is the last part of a step to report anything.
        while let [.., first, second] = collisions[..]
            && (first.event.started() && second.event.stopped() && first.event.sensor())
            && first.event.collider1() == second.event.collider1()
            && first.event.collider2() == second.event.collider2()
        {
            let kept = collisions.len() - 2;
            collisions.truncate(kept);
        }
    }

    /// Two colliders, of which one is a sensor, began and ceased to overlap within the step.
    pub(crate) fn note_crossing(&self, all: &rp::ColliderSet, [a, b]: [rp::ColliderHandle; 2]) {
        let flags = rp::CollisionEventFlags::SENSOR;
        self.push(all, rp::CollisionEvent::Started(a, b, flags));
        self.push(all, rp::CollisionEvent::Stopped(a, b, flags));
    }

    fn push(&self, all: &rp::ColliderSet, event: rp::CollisionEvent) {
        let colliders = [event.collider1(), event.collider2()];
        let collision = Collision {
            event,
            owners: colliders.map(|collider| all.get(collider)?.parent()),
        };
        let mut collisions = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        collisions.push(collision);
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Collision> {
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
        _: Option<&rp::ContactPair>,
    ) {
        self.push(all, event);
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
