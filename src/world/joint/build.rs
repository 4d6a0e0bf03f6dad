//! From our definition of a joint to rapier's, and back.

use std::f32::consts::{PI, TAU};

use rapier2d::prelude as rp;

use super::table::JointRecord;
use crate::math::Vec2;
use crate::model::{Joint, JointKind, Motor};
use crate::world::rapier::Rapier;

/// So stiff that only its greatest force limits a motor.
const MOTOR_GAIN: f32 = 1e9;

fn free_axis(kind: JointKind) -> rp::JointAxis {
    match kind {
        JointKind::Revolute => rp::JointAxis::AngX,
        _ => rp::JointAxis::LinX,
    }
}

fn rest_length(joint: &Joint) -> f32 {
    (joint.length).unwrap_or_else(|| joint.anchor_a.distance(joint.anchor_b))
}

pub(super) fn generic_joint(joint: &Joint, [a, b]: [rp::Pose; 2]) -> rp::GenericJoint {
    let locking = rp::GenericJoint::new;
    let mut along = Vec2::X;
    let mut generic = match joint.kind {
        JointKind::Revolute => locking(rp::JointAxesMask::LOCKED_REVOLUTE_AXES),
        JointKind::Weld => locking(rp::JointAxesMask::LOCKED_FIXED_AXES),
        JointKind::Prismatic { axis } => {
            along = axis.normalize();
            locking(rp::JointAxesMask::LOCKED_PRISMATIC_AXES)
        }
        JointKind::Rope => rp::RopeJoint::new(rest_length(joint)).into(),
        JointKind::Spring { stiffness, damping } => {
            rp::SpringJoint::new(rest_length(joint), stiffness, damping).into()
        }
    };
    // The two frames are parallel in the world, which makes this stance the joint's zero.
    let rotation = rp::Rotation::from_cos_sin_unchecked(along.x, along.y);
    generic.local_frame1 = a.inv_mul(&rp::Pose::from_parts(joint.anchor_a, rotation));
    generic.local_frame2 = b.inv_mul(&rp::Pose::from_parts(joint.anchor_b, rotation));
    generic.contacts_enabled = joint.collide;
    if let Some(limits) = joint.limits {
        generic.set_limits(free_axis(joint.kind), limits);
    }
    if let Some(motor) = joint.motor {
        drive(&mut generic, joint.kind, motor);
    }
    generic
}

pub(super) fn drive(joint: &mut rp::GenericJoint, kind: JointKind, motor: Motor) {
    joint
        .set_motor_velocity(free_axis(kind), motor.speed, MOTOR_GAIN)
        .set_motor_max_force(free_axis(kind), motor.max_force);
}

/// The definition that makes the same joint between the bodies as they stand now.
pub(super) fn restated(
    record: &JointRecord,
    live: &rp::GenericJoint,
    stance: [rp::Pose; 2],
) -> Joint {
    let mut joint = record.definition;
    if stance == record.stance {
        return joint;
    }
    let (a, b) = (stance[0] * live.local_frame1, stance[1] * live.local_frame2);
    let offset = a.inv_mul(&b);
    let length = rest_length(&joint);
    (joint.anchor_a, joint.anchor_b) = (b.translation, b.translation);
    let travel = match &mut joint.kind {
        JointKind::Revolute => {
            let middle = joint.limits.map_or(0.0, |[min, max]| min.midpoint(max));
            middle + (offset.rotation.angle() - middle + PI).rem_euclid(TAU) - PI
        }
        JointKind::Prismatic { axis } => {
            *axis = a.rotation * Vec2::X;
            offset.translation.x
        }
        JointKind::Weld => 0.0,
        JointKind::Rope | JointKind::Spring { .. } => {
            joint.anchor_a = a.translation;
            joint.length = Some(length);
            0.0
        }
    };
    joint.limits = joint
        .limits
        .map(|limits| limits.map(|limit| limit - travel));
    joint
}

/// How fast a hinge turns, or a rail slides.
pub(crate) fn joint_speed(rapier: &Rapier, kind: JointKind, live: &rp::ImpulseJoint) -> f32 {
    let (a, b) = (&rapier.bodies[live.body1()], &rapier.bodies[live.body2()]);
    if kind == JointKind::Revolute {
        return b.angvel() - a.angvel();
    }
    let point = b.position() * live.data.local_anchor2();
    let axis = *a.rotation() * live.data.local_axis1();
    (b.velocity_at_point(point) - a.velocity_at_point(point)).dot(axis)
}
