//! Keeps a fast wheel from sinking into the road.
//!
//! Throughout a step, rapier tracks the point of the rim that touched at its start. That point
//! rotates up and away, so the solver sees a growing gap and lets the wheel fall into it. A hook
//! cannot change that curve of gap against time, but it can add a linear term. This module adds one
//! that moves the curve's flat minimum to the middle of the step.

use rapier2d::prelude as rp;

use crate::math::Vec2;

/// The most rotation in a step that is corrected, in radians. Beyond it the curve is not flat
/// enough.
const MOST_TURN: f32 = 2.0;
/// A false gap below this, in metres, needs no correction.
const LEAST_LIFT: f32 = 1e-4;

/// Corrects `contact` for the `spin` of `collider`, if that is a ball. It may be either collider of
/// the pair, and `normal` is the manifold's.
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
        // Offset the gap so that it is right a quarter and three quarters of the way through the
        // step.
        let raised = lift / 4.0 - lift_at(0.25);
        contact.dist += raised;
        // rapier moves the first anchor to match `dist`, and measures lever arms to the anchors'
        // midpoint. Shift both to keep that point in place.
        contact.anchor1 += normal * raised / 2.0;
        contact.anchor2 += normal * raised / 2.0;
    }
}
