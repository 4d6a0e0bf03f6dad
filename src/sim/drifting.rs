//! Keeps a slow body that touches nothing from falling asleep in mid-air.
//!
//! rapier stops whatever has been slow for half a second, even in free flight.

use std::time::Duration;

use rapier2d::prelude as rp;

use super::World;
use crate::math::Vec2;

const LOOK_EVERY: Duration = Duration::from_millis(100);

impl World {
    /// To be called after a step of `dt`.
    pub(super) fn keep_drifters_awake(&mut self, dt: Duration) {
        let looks_by = |time: Duration| time.as_nanos() / LOOK_EVERY.as_nanos();
        if looks_by(self.time()) == looks_by(self.time().saturating_sub(dt)) {
            return;
        }
        let until_next_look = (LOOK_EVERY + 2 * dt).as_secs_f32();
        for &handle in self.mirror.active() {
            let Some(activation) = self
                .physics
                .bodies
                .get(handle)
                .map(rp::RigidBody::activation)
            else {
                continue;
            };
            // One whose time is up was found to be held, and is awake only for its neighbours' sake.
            let (slow_for, limit) = (activation.time_since_can_sleep, activation.time_until_sleep);
            let is_drowsy = slow_for > 0.0 && (limit - until_next_look..limit).contains(&slow_for);
            if is_drowsy && self.is_drifting(handle) {
                self.physics.bodies[handle].wake_up(true);
            }
        }
    }

    fn is_drifting(&self, handle: rp::RigidBodyHandle) -> bool {
        let physics = &self.physics;
        let body = &physics.bodies[handle];
        // With damping and no gravity it is coming to rest anyway.
        let goes_on = physics.gravity * body.gravity_scale() != Vec2::ZERO
            || (body.linvel() != Vec2::ZERO && body.linear_damping() == 0.0)
            || (body.angvel() != 0.0 && body.angular_damping() == 0.0);
        let colliders = body.colliders().iter();
        let mut pairs = colliders.flat_map(|own| physics.narrow_phase.contact_pairs_with(*own));
        body.is_dynamic()
            && goes_on
            && !pairs.any(rp::ContactPair::has_any_active_contact)
            && physics.impulse_joints_with(handle).next().is_none()
    }
}
