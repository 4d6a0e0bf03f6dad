//! The seams of each collider.

use rapier2d::prelude as rp;
use rustc_hash::FxHashMap;

use crate::math::Vec2;
use crate::world::rapier::Rapier;

/// Surfaces within this many metres of each other count as one. It is more than a resting body
/// penetrates.
pub(crate) const FLUSH: f32 = 0.015;

/// A corner at which a side of a collider continues in a neighbouring collider. Vectors are in the
/// collider's own coordinates, except for `meets`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seam {
    pub corner: Vec2,
    /// The unit direction of the side, towards the corner.
    pub along: Vec2,
    /// The unit direction in which the neighbour's surface continues.
    pub onward: Vec2,
    /// The length of the side.
    pub length: f32,
    /// The outward normal of the side.
    pub outward: Vec2,
    /// How far the neighbour's surface is from the corner.
    pub gap: f32,
    pub neighbour: rp::ColliderHandle,
    /// The point of the neighbour that is nearest to the corner, in the neighbour's coordinates.
    pub meets: Vec2,
}

/// The seams of all colliders. A seam stays here when its neighbour moves or is removed, so check
/// it with [`Seam::neighbour`] before use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seams {
    pub(super) by_collider: FxHashMap<rp::ColliderHandle, Vec<Seam>>,
    /// Counts the steps, and wraps.
    pub(super) steps: u32,
    /// This field and those below are scratch space.
    pub(super) neighbours: Vec<rp::ColliderHandle>,
    pub(super) found: Vec<Seam>,
    /// The colliders that have seams, and have yet to get their hooks.
    pub(super) unhooked: Vec<rp::ColliderHandle>,
}

impl Seam {
    /// The neighbour, if it still touches the corner. `own` is the pose of the seam's collider.
    pub(crate) fn neighbour<'a>(
        &self,
        own: &rp::Pose,
        colliders: &'a rp::ColliderSet,
    ) -> Option<&'a rp::Collider> {
        let neighbour = colliders.get(self.neighbour).filter(|it| it.is_enabled())?;
        let gap = (neighbour.position() * self.meets).distance(own * self.corner);
        // Editing a tile may have changed the neighbour's shape without moving it.
        let is_there = || neighbour.shape().distance_to_local_point(self.meets, true) <= FLUSH;
        (gap <= 2.0 * FLUSH && is_there()).then_some(neighbour)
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
            self.forget_collider(*collider);
        }
    }

    pub(crate) fn forget_collider(&mut self, collider: rp::ColliderHandle) {
        self.by_collider.remove(&collider);
    }
}
