//! The sweeps' stage of a step.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::parry::query::sweep_toi::Sweep;
use rapier2d::prelude as rp;

use super::movers::{Miss, Mover, Sweeps};
use super::path::{Path, pose_of};
use crate::world::World;
use crate::world::collider::user_data::UserData;
use crate::world::query::candidates::Candidate;
use crate::world::rapier::slot_of;

/// Putting a body back can leave it in another's way, which the next round finds.
const ROUNDS: usize = 4;

impl World {
    /// To be called after rapier's step, while the snapshot still shows the poses before it. Puts
    /// each body that went through another back against it, for the next step to stop or bounce, and
    /// reports each sensor that was crossed.
    pub(in crate::world) fn sweep(&mut self) {
        let mut sweeps = std::mem::take(&mut self.sweeps);
        self.find_fast_bodies(&mut sweeps);
        for round in 1..=ROUNDS {
            self.find_misses(&mut sweeps);
            if sweeps.misses.is_empty() || round == ROUNDS {
                break;
            }
            self.put_back(&mut sweeps);
        }
        if self.registry.needs().bounces > 0 {
            sweeps
                .fast
                .iter()
                .for_each(|body| self.undo_unfallen_speed(*body));
        }
        if self.registry.needs().sensors > 0 {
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
    }

    /// A body that a sweep stopped short has the speed of falling for the whole step. A dead landing
    /// takes that away again, but a bounce would keep it.
    fn undo_unfallen_speed(&mut self, handle: rp::RigidBodyHandle) {
        let (body, before) = (
            &self.rapier.bodies[handle],
            self.snapshot().motions()[slot_of(handle)],
        );
        let dt = self.rapier.integration_parameters.dt;
        let gained = self.gravity() * body.gravity_scale() * dt;
        let path = (before.velocity + gained * (1.0 + 1.0 / self.substeps() as f32) / 2.0) * dt;
        let center = body.local_center_of_mass();
        let share = (body.position() * center - pose_of(&before) * center).dot(path)
            / path.length_squared();
        let is_in_flight = body.linvel().abs_diff_eq(before.velocity + gained, 0.01);
        if body.is_dynamic() && is_in_flight && (0.0..0.99).contains(&share) {
            let velocity = body.linvel() - gained * (1.0 - share);
            self.rapier.bodies[handle].set_linvel(velocity, false);
        }
    }

    fn find_misses(&self, sweeps: &mut Sweeps) {
        let Sweeps {
            fast,
            movers,
            misses,
            crossings,
            ..
        } = sweeps;
        movers.clear();
        misses.clear();
        crossings.clear();
        let needs = self.registry.needs();
        let is_needed = needs.bullets + needs.sensors > 0;
        let mut check = |own: Path<'_>, other: Candidate<'_>| {
            if !self.may_meet(own.end, other) {
                return;
            }
            let other = self.path(other);
            if !(own.end.collider.is_sensor() || other.end.collider.is_sensor()) {
                misses.extend(miss(&own, &other));
            } else if own.crosses(&other) {
                crossings.push([own.end.handle, other.end.handle]);
            }
        };
        for body in fast.iter().map(|handle| &self.rapier.bodies[*handle]) {
            if !is_needed && !self.is_at_fixed(body) {
                continue;
            }
            for own in body.colliders().iter().filter_map(|it| self.candidate(*it)) {
                let (own, bounds) = (self.path(own), self.path(own).bounds());
                // Where another fast body ended says nothing of where it passed.
                let slow = |other: Candidate<'_>| {
                    if !is_fast(other.body) {
                        check(own, other);
                    }
                };
                self.for_each_candidate(|other| other.intersects(&bounds), slow);
                if is_needed {
                    movers.push(Mover {
                        collider: own.end.handle,
                        bounds,
                    });
                }
            }
        }
        movers.sort_unstable_by(|a, b| a.bounds.mins.x.total_cmp(&b.bounds.mins.x));
        for (index, own) in movers.iter().enumerate() {
            let later = movers[index + 1..].iter();
            let beside = later.take_while(|other| other.bounds.mins.x <= own.bounds.maxs.x);
            for other in beside.filter(|other| other.bounds.intersects(&own.bounds)) {
                if let Some((own, other)) = self
                    .candidate(own.collider)
                    .zip(self.candidate(other.collider))
                {
                    check(self.path(own), other);
                }
            }
        }
    }

    /// Whether it began the step at something fixed, which rapier may then not sweep it against.
    fn is_at_fixed(&self, body: &rp::RigidBody) -> bool {
        let colliders = body.colliders().iter();
        let pairs = colliders.flat_map(|own| self.rapier.narrow_phase.contact_pairs_with(*own));
        body.is_dynamic()
            && pairs
                .flat_map(|pair| pair.manifolds().first())
                .any(|manifold| manifold.data.relative_dominance != 0)
    }

    fn may_meet(&self, own: Candidate<'_>, other: Candidate<'_>) -> bool {
        let is_sensed = own.collider.is_sensor() || other.collider.is_sensor();
        let is_solid = |found: Candidate<'_>| !UserData::of(found.collider).one_way;
        let is_stopped = |found: Candidate<'_>, by: Candidate<'_>| {
            found.body.is_dynamic() && (found.body.is_ccd_enabled() || by.body.is_fixed())
        };
        own.owner != other.owner
            && (is_sensed
                || (is_stopped(own, other) || is_stopped(other, own))
                    && is_solid(own)
                    && is_solid(other)
                    && !self.joints.keeps_apart(own.owner, other.owner))
            && (own.collider.collision_groups()).test(other.collider.collision_groups())
    }

    fn path<'a>(&self, end: Candidate<'a>) -> Path<'a> {
        Path::new(end, &self.snapshot().motions()[slot_of(end.owner)])
    }

    /// Of each body, only the earliest miss counts.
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
                let (body, start) = (
                    &self.rapier.bodies[handle],
                    pose_of(&self.snapshot().motions()[slot_of(handle)]),
                );
                Sweep::from_poses(&start, body.position(), body.local_center_of_mass())
                    .transform_at(time)
            });
            // Through the islands, or a sleeper that is moved here would be missing from the snapshot.
            self.rapier.wake_up(bodies[0], true);
            let partner = &self.rapier.bodies[bodies[1]];
            let is_jointed = self.rapier.impulse_joints_with(bodies[1]).next().is_some();
            // One that cannot be put back carries the first along to where it ended.
            let poses = if partner.is_dynamic() && is_fast(partner) && !is_jointed {
                [Some(own), Some(other)]
            } else {
                [Some(partner.position() * other.inv_mul(&own)), None]
            };
            // A concave shape that is deep in a wall can be left with no contact to stop it.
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
                    sweeps.put_back.push(body);
                }
            }
        }
    }
}

/// For a dynamic body, whether it moved by over half its own thickness.
fn is_fast(body: &rp::RigidBody) -> bool {
    if body.is_dynamic() {
        body.is_ccd_active() && !body.is_sleeping()
    } else {
        body.is_kinematic() && body.is_moving()
    }
}

fn miss(own: &Path<'_>, other: &Path<'_>) -> Option<Miss> {
    let passed = passage(own, other);
    if !other.end.body.is_fixed() {
        return passed;
    }
    let pierced = own.before_piercing(other, passed.map_or(1.0, |miss| miss.time));
    let pierced = pierced.map(|time| Miss {
        time,
        unheld: passed.and_then(|miss| miss.unheld),
        bodies: [own.end.owner, other.end.owner],
    });
    pierced.or(passed)
}

/// The miss of two that went into or through each other.
fn passage(own: &Path<'_>, other: &Path<'_>) -> Option<Miss> {
    let is_bullet = |path: &Path<'_>| path.end.body.is_dynamic() && path.end.body.is_ccd_enabled();
    let (own, other) = if is_bullet(other) && !is_bullet(own) {
        (other, own)
    } else {
        (own, other)
    };
    // Otherwise rapier has stopped it at the surface, unless it started there.
    let is_unswept = is_bullet(other) || is_fast(other.end.body);
    let entered = own.last_outside(other);
    if entered.is_none() && !is_unswept {
        return None;
    }
    let touch = own
        .first_touch(other)
        .filter(|time| *time > 0.0 && *time < 1.0);
    let bodies = [own.end.owner, other.end.owner];
    Some(
        match touch.filter(|time| entered.is_none_or(|(entered, _)| *time <= entered)) {
            Some(time) => Miss {
                time,
                unheld: None,
                bodies,
            },
            None => entered.map(|(time, outward)| Miss {
                time,
                unheld: Some(outward),
                bodies,
            })?,
        },
    )
}
