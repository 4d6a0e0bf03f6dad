//! Finds fixed colliders whose surface another one carries on, as in a floor of tiles.
//!
//! Only those get the hook that stops boxes from catching on a seam, because a hook makes rapier
//! work out each of a collider's contacts afresh in every step.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude as rp;

use super::hooks::GRAZE;
use crate::math::Vec2;
use crate::math::polygon::edges;
use crate::world::World;
use crate::world::query::candidates::Candidate;

const HOOK: rp::ActiveHooks = rp::ActiveHooks::MODIFY_SOLVER_CONTACTS;

impl World {
    /// Looks around the bodies that have been placed since the last step.
    pub(in crate::world) fn find_seams(&mut self) {
        let mut seamed = Vec::new();
        let placed = self.candidates_of(self.unindexed.slots());
        for own in placed.filter(|own| is_ground(*own)) {
            self.seams_around(own, &mut seamed);
        }
        seamed.sort_unstable_by_key(|handle| handle.into_raw_parts());
        seamed.dedup();
        for handle in seamed {
            let collider = &mut self.rapier.colliders[handle];
            collider.set_active_hooks(collider.active_hooks() | HOOK);
        }
    }

    fn seams_around(&self, own: Candidate<'_>, seamed: &mut Vec<rp::ColliderHandle>) {
        let region = own.bounds().loosened(3.0 * GRAZE);
        let consider = |other: Candidate<'_>| {
            if other.handle == own.handle || !is_ground(other) {
                return;
            }
            for (tile, neighbour) in [(own, other), (other, own)] {
                if !tile.collider.active_hooks().contains(HOOK) && is_carried_on(tile, neighbour) {
                    seamed.push(tile.handle);
                }
            }
        };
        self.for_each_candidate(|bounds| bounds.intersects(&region), consider);
    }
}

fn is_ground(found: Candidate<'_>) -> bool {
    !found.body.is_dynamic() && !found.collider.is_sensor()
}

/// Whether the surface of `neighbour` lies level with a side of `tile`, just past one of its ends.
fn is_carried_on(tile: Candidate<'_>, neighbour: Candidate<'_>) -> bool {
    let shape = tile.collider.shape();
    let rect = shape.as_cuboid().map(|cuboid| {
        let Vec2 { x, y } = cuboid.half_extents;
        [[x, y], [-x, y], [-x, -y], [x, -y]].map(Vec2::from)
    });
    let corners = match (&rect, shape.as_convex_polygon()) {
        (Some(corners), _) => &corners[..],
        (None, Some(polygon)) => polygon.points(),
        (None, None) => return false,
    };
    let is_near = |point: Vec2| {
        let shape = neighbour.collider.shape();
        shape.distance_to_point(&neighbour.pose, tile.pose * point, true) <= GRAZE
    };
    edges(corners).any(|(from, to)| {
        let past = (to - from).normalize_or_zero() * 2.0 * GRAZE;
        let outward = -past.perp();
        let mut probes = [from - past, to + past].into_iter();
        probes.any(|probe| is_near(probe) && !is_near(probe + outward))
    })
}
