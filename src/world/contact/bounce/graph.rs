//! The bodies that a step's impacts reach, with their contacts and joints as constraints. A body's
//! constraints are gathered only when an impact reaches it, so a heap costs no more than the part of
//! it that is struck.

use rapier2d::prelude as rp;
use rustc_hash::FxHashMap;

use crate::math::Vec2;
use crate::model::JointKind;
use crate::world::contact::points::{bodies_of, pairs_of, point_of, solved_points};
use crate::world::jacobian::{InverseMass, Jacobian};
use crate::world::joint::build::{TAUT, rest_length};
use crate::world::joint::geometry::Geometry;
use crate::world::joint::table::Joints;
use crate::world::rapier::{ContactPoint, Rapier};
use crate::world::velocity::Velocity;

/// Scratch space for a step's bounces. A clone starts empty.
#[derive(Default)]
pub(crate) struct ImpactGraph {
    pub(super) bodies: Vec<SolverBody>,
    pub(super) constraints: Vec<Constraint>,
    pub(super) points: Vec<GraphPoint>,
    /// The index of each body in `bodies`.
    places: FxHashMap<rp::RigidBodyHandle, usize>,
    /// The bodies at which an impact may start.
    pub(super) starts: Vec<rp::RigidBodyHandle>,
    /// The bodies and the constraints of the wave that is being solved.
    pub(super) front: Vec<usize>,
    pub(super) active: Vec<usize>,
    /// The number of that wave, counted from 1.
    pub(super) wave: u32,
    /// How each body that bounced set out on rapier's step.
    pub(in crate::world) launches: FxHashMap<rp::RigidBodyHandle, Launch>,
}

impl Clone for ImpactGraph {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A body's centre of mass, and its velocity at the same instant.
#[derive(Clone, Copy)]
pub(in crate::world) struct Launch {
    pub center: Vec2,
    pub velocity: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SolverBody {
    pub handle: rp::RigidBodyHandle,
    pub inverse_mass: InverseMass,
    /// At the same instant as its position, or a bounce would not conserve energy.
    pub velocity: Velocity,
    pub gravity: Vec2,
    /// What was added to rapier's velocity for that: it runs half a substep behind the position.
    pub lead: Vec2,
    /// How far it is to be moved, to undo an overlap.
    pub shift: Vec2,
    /// Whether it is dynamic, and all its constraints are in the graph.
    pub is_open: bool,
    pub is_jointed: bool,
    /// Whether a wave has given it an impulse.
    pub has_bounced: bool,
    /// The last wave that reached it, or 0.
    pub wave: u32,
    /// The head of its list of constraints, which goes on in [`Constraint::next`].
    pub first: Option<u32>,
}

/// The kind of a constraint.
#[derive(Clone, Copy, Debug)]
pub(super) enum Law {
    Contact {
        restitution: f32,
        /// The separation in metres, negative for penetration.
        gap: f32,
    },
    /// Comes directly after its contact in `constraints`, and is in no body's list.
    Friction {
        coefficient: f32,
        surface_speed: f32,
    },
    /// Holds the speed along the Jacobian constant, with a total impulse within `bounds`.
    Joint { bounds: [f32; 2] },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Constraint {
    pub bodies: [usize; 2],
    /// The next constraint of each of its bodies.
    pub next: [Option<u32>; 2],
    pub jacobian: Jacobian,
    pub law: Law,
    /// The effective mass along the Jacobian.
    pub mass: f32,
    pub progress: Progress,
}

/// What the solver has done with a constraint.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    /// In all waves: how often it bounced, its greatest closing speed, and the sum of its impulses.
    pub bounces: u32,
    pub closing: f32,
    pub total: f32,
    /// The last wave that looked at it.
    pub wave: u32,
    /// In that wave: its speed at the start, the speed that it must reach, and its impulse.
    pub before: f32,
    pub target: f32,
    pub impulse: f32,
}

#[derive(Clone, Copy)]
pub(super) struct GraphPoint {
    pub colliders: [rp::ColliderHandle; 2],
    pub point: ContactPoint,
    /// The index of its contact constraint.
    pub constraint: usize,
}

/// What a graph is gathered from.
#[derive(Clone, Copy)]
pub(super) struct GraphInput<'a> {
    pub rapier: &'a Rapier,
    pub joints: &'a Joints,
    pub dt: f32,
}

impl ImpactGraph {
    pub(super) fn clear(&mut self) {
        self.starts.clear();
        self.bodies.clear();
        self.constraints.clear();
        self.points.clear();
        self.places.clear();
        self.wave = 0;
    }

    /// The index of `body` in `bodies`, to which it is added if need be.
    pub(super) fn place_of(&mut self, body: rp::RigidBodyHandle, source: GraphInput<'_>) -> usize {
        *self.places.entry(body).or_insert_with(|| {
            self.bodies.push(source.solver_body(body));
            self.bodies.len() - 1
        })
    }

    /// Adds the constraints of the dynamic body at `place`, unless it has them.
    pub(super) fn open(&mut self, place: usize, source: GraphInput<'_>) {
        let (
            rapier,
            SolverBody {
                handle, is_open, ..
            },
        ) = (source.rapier, self.bodies[place]);
        if is_open {
            return;
        }
        // A neighbour that is open has already added what is between the two.
        let new_ends = |graph: &mut Self, ends: [rp::RigidBodyHandle; 2]| {
            let places = ends.map(|end| {
                if end == handle {
                    place
                } else {
                    graph.place_of(end, source)
                }
            });
            places
                .iter()
                .all(|it| !graph.bodies[*it].is_open)
                .then_some(places)
        };
        for pair in pairs_of(rapier, &rapier.bodies[handle]) {
            if let Some(places) = bodies_of(pair).and_then(|ends| new_ends(self, ends)) {
                self.add_contacts(pair, places, rapier);
            }
        }
        for (a, b, joint, live) in rapier.impulse_joints_with(handle) {
            let holds = live.data.is_enabled() && !source.joints.record(joint).is_breaking;
            self.bodies[place].is_jointed |= holds;
            if holds && let Some(places) = new_ends(self, [a, b]) {
                self.add_joint(
                    &Geometry::of(rapier, source.joints, joint),
                    places,
                    source.dt,
                );
            }
        }
        self.bodies[place].is_open = true;
    }

    fn add(&mut self, bodies: [usize; 2], jacobian: Jacobian, law: Law) {
        let masses = bodies.map(|body| self.bodies[body].inverse_mass);
        let response = jacobian.response(jacobian, masses);
        let next = bodies.map(|body| match law {
            Law::Friction { .. } => None,
            _ => self.bodies[body]
                .first
                .replace(self.constraints.len() as u32),
        });
        self.constraints.push(Constraint {
            bodies,
            next,
            jacobian,
            law,
            mass: if response > 0.0 {
                response.recip()
            } else {
                0.0
            },
            progress: Progress::default(),
        });
    }

    fn add_contacts(&mut self, pair: &rp::ContactPair, places: [usize; 2], rapier: &Rapier) {
        let colliders = [pair.collider1, pair.collider2];
        let owners = [0, 1].map(|end| {
            let body = self.bodies[places[end]].handle;
            (&rapier.colliders[colliders[end]], &rapier.bodies[body])
        });
        for manifold in pair.manifolds() {
            let data = &manifold.data;
            for (found, solved) in solved_points(manifold).zip(&data.solver_contacts) {
                let point = point_of(manifold, found, owners);
                let contact = Law::Contact {
                    restitution: data.restitution,
                    gap: gap_at(manifold, found, owners.map(|(collider, _)| collider)),
                };
                let friction = Law::Friction {
                    coefficient: data.friction,
                    surface_speed: solved.tangent_velocity.dot(data.normal.perp()),
                };
                self.points.push(GraphPoint {
                    colliders,
                    point,
                    constraint: self.constraints.len(),
                });
                self.add(places, Jacobian::along(data.normal, point.arms), contact);
                self.add(
                    places,
                    Jacobian::along(data.normal.perp(), point.arms),
                    friction,
                );
            }
        }
    }

    fn add_joint(&mut self, now: &Geometry<'_>, places: [usize; 2], dt: f32) {
        let (joint, locks) = (&now.record.definition, now.locks());
        for jacobian in locks.jacobians() {
            let bounds = [f32::MIN, f32::MAX];
            self.add(places, *jacobian, Law::Joint { bounds });
        }
        let mut add_free = |jacobian: Jacobian, bounds: [f32; 2]| {
            let jacobian = jacobian.independent_of(locks.jacobians(), now.inverse_masses());
            self.add(places, jacobian, Law::Joint { bounds });
        };
        if let Some(motor) = joint.motor {
            let most = motor.max_force * dt;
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
fn gap_at(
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

impl GraphInput<'_> {
    fn solver_body(self, handle: rp::RigidBodyHandle) -> SolverBody {
        let body = &self.rapier.bodies[handle];
        let gravity = self.rapier.gravity_on(body);
        let lead = self.rapier.lead_of(body, self.dt);
        let mut velocity = Velocity::ahead(body, self.dt);
        velocity.linear += lead;
        SolverBody {
            handle,
            inverse_mass: InverseMass::of(body),
            velocity,
            gravity,
            lead,
            shift: Vec2::ZERO,
            is_open: false,
            is_jointed: false,
            has_bounced: false,
            wave: 0,
            first: None,
        }
    }
}
