//! From our definition of a joint to rapier's, and back. `tuning` adds limits, motors and springs.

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
    // The two frames are parallel in the world, which makes this stance the joint's zero.
    let rotation = rp::Rotation::from_cos_sin_unchecked(along.x, along.y);
    generic.local_frame1 = a.inv_mul(&rp::Pose::from_parts(joint.anchor_a, rotation));
    generic.local_frame2 = b.inv_mul(&rp::Pose::from_parts(joint.anchor_b, rotation));
    generic.contacts_enabled = joint.collide;
    generic
}

/// rapier's vectorised solver takes a joint's turning row last and its plain one takes it first, so
/// the impulses that they leave mean different things. A coupled limit on an axis that is locked
/// anyway has no effect but to select the plain one.
fn unvectorised(mut joint: rp::GenericJoint) -> rp::GenericJoint {
    joint.coupled_axes |= rp::JointAxesMask::LIN_Y;
    joint.limit_axes |= rp::JointAxesMask::LIN_Y;
    joint
}

/// The definition that makes the same joint between the bodies as they stand now.
pub(super) fn restated(now: &Geometry<'_>) -> Joint {
    let mut joint = now.record.definition;
    if now.bodies.map(|body| *body.position()) == now.record.stance {
        return joint;
    }
    let length = rest_length(&joint);
    let [on_a, on_b] = now.anchors;
    (joint.anchor_a, joint.anchor_b) = (on_b, on_b);
    // How far the new zero is from the old, for the limits and for a motor's target.
    let (mut travel, mut driven) = (now.position(), now.position());
    match &mut joint.kind {
        JointKind::Revolute | JointKind::Weld => {}
        JointKind::Prismatic { axis } => *axis = now.axis(),
        JointKind::Wheel { axis, .. } => {
            // The spring's point of rest stays where it is on the chassis.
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
