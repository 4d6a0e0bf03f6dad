//! Converts a [`Joint`] to rapier's joint, and back. `tuning` adds limits, motors and springs.

use rapier2d::prelude as rp;

use super::geometry::Geometry;
use crate::math::Vec2;
use crate::model::{Joint, JointKind};

pub(crate) fn rest_length(joint: &Joint) -> f32 {
    (joint.length).unwrap_or_else(|| joint.anchor_a.distance(joint.anchor_b))
}

pub(super) fn generic_joint(joint: &Joint, [a, b]: [rp::Pose; 2]) -> rp::GenericJoint {
    let locking = rp::GenericJoint::new;
    let mut generic = match joint.kind {
        JointKind::Revolute => locking(rp::JointAxesMask::LOCKED_REVOLUTE_AXES),
        JointKind::Weld => unvectorised(locking(rp::JointAxesMask::LOCKED_FIXED_AXES)),
        JointKind::Prismatic { .. } => {
            unvectorised(locking(rp::JointAxesMask::LOCKED_PRISMATIC_AXES))
        }
        JointKind::Wheel { .. } => locking(rp::JointAxesMask::LIN_Y),
        JointKind::Rope => rp::RopeJoint::new(rest_length(joint)).into(),
        JointKind::Spring { stiffness, damping } => {
            rp::SpringJoint::new(rest_length(joint), stiffness, damping).into()
        }
    };
    let along = match joint.kind {
        JointKind::Prismatic { axis } | JointKind::Wheel { axis, .. } => axis.normalize(),
        _ => Vec2::X,
    };
    // The two frames start parallel in the world, so the joint's angle is 0 in the current poses.
    let rotation = rp::Rotation::from_cos_sin_unchecked(along.x, along.y);
    generic.local_frame1 = a.inv_mul(&rp::Pose::from_parts(joint.anchor_a, rotation));
    generic.local_frame2 = b.inv_mul(&rp::Pose::from_parts(joint.anchor_b, rotation));
    generic.contacts_enabled = joint.collide;
    generic
}

/// Forces a joint onto rapier's scalar solver. The SIMD solver orders the angular constraint last
/// and the scalar one orders it first, so their stored impulses mean different things, and `load`
/// must know which it reads. A coupled limit on an axis that is already locked has no other effect.
fn unvectorised(mut joint: rp::GenericJoint) -> rp::GenericJoint {
    joint.coupled_axes |= rp::JointAxesMask::LIN_Y;
    joint.limit_axes |= rp::JointAxesMask::LIN_Y;
    joint
}

/// A definition that would recreate this joint from the bodies' current poses.
pub(super) fn restated(now: &Geometry<'_>) -> Joint {
    let mut joint = now.record.definition;
    if now.bodies.map(|body| *body.position()) == now.record.stance {
        return joint;
    }
    let length = rest_length(&joint);
    let [on_a, on_b] = now.anchors;
    (joint.anchor_a, joint.anchor_b) = (on_b, on_b);
    // The new joint's position is 0 in the current poses, so its limits and its motor's target
    // shift by these amounts.
    let (mut travel, mut driven) = (now.position(), now.position());
    match &mut joint.kind {
        JointKind::Revolute | JointKind::Weld => {}
        JointKind::Prismatic { axis } => *axis = now.axis(),
        JointKind::Wheel { axis, .. } => {
            // The suspension's rest point stays where it is on the chassis.
            (*axis, joint.anchor_a) = (now.axis(), on_a);
            (travel, driven) = (0.0, now.angle());
        }
        JointKind::Rope | JointKind::Spring { .. } => {
            (joint.anchor_a, joint.length) = (on_a, Some(length));
        }
    }
    joint.limits = (joint.limits).map(|limits| limits.map(|limit| limit - travel));
    if let Some(target) = joint.motor.as_mut().and_then(|motor| motor.target.as_mut()) {
        *target -= driven;
    }
    joint
}

/// A rope is taut within this many metres of its length.
pub(crate) const TAUT: f32 = 0.002;
