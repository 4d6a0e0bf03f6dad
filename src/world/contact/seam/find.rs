//! Finds the seams of bodies that were spawned, teleported or reshaped, and of moving kinematic
//! platforms.
//!
//! Only a collider with a seam gets the contact hooks, because a hook stops rapier from reusing
//! that collider's contacts between steps. The links of a chain need no search among themselves:
//! each stores its neighbours' directions, like Box2D's ghost vertices.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude as rp;

use super::table::{FLUSH, Seam, Seams};
use crate::world::World;
use crate::world::collider::outline::{is_internal, sides};
use crate::world::collider::user_data::UserData;
use crate::world::query::candidates::Candidate;
use crate::world::rapier::slot_of;

const HOOKS: rp::ActiveHooks =
    rp::ActiveHooks::MODIFY_SOLVER_CONTACTS.union(rp::ActiveHooks::FILTER_CONTACT_PAIRS);
/// The cosine of the sharpest bend that still counts as a seam.
const LEAST_ALIGNMENT: f32 = 0.5;
/// The most seams that are kept for one end of a side. One is enough until its neighbour goes.
const MOST_AT_A_CORNER: usize = 3;
/// How many neighbours are tried for each end of a side, on average.
const MOST_TRIES: usize = 12;

impl World {
    pub(in crate::world) fn find_seams(&mut self) {
        let mut seams = std::mem::take(&mut self.seams);
        seams.steps = seams.steps.wrapping_add(1);
        let (placed, moved) = (self.unindexed.slots().len(), self.sweeps.platforms.len());
        for index in 0..placed + moved {
            let slot = match index.checked_sub(placed) {
                Some(index) => self.sweeps.platforms[index],
                None => self.unindexed.slots()[index],
            };
            let record = &self.registry.records[slot as usize];
            // Platforms in a crowd take turns, so that its cost grows only with their number.
            let has_turn =
                seams.steps.wrapping_add(slot) % (1 + record.crowd / MOST_TRIES as u32) == 0;
            // Characters are kinematic too, but are not surfaces to slide along.
            let is_due =
                index < placed || (has_turn && record.walker.is_none() && !record.unindexed);
            if is_due && !self.is_alone(slot) {
                let colliders = self.candidates_of(std::slice::from_ref(&slot));
                let crowd = colliders
                    .map(|own| self.seams_around(own, &mut seams))
                    .max();
                self.registry.records[slot as usize].crowd = crowd.unwrap_or(0);
            }
        }
        for own in self
            .unindexed
            .colliders()
            .iter()
            .filter_map(|it| self.candidate(*it))
        {
            self.seams_around(own, &mut seams);
        }
        for slot in self.unindexed.slots() {
            // A lost body's colliders were not searched.
            let found = self.rapier.bodies.get_unknown_gen(*slot);
            let is_searched = found.is_some_and(|(body, _)| body.is_enabled());
            self.registry.records[*slot as usize].has_own_seams |= is_searched;
        }
        // The order in which hooks are set affects rapier's results.
        seams
            .unhooked
            .sort_unstable_by_key(|it| it.into_raw_parts());
        for handle in seams.unhooked.drain(..) {
            let collider = &mut self.rapier.colliders[handle];
            collider.set_active_hooks(collider.active_hooks() | HOOKS);
        }
        self.seams = seams;
    }

    /// Whether a body of many colliders has its own seams, and nothing near with which to make more.
    fn is_alone(&self, slot: u32) -> bool {
        let found = self.rapier.bodies.get_unknown_gen(slot);
        let has_own_seams = self.registry.records[slot as usize].has_own_seams;
        let Some((body, handle)) =
            found.filter(|(body, _)| has_own_seams && body.colliders().len() > 1)
        else {
            return false;
        };
        let mut is_alone = true;
        if let Some(region) = self.rapier.bounds(body).map(|it| it.loosened(2.0 * FLUSH)) {
            let note =
                |other: Candidate<'_>| is_alone &= other.owner == handle || other.body.is_dynamic();
            self.for_each_candidate(|bounds| bounds.intersects(&region), note);
        }
        is_alone
    }

    /// Adds the seams of `own`, and those that its neighbours have with it. Returns how many moving
    /// platforms its middle is in. It has no seams with those: they only pass through each other.
    fn seams_around(&self, own: Candidate<'_>, seams: &mut Seams) -> u32 {
        let record = |found: Candidate<'_>| &self.registry.records[slot_of(found.owner)];
        let is_solid = |found: Candidate<'_>| {
            let layers = found.collider.collision_groups();
            !(found.collider.is_sensor()
                || layers.memberships.is_empty()
                || layers.filter.is_empty())
        };
        // The seams within a body stay as they are however it moves.
        let is_cut = |found: Candidate<'_>| self.unindexed.colliders().contains(&found.handle);
        let looks_within =
            (!record(own).has_own_seams || is_cut(own)) && own.body.colliders().len() > 1;
        if !is_solid(own) || (own.body.is_dynamic() && !looks_within) {
            return 0;
        }
        let link_of = |found: Candidate<'_>| {
            let link = found.collider.shape().as_segment();
            link.map(|_| UserData::of(found.collider).index)
        };
        // A neighbour that was placed or has moved too gets its own search.
        let searches = |other: Candidate<'_>| {
            let slot = slot_of(other.owner) as u32;
            let has_moved = || self.sweeps.platforms.binary_search(&slot).is_ok();
            is_cut(other)
                || (record(other).unindexed && !(is_cut(own) && other.owner == own.owner))
                || (other.body.is_kinematic() && record(other).walker.is_none() && has_moved())
        };
        let mut neighbours = std::mem::take(&mut seams.neighbours);
        let is_platform = |it: Candidate<'_>| it.body.is_kinematic() && it.body.is_moving();
        let mut crowd = 0;
        let consider = |other: Candidate<'_>| {
            let stay_together = if other.owner == own.owner {
                looks_within
                    && other.handle != own.handle
                    && (link_of(own).is_none() || link_of(own) != link_of(other))
            } else if is_platform(own)
                && is_platform(other)
                && (other.collider.shape()).contains_point(&other.pose, own.pose.translation)
            {
                crowd += 1;
                false
            } else {
                !own.body.is_dynamic() && !other.body.is_dynamic()
            };
            if stay_together && is_solid(other) {
                neighbours.push(other.handle);
            }
        };
        let region = own.bounds().loosened(2.0 * FLUSH);
        self.for_each_candidate(|bounds| bounds.intersects(&region), consider);
        // The order of the search depends on earlier queries.
        neighbours.sort_unstable_by_key(|it| it.into_raw_parts());
        neighbours.dedup();
        let others = || neighbours.iter().filter_map(|other| self.candidate(*other));
        self.add_seams(own, others(), seams);
        for other in others().filter(|other| !searches(*other)) {
            self.add_seams(other, [own].into_iter(), seams);
        }
        neighbours.clear();
        seams.neighbours = neighbours;
        crowd
    }

    /// Replaces the seams that `own` has with `neighbours`, and drops those that no longer hold.
    fn add_seams<'a>(
        &self,
        own: Candidate<'_>,
        neighbours: impl Iterator<Item = Candidate<'a>>,
        seams: &mut Seams,
    ) {
        let mut found = std::mem::take(&mut seams.found);
        find(own, neighbours, &mut found);
        if !found.is_empty() {
            let kept = seams.by_collider.entry(own.handle).or_default();
            let is_renewed = |old: &Seam| found.iter().any(|new| new.neighbour == old.neighbour);
            kept.retain(|old| {
                !is_renewed(old)
                    && old
                        .neighbour(own.collider.position(), &self.rapier.colliders)
                        .is_some()
            });
            for seam in found.drain(..) {
                let rivals = kept
                    .iter()
                    .filter(|it| (it.corner, it.along) == (seam.corner, seam.along));
                if rivals.count() < MOST_AT_A_CORNER {
                    kept.push(seam);
                }
            }
            if !own.collider.active_hooks().contains(HOOKS) {
                seams.unhooked.push(own.handle);
            }
        }
        seams.found = found;
    }
}

/// Adds a seam for each corner of `own` at which a side of a neighbour continues its surface.
fn find<'a>(
    own: Candidate<'_>,
    neighbours: impl Iterator<Item = Candidate<'a>>,
    found: &mut Vec<Seam>,
) {
    // Each side has two ends, and in a crowd only the first few neighbours at each are tried.
    let mut tries_left = MOST_TRIES * 2 * sides(own.collider.shape()).count();
    for neighbour in neighbours {
        if tries_left == 0 {
            return;
        }
        let (shape, to_neighbour) = (
            neighbour.collider.shape(),
            neighbour.pose.inv_mul(&own.pose),
        );
        let near = shape.compute_local_aabb().loosened(FLUSH);
        // Only a corner on the neighbour's outline counts, and a cuboid's is cheap to rule out.
        let inner = shape.as_cuboid().map(|it| it.half_extents - FLUSH);
        for [from, to] in sides(own.collider.shape()) {
            for (corner, other_end, sign) in [(to, from, 1.0), (from, to, -1.0)] {
                let at = to_neighbour * corner;
                if !near.contains_local_point(at)
                    || inner.is_some_and(|it| at.abs().cmplt(it).all())
                {
                    continue;
                }
                tries_left = tries_left.saturating_sub(1);
                let along = (corner - other_end).normalize_or_zero();
                let rivals = found
                    .iter()
                    .filter(|it| (it.corner, it.along) == (corner, along));
                if rivals.count() >= MOST_AT_A_CORNER {
                    continue;
                }
                let outward = -along.perp() * sign;
                // A side that is covered is not a surface. Examples are the foot of a wall, and an
                // internal edge of a concave shape.
                let outside = corner + (outward - along) * 2.0 * FLUSH;
                if shape.contains_local_point(to_neighbour * outside)
                    || (own.collider.shape())
                        .contains_local_point(corner + (outward / 8.0 - along) * FLUSH)
                {
                    continue;
                }
                for side in sides(shape) {
                    let [start, end] = if sign > 0.0 { side } else { [side[1], side[0]] };
                    let (onward, length) = (end - start).normalize_and_length();
                    let passed = (at - start).dot(onward);
                    let meets = start + onward * passed.clamp(0.0, length);
                    let (gap, onward) = (
                        meets.distance(at),
                        to_neighbour.inverse_transform_vector(onward),
                    );
                    if gap <= FLUSH
                        && passed + FLUSH.min(length / 2.0) < length
                        && onward.dot(along) > LEAST_ALIGNMENT
                        // The test above lets an internal edge pass that runs just below the surface.
                        && !is_internal(own.collider.shape(), [from, to])
                        && !is_internal(shape, side)
                    {
                        found.push(Seam {
                            corner,
                            along,
                            onward,
                            length: from.distance(to),
                            outward,
                            gap,
                            neighbour: neighbour.handle,
                            meets,
                        });
                    }
                }
            }
        }
    }
}
