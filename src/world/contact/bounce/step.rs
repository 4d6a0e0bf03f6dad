//! The stage of a step that finds impacts, solves their bounces and writes the result to rapier.

use rapier2d::prelude as rp;

use super::group::{Group, GroupPoint, Source, Start, gap_at};
use super::solver::Law;
use crate::math::check::MAX_MAGNITUDE;
use crate::world::World;
use crate::world::contact::points::{bodies_of, pairs_of, point_of, solved_points};
use crate::world::jacobian::Jacobian;
use crate::world::rapier::{ContactPoint, Rapier};

/// The restitution threshold without gravity, in metres a second. Gravity raises it, so that a
/// resting body does not bounce.
const LEAST_SPEED: f32 = 1e-3;

impl World {
    /// To be called once rapier has this step's contacts, and before it solves them.
    pub(in crate::world) fn bounce(&mut self, dt: f32, is_rerun: bool) {
        let group = &mut self.bounces;
        group.taken.clear();
        group.starts.clear();
        let source = Source {
            rapier: &self.rapier,
            joints: &self.joints,
            dt,
        };
        let awake = self.rapier.islands.active_bodies();
        (group.starts).extend(awake.filter_map(|body| {
            let speed = fastest_impact(body, source)?;
            Some(Start { body, speed })
        }));
        for index in 0..group.starts.len() {
            let Start { body: start, speed } = group.starts[index];
            let source = Source {
                rapier: &self.rapier,
                joints: &self.joints,
                dt,
            };
            if !group.gather(start, source) || (!is_rerun && is_for_rapier(group, &self.rapier)) {
                continue;
            }
            let weight = source.gravity_on(start).length() * source.substep();
            group
                .solver
                .solve(weight + LEAST_SPEED.max(speed / 200.0), source.horizon());
            // With a restitution above 1, bodies that are wedged gain speed without end.
            let in_range = |speed: f32| speed.abs() <= MAX_MAGNITUDE;
            let mut speeds = group.solver.bodies.iter().map(|body| body.velocity);
            if !speeds.all(|it| in_range(it.linear.length()) && in_range(it.angular)) {
                continue;
            }
            let lag = source.substep() / 2.0;
            apply(group, &mut self.rapier, lag);
        }
    }
}

/// The body's greatest closing speed at a contact with restitution, or `None` if that is no more
/// than gravity gives a resting body.
fn fastest_impact(handle: rp::RigidBodyHandle, source: Source<'_>) -> Option<f32> {
    let (rapier, body) = (source.rapier, &source.rapier.bodies[handle]);
    if !body.is_dynamic() {
        return None;
    }
    let resting = LEAST_SPEED + 2.0 * source.gravity_on(handle).length() * source.dt;
    let mut fastest = resting;
    for pair in pairs_of(rapier, body) {
        for manifold in pair
            .manifolds()
            .iter()
            .filter(|it| it.data.restitution > 0.0)
        {
            let ends = bodies_of(pair)?;
            let colliders = [pair.collider1, pair.collider2].map(|it| &rapier.colliders[it]);
            let owners = [0, 1].map(|end| (colliders[end], &rapier.bodies[ends[end]]));
            let velocities = ends.map(|body| source.solver_body(body).velocity);
            for found in solved_points(manifold) {
                let point = point_of(manifold, found, owners);
                let closing = -Jacobian::along(point.normal, point.arms).speed(velocities);
                if closing > fastest
                    && closing * source.horizon() > gap_at(manifold, found, colliders)
                {
                    fastest = closing;
                }
            }
        }
    }
    (fastest > resting).then_some(fastest)
}

/// Whether to leave the bounce to rapier: it is a single contact point, and it loses more energy
/// than rapier adds by resolving the penetration.
fn is_for_rapier(group: &Group, rapier: &Rapier) -> bool {
    let [contact, _friction] = &group.solver.constraints[..] else {
        return false;
    };
    let parameters = &rapier.integration_parameters;
    let substep = rapier.substep(parameters.dt);
    let pushed_out = parameters.static_contact_softness.erp_inv_dt(substep) * parameters.dt;
    matches!(contact.law, Law::Contact { restitution, .. } if restitution * restitution <= 1.0 - pushed_out)
}

/// Writes the solver's result to rapier's bodies, and records the impulses for contact reports.
/// `lag` is the time in seconds by which rapier's velocities run behind the solver's.
fn apply(group: &Group, rapier: &mut Rapier, lag: f32) {
    for (solved, body) in group
        .solver
        .bodies
        .iter()
        .zip(&group.bodies[..group.dynamic])
    {
        let body = &mut rapier.bodies[*body];
        body.set_linvel(solved.velocity.linear - solved.gravity * lag, true);
        body.set_angvel(solved.velocity.angular, true);
        body.set_translation(body.translation() + solved.shift, true);
    }
    for GroupPoint {
        colliders,
        point,
        constraint,
    } in &group.points
    {
        let [contact, friction] =
            [0, 1].map(|offset| &group.solver.constraints[constraint + offset]);
        if contact.total <= 0.0 {
            continue;
        }
        let none = ContactPoint {
            impulse: 0.0,
            push: Default::default(),
            ..*point
        };
        let sum = rapier.bounced.entry(*colliders).or_insert(none);
        sum.impulse += contact.total;
        sum.push += point.normal * contact.total + point.normal.perp() * friction.total;
        sum.speed = sum.speed.max(contact.closing);
        let share = contact.total / sum.impulse;
        sum.point = sum.point.lerp(point.point, share);
        sum.arms = [0, 1].map(|end| sum.arms[end].lerp(point.arms[end], share));
    }
}
