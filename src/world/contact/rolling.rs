//! Keeps a fast wheel from sinking into the road.
//!
//! Through a step, rapier follows the point of the rim that touched at its start. That point turns
//! up and away, so the wheel seems to lift off, and falls. The hook cannot change that curve, but can
//! add a straight line to it, which puts its flat bottom in the middle of the step.

use rapier2d::prelude as rp;

use crate::math::Vec2;

/// Beyond this many radians in a step, the curve is no longer flat enough.
const MOST_TURN: f32 = 2.0;
/// Less lift than this, in metres, does no harm.
const LEAST_LIFT: f32 = 1e-4;

/// `normal` is the contact's, and `collider` is either of its two.
pub(super) fn level(
    contact: &mut rp::SolverContact,
    normal: Vec2,
    collider: &rp::Collider,
    spin: f32,
    dt: f32,
) {
    let Some(ball) = collider.shape().as_ball() else {
        return;
    };
    let turn = (spin * dt).abs().min(MOST_TURN);
    let lift_at = |share: f32| ball.radius * (1.0 - Vec2::from_angle(turn * share).x);
    let lift = lift_at(1.0);
    if lift > LEAST_LIFT {
        contact.tangent_velocity += normal * lift / dt;
        // It then seems to touch a quarter of the way through the step, and to leave after three.
        let raised = lift / 4.0 - lift_at(0.25);
        contact.dist += raised;
        // rapier moves the first anchor to fit the distance, and takes its arms from their middle.
        contact.anchor1 += normal * raised / 2.0;
        contact.anchor2 += normal * raised / 2.0;
    }
}
