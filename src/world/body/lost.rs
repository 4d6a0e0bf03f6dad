//! Freezes bodies that have fallen off the world, which would otherwise never sleep.

use rapier2d::prelude as rp;

use crate::error::Result;
use crate::math::{Vec2, check};
use crate::world::World;
use crate::world::rapier::slot_of;

impl World {
    /// How many metres gravity may take a body beyond its start and every fixed body. Past that
    /// it is frozen, and the next tick is told that it is lost. The default is 1,000. So is a body
    /// that gets farther than 1,000,000 m from the origin in any way.
    pub fn fall_limit(&self) -> f32 {
        self.fall.metres
    }

    /// Changes the [`fall_limit`](Self::fall_limit).
    ///
    /// # Errors
    /// It is not positive, or is out of range.
    pub fn set_fall_limit(&mut self, metres: f32) -> Result<()> {
        self.fall.metres = check::positive("fall_limit", metres)?;
        Ok(())
    }

    pub(in crate::world) fn freeze_fallen(&mut self) {
        while let Some(slot) = self.fall.far.pop() {
            if let Some((_, handle)) = self.rapier.bodies.get_unknown_gen(slot as u32)
                && self
                    .fall
                    .has_fallen(&self.rapier, handle, self.registry.records[slot].start)
            {
                self.freeze(handle);
                self.events.lost.push(self.id(handle));
            }
        }
        let registry = &self.registry;
        let lost = &mut self.events.lost;
        lost.sort_unstable_by_key(|id| registry.order(id.slot as usize));
    }

    pub(in crate::world) fn freeze(&mut self, handle: rp::RigidBodyHandle) {
        let body = &mut self.rapier.bodies[handle];
        body.set_vels(rp::RigidBodyVelocity::zero(), false);
        // Well inside the range, so that it and its joints can be saved.
        let most = Vec2::splat(0.99 * check::MAX_MAGNITUDE);
        body.set_translation(body.translation().clamp(-most, most), false);
        body.set_enabled(false);
        self.writer.copy(slot_of(handle), body, false);
        self.refresh_joints_of(handle);
        self.edited = true;
    }
}
