//! The stage of a step that finds and undoes tunnelling.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::query::sweep_toi::Sweep;
use rapier2d::prelude as rp;

use super::movers::{Miss, Sweeps};
use super::path::Path;
use crate::world::World;
use crate::world::collider::user_data::UserData;
use crate::world::contact::points::bodies_of;
use crate::world::query::candidates::Candidate;
use crate::world::rapier::slot_of;

/// The most rounds of searching. Moving a body back can put it in another's path, which the next
/// round finds.
const ROUNDS: usize = 4;

impl World {
    /// Moves each body that tunnelled back to its time of impact, so that the next step stops or
    /// bounces it, and reports each sensor that was crossed. Call it after rapier's step, before
    /// the bodies' records are updated.
    pub(in crate::world) fn sweep(&mut self) {
        let mut sweeps = std::mem::take(&mut self.sweeps);
        self.find_fast_bodies(&mut sweeps);
        sweeps.at_fixed.clear();
        self.find_bodies_at_fixed(&mut sweeps);
        for round in 1..=ROUNDS {
            self.find_misses(&mut sweeps);
            if sweeps.misses.is_empty() || round == ROUNDS {
                break;
            }
            self.put_back(&mut sweeps);
        }
        if self.registry.bouncy.len() > 0 {
            for body in &sweeps.fast {
                self.undo_unfallen_speed(*body);
            }
        }
        if self.registry.swept.len() > 0 {
            self.contacts.collector().forget_crossings();
        }
        for pair in sweeps.crossings.drain(..) {
            (self.contacts.collector()).note_crossing(&self.rapier.colliders, pair);
        }
        self.sweeps = sweeps;
    }

    fn find_fast_bodies(&self, sweeps: &mut Sweeps) {
        sweeps.platforms.clear();
        sweeps.fast.clear();
        for handle in self.rapier.islands.active_bodies() {
            let body = &self.rapier.bodies[handle];
            if body.is_kinematic() && body.is_moving() {
                sweeps.platforms.push(slot_of(handle) as u32);
            }
            if is_fast(body) {
                sweeps.fast.push(handle);
            }
        }
        sweeps.platforms.sort_unstable();
    }

    fn find_misses(&self, sweeps: &mut Sweeps) {
        sweeps.misses.clear();
        sweeps.crossings.clear();
        for handle in &sweeps.fast {
            let body = &self.rapier.bodies[*handle];
            let is_watched = self.registry.swept.len() > 0 || sweeps.at_fixed.contains(handle);
            for own in body.colliders().iter().filter_map(|it| self.candidate(*it)) {
                let own = self.path(own);
                // For two colliders to pass each other, one must travel more than its own thickness.
                if !is_watched && own.travel() <= own.shape().ccd_thickness() {
                    continue;
                }
                let bounds = own.bounds();
                let check = |other: Candidate<'_>| {
                    let other = own.end.may_meet(other).then(|| self.path(other));
                    let Some(other) = other.filter(|it| it.bounds().intersects(&bounds)) else {
                        return;
                    };
                    if !(own.end.collider.is_sensor() || other.end.collider.is_sensor()) {
                        sweeps.misses.extend(self.miss(own, other));
                    } else if own.crosses(&other) {
                        sweeps.crossings.push([own.end.handle, other.end.handle]);
                    }
                };
                // The tree holds final poses. This margin finds the path of any slower collider, and
                // a faster one finds this.
                let region = bounds.loosened(own.travel());
                self.for_each_candidate(|other| other.intersects(&region), check);
            }
        }
    }

    /// Notes the bodies that began the step with a manifold against a fixed body, or at least the fast
    /// ones. rapier's CCD may skip such a pair.
    fn find_bodies_at_fixed(&self, sweeps: &mut Sweeps) {
        let (rapier, obstacles) = (&self.rapier, &self.registry.obstacles);
        let note = |body: &rp::RigidBody| {
            let pairs = body
                .colliders()
                .iter()
                .flat_map(|own| rapier.narrow_phase.contact_pairs_with(*own));
            for [a, b] in pairs.filter_map(bodies_of) {
                for (own, other) in [(a, b), (b, a)] {
                    (sweeps.at_fixed).extend(rapier.bodies[other].is_fixed().then_some(own));
                }
            }
        };
        // A floor has many pairs, so it is searched only in place of many bodies.
        if self.has_fewer_colliders(obstacles, sweeps.fast.len() / 16) {
            self.bodies_of(obstacles)
                .filter(|body| body.is_fixed())
                .for_each(note);
        } else {
            let fast = sweeps.fast.iter().map(|handle| &rapier.bodies[*handle]);
            fast.filter(|body| body.is_dynamic()).for_each(note);
        }
    }

    /// The collision that rapier missed between two solid paths, if there is one.
    fn miss<'a>(&self, mut own: Path<'a>, mut other: Path<'a>) -> Option<Miss> {
        let is_bullet =
            |path: &Path<'_>| path.end.body.is_dynamic() && path.end.body.is_ccd_enabled();
        let is_loose =
            |path: &Path<'_>| path.end.body.is_dynamic() && !self.rapier.is_jointed(path.end.owner);
        // The one to move back is a bullet, or else one with no joints, or else the smaller.
        let rank = |it: &Path<'_>| {
            (
                is_bullet(it),
                it.end.body.is_dynamic(),
                is_loose(it),
                -it.end.body.mass_properties().max_extent(),
            )
        };
        if rank(&other) > rank(&own) {
            (own, other) = (other, own);
        }
        let is_one_way = |path: &Path<'_>| UserData::of(path.end.collider).one_way;
        let is_kept_out = is_bullet(&own)
            || other.end.body.is_fixed()
            || (is_loose(&own) && own.may_pierce(&other));
        if !(own.end.body.is_dynamic() && is_kept_out)
            || is_one_way(&own)
            || is_one_way(&other)
            || self.joints.keeps_apart(own.end.owner, other.end.owner)
        {
            return None;
        }
        // rapier's CCD covers these pairs, unless they started in contact.
        let is_swept = other.end.body.is_fixed()
            || (is_bullet(&own) && !is_bullet(&other) && !is_fast(other.end.body));
        let passed = passage(&own, &other, !is_swept);
        if !other.end.body.is_fixed() {
            return passed;
        }
        let pierced = own.before_piercing(&other, passed.map_or(1.0, |miss| miss.time));
        let pierced = pierced.map(|time| Miss {
            time,
            unheld: passed.and_then(|miss| miss.unheld),
            bodies: [own.end.owner, other.end.owner],
        });
        pierced.or(passed)
    }

    fn path<'a>(&self, end: Candidate<'a>) -> Path<'a> {
        Path::new(end, self.registry.records[slot_of(end.owner)].pose)
    }

    /// Moves bodies back to their times of impact. Only each body's earliest miss counts.
    fn put_back(&mut self, sweeps: &mut Sweeps) {
        sweeps.misses.sort_unstable_by(|a, b| {
            let bodies = |miss: &Miss| miss.bodies.map(|body| body.into_raw_parts());
            a.time.total_cmp(&b.time).then(bodies(a).cmp(&bodies(b)))
        });
        sweeps.put_back.clear();
        for &Miss {
            time,
            unheld,
            bodies,
        } in &sweeps.misses
        {
            if bodies.iter().any(|body| sweeps.put_back.contains(body)) {
                continue;
            }
            let [own, other] = bodies.map(|handle| {
                let body = &self.rapier.bodies[handle];
                let start = self.registry.records[slot_of(handle)].pose;
                Sweep::from_poses(&start, body.position(), body.local_center_of_mass())
                    .transform_at(time)
            });
            // Wake it through the island manager. Otherwise a sleeping body that is moved here
            // would not be listed as active, and the snapshot would miss the move.
            self.rapier.wake_up(bodies[0], true);
            let partner = &self.rapier.bodies[bodies[1]];
            let is_jointed = self.rapier.is_jointed(bodies[1]);
            // If the second body cannot be moved back, keep the first at its relative pose of
            // impact, beside the second's final pose.
            let poses = if partner.is_dynamic() && is_fast(partner) && !is_jointed {
                [Some(own), Some(other)]
            } else {
                [Some(partner.position() * other.inv_mul(&own)), None]
            };
            // A concave shape that is deep in a wall may get no contact to stop it, so remove its
            // velocity into the wall.
            if let Some(outward) = unheld.filter(|_| partner.is_fixed()) {
                let body = &mut self.rapier.bodies[bodies[0]];
                body.set_linvel(
                    body.linvel() - outward * body.linvel().dot(outward).min(0.0),
                    true,
                );
            }
            for (body, pose) in bodies.into_iter().zip(poses) {
                if let Some(pose) = pose {
                    self.rapier.bodies[body].set_position(pose, true);
                    self.unindexed.add(slot_of(body), &mut self.registry);
                    sweeps.put_back.insert(body);
                }
            }
        }
    }
}

/// Whether a body needs sweeping: a dynamic one that moved by over half its own thickness, or a
/// kinematic one that moved at all.
fn is_fast(body: &rp::RigidBody) -> bool {
    if body.is_dynamic() {
        body.is_ccd_active() && !body.is_sleeping()
    } else {
        body.is_kinematic() && body.is_moving()
    }
}

/// The missed collision of two colliders, if the first went into or through the second, or if they
/// met at all and the pair `is_unswept`.
fn passage(own: &Path<'_>, other: &Path<'_>, is_unswept: bool) -> Option<Miss> {
    let entered = own.last_outside(other);
    if entered.is_none() && !is_unswept {
        return None;
    }
    let touch = own
        .first_touch(other)
        .filter(|time| *time > 0.0 && *time < 1.0);
    let touch = touch.filter(|time| entered.is_none_or(|(entered, _)| *time <= entered));
    let (time, unheld) = match touch {
        Some(time) => (time, None),
        None => entered.map(|(time, outward)| (time, Some(outward)))?,
    };
    Some(Miss {
        time,
        unheld,
        bodies: [own.end.owner, other.end.owner],
    })
}
