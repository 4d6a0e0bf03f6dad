//! A collider's way through a step, and where it meets another's.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::query::sweep_toi::{Sweep, SweepToiStatus, ToiProxy, sweep_time_of_impact};
use rapier2d::prelude as rp;

use crate::math::Vec2;
use crate::snapshot::Motion;
use crate::world::collider::outline::pieces;
use crate::world::query::candidates::Candidate;
use crate::world::rapier::Rapier;

/// In metres. A sweep ends this near to a surface, or for a round shape this deep in it.
const SLOP: f32 = 0.002;

#[derive(Clone, Copy)]
pub(super) struct Path<'a> {
    /// The collider where the step left it.
    pub end: Candidate<'a>,
    /// The collider's pose before the step.
    pub start: rp::Pose,
}

pub(super) fn pose_of(motion: &Motion) -> rp::Pose {
    let rotation = rp::Rotation::from_cos_sin_unchecked(motion.rotation.x, motion.rotation.y);
    rp::Pose::from_parts(motion.position, rotation)
}

impl<'a> Path<'a> {
    pub(super) fn new(end: Candidate<'a>, before: &Motion) -> Self {
        let start = pose_of(before) * Rapier::offset(end.collider);
        Self { end, start }
    }

    pub(super) fn shape(&self) -> &'a dyn rp::Shape {
        self.end.collider.shape()
    }

    pub(super) fn bounds(&self) -> rp::Aabb {
        let ends = self
            .end
            .bounds()
            .merged(&self.shape().compute_aabb(&self.start));
        // A point that swings through a turn strays from the straight line by up to this.
        let turn = (self.start.rotation.inverse() * self.end.pose.rotation).re;
        ends.loosened(ends.half_extents().length() * (1.0 - turn).clamp(0.0, 1.0) + SLOP)
    }

    /// The share of the step after which the two first touch. It is 0 if they start so.
    pub(super) fn first_touch(&self, other: &Self) -> Option<f32> {
        let times = self.sweeps().flat_map(|(proxy, sweep)| {
            other
                .sweeps()
                .filter_map(move |(other_proxy, other_sweep)| {
                    let hit =
                        sweep_time_of_impact(&other_proxy, &other_sweep, &proxy, &sweep, 1.0, SLOP);
                    (hit.status != SweepToiStatus::Separated).then_some(hit.fraction)
                })
        });
        times.reduce(f32::min)
    }

    /// If its middle went into `other`, the share of the step after which it was still just outside.
    pub(super) fn last_outside(&self, other: &Self) -> Option<f32> {
        let middle = self.shape().compute_local_aabb().center();
        let from = other.start.inverse_transform_point(self.start * middle);
        let path: Vec2 = other
            .end
            .pose
            .inverse_transform_point(self.end.pose * middle)
            - from;
        let entry = (other.shape()).cast_local_ray(&rp::Ray::new(from, path), 1.0, true);
        let margin = (self.shape().ccd_thickness() / 2.0).max(SLOP) / path.length();
        entry
            .filter(|entry| *entry > 0.0)
            .map(|entry| (entry - margin).max(0.0))
    }

    pub(super) fn overlaps_at_either_end(&self, other: &Self) -> bool {
        let poses = [(self.start, other.start), (self.end.pose, other.end.pose)];
        poses.iter().any(|(own, others)| {
            rapier2d::parry::query::intersection_test(own, self.shape(), others, other.shape())
                .is_ok_and(|test| test.intersecting)
        })
    }

    fn sweeps(&self) -> impl Iterator<Item = (ToiProxy<'a>, Sweep)> + use<'a> {
        let (start, end) = (self.start, self.end.pose);
        let center = Rapier::offset(self.end.collider)
            .inverse_transform_point(self.end.body.local_center_of_mass());
        pieces(self.shape()).filter_map(move |(offset, piece)| {
            let center = offset.inverse_transform_point(center);
            let sweep = Sweep::from_poses(&(start * offset), &(end * offset), center);
            Some((ToiProxy::from_shape(piece)?, sweep))
        })
    }
}
