//! Gaps and casts between two convex pieces, in closed form and double precision.
//!
//! Every piece is a point, a segment or a counter-clockwise polygon, grown by a radius. The cost is
//! the product of the two numbers of corners.

use glam::DVec2;
use rapier2d::prelude as rp;

use crate::math::{Vec2, vec2};

/// In metres: far more than the rounding here, and far less than that of any position.
const TINY: f64 = 1e-9;

/// Where a second shape meets a first, or comes nearest to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    /// Of a cast: how far it went. Of a gap: its width, which is negative in an overlap.
    pub distance: f32,
    /// On the first shape.
    pub point: Vec2,
    /// Out of the first shape.
    pub normal: Vec2,
}

#[derive(Clone, Copy)]
pub(super) struct Convex<'a> {
    corners: &'a [Vec2],
    radius: f64,
    position: DVec2,
    rotation: DVec2,
}

impl Convex<'_> {
    /// Lends `piece` at `pose`, unless it is not convex.
    pub(super) fn lend(piece: &dyn rp::Shape, pose: &rp::Pose, visit: &mut dyn FnMut(Convex<'_>)) {
        let mut lend = |corners: &[Vec2], radius: f32| {
            visit(Convex {
                corners,
                radius: radius.into(),
                position: pose.translation.as_dvec2(),
                rotation: vec2(pose.rotation.re, pose.rotation.im).as_dvec2(),
            });
        };
        match piece.as_typed_shape() {
            rp::TypedShape::Ball(ball) => lend(&[Vec2::ZERO], ball.radius),
            rp::TypedShape::Segment(link) => lend(&[link.a, link.b], 0.0),
            rp::TypedShape::Capsule(capsule) => {
                lend(&[capsule.segment.a, capsule.segment.b], capsule.radius);
            }
            rp::TypedShape::Cuboid(cuboid) => {
                let Vec2 { x, y } = cuboid.half_extents;
                lend(&[vec2(x, y), vec2(-x, y), vec2(-x, -y), vec2(x, -y)], 0.0);
            }
            rp::TypedShape::ConvexPolygon(polygon) => lend(polygon.points(), 0.0),
            _ => {}
        }
    }

    /// The gap to `other`, or the shortest way out of an overlap.
    pub(super) fn gap(self, other: Convex<'_>) -> Meeting {
        let own = self.widest_side(other);
        let others = other.widest_side(self).map(Found::flipped);
        let across = own.into_iter().chain(others).max_by(Found::order);
        let found = match across {
            Some(overlap) if overlap.distance < -TINY => overlap,
            _ => {
                let nearest = self.nearest(other).min(other.nearest(self).flipped());
                // Points that coincide give no direction.
                let fallback = across.map_or(DVec2::Y, |side| side.normal);
                let normal = if nearest.distance > TINY {
                    nearest.normal
                } else {
                    fallback
                };
                Found { normal, ..nearest }
            }
        };
        self.meeting(found.distance - self.radius - other.radius, found)
    }

    /// Where `mover`, which starts clear of this, first touches it on its way along `direction`.
    pub(super) fn cast(self, mover: Convex<'_>, direction: Vec2) -> Option<Meeting> {
        let (direction, radius) = (direction.as_dvec2(), self.radius + mover.radius);
        let struck = self.struck_by(mover, direction, radius);
        let striking = mover
            .struck_by(self, -direction, radius)
            .map(|found| Found {
                distance: found.distance,
                point: found.point + found.normal * radius + direction * found.distance,
                normal: -found.normal,
            });
        let first = struck.into_iter().chain(striking).min_by(Found::order)?;
        Some(self.meeting(first.distance.max(0.0), first))
    }

    fn meeting(self, distance: f64, found: Found) -> Meeting {
        Meeting {
            distance: distance as f32,
            point: (found.point + found.normal * self.radius).as_vec2(),
            normal: found.normal.as_vec2(),
        }
    }

    fn corners(self) -> impl Iterator<Item = DVec2> + Clone {
        let place = move |corner: &Vec2| self.position + self.rotation.rotate(corner.as_dvec2());
        self.corners.iter().map(place)
    }

    /// A segment has two, and a point one of no length.
    fn sides(self) -> impl Iterator<Item = Side> {
        let ends = self.corners().zip(self.corners().cycle().skip(1));
        ends.map(|(start, end)| Side {
            start,
            along: (end - start).normalize_or_zero(),
            length: start.distance(end),
        })
    }

    /// The side that `other` is farthest outside of.
    fn widest_side(self, other: Convex<'_>) -> Option<Found> {
        let sides = self.sides().filter(|side| side.length > 0.0);
        let clearances = sides.filter_map(|side| {
            let found = other.corners().map(|corner| Found {
                distance: side.height_of(corner),
                point: side.nearest_to(corner),
                normal: side.normal(),
            });
            found.min_by(Found::order)
        });
        clearances.max_by(Found::order)
    }

    /// The point on a side that is nearest to a corner of `other`.
    fn nearest(self, other: Convex<'_>) -> Found {
        let pairs = self.sides().flat_map(|side| {
            other.corners().map(move |corner| {
                let point = side.nearest_to(corner);
                let (normal, distance) = (corner - point).normalize_and_length();
                Found {
                    distance,
                    point,
                    normal,
                }
            })
        });
        pairs.fold(Found::NOTHING, Found::min)
    }

    /// The first corner of `mover` to come within `radius`.
    fn struck_by(self, mover: Convex<'_>, direction: DVec2, radius: f64) -> Option<Found> {
        let hits = self.sides().flat_map(|side| {
            mover.corners().flat_map(move |corner| {
                let flat = side.ray_to_flat(corner, direction, radius);
                flat.into_iter()
                    .chain(side.ray_to_start(corner, direction, radius))
            })
        });
        hits.filter(|hit| hit.distance >= -TINY)
            .min_by(Found::order)
    }
}

/// A [`Meeting`] of two pieces before they are grown by their radii.
#[derive(Clone, Copy)]
struct Found {
    distance: f64,
    point: DVec2,
    normal: DVec2,
}

impl Found {
    const NOTHING: Self = Self {
        distance: f64::INFINITY,
        point: DVec2::ZERO,
        normal: DVec2::Y,
    };

    fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.distance.total_cmp(&other.distance)
    }

    fn min(self, other: Self) -> Self {
        std::cmp::min_by(self, other, Self::order)
    }

    /// The same gap, seen from the other piece.
    fn flipped(self) -> Self {
        Self {
            distance: self.distance,
            point: self.point + self.normal * self.distance,
            normal: -self.normal,
        }
    }
}

#[derive(Clone, Copy)]
struct Side {
    start: DVec2,
    /// One unit long, or zero.
    along: DVec2,
    length: f64,
}

impl Side {
    fn normal(self) -> DVec2 {
        -self.along.perp()
    }

    fn height_of(self, point: DVec2) -> f64 {
        (point - self.start).dot(self.normal())
    }

    fn nearest_to(self, point: DVec2) -> DVec2 {
        self.start + self.along * (point - self.start).dot(self.along).clamp(0.0, self.length)
    }

    /// A ray against this side, moved out by `radius`.
    fn ray_to_flat(self, from: DVec2, direction: DVec2, radius: f64) -> Option<Found> {
        let closing = Some(-direction.dot(self.normal())).filter(|closing| *closing > 0.0)?;
        let distance = (self.height_of(from) - radius) / closing;
        let offset = (from + direction * distance - self.start).dot(self.along);
        let is_on_side = (-TINY..=self.length + TINY).contains(&offset);
        is_on_side.then(|| Found {
            distance,
            point: self.start + self.along * offset,
            normal: self.normal(),
        })
    }

    /// A ray against the circle of `radius` around this side's start.
    fn ray_to_start(self, from: DVec2, direction: DVec2, radius: f64) -> Option<Found> {
        let (offset, squared) = (from - self.start, direction.length_squared());
        let abreast = -offset.dot(direction) / squared;
        let spare = radius * radius - (offset + direction * abreast).length_squared();
        (spare > 0.0).then(|| {
            let distance = abreast - (spare / squared).sqrt();
            Found {
                distance,
                point: self.start,
                normal: (offset + direction * distance) / radius,
            }
        })
    }
}
