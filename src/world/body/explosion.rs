//! Radial impulses.

use crate::error::Result;
use crate::math::{Shape, Vec2, check};
use crate::world::collider::outline::pieces;
use crate::world::query::candidates::Candidate;
use crate::world::rapier::handle_of;
use crate::world::{Filter, World};

impl World {
    /// Kicks every dynamic body within `radius` of `center` outwards, at its nearest point. The kick
    /// is `impulse` newton seconds at the centre, and fades evenly to nothing at the radius. A
    /// negative one pulls. Walls give no shelter.
    ///
    /// Every body gets the same impulse, so a small one flies far faster than a large one. For bodies
    /// of mixed sizes, use [`blast`](Self::blast).
    ///
    /// # Errors
    /// The radius is not positive, or a value is not finite or is out of range.
    pub fn explode(
        &mut self,
        center: Vec2,
        radius: f32,
        impulse: f32,
        filter: Filter,
    ) -> Result<()> {
        check::finite("explosion impulse", impulse)?;
        self.kick_outwards(center, radius, filter, |_| impulse)
    }

    /// Like [`explode`](Self::explode), but a body gets `impulse_per_meter` newton seconds for each
    /// metre of it that faces the centre, as from a wave of pressure.
    ///
    /// ```
    /// use tickframe::prelude::*;
    /// # use tickframe::Filter;
    ///
    /// let mut world = World::new();
    /// let door = world.spawn(Body::dynamic(Shape::rect(0.2, 2.0)).at(1.1, 0.0))?;
    /// world.blast(Vec2::ZERO, 2.0, 3.0, Filter::SOLID)?;
    /// // Two metres of it face the blast, halfway to the radius.
    /// let door = world.body(door)?;
    /// assert!((door.velocity().x * door.mass() - 3.0).abs() < 0.01);
    /// # Ok::<(), tickframe::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `explode`.
    pub fn blast(
        &mut self,
        center: Vec2,
        radius: f32,
        impulse_per_meter: f32,
        filter: Filter,
    ) -> Result<()> {
        check::finite("blast impulse", impulse_per_meter)?;
        self.kick_outwards(center, radius, filter, |width| impulse_per_meter * width)
    }

    /// `impulse` gives the kick at the centre for a body that faces it with so many metres.
    fn kick_outwards(
        &mut self,
        center: Vec2,
        radius: f32,
        filter: Filter,
        impulse: impl Fn(f32) -> f32,
    ) -> Result<()> {
        check::positive("explosion radius", radius)?;
        for id in self.bodies_in(&Shape::circle(radius), center, filter)? {
            let body = &self.rapier.bodies[handle_of(id)];
            let colliders = body.colliders().iter().filter_map(|it| self.candidate(*it));
            let seen = colliders.filter(|found| self.passes(filter, *found));
            let points = (seen.clone()).map(|it| {
                it.collider
                    .shape()
                    .project_point(&it.pose, center, true)
                    .point
            });
            let nearest = points.min_by(|a, b| a.distance(center).total_cmp(&b.distance(center)));
            let Some(point) = nearest.filter(|_| body.is_dynamic()) else {
                continue;
            };
            // A body that covers the centre is pushed away from it as a whole.
            let middle = self.body(id)?.center_of_mass();
            let outward = (point - center).try_normalize();
            let Some(outward) = outward.or((middle - center).try_normalize()) else {
                continue;
            };
            let fading = (1.0 - point.distance(center) / radius).max(0.0);
            // What lies beyond the radius catches none of it.
            let kick = impulse(width(seen, outward.perp()).min(2.0 * radius)) * fading;
            self.body_mut(id)?.apply_impulse_at(outward * kick, point);
        }
        Ok(())
    }
}

/// How many metres the colliders span along `axis`.
fn width<'a>(colliders: impl Iterator<Item = Candidate<'a>>, axis: Vec2) -> f32 {
    let (mut least, mut most) = (f32::MAX, f32::MIN);
    for found in colliders {
        for (offset, piece) in pieces(found.collider.shape()) {
            if let Some(piece) = piece.as_support_map() {
                let reach = |towards: Vec2| piece.support_point(&(found.pose * offset), towards);
                (least, most) = (
                    least.min(reach(-axis).dot(axis)),
                    most.max(reach(axis).dot(axis)),
                );
            }
        }
    }
    (most - least).max(0.0)
}
