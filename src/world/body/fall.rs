//! Whether a body has fallen off the world.

use rapier2d::prelude as rp;

use crate::math::{Rect, Vec2, check};
use crate::world::rapier::Rapier;

#[derive(Clone, Debug)]
pub(crate) struct FallLimit {
    pub(super) metres: f32,
    /// Holds every place where a fixed body has been.
    ground: Option<Rect>,
    /// Slots whose body ended the step farther than the limit from its start, in any direction,
    /// or out of range.
    pub(super) far: Vec<usize>,
}

impl Default for FallLimit {
    fn default() -> Self {
        Self {
            metres: 1000.0,
            ground: None,
            far: Vec::new(),
        }
    }
}

impl FallLimit {
    pub(crate) fn note_placed(&mut self, rapier: &Rapier, handle: rp::RigidBodyHandle) {
        let body = &rapier.bodies[handle];
        if body.is_fixed()
            && let Some(bounds) = rapier.bounds(body)
        {
            let area = Rect::new(bounds.mins, bounds.maxs);
            self.ground = Some(self.ground.map_or(area, |ground| ground.union(area)));
        }
    }

    pub(crate) fn shift(&mut self, by: Vec2) {
        self.ground = (self.ground).map(|ground| Rect::new(ground.min + by, ground.max + by));
    }

    #[inline]
    pub(crate) fn watch(&mut self, slot: usize, start: Vec2, position: Vec2) {
        if position.distance_squared(start) > self.metres * self.metres || is_out_of_range(position)
        {
            self.far.push(slot);
        }
    }

    pub(super) fn has_fallen(
        &self,
        rapier: &Rapier,
        handle: rp::RigidBodyHandle,
        start: Vec2,
    ) -> bool {
        let body = &rapier.bodies[handle];
        let down = (rapier.gravity * body.gravity_scale()).normalize_or_zero();
        let start = start.dot(down);
        let lowest = self.ground.map_or(start, |ground| {
            let corner = (ground.min * down).max(ground.max * down);
            start.max(corner.element_sum())
        });
        is_out_of_range(body.translation())
            || (body.is_dynamic() && body.translation().dot(down) - lowest > self.metres)
    }
}

#[inline]
fn is_out_of_range(position: Vec2) -> bool {
    position.x.abs() > check::MAX_MAGNITUDE || position.y.abs() > check::MAX_MAGNITUDE
}
