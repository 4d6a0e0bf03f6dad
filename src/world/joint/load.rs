//! Measures the reaction force and torque of each joint of an assembly over a step.
//!
//! rapier keeps only the impulses of the last substep, which miss a jerk in an earlier one, so they
//! serve as a first estimate. Whatever they leave unexplained of a body's change in momentum is
//! then attributed to the joint to its parent, from the leaves of the spanning tree inwards. That
//! is exact for an assembly without loops.

use rapier2d::prelude as rp;

use super::assembly::{Assembly, AssemblyJoint, Bearing, Holds, Member};
use super::build::rest_length;
use super::geometry::Geometry;
use super::table::Load;
use crate::math::Vec2;
use crate::model::JointKind;
use crate::world::contact::points::Impulse;
use crate::world::jacobian::Jacobian;

/// A rope is taut within this many metres of its length.
pub(crate) const TAUT: f32 = 0.002;

/// The first pass: estimates a joint's load from the last substep, and subtracts that from its
/// members' `unexplained`. Those must start as the total impulse from joints in this step of `dt`
/// seconds.
pub(super) fn guess(
    joint: &mut AssemblyJoint,
    members: &mut [Member],
    now: &Geometry<'_>,
    substeps: f32,
    dt: f32,
) {
    let Impulse { linear, angular } = last_substep(now);
    joint.bearing = Bearing {
        arms: now.arms,
        holds: holds(now),
        load: Load {
            force: linear * substeps / dt,
            torque: angular * substeps / dt,
        },
    };
    let whole_step = Impulse {
        linear: linear * substeps,
        angular: angular * substeps,
    };
    explain(joint, members, whole_step);
}

/// The second pass, once every joint has an estimate: adds each member's unexplained impulse to the
/// load of the joint to its parent.
pub(super) fn settle(assembly: &mut Assembly, dt: f32) {
    for place in (0..assembly.members.len()).rev() {
        let member = &assembly.members[place];
        let Some(joint) = member.hangs_by.map(|index| &mut assembly.joints[index]) else {
            continue;
        };
        let end = usize::from(joint.ends[1] == Some(place));
        let rest = share_of(&joint.bearing, end, member);
        explain(joint, &mut assembly.members, rest);
        joint.bearing.load.force += rest.linear / dt;
        joint.bearing.load.torque += rest.angular / dt;
    }
}

/// The impulse that the joint gave `b` in the last substep. The angular part is about the anchor.
fn last_substep(now: &Geometry<'_>) -> Impulse {
    let (data, locks) = (&now.live.data, now.locks());
    let locked = locks.jacobians().iter().zip(locks.indices);
    // rapier stores the impulses on `a`, hence the negation.
    let mut sum = locked.fold(Jacobian::default(), |sum, (jacobian, index)| {
        sum.plus(*jacobian, -now.live.impulses[*index])
    });
    let joint = &now.record.definition;
    if joint.limits.is_some() || joint.kind == JointKind::Rope {
        let index = if joint.kind == JointKind::Revolute {
            2
        } else {
            0
        };
        let jacobian = now
            .free_jacobian()
            .independent_of(locks.jacobians(), now.inverse_masses());
        sum = sum.plus(jacobian, -data.limits[index].impulse);
    }
    if data.motor_axes.contains(rp::JointAxesMask::LIN_X) {
        sum = sum.plus(now.free_jacobian(), -data.motors[0].impulse);
    }
    sum = sum.plus(Jacobian::TURN, -data.motors[2].impulse);
    let angular = match joint.kind {
        JointKind::Weld | JointKind::Prismatic { .. } => {
            sum.levers[1] - now.arms[1].perp_dot(sum.linear)
        }
        JointKind::Revolute if joint.limits.is_some() => {
            -data.motors[2].impulse - data.limits[2].impulse
        }
        _ => -data.motors[2].impulse,
    };
    Impulse {
        linear: sum.linear,
        angular,
    }
}

fn holds(now: &Geometry<'_>) -> Holds {
    let joint = &now.record.definition;
    match joint.kind {
        JointKind::Weld | JointKind::Prismatic { .. } => Holds::ForceAndTorque,
        JointKind::Revolute if joint.limits.is_some() && now.live.data.limits[2].impulse != 0.0 => {
            Holds::ForceAndTorque
        }
        JointKind::Revolute | JointKind::Wheel { .. } => Holds::Force,
        JointKind::Rope if now.position() > rest_length(joint) - TAUT => {
            Holds::ForceAlong(now.axis())
        }
        JointKind::Rope | JointKind::Spring { .. } => Holds::Nothing,
    }
}

/// The part of `member`'s unexplained impulse that the joint can transmit, expressed as an impulse
/// on `b`. `end` is 0 if the member is `a`, and 1 if it is `b`.
fn share_of(bearing: &Bearing, end: usize, member: &Member) -> Impulse {
    let Impulse { linear, angular } = member.unexplained;
    let (linear, angular) = match bearing.holds {
        Holds::ForceAndTorque if member.turns => {
            (linear, angular - bearing.arms[end].perp_dot(linear))
        }
        Holds::ForceAndTorque | Holds::Force => (linear, 0.0),
        Holds::ForceAlong(axis) => (axis * linear.dot(axis), 0.0),
        Holds::Nothing => (Vec2::ZERO, 0.0),
    };
    let sign = [-1.0, 1.0][end];
    Impulse {
        linear: linear * sign,
        angular: angular * sign,
    }
}

/// Subtracts `impulse` from the unexplained impulse of `b`, and its opposite from that of `a`.
fn explain(joint: &AssemblyJoint, members: &mut [Member], impulse: Impulse) {
    let Impulse { linear, angular } = impulse;
    for (end, sign) in [(0, -1.0), (1, 1.0)] {
        if let Some(member) = joint.ends[end] {
            let unexplained = &mut members[member].unexplained;
            unexplained.linear -= linear * sign;
            unexplained.angular -= (angular + joint.bearing.arms[end].perp_dot(linear)) * sign;
        }
    }
}
