//! A collider's way through a step, and where it meets another's.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::query::intersection_test;
use rapier2d::parry::query::sweep_toi::{Sweep, SweepToiStatus, ToiProxy, sweep_time_of_impact};
use rapier2d::prelude as rp;

use crate::math::Vec2;
use crate::snapshot::Motion;
use crate::world::collider::outline::pieces;
use crate::world::contact::seam::table::GRAZE;
use crate::world::query::candidates::Candidate;
use crate::world::query::pair::Placed;
use crate::world::rapier::Rapier;

/// In metres. A sweep ends this near to a surface, or for a round shape this deep in it.
const SLOP: f32 = 0.002;
/// Halvings of a step, in the search for the moment at which a body went too deep.
const HALVINGS: usize = 12;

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
        let times = (self.pieces()).flat_map(|own| {
            other
                .pieces()
                .filter_map(move |other| own.first_touch(&other))
        });
        times.reduce(f32::min)
    }

    /// If its middle went into `other`, the share of the step after which it was still just outside,
    /// and the direction out of the surface there.
    pub(super) fn last_outside(&self, other: &Self) -> Option<(f32, Vec2)> {
        let middle = self.middle();
        let from = other.start.inverse_transform_point(self.start * middle);
        let path: Vec2 = other
            .end
            .pose
            .inverse_transform_point(self.end.pose * middle)
            - from;
        let entry =
            (other.shape()).cast_local_ray_and_get_normal(&rp::Ray::new(from, path), 1.0, true);
        let entry = entry.filter(|entry| entry.time_of_impact > 0.0)?;
        // Measured out of the surface, since a glancing path is long and gains little depth.
        let margin = (self.shape().ccd_thickness() / 2.0).max(SLOP) / path.dot(entry.normal).abs();
        Some((
            (entry.time_of_impact - margin).max(0.0),
            other.end.pose.rotation * entry.normal,
        ))
    }

    /// If it has pierced the fixed `wall` after the share `time` of the step, an earlier share after
    /// which it was only a little way in. rapier pushes each piece out by the shortest way, which
    /// from deep in a thin wall can be through it.
    pub(super) fn before_piercing(&self, wall: &Self, time: f32) -> Option<f32> {
        let most = (self.shape().ccd_thickness() / 2.0).max(2.0 * wall.shape().ccd_thickness());
        if most > self.shape().compute_local_aabb().half_extents().length() {
            return None;
        }
        let sweep = Sweep::from_poses(&self.start, &self.end.pose, self.center_of_mass());
        let wall = Placed::new(wall.shape(), wall.end.pose).exactly();
        let depth_at = |time: f32| {
            let gap = wall.gap(Placed::new(self.shape(), sweep.transform_at(time)), 0.0);
            gap.map_or(0.0, |gap| -gap.distance)
        };
        let most = most.max(GRAZE);
        if depth_at(time) <= most || depth_at(0.0) > most {
            return None;
        }
        let (mut shallow, mut deep) = (0.0_f32, time);
        for _ in 0..HALVINGS {
            let between = shallow.midpoint(deep);
            if depth_at(between) > most / 2.0 {
                deep = between;
            } else {
                shallow = between;
            }
        }
        Some(shallow)
    }

    /// Whether the two overlapped during the step, but at neither of its ends.
    pub(super) fn crosses(&self, other: &Self) -> bool {
        let crosses_within = |own: &Piece<'_>, other: &Piece<'_>| {
            let first = own.first_touch(other)?;
            let last = 1.0 - own.reversed().first_touch(&other.reversed())?;
            // A touch is only a near miss, if they do not overlap in the middle of it.
            let [at, other_at] =
                [own, other].map(|piece| piece.sweep.transform_at(first.midpoint(last)));
            Some(overlap(&at, own.shape, &other_at, other.shape))
        };
        let mut pairs = self
            .pieces()
            .flat_map(|own| other.pieces().map(move |other| (own, other)));
        pairs.any(|(own, other)| crosses_within(&own, &other) == Some(true))
            && !overlap(&self.start, self.shape(), &other.start, other.shape())
            && !overlap(&self.end.pose, self.shape(), &other.end.pose, other.shape())
    }

    /// The centre of its area, which stays on course however it spins. A chain's link has no area.
    fn middle(&self) -> Vec2 {
        let area = self.shape().mass_properties(1.0);
        if area.inv_mass > 0.0 {
            area.local_com
        } else {
            self.shape().compute_local_aabb().center()
        }
    }

    /// Its body's, in the collider's coordinates.
    fn center_of_mass(&self) -> Vec2 {
        Rapier::offset(self.end.collider)
            .inverse_transform_point(self.end.body.local_center_of_mass())
    }

    fn pieces(&self) -> impl Iterator<Item = Piece<'a>> + use<'a> {
        let (start, end) = (self.start, self.end.pose);
        let center = self.center_of_mass();
        pieces(self.shape()).map(move |(offset, shape)| {
            let center = offset.inverse_transform_point(center);
            let sweep = Sweep::from_poses(&(start * offset), &(end * offset), center);
            Piece { shape, sweep }
        })
    }
}

/// A convex part of a collider, on its way.
#[derive(Clone, Copy)]
struct Piece<'a> {
    shape: &'a dyn rp::Shape,
    sweep: Sweep,
}

impl Piece<'_> {
    fn first_touch(&self, other: &Piece<'_>) -> Option<f32> {
        let (own, others) = (
            ToiProxy::from_shape(self.shape)?,
            ToiProxy::from_shape(other.shape)?,
        );
        let hit = sweep_time_of_impact(&others, &other.sweep, &own, &self.sweep, 1.0, SLOP);
        (hit.status != SweepToiStatus::Separated).then_some(hit.fraction)
    }

    fn reversed(mut self) -> Self {
        let Sweep { c1, c2, q1, q2, .. } = &mut self.sweep;
        std::mem::swap(c1, c2);
        std::mem::swap(q1, q2);
        self
    }
}

fn overlap(
    at: &rp::Pose,
    shape: &dyn rp::Shape,
    other_at: &rp::Pose,
    other: &dyn rp::Shape,
) -> bool {
    intersection_test(at, shape, other_at, other).is_ok_and(|test| test.intersecting)
}
