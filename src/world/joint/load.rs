//! The force and torque that each joint of an assembly bore in a step.
//!
//! rapier keeps only the impulses of the last substep, which miss a jerk in an earlier one. So those
//! are a first guess. What they leave unexplained of each body's change of momentum is then put down
//! to the joint that the body hangs by, from the far ends inwards. Without loops, that is exact.

use rapier2d::prelude as rp;

use super::assembly::Assembly;
use super::build::rest_length;
use super::geometry::Geometry;
use super::table::Joints;
use crate::math::Vec2;
use crate::model::JointKind;
use crate::world::rapier::Rapier;
use crate::world::row::Row;

/// A rope is taut within this many metres of its length.
pub(crate) const TAUT: f32 = 0.002;

/// Each member's `unexplained` must hold what its joints gave it in a step of `dt` seconds.
pub(super) fn measure(assembly: &mut Assembly, rapier: &Rapier, joints: &mut Joints, dt: f32) {
    let substeps = rapier.integration_parameters.num_solver_iterations as f32;
    for index in 0..assembly.links.len() {
        let handle = assembly.links[index].handle;
        let now = Geometry::of(rapier, joints, handle);
        let (impulse, twist) = last_substep(&now);
        let load = (impulse * substeps, twist * substeps);
        explain(assembly, index, &now, load);
        let angle = now.angle_near(now.record.angle + now.speed_along(Row::TURN) * dt);
        let record = joints.record_mut(handle);
        (record.load, record.angle) = ((load.0 / dt, load.1 / dt), angle);
    }
    for member in (0..assembly.members.len()).rev() {
        let Some(index) = assembly.members[member].hangs_by else {
            continue;
        };
        let link = &assembly.links[index];
        let (handle, end) = (link.handle, usize::from(link.ends[1] == Some(member)));
        let now = Geometry::of(rapier, joints, handle);
        let rest = share_of(&now, end, assembly.members[member].unexplained);
        explain(assembly, index, &now, rest);
        let load = &mut joints.record_mut(handle).load;
        *load = (load.0 + rest.0 / dt, load.1 + rest.1 / dt);
    }
}

/// The impulse and the twist about its anchor that `b` got in the last substep.
fn last_substep(now: &Geometry<'_>) -> (Vec2, f32) {
    let (data, locks) = (&now.live.data, now.locks());
    let locked = locks.rows().iter().zip(locks.indices);
    // rapier's impulses are those on `a`.
    let mut sum = locked.fold(Row::default(), |sum, (row, index)| {
        sum.plus(*row, -now.live.impulses[*index])
    });
    let joint = &now.record.definition;
    if joint.limits.is_some() || joint.kind == JointKind::Rope {
        let index = if joint.kind == JointKind::Revolute {
            2
        } else {
            0
        };
        let row = now.free_row().independent_of(locks.rows(), now.mobility());
        sum = sum.plus(row, -data.limits[index].impulse);
    }
    if data.motor_axes.contains(rp::JointAxesMask::LIN_X) {
        sum = sum.plus(now.free_row(), -data.motors[0].impulse);
    }
    sum = sum.plus(Row::TURN, -data.motors[2].impulse);
    let twist = match joint.kind {
        JointKind::Weld | JointKind::Prismatic { .. } => {
            sum.levers[1] - now.arms()[1].perp_dot(sum.linear)
        }
        JointKind::Revolute if joint.limits.is_some() => {
            -data.motors[2].impulse - data.limits[2].impulse
        }
        _ => -data.motors[2].impulse,
    };
    (sum.linear, twist)
}

/// What the joint can have borne, as a load on `b`, of what is unexplained at its `end`.
fn share_of(now: &Geometry<'_>, end: usize, (impulse, turn): (Vec2, f32)) -> (Vec2, f32) {
    let joint = &now.record.definition;
    let twist = match now.bodies[end].is_rotation_locked() {
        true => 0.0,
        false => turn - now.arms()[end].perp_dot(impulse),
    };
    let (impulse, twist) = match joint.kind {
        JointKind::Weld | JointKind::Prismatic { .. } => (impulse, twist),
        JointKind::Revolute if joint.limits.is_some() && now.live.data.limits[2].impulse != 0.0 => {
            (impulse, twist)
        }
        JointKind::Revolute | JointKind::Wheel { .. } => (impulse, 0.0),
        JointKind::Rope if now.position() > rest_length(joint) - TAUT => {
            (now.axis() * impulse.dot(now.axis()), 0.0)
        }
        JointKind::Rope | JointKind::Spring { .. } => (Vec2::ZERO, 0.0),
    };
    let sign = [-1.0, 1.0][end];
    (impulse * sign, twist * sign)
}

/// Takes a load on `b`, and its opposite on `a`, off what is unexplained of the two.
fn explain(
    assembly: &mut Assembly,
    link: usize,
    now: &Geometry<'_>,
    (impulse, twist): (Vec2, f32),
) {
    let ends = assembly.links[link].ends.into_iter().zip(now.arms());
    for ((member, arm), sign) in ends.zip([-1.0, 1.0]) {
        if let Some(member) = member {
            let unexplained = &mut assembly.members[member].unexplained;
            unexplained.0 -= impulse * sign;
            unexplained.1 -= (twist + arm.perp_dot(impulse)) * sign;
        }
    }
}
