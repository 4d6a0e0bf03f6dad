//! The stages of a step that foresee impacts, solve their bounces and write the result to rapier.

use rapier2d::prelude as rp;

use super::graph::{Constraint, GraphInput, GraphPoint, ImpactGraph, Launch, Law};
use super::solver::Threshold;
use crate::math::Vec2;
use crate::math::check::MAX_MAGNITUDE;
use crate::world::World;
use crate::world::contact::approach::Approach;
use crate::world::contact::points::{bodies_of, pairs_of};
use crate::world::rapier::{ContactPoint, Rapier, slot_of};
use crate::world::velocity::Velocity;

/// The slowest bounce without gravity, in metres a second.
const LEAST_SPEED: f32 = 1e-3;
/// An impact is followed until its bounces are this much slower than the first, and sooner the more
/// of it they lose: by this share of each loss.
const FADED: f32 = 0.005;
const FADED_BY_LOSS: f32 = 0.05;
const NEARLY_ELASTIC: f32 = 0.9;
/// The most times that a step looks for contacts that bounce.
const MOST_ROUNDS: usize = 4;

impl World {
    /// Whether anything may bounce in a step of `dt` seconds.
    pub(in crate::world) fn may_bounce(&self, dt: f32) -> bool {
        let parameters = &self.rapier.integration_parameters;
        // rapier keeps a contact until its bodies have drifted this far apart.
        let reach = parameters.prediction_distance() + parameters.contact_recycle_distance();
        let bouncy = &self.registry.bouncy;
        self.bouncers(dt).any(|body| {
            let mut may_bounce = false;
            self.for_each_approach(body, bouncy, (reach, dt), |approach| {
                let least_speed = least_start(&self.rapier, approach.ends[0].body, dt);
                may_bounce = may_bounce || closes(&approach, least_speed, reach);
            });
            may_bounce
        })
    }

    /// Bodies to search from. Each pair that may bounce has at least one of them.
    fn bouncers(&self, dt: f32) -> impl Iterator<Item = &rp::RigidBody> {
        // Of two bodies that close at some speed, one has at least half of it.
        self.fewer_of(&self.registry.bouncy, move |body| {
            Velocity::ahead(body, dt).top_speed(body) > least_start(&self.rapier, body, dt) / 2.0
        })
    }

    /// Solves the bounces of a step of `dt` seconds, before rapier's own solver. In a step that
    /// `is_rerun`, rapier takes every contact for an old one, and would bounce none.
    pub(in crate::world) fn bounce(&mut self, dt: f32, is_rerun: bool) {
        let mut graph = std::mem::take(&mut self.bounces);
        for _ in 0..MOST_ROUNDS {
            // A step in which no time passes finds the contacts, and moves nothing.
            self.run_rapier(0.0, dt);
            self.solve_impacts(&mut graph, dt, is_rerun);
            if !apply(&mut graph, &mut self.rapier) {
                break;
            }
        }
        self.bounces = graph;
    }

    fn solve_impacts(&self, graph: &mut ImpactGraph, dt: f32, is_rerun: bool) {
        let (rapier, joints) = (&self.rapier, &self.joints);
        graph.clear();
        for body in self.bouncers(dt) {
            let pairs = pairs_of(rapier, body);
            (graph.starts).extend(pairs.filter_map(|pair| struck_body(rapier, pair, dt)));
        }
        // The order must not depend on which bodies the search began from.
        graph.starts.sort_unstable_by_key(|body| slot_of(*body));
        graph.starts.dedup();
        let source = GraphInput { rapier, joints, dt };
        for index in 0..graph.starts.len() {
            let start = graph.place_of(graph.starts[index], source);
            graph.open(start, source);
            if is_rerun || !is_for_rapier(graph, start, source) {
                solve_impact(graph, start, source);
            }
        }
    }

    /// A body in flight that was stopped within the step still has a whole step's speed from gravity.
    /// This takes away the part for the height that it did not fall, which a bounce would keep.
    pub(in crate::world::contact) fn undo_unfallen_speed(&mut self, handle: rp::RigidBodyHandle) {
        let (body, before) = (
            &self.rapier.bodies[handle],
            &self.registry.records[slot_of(handle)],
        );
        let (gravity, dt) = (
            self.rapier.gravity_on(body),
            self.rapier.integration_parameters.dt,
        );
        let lead = self.rapier.lead_of(body, dt);
        let unbounced = Launch {
            center: before.pose * body.local_center_of_mass(),
            velocity: before.velocity.linear + lead,
        };
        let Launch {
            center,
            velocity: launch,
        } = *self.bounces.launches.get(&handle).unwrap_or(&unbounced);
        let travel = body.center_of_mass() - center;
        let path = (launch + gravity * dt / 2.0) * dt;
        let share = travel.dot(path) / path.length_squared();
        let is_in_flight = (body.linvel() + lead).abs_diff_eq(launch + gravity * dt, 0.01);
        if let Some(down) = gravity
            .try_normalize()
            .filter(|_| is_in_flight && share < 0.999)
        {
            let squared = launch.dot(down) * launch.dot(down) + 2.0 * gravity.dot(travel);
            let falling = squared
                .max(0.0)
                .sqrt()
                .copysign((launch + gravity * dt * share).dot(down));
            let velocity = body.linvel().reject_from_normalized(down) + down * falling - lead;
            self.rapier.bodies[handle].set_linvel(velocity, false);
        }
    }
}

/// Follows the impact of the open body at `start`, if it has one.
fn solve_impact(graph: &mut ImpactGraph, start: usize, source: GraphInput<'_>) {
    let (rapier, substep) = (source.rapier, source.rapier.substep(source.dt));
    let body = &rapier.bodies[graph.bodies[start].handle];
    let mut threshold = Threshold {
        least_speed: least_start(rapier, body, source.dt),
        // rapier's speculative contacts act this far ahead, which is past the end of the step.
        horizon: source.dt + 2.0 * substep,
    };
    let bounces = graph.bounces_of(start, threshold);
    let Some(first) = bounces.max_by(|a, b| a.closing.total_cmp(&b.closing)) else {
        return;
    };
    let share = FADED.max(FADED_BY_LOSS * (1.0 - first.restitution));
    let faded = LEAST_SPEED.max(share * first.closing * first.restitution);
    threshold.least_speed = faded + rapier.gravity_on(body).length() * substep;
    graph.solve(start, threshold, source);
}

/// The slowest bounce that starts an impact. A slower one would be over within a few steps, and a
/// resting body must not bounce at all.
fn least_start(rapier: &Rapier, body: &rp::RigidBody, dt: f32) -> f32 {
    LEAST_SPEED + 2.0 * rapier.gravity_on(body).length() * dt
}

/// Whether the two may be within `reach` metres, and closing fast enough to bounce.
fn closes(approach: &Approach<'_>, least_speed: f32, reach: f32) -> bool {
    let [own, other] = approach.ends.map(|end| end.collider);
    let least = least_speed
        / own
            .restitution()
            .max(other.restitution())
            .max(own.restitution() * other.restitution());
    let (velocity, spin) = (approach.velocity(), approach.spin_speed());
    // A concave shape can close in another direction than that of its nearest point.
    let is_concave = own
        .shape()
        .as_compound()
        .or(other.shape().as_compound())
        .is_some();
    velocity.length() + spin > least
        && (approach.gap(reach))
            .is_some_and(|gap| is_concave || spin - velocity.dot(gap.normal) > least)
}

/// A dynamic body of `pair`, if the two may be closing fast enough to bounce.
fn struck_body(rapier: &Rapier, pair: &rp::ContactPair, dt: f32) -> Option<rp::RigidBodyHandle> {
    let restitution = pair.manifolds().first()?.data.restitution;
    let ends = bodies_of(pair).filter(|_| restitution > 0.0)?;
    let [a, b] = ends.map(|end| &rapier.bodies[end]);
    let [on_a, on_b] = [a, b].map(|body| Velocity::ahead(body, dt));
    let spin = |velocity: Velocity, body: &rp::RigidBody| {
        velocity.angular.abs() * body.mass_properties().max_extent()
    };
    let closings =
        (pair.manifolds().iter()).map(|it| (on_a.linear - on_b.linear).dot(it.data.normal));
    let closing = closings.fold(0.0, f32::max) + spin(on_a, a) + spin(on_b, b);
    let struck = ends
        .into_iter()
        .find(|end| rapier.bodies[*end].is_dynamic())?;
    (closing * restitution > least_start(rapier, &rapier.bodies[struck], dt)).then_some(struck)
}

/// Whether to leave a body's bounce to rapier: it is a single contact point between bodies that touch
/// nothing else, and it loses more energy than rapier adds by resolving the penetration.
fn is_for_rapier(graph: &mut ImpactGraph, start: usize, source: GraphInput<'_>) -> bool {
    let Some(index) = graph.bodies[start].first else {
        return false;
    };
    let contact = graph.constraints[index as usize];
    let is_alone = [0, 1].into_iter().all(|end| {
        let place = contact.bodies[end];
        graph.bodies[place].inverse_mass.linear == 0.0 || {
            graph.open(place, source);
            (graph.bodies[place].first, contact.next[end]) == (Some(index), None)
        }
    });
    let softness = source.rapier.integration_parameters.static_contact_softness;
    let pushed_out = softness.erp_inv_dt(source.rapier.substep(source.dt)) * source.dt;
    is_alone
        && matches!(contact.law, Law::Contact { restitution, .. } if restitution * restitution <= 1.0 - pushed_out)
}

/// Writes the solver's result to rapier's bodies, and records the impulses for contact reports.
/// Says whether it moved a nearly elastic body so far that it may have new contacts. rapier would
/// lose energy at those.
fn apply(graph: &mut ImpactGraph, rapier: &mut Rapier) -> bool {
    // With a restitution above 1, bodies that are wedged gain speed without end.
    let in_range = |speed: f32| speed.abs() <= MAX_MAGNITUDE;
    let mut velocities = graph.bodies.iter().map(|body| body.velocity);
    if !velocities.all(|it| in_range(it.linear.length()) && in_range(it.angular)) {
        return false;
    }
    for solved in (graph.bodies.iter()).filter(|it| it.has_bounced && it.inverse_mass.linear > 0.0)
    {
        let body = &mut rapier.bodies[solved.handle];
        body.set_linvel(solved.velocity.linear - solved.lead, true);
        body.set_angvel(solved.velocity.angular, true);
        if solved.shift != Vec2::ZERO {
            body.set_translation(body.translation() + solved.shift, true);
        }
        let (center, velocity) = (body.center_of_mass(), solved.velocity.linear);
        graph
            .launches
            .insert(solved.handle, Launch { center, velocity });
    }
    let (mut has_moved, reach) = (false, rapier.integration_parameters.prediction_distance());
    for GraphPoint {
        colliders,
        point,
        constraint,
    } in &graph.points
    {
        let [contact, friction] =
            [0, 1].map(|offset| &graph.constraints[constraint + offset].progress);
        if contact.total <= 0.0 {
            continue;
        }
        let Constraint { bodies, law, .. } = graph.constraints[*constraint];
        has_moved |= matches!(law, Law::Contact { restitution, .. } if restitution > NEARLY_ELASTIC)
            && bodies
                .iter()
                .any(|it| graph.bodies[*it].shift.length() > reach / 2.0);
        let none = ContactPoint {
            impulse: 0.0,
            push: Vec2::ZERO,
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
    has_moved
}
