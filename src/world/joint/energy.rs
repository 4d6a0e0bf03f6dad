//! Restores the energy that the solver takes from a freely swinging assembly.
//!
//! In each substep rapier projects out the velocity that violates a joint, where exact motion would
//! rotate it. A swing thus loses a fraction of its energy equal to the square of the substep's
//! angle. When no contact, motor, spring or limit can have done work, the loss is measured and
//! restored by scaling the velocities.

use rapier2d::prelude as rp;

use super::assembly::Assembly;
use super::geometry::Geometry;
use crate::math::Vec2;
use crate::model::JointKind;
use crate::world::body::registry::BodyRecord;
use crate::world::jacobian::Jacobian;
use crate::world::rapier::{Rapier, slot_of};
use crate::world::velocity::Velocity;

/// At most this multiple of the predicted loss is restored. A greater loss is physical, as when a
/// rope is jerked taut.
const ALLOWANCE: f32 = 3.0;
/// The unrestored loss that may carry over to later steps, as a fraction of the kinetic energy.
const MOST_OWED: f32 = 0.002;

/// Restores an assembly's lost energy, after a step in which no contact pushed it. `turning` is the
/// greatest [`free_turn`] of its joints, and `before` holds each slot's state before the step.
pub(super) fn keep(
    assembly: &mut Assembly,
    rapier: &mut Rapier,
    turning: Option<f32>,
    before: &[BodyRecord],
) {
    let Some(turning) = turning else {
        assembly.owed = 0.0;
        return;
    };
    let dt = rapier.integration_parameters.dt;
    let substep = rapier.substep(dt);
    let bodies = || {
        assembly
            .members
            .iter()
            .map(|member| &rapier.bodies[member.handle])
    };
    // Scale only the motion relative to the centre of mass, so that an unanchored assembly keeps
    // its linear momentum.
    let drift = if assembly.anchored {
        Vec2::ZERO
    } else {
        let momentum: Vec2 = bodies().map(|body| body.linvel() * body.mass()).sum();
        momentum / bodies().map(rp::RigidBody::mass).sum::<f32>()
    };
    let (mut owed, mut kinetic, mut rounding) = (assembly.owed, 0.0, 0.0);
    for (body, member) in bodies().zip(&assembly.members) {
        owed -= gain(
            body,
            &before[slot_of(member.handle)],
            rapier.gravity,
            dt,
            substep,
        );
        rounding += body.mass() * rapier.gravity.length() * body.translation().length();
        let inertia = body.mass_properties().local_mprops.principal_inertia();
        let spin = if body.is_rotation_locked() {
            0.0
        } else {
            body.angvel()
        };
        kinetic +=
            (body.mass() * body.linvel().distance_squared(drift) + inertia * spin * spin) / 2.0;
    }
    let expected = kinetic * turning * turning * substep * dt;
    // Potential energy is only as precise as an `f32` position, so ignore a loss within that noise.
    let rounding = 32.0 * f32::EPSILON * rounding;
    let excess = owed - owed.max(-rounding).min(rounding);
    let paid = excess.max(-kinetic / 2.0).min(ALLOWANCE * expected);
    assembly.owed = (owed - paid)
        .max(-rounding)
        .min(rounding + MOST_OWED * kinetic);
    let scale = (1.0 + paid / kinetic).sqrt();
    if !scale.is_finite() || scale == 1.0 {
        return;
    }
    for member in &assembly.members {
        let body = &mut rapier.bodies[member.handle];
        body.set_linvel(drift + (body.linvel() - drift) * scale, false);
        if !body.is_rotation_locked() {
            body.set_angvel(body.angvel() * scale, false);
        }
    }
}

/// The fastest rotation at a joint, in radians a second: of either body, or of a rope itself.
/// `None` if a motor, spring, limit or moving anchor may have done work.
pub(super) fn free_turn(now: &Geometry<'_>) -> Option<f32> {
    let (joint, limits) = (&now.record.definition, &now.live.data.limits);
    let does_work = joint.kind.spring().is_some()
        || joint.motor.is_some_and(|motor| motor.max_force > 0.0)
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
fn gain(body: &rp::RigidBody, before: &BodyRecord, gravity: Vec2, dt: f32, substep: f32) -> f32 {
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
    let inertia = body.mass_properties().local_mprops.principal_inertia();
    linear
        + (spin + before.velocity.angular) / 2.0
            * ((spin - before.velocity.angular) * inertia - body.user_torque() * dt)
}
