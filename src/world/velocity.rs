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

/// A body's velocity on either side of a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct VelocityChange {
    pub before: Velocity,
    pub after: Velocity,
}

impl Velocity {
    #[inline]
    pub(super) fn of(body: &rp::RigidBody) -> Self {
        Self {
            linear: body.linvel(),
            angular: body.angvel(),
        }
    }

    /// The velocity with which a body sets out on a step of `dt` seconds. rapier works out that of a
    /// kinematic body with a target only during the step.
    #[inline]
    pub(super) fn ahead(body: &rp::RigidBody, dt: f32) -> Self {
        if body.body_type() != rp::RigidBodyType::KinematicPositionBased {
            return Self::of(body);
        }
        let (now, next, center) = (
            body.position(),
            body.next_position(),
            body.local_center_of_mass(),
        );
        Self {
            linear: (next * center - now * center) / dt,
            angular: (next.rotation * now.rotation.inverse()).angle() / dt,
        }
    }

    /// The most that any point of `body` moves with it, in metres a second.
    #[inline]
    pub(super) fn top_speed(self, body: &rp::RigidBody) -> f32 {
        self.linear.length() + self.angular.abs() * body.mass_properties().max_extent()
    }

    /// The velocity as the solver left it, before rapier damped it for a step of `dt` seconds.
    pub(super) fn undamped(body: &rp::RigidBody, dt: f32) -> Self {
        Self {
            linear: body.linvel() * (1.0 + dt * body.linear_damping()),
            angular: body.angvel() * (1.0 + dt * body.angular_damping()),
        }
    }
}
