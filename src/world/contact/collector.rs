//! Collects rapier's collision events during a step.

use parking_lot::Mutex;
use rapier2d::prelude as rp;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Collision {
    pub event: rp::CollisionEvent,
    /// The two colliders' bodies. A collider that was removed has none.
    pub owners: [Option<rp::RigidBodyHandle>; 2],
}

/// rapier's event handler. It is empty except during a step.
#[derive(Default)]
pub(crate) struct Collector(Mutex<Vec<Collision>>);

impl Collector {
    /// Drops the sensor crossings that rapier's continuous collision detection reported, each a
    /// start followed at once by its stop. It mistakes near misses for crossings and misses some
    /// real ones, so `sweep` reports them instead.
    pub(crate) fn forget_crossings(&self) {
        let mut collisions = self.0.lock();
        // Those events are the last of a step, so they are at the end of the list.
        while let [.., first, second] = collisions[..]
            && (first.event.started() && second.event.stopped() && first.event.sensor())
            && first.event.collider1() == second.event.collider1()
            && first.event.collider2() == second.event.collider2()
        {
            let kept = collisions.len() - 2;
            collisions.truncate(kept);
        }
    }

    /// Records that a sensor and another collider began and ceased to overlap within one step.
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
        self.0.lock().push(collision);
    }

    pub(crate) fn drain(&mut self) -> impl Iterator<Item = Collision> {
        self.0.get_mut().drain(..)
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
