//! Gathers the island of an impact: the bodies that it can reach, and their contacts and joints as
//! constraints for the bounce solver.

use rapier2d::prelude as rp;
use rustc_hash::FxHashSet;

use super::solver::{Law, Solver, SolverBody};
use crate::math::Vec2;
use crate::model::JointKind;
use crate::world::contact::points::{bodies_of, pairs_of, point_of, solved_points};
use crate::world::jacobian::{InverseMass, Jacobian};
use crate::world::joint::build::rest_length;
use crate::world::joint::geometry::Geometry;
use crate::world::joint::load::TAUT;
use crate::world::joint::table::Joints;
use crate::world::rapier::{ContactPoint, Rapier};
use crate::world::velocity::Velocity;

/// A group with more dynamic bodies than this is a heap, and is left to rapier. The solver's cost
/// grows with the square of the number.
const MOST_BODIES: usize = 64;

/// Scratch space for a step's bounces.
#[derive(Clone, Default)]
pub(crate) struct Group {
    /// The handle of each body in `solver`: first the dynamic ones, then the fixed and kinematic
    /// ones that they touch or are joined to.
    pub(super) bodies: Vec<rp::RigidBodyHandle>,
    /// How many of `bodies` are dynamic.
    pub(super) dynamic: usize,
    pub(super) points: Vec<GroupPoint>,
    pub(super) solver: Solver,
    /// The dynamic bodies that have been in a group in this step.
    pub(super) taken: FxHashSet<rp::RigidBodyHandle>,
    pub(super) starts: Vec<Start>,
}

/// A contact point of a group.
#[derive(Clone, Copy)]
pub(super) struct GroupPoint {
    pub colliders: [rp::ColliderHandle; 2],
    pub point: ContactPoint,
    /// The index of its normal constraint in the solver. Its friction constraint is the next.
    pub constraint: usize,
}

/// A body that is about to bounce, from which a group is gathered.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub body: rp::RigidBodyHandle,
    /// Its greatest closing speed, in metres a second.
    pub speed: f32,
}

/// What a group is gathered from.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub rapier: &'a Rapier,
    pub joints: &'a Joints,
    pub dt: f32,
}

impl Group {
    /// Gathers the group of `start`, and says whether it is small enough to solve.
    pub(super) fn gather(&mut self, start: rp::RigidBodyHandle, source: Source<'_>) -> bool {
        self.bodies.clear();
        self.points.clear();
        self.solver.clear();
        if !self.find_members(start, source.rapier) {
            return false;
        }
        self.dynamic = self.bodies.len();
        let solver_bodies = self.bodies.iter().map(|body| source.solver_body(*body));
        self.solver.bodies.extend(solver_bodies);
        for index in 0..self.dynamic {
            let body = self.bodies[index];
            // Add each contact or joint once: from its first body, unless that is not dynamic.
            let lists = |first: rp::RigidBodyHandle| {
                first == body || !source.rapier.bodies[first].is_dynamic()
            };
            for pair in pairs_of(source.rapier, &source.rapier.bodies[body]) {
                if let Some(ends) = bodies_of(pair).filter(|[first, _]| lists(*first)) {
                    self.add_contacts(pair, ends, source);
                }
            }
            for (a, b, joint, live) in source.rapier.impulse_joints_with(body) {
                if lists(a) && live.data.is_enabled() && !source.joints.record(joint).is_breaking {
                    self.add_joint(
                        &Geometry::of(source.rapier, source.joints, joint),
                        [a, b],
                        source,
                    );
                }
            }
        }
        true
    }

    fn find_members(&mut self, start: rp::RigidBodyHandle, rapier: &Rapier) -> bool {
        let mut next = 0;
        if self.taken.insert(start) {
            self.bodies.push(start);
        }
        while let Some(&member) = self.bodies.get(next) {
            let touching = pairs_of(rapier, &rapier.bodies[member]).filter_map(bodies_of);
            let joints = rapier
                .impulse_joints_with(member)
                .filter(|(.., live)| live.data.is_enabled());
            for other in touching.chain(joints.map(|(a, b, ..)| [a, b])).flatten() {
                if !rapier.bodies[other].is_dynamic() || self.bodies.contains(&other) {
                    continue;
                }
                // A complete group includes all that it touches. So a body that is already taken
                // must belong to a heap whose search was abandoned.
                if self.bodies.len() == MOST_BODIES || !self.taken.insert(other) {
                    return false;
                }
                self.bodies.push(other);
            }
            next += 1;
        }
        !self.bodies.is_empty()
    }

    /// The index of `body` in the solver, to which it is added if need be.
    fn place_of(&mut self, body: rp::RigidBodyHandle, source: Source<'_>) -> usize {
        self.bodies
            .iter()
            .position(|known| *known == body)
            .unwrap_or_else(|| {
                self.bodies.push(body);
                self.solver.bodies.push(source.solver_body(body));
                self.bodies.len() - 1
            })
    }

    fn add_contacts(
        &mut self,
        pair: &rp::ContactPair,
        ends: [rp::RigidBodyHandle; 2],
        source: Source<'_>,
    ) {
        let (rapier, handles) = (source.rapier, [pair.collider1, pair.collider2]);
        let indices = ends.map(|body| self.place_of(body, source));
        let owners = [0, 1].map(|end| (&rapier.colliders[handles[end]], &rapier.bodies[ends[end]]));
        for manifold in pair.manifolds() {
            let data = &manifold.data;
            for (found, solved) in solved_points(manifold).zip(&data.solver_contacts) {
                let point = point_of(manifold, found, owners);
                let gap = gap_at(manifold, found, owners.map(|(collider, _)| collider));
                let restitution = data.restitution;
                let contact = Law::Contact { restitution, gap };
                let friction = Law::Friction {
                    coefficient: data.friction,
                    surface_speed: solved.tangent_velocity.dot(data.normal.perp()),
                };
                self.points.push(GroupPoint {
                    colliders: handles,
                    point,
                    constraint: self.solver.constraints.len(),
                });
                (self.solver).add(indices, Jacobian::along(data.normal, point.arms), contact);
                (self.solver).add(
                    indices,
                    Jacobian::along(data.normal.perp(), point.arms),
                    friction,
                );
            }
        }
    }

    fn add_joint(
        &mut self,
        now: &Geometry<'_>,
        ends: [rp::RigidBodyHandle; 2],
        source: Source<'_>,
    ) {
        let indices = ends.map(|body| self.place_of(body, source));
        let (joint, locks) = (&now.record.definition, now.locks());
        for jacobian in locks.jacobians() {
            let bounds = [f32::MIN, f32::MAX];
            self.solver.add(indices, *jacobian, Law::Joint { bounds });
        }
        let mut add_free = |jacobian: Jacobian, bounds: [f32; 2]| {
            let jacobian = jacobian.independent_of(locks.jacobians(), now.inverse_masses());
            self.solver.add(indices, jacobian, Law::Joint { bounds });
        };
        if let Some(motor) = joint.motor {
            let most = motor.max_force * source.dt;
            add_free(now.motor_jacobian(), [-most, most]);
        }
        let limits = match joint.kind {
            JointKind::Rope => Some([f32::MIN, rest_length(joint)]),
            _ => joint.limits,
        };
        if let Some([min, max]) = limits {
            let bound = |reached: bool, most: f32| if reached { most } else { 0.0 };
            let bounds = [
                bound(now.position() > max - TAUT, f32::MIN),
                bound(now.position() < min + TAUT, f32::MAX),
            ];
            add_free(now.free_jacobian(), bounds);
        }
    }
}

/// The separation of two colliders at a manifold point, negative for penetration. rapier's own
/// value is stale while it reuses a contact.
pub(super) fn gap_at(
    manifold: &rp::ContactManifold,
    found: &rp::Contact,
    [first, second]: [&rp::Collider; 2],
) -> f32 {
    let on = |collider: &rp::Collider, part: Option<&rp::Pose>, local: Vec2| {
        collider.position() * part.map_or(local, |part| part * local)
    };
    let apart = on(second, manifold.subshape_pos2(), found.local_p2)
        - on(first, manifold.subshape_pos1(), found.local_p1);
    apart.dot(manifold.data.normal)
}

impl Source<'_> {
    pub(super) fn gravity_on(self, body: rp::RigidBodyHandle) -> Vec2 {
        let body = &self.rapier.bodies[body];
        if body.is_dynamic() {
            self.rapier.gravity * body.gravity_scale()
        } else {
            Vec2::ZERO
        }
    }

    pub(super) fn substep(self) -> f32 {
        self.rapier.substep(self.dt)
    }

    /// How far ahead rapier's speculative contacts act, in seconds. That is past the end of the
    /// step.
    pub(super) fn horizon(self) -> f32 {
        self.dt + 2.0 * self.substep()
    }

    /// A body for the solver. Its velocity is advanced to the same instant as its position, or a
    /// bounce would not conserve energy.
    pub(super) fn solver_body(self, handle: rp::RigidBodyHandle) -> SolverBody {
        let (body, gravity) = (&self.rapier.bodies[handle], self.gravity_on(handle));
        let mut velocity = Velocity::of(body);
        if body.body_type() == rp::RigidBodyType::KinematicPositionBased {
            let center = body.local_center_of_mass();
            let (now, next) = (body.position(), body.next_position());
            let turn = (next.rotation * now.rotation.inverse()).angle();
            velocity = Velocity {
                linear: (next * center - now * center) / self.dt,
                angular: turn / self.dt,
            };
        }
        // The solver's velocities run half a substep behind its positions.
        let lag = self.substep() / 2.0;
        velocity.linear += gravity * lag;
        SolverBody {
            inverse_mass: InverseMass::of(body),
            velocity,
            gravity,
            shift: Vec2::ZERO,
        }
    }
}
