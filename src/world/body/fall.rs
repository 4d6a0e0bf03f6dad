//! Freezes bodies that have fallen off the world, which would otherwise never sleep.

use rapier2d::prelude as rp;

use crate::error::Result;
use crate::math::{Rect, Vec2, check};
use crate::world::World;
use crate::world::rapier::{Rapier, slot_of};

#[derive(Clone, Debug)]
pub(crate) struct FallLimit {
    metres: f32,
    /// By slot: where each body was spawned or last teleported.
    starts: Vec<Vec2>,
    /// Holds every place where a fixed body has been.
    ground: Option<Rect>,
    /// Slots whose body ended the step farther than the limit from its start, in any direction.
    far: Vec<usize>,
}

impl Default for FallLimit {
    fn default() -> Self {
        Self {
            metres: 1000.0,
            starts: Vec::new(),
            ground: None,
            far: Vec::new(),
        }
    }
}

impl FallLimit {
    pub(crate) fn note_placed(&mut self, rapier: &Rapier, handle: rp::RigidBodyHandle) {
        let (body, slot) = (&rapier.bodies[handle], slot_of(handle));
        if slot >= self.starts.len() {
            self.starts.resize(slot + 1, Vec2::ZERO);
        }
        self.starts[slot] = body.translation();
        if body.is_fixed()
            && let Some(bounds) = rapier.bounds(body)
        {
            let area = Rect::new(bounds.mins, bounds.maxs);
            self.ground = Some(self.ground.map_or(area, |ground| ground.union(area)));
        }
    }

    #[inline]
    pub(crate) fn watch(&mut self, slot: usize, position: Vec2) {
        if position.distance_squared(self.starts[slot]) > self.metres * self.metres {
            self.far.push(slot);
        }
    }

    fn has_fallen(&self, rapier: &Rapier, handle: rp::RigidBodyHandle) -> bool {
        let body = &rapier.bodies[handle];
        let down = (rapier.gravity * body.gravity_scale()).normalize_or_zero();
        let start = self.starts[slot_of(handle)].dot(down);
        let lowest = self.ground.map_or(start, |ground| {
            let corner = (ground.min * down).max(ground.max * down);
            start.max(corner.element_sum())
        });
        body.is_dynamic() && body.translation().dot(down) - lowest > self.metres
    }
}

impl World {
    /// How many metres gravity may take a body beyond its start and every fixed body. Past that
    /// it is frozen, and the next tick is told that it is lost. The default is 1,000.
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
                && self.fall.has_fallen(&self.rapier, handle)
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
        body.set_enabled(false);
        self.writer.copy(slot_of(handle), body, false);
        self.refresh_joints_of(handle);
        self.edited = true;
    }
}
