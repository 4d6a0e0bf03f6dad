//! A body's linear and angular velocity as one value.

use rapier2d::prelude as rp;

use crate::math::Vec2;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Velocity {
    /// Of the centre of mass, in metres a second.
    pub linear: Vec2,
    /// In radians a second, counter-clockwise.
    pub angular: f32,
}

impl Velocity {
    #[inline]
    pub(super) fn of(body: &rp::RigidBody) -> Self {
        Self {
            linear: body.linvel(),
            angular: body.angvel(),
        }
    }

    /// The velocity as the solver left it, before rapier damped it for a step of `dt` seconds.
    pub(super) fn undamped(body: &rp::RigidBody, dt: f32) -> Self {
        Self {
            linear: body.linvel() * (1.0 + dt * body.linear_damping()),
            angular: body.angvel() * (1.0 + dt * body.angular_damping()),
        }
    }
}
