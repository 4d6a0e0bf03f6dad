//! A collider's motion through a step, and time of impact queries between two such paths. Every
//! time here is a fraction of the step, from 0 to 1.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::query::intersection_test;
use rapier2d::parry::query::sweep_toi::{Sweep, SweepToiStatus, ToiProxy, sweep_time_of_impact};
use rapier2d::prelude as rp;

use crate::math::Vec2;
use crate::world::collider::outline::pieces;
use crate::world::contact::seam::table::FLUSH;
use crate::world::query::candidates::Candidate;
use crate::world::query::pair::Placed;
use crate::world::rapier::Rapier;

/// The linear slop, in metres. A sweep stops this far from a surface, or this deep in it for a
/// round shape.
pub(super) const SLOP: f32 = 0.002;
/// A body is a barrier to a collider if it reaches this many times farther than that is thick.
const BARRIER: f32 = 4.0;
/// Bisection steps in the search for the time at which a body penetrated too far.
const HALVINGS: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Path<'a> {
    /// The collider at its pose after the step.
    pub end: Candidate<'a>,
    /// The collider's pose before the step.
    pub start: rp::Pose,
}

impl<'a> Path<'a> {
    pub(super) fn new(end: Candidate<'a>, body_start: rp::Pose) -> Self {
        let start = body_start * Rapier::offset(end.collider);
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
        // Rotation takes a point off the straight line between its ends, so widen the box to match.
        let turn = (self.start.rotation.inverse() * self.end.pose.rotation).re;
        ends.loosened(ends.half_extents().length() * (1.0 - turn).clamp(0.0, 1.0) + SLOP)
    }

    /// At least the distance that any of its points moves, if it turns by under half a turn.
    pub(super) fn travel(&self) -> f32 {
        let (center, turn) = (
            self.center_of_mass(),
            self.start.rotation.inverse() * self.end.pose.rotation,
        );
        let chord = Vec2::new(turn.re - 1.0, turn.im).length();
        (self.start * center).distance(self.end.pose * center)
            + chord * self.end.body.mass_properties().max_extent()
    }

    /// Whether this collider's centroid got so deep into `other` that it may come out on the far side.
    /// Loose bodies of like size are left to jostle, as in a heap, unless they are so fast that they
    /// can skip each other whole.
    pub(super) fn may_pierce(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|path| path.shape().ccd_thickness());
        let is_barrier = !other.end.body.is_dynamic()
            || other.end.body.mass_properties().max_extent() > BARRIER * own;
        let (least_travel, least_depth) = if is_barrier {
            ((own + others) / 2.0, 0.0)
        } else {
            ((own + others) * 2.0, others)
        };
        let ray = self.ray_in(other);
        let entry = || other.shape().cast_local_ray_and_get_normal(&ray, 1.0, true);
        ray.dir.length() > least_travel
            && entry()
                .is_some_and(|it| (it.time_of_impact - 1.0) * ray.dir.dot(it.normal) > least_depth)
    }

    /// The path of this collider's centroid, as `other` sees it.
    fn ray_in(&self, other: &Self) -> rp::Ray {
        let middle = self.middle();
        let from = other.start.inverse_transform_point(self.start * middle);
        let to = other
            .end
            .pose
            .inverse_transform_point(self.end.pose * middle);
        rp::Ray::new(from, to - from)
    }

    /// The time of impact. It is 0 if the two start in contact.
    pub(super) fn first_touch(&self, other: &Self) -> Option<f32> {
        let times = (self.pieces()).flat_map(|own| {
            other
                .pieces()
                .filter_map(move |other| own.first_touch(&other))
        });
        times.reduce(f32::min)
    }

    /// If this collider's centroid entered `other`: a time at which it was still just outside, and
    /// the surface normal where it entered.
    pub(super) fn last_outside(&self, other: &Self) -> Option<(f32, Vec2)> {
        let ray = self.ray_in(other);
        let entry = other.shape().cast_local_ray_and_get_normal(&ray, 1.0, true);
        let entry = entry.filter(|entry| entry.time_of_impact > 0.0)?;
        // Measure the margin along the normal, since a glancing path travels far for little depth.
        let margin =
            (self.shape().ccd_thickness() / 2.0).max(SLOP) / ray.dir.dot(entry.normal).abs();
        Some((
            (entry.time_of_impact - margin).max(0.0),
            other.end.pose.rotation * entry.normal,
        ))
    }

    /// If this collider is too deep in the fixed `wall` at `time`, an earlier time at which the
    /// penetration was still shallow. rapier pushes each convex piece out by the shortest way,
    /// which from deep in a thin wall can be out of the far side.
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
        let most = most.max(FLUSH);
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
            // Count the touch only if the two overlap halfway through it. Otherwise it is a near
            // miss.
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

    /// The collider's centroid, which spin does not move off its path. A chain's link has no area,
    /// so the centre of its box stands in.
    fn middle(&self) -> Vec2 {
        let area = self.shape().mass_properties(1.0);
        if area.inv_mass > 0.0 {
            area.local_com
        } else {
            self.shape().compute_local_aabb().center()
        }
    }

    /// The body's centre of mass, in the collider's coordinates.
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

/// A convex piece of a collider, with its motion through the step.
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
