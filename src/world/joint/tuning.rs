//! Converts a joint's limits, motor and spring into rapier's settings for the coming step.

use rapier2d::prelude as rp;

use super::build::rest_length;
use super::geometry::Geometry;
use crate::model::{Joint, JointKind, Motor};
use crate::world::jacobian::Jacobian;

/// The gain of a velocity motor. It is so high that only `max_force` limits the motor.
pub(super) const MOTOR_GAIN: f32 = 1e9;
/// A motor is at its target within this many metres or radians.
const ON_TARGET: f32 = 1e-4;
/// In metres: the friction torque in a hinge, over the weight that causes it.
const FRICTION_ARM: f32 = 0.02;
/// Half the widest range that a hinge is given, in radians. rapier knows an angle only up to whole
/// turns, so it needs a gap between the limits in which to notice that one has been passed.
const WIDEST_HALF_RANGE: f32 = 2.0;

/// Whether the result of [`tuned`] depends on the joint's current state, so that it must be
/// recomputed before every step.
pub(super) fn varies(now: &Geometry<'_>) -> bool {
    let joint = &now.record.definition;
    joint.kind.spring().is_some()
        || (joint.motor)
            .is_some_and(|motor| motor.target.is_some() || hinge_limits(joint).is_some())
        || joint
            .limits
            .is_some_and(|[min, max]| max - min > 2.0 * WIDEST_HALF_RANGE)
}

fn hinge_limits(joint: &Joint) -> Option<[f32; 2]> {
    joint.limits.filter(|_| joint.kind == JointKind::Revolute)
}

/// Whether a joint gets friction while its assembly lies on something.
pub(crate) fn has_friction(joint: &Joint) -> bool {
    hinge_limits(joint).is_some() && joint.motor.is_none()
}

/// Gives a hinge with limits the friction that its lighter body's weight causes under `gravity`.
/// Without it a ragdoll's loose limbs would swing for ever.
pub(super) fn set_friction(data: &mut rp::GenericJoint, now: &Geometry<'_>, gravity: f32) {
    let torque = FRICTION_ARM * now.bodies[0].mass().min(now.bodies[1].mass()) * gravity;
    if torque > 0.0 && has_friction(&now.record.definition) {
        brake(data, rp::JointAxis::AngX, torque);
    } else if now.record.definition.motor.is_none() {
        data.motor_axes.remove(rp::JointAxesMask::ANG_X);
        data.motors[rp::JointAxis::AngX as usize] = rp::JointMotor::default();
    }
}

/// Resists motion along `axis`, with a force or torque of at most `most`.
pub(super) fn brake(data: &mut rp::GenericJoint, axis: rp::JointAxis, most: f32) {
    data.set_motor_velocity(axis, 0.0, MOTOR_GAIN)
        .set_motor_max_force(axis, most);
}

/// A guess of the joint's angle after a step of `dt` seconds, good to within half a turn.
pub(super) fn likely_angle(now: &Geometry<'_>, dt: f32) -> f32 {
    match hinge_limits(&now.record.definition) {
        Some([min, max]) if max - min <= 2.0 * WIDEST_HALF_RANGE => min.midpoint(max),
        _ => now.record.angle + now.speed_along(Jacobian::TURN) * dt,
    }
}

/// rapier's joint, with its limits, motor and spring set for the coming step. `springs` is the
/// number of springs on whichever body has more. `dt` and `substep` are in seconds.
pub(super) fn tuned(now: &Geometry<'_>, springs: f32, dt: f32, substep: f32) -> rp::GenericJoint {
    let (joint, mut data) = (&now.record.definition, now.live.data);
    match (joint.kind, joint.limits) {
        (JointKind::Revolute, Some(limits)) => limit_hinge(&mut data, now, limits, dt),
        (JointKind::Revolute, None) => data.limit_axes.remove(rp::JointAxesMask::ANG_X),
        (JointKind::Rope, _) => {}
        (_, Some(limits)) => _ = data.set_limits(rp::JointAxis::LinX, limits),
        (_, None) => data.limit_axes.remove(rp::JointAxesMask::LIN_X),
    }
    drive(&mut data, now, dt);
    if let Some((stiffness, damping)) = joint.kind.spring() {
        let rest = match joint.kind {
            JointKind::Spring { .. } => rest_length(joint),
            _ => 0.0,
        };
        let damping = spring_damping(now, stiffness * substep, damping, springs * substep);
        data.set_motor_model(rp::JointAxis::LinX, rp::MotorModel::ForceBased)
            .set_motor_position(rp::JointAxis::LinX, rest, stiffness, damping);
    }
    data
}

/// Sets the target speed and the force limit of the joint's motor, if it has one.
pub(super) fn drive(data: &mut rp::GenericJoint, now: &Geometry<'_>, dt: f32) {
    let joint = &now.record.definition;
    if let Some(motor) = joint.motor {
        let axis = match joint.kind {
            JointKind::Prismatic { .. } => rp::JointAxis::LinX,
            _ => rp::JointAxis::AngX,
        };
        data.set_motor_velocity(axis, motor_speed(now, motor, dt), MOTOR_GAIN)
            .set_motor_max_force(axis, motor.max_force);
    }
}

/// Sets a hinge's limits. rapier calls the platform's `sin_cos` on their midpoint, which is not
/// deterministic across systems. So the joint's frame is rotated to the midpoint here, and rapier
/// always gets limits that are symmetric about 0.
fn limit_hinge(data: &mut rp::GenericJoint, now: &Geometry<'_>, [min, max]: [f32; 2], dt: f32) {
    let half = ((max - min) / 2.0).min(WIDEST_HALF_RANGE);
    let heading_for = || now.angle() + now.speed_along(Jacobian::TURN) * dt;
    // If the range is too wide for rapier, enforce only the limit that the hinge is nearer to.
    let middle = if max - min > 2.0 * half && heading_for() > min.midpoint(max) {
        max - half
    } else {
        min + half
    };
    let on_b = now.record.zero.inverse() * data.local_frame1.rotation;
    data.local_frame2.rotation = on_b * rp::Rotation::new(-middle);
    data.set_limits(rp::JointAxis::AngX, [-half, half]);
}

/// The speed that a motor aims for in a step of `dt` seconds. rapier notices a hinge's limit only
/// once it has been passed, and a strong motor then holds the hinge there. So the motor aims no
/// farther than the limit.
pub(crate) fn motor_speed(now: &Geometry<'_>, motor: Motor, dt: f32) -> f32 {
    let speed = speed_to_target(now, motor, dt);
    let Some(limits) = hinge_limits(&now.record.definition) else {
        return speed;
    };
    let angle = now.angle();
    let [least, most] = limits.map(|limit| limit - angle).map(|room| {
        if room.abs() < ON_TARGET {
            0.0
        } else {
            room / dt
        }
    });
    speed.max(least).min(most)
}

/// A motor's own speed. With a target position, that is capped so that it can still brake in time.
fn speed_to_target(now: &Geometry<'_>, motor: Motor, dt: f32) -> f32 {
    let Some(target) = motor.target else {
        return motor.speed;
    };
    let error = match now.kind() {
        JointKind::Prismatic { .. } => target - now.position(),
        _ => target - now.angle(),
    };
    if error.abs() < ON_TARGET {
        return 0.0;
    }
    let jacobian = now
        .motor_jacobian()
        .independent_of(now.locks().jacobians(), now.inverse_masses());
    // Count on half of the motor's deceleration, since it may have to carry a load as well.
    let braking = motor.max_force * jacobian.response(jacobian, now.inverse_masses()) / 2.0;
    let can_stop = (2.0 * braking * error.abs()).sqrt();
    let closing = error.abs() / (4.0 * dt);
    motor.speed.abs().min(can_stop).min(closing).copysign(error)
}

/// The damping to give rapier for a spring. rapier's spring is implicit, which adds a damping of
/// `lead`: the stiffness times the substep. That is subtracted here, unless the spring is so stiff
/// that it needs the extra damping to stay stable.
fn spring_damping(now: &Geometry<'_>, lead: f32, damping: f32, springs_by_substep: f32) -> f32 {
    let [a, b] = now.inverse_masses();
    let ends = [now.live.data.local_anchor1(), now.live.data.local_anchor2()];
    let [arm_a, arm_b] =
        [0, 1].map(|end| ends[end].distance_squared(now.bodies[end].local_center_of_mass()));
    let inverse_mass = a.linear + b.linear + a.angular * arm_a + b.angular * arm_b;
    // An upper bound on (angular frequency × substep)².
    let swing = lead * inverse_mass * springs_by_substep;
    // rapier divides by the total damping, so it must never reach zero.
    let needed = ((swing - 0.25) * 2.0).clamp(2e-4, 1.0);
    damping.max(lead * needed) - lead
}
