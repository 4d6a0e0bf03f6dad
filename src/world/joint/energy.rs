//! Corrects the energy of jointed bodies after a step, by scaling their velocities.
//!
//! In each substep rapier projects out the velocity that violates a joint, where exact motion would
//! rotate it. A swing thus loses a fraction of its energy equal to the square of the substep's
//! angle. When no contact, motor, damper or limit can have done work, `keep` restores that.
//!
//! In a hard impact between heavy and light bodies the solver can fail to converge, and then makes
//! energy. `cap_energy` takes away whatever nothing can have supplied.

use rapier2d::prelude as rp;

use super::assembly::{Assembly, Debt};
use super::geometry::Geometry;
use super::island::IslandSearch;
use super::table::Joints;
use crate::math::Vec2;
use crate::model::JointKind;
use crate::world::World;
use crate::world::body::registry::BodyRecord;
use crate::world::contact::points::{is_conveyed, neighbours, pairs_of};
use crate::world::jacobian::Jacobian;
use crate::world::rapier::{Rapier, inertia_of, slot_of};
use crate::world::velocity::Velocity;

/// At most this multiple of the predicted loss is restored. A greater loss is physical, as when a
/// rope is jerked taut.
const ALLOWANCE: f32 = 3.0;
/// The unrestored loss that may carry over to later steps, as a fraction of the kinetic energy.
const MOST_OWED: f32 = 0.002;
/// An island may gain this fraction of its kinetic energy in a step, and the energy of
/// `NOISE_SPEED` metres a second, before it is capped.
const NOISE_SHARE: f32 = 0.01;
const NOISE_SPEED: f32 = 0.05;
/// For about how many seconds an island may get back what it has lost.
const MEMORY: f32 = 1.0;
/// Changing a jointed body's velocity makes rapier rebuild its tables of joints. So an assembly
/// waits one step between payments for every so many joints, up to `LONGEST_WAIT` steps.
const JOINTS_A_STEP: usize = 64;
const LONGEST_WAIT: usize = 10;

impl World {
    /// Takes from an island the energy that it made from nothing. A stretched joint stores energy that
    /// is not counted, so an island may get back what it has lost recently.
    pub(super) fn cap_energy(&mut self, island: &IslandSearch) {
        let (rapier, records) = (&self.rapier, &self.registry.records);
        let dt = rapier.integration_parameters.dt;
        let substep = dt / self.assemblies[island.assemblies[0]].island.substeps as f32;
        let loose = island
            .loose
            .iter()
            .map(|it| (&rapier.bodies[*it], &records[slot_of(*it)]));
        let mut excess: f32 = loose
            .map(|(body, before)| gain(body, before, rapier.gravity, dt, substep))
            .sum();
        for index in &island.assemblies {
            let assembly = &mut self.assemblies[*index];
            for joint in assembly.joints.iter().filter(|joint| joint.varies) {
                let now = Geometry::of(rapier, &self.joints, joint.handle);
                assembly.gained += spring_gain(&now, records, substep);
            }
            excess += assembly.gained - assembly.lost;
        }
        let was_slowed = excess > 0.0 && self.remove_excess(excess, island);
        let lost = (-excess).max(0.0) / (1.0 + dt / MEMORY) / island.assemblies.len() as f32;
        for index in &island.assemblies {
            let assembly = &mut self.assemblies[*index];
            assembly.lost = lost;
            if was_slowed {
                assembly.gained = 0.0;
            }
        }
    }

    /// Slows an island by as much of `joules` as nothing in it can have supplied, if that is more
    /// than noise. Says whether it did.
    fn remove_excess(&mut self, joules: f32, island: &IslandSearch) -> bool {
        let members = island
            .assemblies
            .iter()
            .flat_map(|it| &self.assemblies[*it].members);
        let bodies = members
            .map(|member| member.handle)
            .chain(island.loose.iter().copied());
        let (mut kinetic, mut mass) = (0.0, 0.0);
        for body in bodies.clone().map(|handle| &self.rapier.bodies[handle]) {
            kinetic += kinetic_energy(body, Velocity::of(body));
            mass += body.mass();
        }
        let noise = NOISE_SHARE * kinetic + mass * NOISE_SPEED * NOISE_SPEED / 2.0;
        if joules <= noise {
            return false;
        }
        // A character's feet are a moving surface.
        let walks = |body| {
            self.gaits
                .iter()
                .any(|gait| gait.body == body && gait.is_walking())
        };
        if bodies.clone().any(walks) {
            return false;
        }
        let supplies = bodies
            .clone()
            .map(|it| supply(it, &self.rapier, &self.joints));
        let excess = joules - supplies.sum::<f32>();
        if excess > noise {
            let scale = (1.0 - excess / kinetic).max(0.0).sqrt();
            bodies.for_each(|body| scale_motion(&mut self.rapier.bodies[body], Vec2::ZERO, scale));
        }
        excess > noise
    }
}

/// An upper bound on the joules that motors, winches and moving surfaces can have given a body in a step.
fn supply(body: rp::RigidBodyHandle, rapier: &Rapier, joints: &Joints) -> f32 {
    let mut others = neighbours(rapier, body, |_| true).map(|other| &rapier.bodies[other]);
    let mut manifolds = pairs_of(rapier, &rapier.bodies[body]).flat_map(|pair| pair.manifolds());
    if others.any(|other| other.is_kinematic() && other.is_moving())
        || manifolds.any(|manifold| manifold.data.restitution > 1.0)
        || is_conveyed(rapier, &rapier.bodies[body])
        || (rapier.impulse_joints_with(body)).any(|(_, _, it, _)| joints.record(it).winch.is_some())
    {
        return f32::INFINITY;
    }
    let attached = rapier.impulse_joints_with(body);
    let motors = attached.filter_map(|(_, _, joint, _)| joints.record(joint).definition.motor);
    let powers = motors.map(|motor| motor.max_force * motor.speed.abs());
    powers.sum::<f32>() * rapier.integration_parameters.dt
}

/// The joules that a joint's spring gained in a step, or 0 if it has none or it broke.
fn spring_gain(now: &Geometry<'_>, before: &[BodyRecord], substep: f32) -> f32 {
    let Some((stiffness, _)) = now.kind().spring().filter(|_| !now.record.is_breaking) else {
        return 0.0;
    };
    let data = &now.live.data;
    let ends = [
        (now.live.body1(), data.local_anchor1()),
        (now.live.body2(), data.local_anchor2()),
    ];
    let [(at_a, moves_a), (at_b, moves_b)] = [0, 1].map(|end| {
        let (body, anchor) = ends[end];
        let BodyRecord { pose, velocity, .. } = &before[slot_of(body)];
        let arm = pose.rotation * (anchor - now.bodies[end].local_center_of_mass());
        (
            pose * anchor,
            velocity.linear + arm.perp() * velocity.angular,
        )
    });
    let apart = at_b - at_a;
    let axis = apart.normalize_or_zero() * apart.dot(now.axis()).signum();
    // The solver's velocities run half a substep behind its positions.
    let stored = |length: f32, speed: f32| {
        let stretch = length - data.motors[0].target_pos;
        stiffness * stretch * (stretch - speed * substep) / 2.0
    };
    stored(now.position(), now.speed_along(now.free_jacobian()))
        - stored(apart.dot(axis), (moves_b - moves_a).dot(axis))
}

fn kinetic_energy(body: &rp::RigidBody, Velocity { linear, angular }: Velocity) -> f32 {
    let inertia = inertia_of(body);
    let spin = if body.is_rotation_locked() {
        0.0
    } else {
        angular
    };
    (body.mass() * linear.length_squared() + inertia * spin * spin) / 2.0
}

/// Scales a body's spin, and its velocity relative to `drift`.
fn scale_motion(body: &mut rp::RigidBody, drift: Vec2, scale: f32) {
    body.set_linvel(drift + (body.linvel() - drift) * scale, false);
    if !body.is_rotation_locked() {
        body.set_angvel(body.angvel() * scale, false);
    }
}

/// Restores an assembly's lost energy after a step. `turning` is the greatest [`free_turn`] of its
/// joints, or `None` if it did not swing freely.
pub(super) fn keep(assembly: &mut Assembly, rapier: &mut Rapier, turning: Option<f32>) {
    let Some(turning) = turning else {
        assembly.debt = Debt::default();
        return;
    };
    let (debt, dt) = (&mut assembly.debt, rapier.integration_parameters.dt);
    debt.joules -= assembly.gained;
    debt.expected += turning * turning * dt * dt / assembly.island.substeps as f32;
    debt.steps += 1;
    if debt.steps <= (assembly.joints.len() / JOINTS_A_STEP).min(LONGEST_WAIT) {
        return;
    }
    let (owed, expected) = (debt.joules, debt.expected);
    let bodies = || assembly.bodies(rapier);
    // Scale only the motion relative to the centre of mass, so that an unanchored assembly keeps
    // its linear momentum.
    let drift = if assembly.anchored {
        Vec2::ZERO
    } else {
        let momentum: Vec2 = bodies().map(|body| body.linvel() * body.mass()).sum();
        momentum / bodies().map(rp::RigidBody::mass).sum::<f32>()
    };
    let (mut kinetic, mut rounding) = (0.0, 0.0);
    for body in bodies() {
        rounding += body.mass() * rapier.gravity_at(body) * body.translation().length();
        let (linear, angular) = (body.linvel() - drift, body.angvel());
        kinetic += kinetic_energy(body, Velocity { linear, angular });
    }
    // Potential energy is only as precise as an `f32` position, so ignore a loss within that noise.
    let rounding = 32.0 * f32::EPSILON * rounding;
    let excess = owed - owed.max(-rounding).min(rounding);
    let paid = excess
        .max(-kinetic / 2.0)
        .min(ALLOWANCE * expected * kinetic);
    assembly.debt = Debt {
        joules: (owed - paid)
            .max(-rounding)
            .min(rounding + MOST_OWED * kinetic),
        ..Debt::default()
    };
    let scale = (1.0 + paid / kinetic).sqrt();
    if !scale.is_finite() || scale == 1.0 {
        return;
    }
    for member in &assembly.members {
        scale_motion(&mut rapier.bodies[member.handle], drift, scale);
    }
}

/// The fastest rotation at a joint, in radians a second: of either body, or of a rope itself.
/// `None` if a motor, winch, damper, limit or moving anchor may have done work. Springs alone lose nothing,
/// so they count as free only where they are `mixed` with rigid joints.
pub(super) fn free_turn(now: &Geometry<'_>, mixed: bool) -> Option<f32> {
    let (joint, limits) = (&now.record.definition, &now.live.data.limits);
    let does_work = joint
        .kind
        .spring()
        .is_some_and(|(_, damping)| damping > 0.0 || !mixed)
        || joint.motor.is_some_and(|motor| motor.max_force > 0.0)
        || now.record.winch.is_some()
        || (joint.limits.is_some() && limits.iter().any(|limit| limit.impulse != 0.0))
        || (now.bodies.iter()).any(|body| !body.is_dynamic() && body.is_moving());
    let [a, b] = now.bodies;
    let mut turning = a.angvel().abs().max(b.angvel().abs());
    if joint.kind == JointKind::Rope {
        let across = now.speed_along(Jacobian::along(now.axis().perp(), now.arms));
        turning = turning.max((across / now.position()).abs());
    }
    (!does_work).then_some(turning)
}

/// The joules that a body gained in a step, beyond the work of gravity, forces and damping.
#[inline]
pub(super) fn gain(
    body: &rp::RigidBody,
    before: &BodyRecord,
    gravity: Vec2,
    dt: f32,
    substep: f32,
) -> f32 {
    let Velocity {
        linear: velocity,
        angular: spin,
    } = Velocity::undamped(body, dt);
    let force = gravity * body.gravity_scale() * body.mass() + body.user_force();
    let [from, to] =
        [&before.pose, body.position()].map(|it| Vec2::new(it.rotation.re, it.rotation.im));
    let travel = body.translation() - before.pose.translation
        + (to - from).rotate(body.local_center_of_mass());
    // The solver's velocities run half a substep behind its positions.
    let mean = (velocity + before.velocity.linear) / 2.0;
    let linear = (velocity - before.velocity.linear)
        .dot(mean * body.mass() + force * substep / 2.0)
        - force.dot(travel);
    if body.is_rotation_locked() {
        return linear;
    }
    let inertia = inertia_of(body);
    linear
        + (spin + before.velocity.angular) / 2.0
            * ((spin - before.velocity.angular) * inertia - body.user_torque() * dt)
}
