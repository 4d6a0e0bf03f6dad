//! Rays, points, overlaps and shape casts. They see the world as it is now, and never change it.

use std::cell::Cell;

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::query::RayCast;
use rapier2d::prelude as rp;

use super::candidates::Candidate;
use super::convex::Meeting;
use super::filter::{Filter, Hit};
use super::pair::Placed;
use crate::error::Result;
use crate::id::BodyId;
use crate::math::{Pose, Shape, Vec2, check};
use crate::world::World;
use crate::world::collider::build::with_shape;
use crate::world::collider::user_data::UserData;
use crate::world::rapier::{slot_of, to_rapier};

impl World {
    /// The first body on the straight line from `from` to `to`.
    ///
    /// ```
    /// use tickframe::prelude::*;
    ///
    /// let mut world = World::new();
    /// let wall = world.spawn(Body::fixed(Shape::rect(2.0, 2.0)).at(5.0, 0.0))?;
    /// let hit = world.cast_ray(Vec2::ZERO, vec2(10.0, 0.0), Filter::SOLID)?;
    /// assert_eq!(hit.map(|hit| (hit.body, hit.distance)), Some((wall, 4.0)));
    /// # Ok::<(), tickframe::Error>(())
    /// ```
    ///
    /// # Errors
    /// A point is not finite, or is out of range.
    pub fn cast_ray(&self, from: Vec2, to: Vec2, filter: Filter) -> Result<Option<Hit>> {
        let (direction, length) = heading(check::vector("ray start", from)?, to)?;
        let ray = rp::Ray::new(from, direction);
        Ok(self.nearest(ray, length, Vec2::ZERO, filter, |found| {
            let hit = found.placed().cast_ray(&ray, length)?;
            let normal = if hit.distance > 0.0 {
                hit.normal
            } else {
                -direction
            };
            Some(Meeting { normal, ..hit })
        }))
    }

    /// The first body that `shape` meets as it slides, without turning, from `from` to `to`.
    ///
    /// # Errors
    /// The shape is degenerate, or a value is not finite or is out of range.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        from: impl Into<Pose>,
        to: Vec2,
        filter: Filter,
    ) -> Result<Option<Hit>> {
        let from = from.into();
        shape.validate()?;
        check::pose(from)?;
        let (direction, length) = heading(from.position, to)?;
        Ok(with_shape(shape, |shape| {
            let mover = Placed::new(shape, to_rapier(from));
            let bounds = mover.bounds();
            let ray = rp::Ray::new(bounds.center(), direction);
            self.nearest(ray, length, bounds.half_extents(), filter, |found| {
                found.placed().cast(mover, direction, length, false)
            })
        }))
    }

    /// The bodies that cover `point`, in order of creation.
    ///
    /// # Errors
    /// The point is not finite, or is out of range.
    pub fn bodies_at(&self, point: Vec2, filter: Filter) -> Result<Vec<BodyId>> {
        check::vector("point", point)?;
        Ok(self.all(rp::Aabb::new(point, point), filter, |found| {
            found.placed().contains(point)
        }))
    }

    /// The bodies that `shape` overlaps at `pose`, in order of creation.
    ///
    /// # Errors
    /// The shape is degenerate, or a value is not finite or is out of range.
    pub fn bodies_in(
        &self,
        shape: &Shape,
        pose: impl Into<Pose>,
        filter: Filter,
    ) -> Result<Vec<BodyId>> {
        let pose = pose.into();
        shape.validate()?;
        check::pose(pose)?;
        Ok(with_shape(shape, |shape| {
            let area = Placed::new(shape, to_rapier(pose));
            self.all(area.bounds(), filter, |found| found.placed().overlaps(area))
        }))
    }

    pub(in crate::world) fn passes(&self, filter: Filter, found: Candidate<'_>) -> bool {
        (filter.sensors || !found.collider.is_sensor())
            && found.collider.collision_groups().memberships.bits() & filter.layers.0 != 0
            && filter.except != Some(self.id(found.owner))
    }

    /// The nearest hit of a box of `half_size` that moves along `ray`. Of two at the same
    /// distance, the older body wins.
    fn nearest(
        &self,
        ray: rp::Ray,
        length: f32,
        half_size: Vec2,
        filter: Filter,
        test: impl Fn(Candidate<'_>) -> Option<Meeting>,
    ) -> Option<Hit> {
        // The slack keeps rounding from hiding the loser of a tie.
        let half_size = half_size + 1e-3;
        let reach = Cell::new(length);
        let reaches = |bounds: &rp::Aabb| {
            rp::Aabb::new(bounds.mins - half_size, bounds.maxs + half_size)
                .intersects_local_ray(&ray, reach.get() * 1.001)
        };
        let mut best = None;
        self.for_each_candidate(reaches, |found| {
            if self.passes(filter, found)
                && let Some(Meeting {
                    distance,
                    point,
                    normal,
                }) = test(found)
            {
                let age = self.registry.order(slot_of(found.owner));
                let rank = (distance, age, found.handle.into_raw_parts());
                if best.is_none_or(|(best, _)| rank < best) {
                    let hit = Hit {
                        body: self.id(found.owner),
                        collider: UserData::of(found.collider).index,
                        point,
                        normal: normal.normalize_or(-ray.dir),
                        distance,
                    };
                    best = Some((rank, hit));
                    reach.set(distance);
                }
            }
        });
        best.map(|(_, hit)| hit)
    }

    fn all(
        &self,
        region: rp::Aabb,
        filter: Filter,
        test: impl Fn(Candidate<'_>) -> bool,
    ) -> Vec<BodyId> {
        let mut bodies = Vec::new();
        self.for_each_candidate(
            |bounds| bounds.intersects(&region),
            |found| {
                if self.passes(filter, found) && test(found) {
                    bodies.push(self.id(found.owner));
                }
            },
        );
        bodies.sort_unstable_by_key(|id| self.registry.order(id.slot as usize));
        bodies.dedup();
        bodies
    }
}

/// The direction and the length of a cast. One of no length still finds what it starts in.
fn heading(from: Vec2, to: Vec2) -> Result<(Vec2, f32)> {
    let path = check::vector("cast end", to)? - from;
    Ok((path.normalize_or(Vec2::X), path.length()))
}
