//! Every question about two shapes: their gap, and where one that moves meets the other.
//!
//! parry answers by iteration in single precision, with an error that grows with the shapes: a
//! capsule cast at a floor of 5 km is wrong by half a metre. Long shapes are worked out exactly
//! instead. Short ones keep parry's answers, on which recordings depend.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::query::{self, ShapeCastOptions};
use rapier2d::prelude as rp;

use super::convex::{Convex, Meeting};
use crate::math::Vec2;

/// In metres. At this length a cast by parry is off by up to 6 mm, over half a character's gap.
const LONG: f32 = 256.0;
const POINT: rp::Ball = rp::Ball { radius: 0.0 };

/// A shape where it stands.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub shape: &'a dyn rp::Shape,
    pub pose: rp::Pose,
    /// Whether questions about it are worked out exactly.
    pub exact: bool,
}

impl<'a> Placed<'a> {
    pub(crate) fn new(shape: &'a dyn rp::Shape, pose: rp::Pose) -> Self {
        let is_long = |bounds: &rp::Aabb| bounds.extents().max_element() > LONG;
        let exact = is_long(&shape.compute_local_aabb())
            && (shape.as_compound()).is_none_or(|whole| whole.aabbs().iter().any(is_long));
        Self { shape, pose, exact }
    }

    /// The same, for an answer that must be right however short the shapes are.
    pub(crate) fn exactly(mut self) -> Self {
        self.exact = true;
        self
    }

    pub(crate) fn bounds(self) -> rp::Aabb {
        self.shape.compute_aabb(&self.pose)
    }

    /// The gap to `other`, if it is at most `within` metres.
    pub(crate) fn gap(self, other: Placed<'_>, within: f32) -> Option<Meeting> {
        if self.exact || other.exact {
            let region = other.bounds().loosened(within);
            return self.least(other, region, within, |own, other| Some(own.gap(other)));
        }
        let found = query::contact(&self.pose, self.shape, &other.pose, other.shape, within);
        found.ok()?.map(|found| Meeting {
            distance: found.dist,
            point: found.point1,
            normal: found.normal1,
        })
    }

    pub(crate) fn overlaps(self, other: Placed<'_>) -> bool {
        if self.exact || other.exact {
            return self.gap(other, 0.0).is_some();
        }
        query::intersection_test(&other.pose, other.shape, &self.pose, self.shape)
            .is_ok_and(|test| test.intersecting)
    }

    pub(crate) fn contains(self, point: Vec2) -> bool {
        if self.is_exact_for_points() {
            self.overlaps(Placed::point(point))
        } else {
            self.shape.contains_point(&self.pose, point)
        }
    }

    /// Where `mover` meets this within `length` metres along `direction`. An overlap at the start
    /// counts unless it `may_leave`, and is on its way out.
    pub(crate) fn cast(
        self,
        mover: Placed<'_>,
        direction: Vec2,
        length: f32,
        may_leave: bool,
    ) -> Option<Meeting> {
        if self.exact || mover.exact {
            let start = mover.bounds();
            let region = start.merged(&start.translated(direction * length));
            return self.least(mover, region, length, |own, mover| {
                let gap = own.gap(mover);
                if gap.distance > 0.0 {
                    return own.cast(mover, direction);
                }
                let leaves = may_leave && gap.normal.dot(direction) >= 0.0;
                let distance = 0.0;
                (!leaves).then_some(Meeting { distance, ..gap })
            });
        }
        let options = ShapeCastOptions {
            stop_at_penetration: !may_leave,
            ..ShapeCastOptions::with_max_time_of_impact(length)
        };
        let (at, from, shape) = (&self.pose, &mover.pose, mover.shape);
        let hit = query::cast_shapes(at, Vec2::ZERO, self.shape, from, direction, shape, options);
        let hit = hit.ok()??.transform1_by(at);
        Some(Meeting {
            distance: hit.time_of_impact,
            point: hit.witness1,
            normal: hit.normal1,
        })
    }

    /// Where `ray` meets this within `length` metres. One that starts inside goes no distance.
    pub(crate) fn cast_ray(self, ray: &rp::Ray, length: f32) -> Option<Meeting> {
        if self.is_exact_for_points() {
            return self.cast(Placed::point(ray.origin), ray.dir, length, false);
        }
        let hit = (self.shape).cast_ray_and_get_normal(&self.pose, ray, length, true)?;
        Some(Meeting {
            distance: hit.time_of_impact,
            point: ray.point_at(hit.time_of_impact),
            normal: hit.normal,
        })
    }

    fn point(point: Vec2) -> Self {
        Self::new(&POINT, rp::Pose::from_translation(point))
    }

    /// parry has closed forms of its own for a point or a ray and a rectangle.
    fn is_exact_for_points(self) -> bool {
        self.exact && self.shape.as_cuboid().is_none()
    }

    /// The answer of least distance, up to `most`, among this one's pieces in `region` and all of
    /// the other's.
    fn least(
        self,
        other: Placed<'_>,
        region: rp::Aabb,
        most: f32,
        ask: impl Fn(Convex<'_>, Convex<'_>) -> Option<Meeting>,
    ) -> Option<Meeting> {
        // The margin covers the rounding of boxes that are kilometres away.
        let region = region.loosened(0.005);
        if !self.bounds().intersects(&region) {
            return None;
        }
        let mut best: Option<Meeting> = None;
        self.for_each_piece(region, &mut |own| {
            other.for_each_piece(region, &mut |others| {
                let found = ask(own, others).filter(|found| found.distance <= most);
                let both = best.into_iter().chain(found);
                best = both.min_by(|a, b| a.distance.total_cmp(&b.distance));
            });
        });
        best
    }

    /// Visits at least the convex pieces that reach into `region`.
    fn for_each_piece(self, region: rp::Aabb, visit: &mut dyn FnMut(Convex<'_>)) {
        let Some(whole) = self.shape.as_composite_shape() else {
            return Convex::lend(self.shape, &self.pose, visit);
        };
        let region = region.transform_by(&self.pose.inverse());
        for index in whole.bvh().intersect_aabb(&region) {
            whole.map_part_at(index, &mut |offset, piece, _| {
                let pose = offset.map_or(self.pose, |offset| self.pose * offset);
                Convex::lend(piece, &pose, visit);
            });
        }
    }
}
