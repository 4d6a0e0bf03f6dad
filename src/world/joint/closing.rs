//! Closes a joint softly once it has been pulled open.
//!
//! rapier closes any gap within one substep. That is right for the small gap that a load opens. But
//! its continuous collision detection stops one limb at a wall while the others go on, and a
//! teleport moves one body alone. Closing such a gap at once would fling the whole assembly.

use rapier2d::prelude as rp;

use super::geometry::Geometry;
use crate::model::JointKind;

/// In metres a second. It is the speed at which rapier pushes overlapping bodies apart.
const CLOSING_SPEED: f32 = 3.0;
/// A loaded joint closes at up to this multiple of its strain, or else the load would tear it open.
const HEADROOM: f32 = 4.0;

/// The speed at which the joint's load pulled it open in the last substep, in metres a second.
pub(super) fn strain(now: &Geometry<'_>) -> f32 {
    let ([a, b], data, impulses) = (now.inverse_masses(), &now.live.data, now.live.impulses);
    let twist = impulses.z.abs() + data.limits[2].impulse.abs() + data.motors[2].impulse.abs();
    impulses.truncate().length() * (a.linear + b.linear)
        + twist * (a.angular + b.angular) * reach(now)
}

/// The softness for substeps of so many seconds, or `None` if the joint is not open. A gap of up to
/// `stretch` metres is taken for the work of the assembly's weight.
pub(super) fn softness(
    now: &Geometry<'_>,
    substep: f32,
    stretch: f32,
) -> Option<rp::SpringCoefficients<f32>> {
    // Only a strain that lasts counts, since the impact that opened the joint strains it too.
    let lasting = strain(now).min(now.record.strain);
    let speed = CLOSING_SPEED.max(HEADROOM * lasting).max(stretch / substep);
    let closing_time = gap(now) / speed;
    let mut softness = rp::SpringCoefficients::joint_defaults();
    softness.damping_ratio = softness.angular_frequency() * (closing_time - substep) / 2.0;
    (closing_time > substep).then_some(softness)
}

/// How far the joint is from closed, in metres.
fn gap(now: &Geometry<'_>) -> f32 {
    let apart = now.anchors[1] - now.anchors[0];
    let twisted = now.rotation().im.abs() * reach(now);
    match now.kind() {
        JointKind::Revolute => apart.length(),
        JointKind::Weld => apart.length() + twisted,
        JointKind::Prismatic { .. } => apart.perp_dot(now.axis()).abs() + twisted,
        JointKind::Wheel { .. } => apart.perp_dot(now.axis()).abs(),
        // rapier limits how fast a rope closes.
        JointKind::Rope | JointKind::Spring { .. } => 0.0,
    }
}

/// The length that turns an angle at the joint into a distance.
fn reach(now: &Geometry<'_>) -> f32 {
    now.arms[0].length().max(now.arms[1].length()).min(1.0)
}
