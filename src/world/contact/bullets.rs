//! Keeps bullets from passing through bodies that move.
//!
//! rapier sweeps a bullet against where the others end the step, and so misses a flipper that
//! swings past the bullet's start. Here its path is traced again as each moving body saw it.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::query::{self, ShapeCastOptions};
use rapier2d::prelude as rp;

use crate::math::Vec2;
use crate::world::World;
use crate::world::collider::traits::Traits;
use crate::world::query::candidates::Candidate;
use crate::world::rapier::{Rapier, slot_of};

/// How far beyond a bullet's path a body may end the step, in metres, and still be noticed.
const REACH: f32 = 1.0;

impl World {
    /// To be called after rapier's step, while the snapshot still shows the poses before it.
    /// Puts each bullet that crossed a surface back against it, for the next step to bounce.
    pub(in crate::world) fn catch_bullets(&mut self) {
        let active = self.rapier.islands.active_bodies();
        let bullets: Vec<_> = active
            .filter(|body| self.rapier.bodies[*body].is_ccd_enabled())
            .collect();
        for handle in bullets {
            let body = &self.rapier.bodies[handle];
            let colliders = body.colliders().iter().filter_map(|c| self.candidate(*c));
            let mut solid =
                colliders.filter(|own| !body.is_sleeping() && !own.collider.is_sensor());
            if let Some(shift) = solid.find_map(|own| self.shift_back(own)) {
                let position = body.translation() + shift;
                self.rapier.bodies[handle].set_translation(position, true);
                self.unindexed.add(slot_of(handle), &mut self.registry);
            }
        }
    }

    fn shift_back(&self, own: Candidate<'_>) -> Option<Vec2> {
        let middle = own.collider.shape().compute_local_aabb().center();
        let (from, to) = (self.pose_before(own) * middle, own.pose * middle);
        let region = rp::Aabb::new(from.min(to), from.max(to)).loosened(REACH);
        let layers = own.collider.collision_groups();
        let mut first = None;
        let consider = |other: Candidate<'_>| {
            let blocks = other.owner != own.owner
                && other.body.is_moving()
                && !other.collider.is_sensor()
                && !Traits::of(other.collider).one_way
                && layers.test(other.collider.collision_groups())
                && !self.joints.keeps_apart(own.owner, other.owner);
            if !blocks {
                return;
            }
            let start = other.pose * self.pose_before(other).inverse_transform_point(from);
            if let Some(share) = share_of_path(own, other, start, to - start) {
                let rank = (share, other.handle.into_raw_parts());
                if first.is_none_or(|(first, _)| rank < first) {
                    first = Some((rank, (start - to) * (1.0 - share)));
                }
            }
        };
        self.for_each_candidate(|bounds| bounds.intersects(&region), consider);
        first.map(|(_, shift)| shift)
    }

    fn pose_before(&self, found: Candidate<'_>) -> rp::Pose {
        let before = self.snapshot().motions()[slot_of(found.owner)];
        let rotation = rp::Rotation::from_cos_sin_unchecked(before.rotation.x, before.rotation.y);
        rp::Pose::from_parts(before.position, rotation) * Rapier::offset(found.collider)
    }
}

/// If the middle of `own` entered `other` on its way from `start`, the share of `path` after which
/// they first touched.
fn share_of_path(own: Candidate<'_>, other: Candidate<'_>, start: Vec2, path: Vec2) -> Option<f32> {
    let (shape, at) = (other.collider.shape(), &other.pose);
    let entry = shape.cast_ray(at, &rp::Ray::new(start, path), 1.0, true);
    let entry = entry.filter(|entry| *entry > 0.0)?;
    let (bullet, pose) = (own.collider.shape(), own.pose.append_translation(-path));
    let options = ShapeCastOptions::with_max_time_of_impact(entry);
    let touch = query::cast_shapes(at, Vec2::ZERO, shape, &pose, path, bullet, options);
    Some(touch.ok()??.time_of_impact)
}
