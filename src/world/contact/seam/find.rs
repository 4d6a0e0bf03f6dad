//! Finds the seams of bodies that were spawned, teleported or reshaped, and of moving kinematic
//! platforms.
//!
//! Only a collider with a seam gets the contact hooks, because a hook stops rapier from reusing
//! that collider's contacts between steps. The links of a chain need no search among themselves:
//! each stores its neighbours' directions, like Box2D's ghost vertices.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude as rp;

use super::table::{FoundSeam, GRAZE, Seam};
use crate::world::World;
use crate::world::collider::outline::sides;
use crate::world::collider::user_data::UserData;
use crate::world::query::candidates::Candidate;
use crate::world::rapier::slot_of;

const HOOKS: rp::ActiveHooks =
    rp::ActiveHooks::MODIFY_SOLVER_CONTACTS.union(rp::ActiveHooks::FILTER_CONTACT_PAIRS);
/// The cosine of the sharpest bend that still counts as a seam.
const LEAST_ALIGNMENT: f32 = 0.5;

impl World {
    pub(in crate::world) fn find_seams(&mut self) {
        let mut found = std::mem::take(&mut self.seams.found);
        for own in self.candidates_of(self.unindexed.slots()) {
            self.seams_around(own, &mut found);
        }
        // Characters are kinematic too, but are not surfaces to slide along.
        let platforms = self
            .sweeps
            .platforms
            .iter()
            .filter(|slot| self.registry.records[**slot as usize].walker.is_none());
        for own in platforms.flat_map(|slot| self.candidates_of(std::slice::from_ref(slot))) {
            self.seams_around(own, &mut found);
        }
        // Sort for determinism. The search order depends on earlier queries, and the order in which
        // hooks are set affects rapier's results.
        found.sort_unstable_by_key(|FoundSeam { collider, seam }| {
            [collider.into_raw_parts(), seam.neighbour.into_raw_parts()]
        });
        for group in found.chunk_by(|a, b| a.collider == b.collider) {
            let own = group[0].collider;
            let (seams, colliders) = (
                self.seams.by_collider.entry(own).or_default(),
                &mut self.rapier.colliders,
            );
            let is_renewed =
                |old: &Seam| group.iter().any(|new| new.seam.neighbour == old.neighbour);
            seams.retain(|old| {
                !is_renewed(old)
                    && old
                        .neighbour(colliders[own].position(), colliders)
                        .is_some()
            });
            seams.extend(group.iter().map(|new| new.seam));
            let hooks = colliders[own].active_hooks();
            if !hooks.contains(HOOKS) {
                colliders[own].set_active_hooks(hooks | HOOKS);
            }
        }
        found.clear();
        self.seams.found = found;
    }

    /// Adds the seams of `own`, and those that its neighbours have with it.
    fn seams_around(&self, own: Candidate<'_>, found: &mut Vec<FoundSeam>) {
        if own.collider.is_sensor() || (own.body.is_dynamic() && own.body.colliders().len() == 1) {
            return;
        }
        let region = own.bounds().loosened(2.0 * GRAZE);
        let is_link = |found: Candidate<'_>| found.collider.shape().as_segment().is_some();
        let consider = |other: Candidate<'_>| {
            let stay_together = if other.owner == own.owner {
                !(is_link(own)
                    && is_link(other)
                    && UserData::of(own.collider).index == UserData::of(other.collider).index)
            } else {
                !own.body.is_dynamic() && !other.body.is_dynamic()
            };
            if other.handle != own.handle && !other.collider.is_sensor() && stay_together {
                add_seams(own, other, found);
                // A neighbour that was just placed too gets its own search.
                if !self.registry.records[slot_of(other.owner)].unindexed {
                    add_seams(other, own, found);
                }
            }
        };
        self.for_each_candidate(|bounds| bounds.intersects(&region), consider);
    }
}

/// Adds a seam for each corner of `own` at which a side of `neighbour` continues its surface.
fn add_seams(own: Candidate<'_>, neighbour: Candidate<'_>, found: &mut Vec<FoundSeam>) {
    let (shape, to_neighbour) = (
        neighbour.collider.shape(),
        neighbour.pose.inv_mul(&own.pose),
    );
    let near = shape.compute_local_aabb().loosened(GRAZE);
    for [from, to] in sides(own.collider.shape()) {
        let direction = (to - from).normalize_or_zero();
        let outward = -direction.perp();
        for (corner, along, sign) in [(to, direction, 1.0), (from, -direction, -1.0)] {
            let at = to_neighbour * corner;
            // A side that is covered is not a surface. Examples are the foot of a wall, and an
            // internal edge of a concave shape.
            let outside = corner + (outward - along) * 2.0 * GRAZE;
            let is_covered = || {
                shape.contains_local_point(to_neighbour * outside)
                    || own
                        .collider
                        .shape()
                        .contains_local_point(corner + (outward / 8.0 - along) * GRAZE)
            };
            if !near.contains_local_point(at) || is_covered() {
                continue;
            }
            for [start, end] in sides(shape) {
                let [start, end] = if sign > 0.0 {
                    [start, end]
                } else {
                    [end, start]
                };
                let (onward, length) = (end - start).normalize_and_length();
                let passed = (at - start).dot(onward);
                let meets = start + onward * passed.clamp(0.0, length);
                let (gap, onward) = (
                    meets.distance(at),
                    to_neighbour.inverse_transform_vector(onward),
                );
                if gap <= GRAZE
                    && passed + GRAZE.min(length / 2.0) < length
                    && onward.dot(along) > LEAST_ALIGNMENT
                {
                    let seam = Seam {
                        corner,
                        along,
                        onward,
                        length: from.distance(to),
                        outward,
                        gap,
                        neighbour: neighbour.handle,
                        meets,
                    };
                    found.push(FoundSeam {
                        collider: own.handle,
                        seam,
                    });
                }
            }
        }
    }
}
