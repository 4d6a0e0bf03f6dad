//! A radial impulse.

use crate::error::Result;
use crate::math::{Shape, Vec2, check};
use crate::world::rapier::handle_of;
use crate::world::{Filter, World};

impl World {
    /// Kicks every dynamic body within `radius` of `center` outwards, at its nearest point. The kick
    /// is `impulse` newton seconds at the centre, and fades evenly to nothing at the radius. A
    /// negative one pulls. Walls give no shelter.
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
        check::positive("explosion radius", radius)?;
        check::finite("explosion impulse", impulse)?;
        for id in self.bodies_in(&Shape::circle(radius), center, filter)? {
            let colliders = self.rapier.bodies[handle_of(id)].colliders().iter();
            let seen = colliders
                .filter_map(|handle| self.candidate(*handle))
                .filter(|found| self.passes(filter, *found));
            let points = seen.map(|found| {
                found
                    .collider
                    .shape()
                    .project_point(&found.pose, center, true)
                    .point
            });
            let Some(point) =
                points.min_by(|a, b| a.distance(center).total_cmp(&b.distance(center)))
            else {
                continue;
            };
            let middle = self.body(id)?.center_of_mass();
            // A body that covers the centre is pushed away from it as a whole.
            let outward = (point - center)
                .try_normalize()
                .or((middle - center).try_normalize());
            let strength = impulse * (1.0 - point.distance(center) / radius).max(0.0);
            if let Some(outward) =
                outward.filter(|_| self.rapier.bodies[handle_of(id)].is_dynamic())
            {
                self.body_mut(id)?
                    .apply_impulse_at(outward * strength, point);
            }
        }
        Ok(())
    }
}
