//! Freezes bodies that have fallen off the world, which would otherwise never sleep.

use rapier2d::prelude as rp;

use crate::error::Result;
use crate::math::{Vec2, check};
use crate::world::World;

impl World {
    /// How many metres gravity may take a body beyond its start and every fixed body. Past that
    /// it is frozen, and the next tick is told that it is lost. So is a body that gets farther
    /// than 1,000,000 m from the origin along either axis. The default limit is 1,000.
    ///
    /// A body starts again where it is teleported, or is given another type, mass or material.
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
        body.set_translation(parked(body.translation()), false);
        body.set_enabled(false);
        self.note_edited(handle, false);
        self.refresh_joints_of(handle);
        self.edited = true;
    }
}

/// Where a lost body is kept: well inside the range, so that it and its joints can be saved.
pub(in crate::world) fn parked(position: Vec2) -> Vec2 {
    let most = Vec2::splat(0.99 * check::MAX_MAGNITUDE);
    position.clamp(-most, most)
}
