//! The seams of each collider.

use rapier2d::prelude as rp;
use rustc_hash::FxHashMap;

use crate::math::Vec2;
use crate::world::rapier::Rapier;

/// Surfaces within this many metres of each other count as one. A resting body sinks less.
pub(crate) const GRAZE: f32 = 0.015;

/// A corner at which a side of a collider carries on in a neighbour. In the collider's coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seam {
    pub corner: Vec2,
    /// The direction in which the side arrives at the corner, and in which the neighbour goes on.
    pub along: Vec2,
    pub onward: Vec2,
    /// Of the side.
    pub length: f32,
    /// Out of the side.
    pub outward: Vec2,
    /// How far the neighbour's surface is from the corner.
    pub gap: f32,
    pub neighbour: rp::ColliderHandle,
    /// The point of the neighbour that is nearest to the corner, in the neighbour's coordinates.
    pub meets: Vec2,
}

/// A seam outlives its neighbour's removal or departure, so each is checked when it is used.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seams {
    pub(super) by_collider: FxHashMap<rp::ColliderHandle, Vec<Seam>>,
    /// Scratch space.
    pub(super) found: Vec<FoundSeam>,
}

/// A seam that has yet to be filed under its collider.
#[derive(Clone, Copy, Debug)]
pub(super) struct FoundSeam {
    pub collider: rp::ColliderHandle,
    pub seam: Seam,
}

impl Seam {
    /// The neighbour, if it still meets the corner of `own`.
    pub(crate) fn neighbour<'a>(
        &self,
        own: &rp::Pose,
        colliders: &'a rp::ColliderSet,
    ) -> Option<&'a rp::Collider> {
        let neighbour = colliders.get(self.neighbour).filter(|it| it.is_enabled())?;
        let gap = (neighbour.position() * self.meets).distance(own * self.corner);
        // One of a block of tiles may have been given another shape.
        let is_there = || neighbour.shape().distance_to_local_point(self.meets, true) <= GRAZE;
        (gap <= 2.0 * GRAZE && is_there()).then_some(neighbour)
    }
}

impl Seams {
    pub(crate) fn of(&self, collider: rp::ColliderHandle) -> &[Seam] {
        self.by_collider.get(&collider).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn bytes(&self) -> usize {
        let seams: usize = self.by_collider.values().map(Vec::len).sum();
        let entry = size_of::<(rp::ColliderHandle, Vec<Seam>)>();
        seams * size_of::<Seam>() + 2 * self.by_collider.capacity() * entry
    }

    /// To be called before a body's colliders are removed.
    pub(crate) fn forget(&mut self, rapier: &Rapier, body: rp::RigidBodyHandle) {
        for collider in rapier.bodies[body].colliders() {
            self.by_collider.remove(collider);
        }
    }
}
