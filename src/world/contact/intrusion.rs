//! Wakes the sleepers into which a fixed or kinematic body has been put.
//!
//! rapier wakes them only after it has filed their new contact as one that needs no solving. It then
//! reuses that contact, so they would stay inside.

use rapier2d::prelude as rp;

use crate::world::World;
use crate::world::rapier::slot_of;

impl World {
    /// Wakes whatever is in the boxes of these colliders.
    pub(in crate::world) fn wake_around(&mut self, colliders: &[rp::ColliderHandle]) {
        let mut sleepers = Vec::new();
        for collider in colliders.iter().filter_map(|it| self.candidate(*it)) {
            self.for_each_dynamic_in(collider.bounds(), |found| sleepers.push(found.owner));
        }
        self.wake_in_order(sleepers);
    }

    pub(in crate::world) fn wake_intruded(&mut self, dt: f32) {
        let (obstacles, mut sleepers) = (&self.registry.obstacles, Vec::new());
        let placed = self.unindexed.slots().iter();
        for slot in placed.filter(|slot| obstacles.contains(**slot as usize)) {
            let Some((body, _)) = self.rapier.bodies.get_unknown_gen(*slot) else {
                continue;
            };
            self.for_each_approach(body, obstacles, (0.0, dt), |approach| {
                let own = approach.ends[0];
                if own.body.is_sleeping() && approach.gap(0.0).is_some() {
                    sleepers.push(own.owner);
                }
            });
        }
        self.wake_in_order(sleepers);
    }

    fn wake_in_order(&mut self, mut sleepers: Vec<rp::RigidBodyHandle>) {
        sleepers.sort_unstable_by_key(|body| slot_of(*body));
        for body in sleepers {
            self.rapier.wake_up(body, true);
        }
    }
}
