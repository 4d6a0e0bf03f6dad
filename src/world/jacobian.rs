//! The Jacobian of a scalar constraint between two bodies, `a` and `b`. It maps their velocities to
//! the speed along the constraint, and an impulse to a change in their velocities.

use rapier2d::prelude as rp;

use super::velocity::Velocity;
use crate::math::Vec2;

/// The inverses of a body's mass and moment of inertia, or zeros if it is not dynamic.
#[derive(Clone, Copy, Debug)]
pub(super) struct InverseMass {
    pub linear: f32,
    pub angular: f32,
}

impl InverseMass {
    pub(super) fn of(body: &rp::RigidBody) -> Self {
        let mass = body.mass_properties();
        Self {
            linear: mass.effective_inv_mass.x,
            angular: mass.effective_world_inv_inertia,
        }
    }
}

/// A positive impulse pushes `b` along `linear`, and `a` the opposite way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Jacobian {
    pub linear: Vec2,
    /// The angular terms for `a` and `b`: each one's lever arm, in metres.
    pub levers: [f32; 2],
}

impl Jacobian {
    /// The rotation of `b` relative to `a`.
    pub(super) const TURN: Self = Self {
        linear: Vec2::ZERO,
        levers: [1.0; 2],
    };

    /// Acts at a point that lies `arms` from the two centres of mass.
    pub(super) fn along(direction: Vec2, arms: [Vec2; 2]) -> Self {
        Self {
            linear: direction,
            levers: arms.map(|arm| arm.perp_dot(direction)),
        }
    }

    /// How fast `b` moves along it relative to `a`, given their velocities.
    pub(super) fn speed(self, [a, b]: [Velocity; 2]) -> f32 {
        self.linear.dot(b.linear - a.linear) + self.levers[1] * b.angular
            - self.levers[0] * a.angular
    }

    /// How much a unit impulse along `other` changes the speed along this Jacobian: J M⁻¹ Jᵀ. With
    /// itself, that is the inverse of the effective mass.
    pub(super) fn response(self, other: Self, [a, b]: [InverseMass; 2]) -> f32 {
        self.linear.dot(other.linear) * (a.linear + b.linear)
            + self.levers[0] * other.levers[0] * a.angular
            + self.levers[1] * other.levers[1] * b.angular
    }

    pub(super) fn plus(self, other: Self, share: f32) -> Self {
        Self {
            linear: self.linear + other.linear * share,
            levers: [0, 1].map(|end| self.levers[end] + other.levers[end] * share),
        }
    }

    /// This Jacobian, made orthogonal to `others` by Gram-Schmidt, so that an impulse along it
    /// leaves their speeds alone. They must already be orthogonal to each other.
    #[inline]
    pub(super) fn independent_of(self, others: &[Self], bodies: [InverseMass; 2]) -> Self {
        others.iter().fold(self, |jacobian, other| {
            let own = other.response(*other, bodies);
            if own > 0.0 {
                jacobian.plus(*other, -jacobian.response(*other, bodies) / own)
            } else {
                jacobian
            }
        })
    }
}
