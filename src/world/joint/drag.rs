//! Pulls a grabbed body towards the pointer, as Box2D's mouse joint does.
//!
//! A dynamic body is pulled by a bounded impulse before each step, so walls and joints still hold.

use glam::Mat2;
use rapier2d::prelude as rp;

use crate::id::BodyId;
use crate::math::Vec2;

/// The held point's target speed for each metre between it and the pointer, per second.
const EAGERNESS: f32 = 20.0;
/// The hardest pull, in metres a second squared.
const MAX_ACCELERATION: f32 = 600.0;
/// The angular damping of a held body, per second.
const SPIN_DAMPING: f32 = 8.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Drag {
    pub body: BodyId,
    /// The held point, in the body's coordinates.
    pub(super) grip: Vec2,
    pub target: Vec2,
}

impl Drag {
    pub(super) fn pose_at_target(self, body: &rp::RigidBody) -> rp::Pose {
        let rotation = *body.rotation();
        rp::Pose::from_parts(self.target - rotation * self.grip, rotation)
    }

    pub(super) fn pull(self, body: &mut rp::RigidBody, gravity: Vec2, dt: f32) {
        body.wake_up(true);
        body.set_angvel(body.angvel() / (1.0 + SPIN_DAMPING * dt), true);
        let point = body.position() * self.grip;
        let wanted = (self.target - point) * EAGERNESS.min(0.5 / dt);
        // Gravity adds to the velocity during the step, and half of that gain shows in the step's
        // travel. Cancel that half.
        let falling = gravity * dt / 2.0;
        let change = wanted - body.velocity_at_point(point) - falling;

        // The inverse effective mass matrix at the held point, multiplied by the body's mass.
        let mass = body.mass();
        let arm = (point - body.center_of_mass()).perp();
        let turning = body.mass_properties().effective_world_inv_inertia * mass;
        let response = Mat2::IDENTITY + Mat2::from_cols(arm * arm.x, arm * arm.y) * turning;
        let kick = (response.inverse() * change).clamp_length_max(MAX_ACCELERATION * dt);
        if kick.is_finite() {
            body.apply_impulse_at_point(kick * mass, point, true);
        }
    }
}
