//! One direction in which two bodies are held, and what an impulse along it does to them.

use rapier2d::prelude as rp;

use crate::math::Vec2;

/// How readily a body yields: the inverses of its mass and inertia, or zeros if it is not dynamic.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mobility {
    pub linear: f32,
    pub angular: f32,
}

impl Mobility {
    pub(super) fn of(body: &rp::RigidBody) -> Self {
        let mass = body.mass_properties();
        Self {
            linear: mass.effective_inv_mass.x,
            angular: mass.effective_world_inv_inertia,
        }
    }
}

/// A row of a constraint's Jacobian. A positive impulse pushes `b` along it, and `a` back.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub linear: Vec2,
    /// The lever by which it turns `a`, and `b`.
    pub levers: [f32; 2],
}

impl Row {
    /// Turns `b` against `a`.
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

    /// How fast `b` moves along it relative to `a`, given each one's velocity and spin.
    pub(super) fn speed(self, [a, b]: [(Vec2, f32); 2]) -> f32 {
        self.linear.dot(b.0 - a.0) + self.levers[1] * b.1 - self.levers[0] * a.1
    }

    /// How much a unit impulse along `other` changes the speed along this.
    pub(super) fn response(self, other: Self, [a, b]: [Mobility; 2]) -> f32 {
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

    /// This row, changed so that an impulse along it leaves the speed along each of `others` alone.
    /// Those must be independent of each other in the same way.
    #[inline]
    pub(super) fn independent_of(self, others: &[Self], bodies: [Mobility; 2]) -> Self {
        others.iter().fold(self, |row, other| {
            let own = other.response(*other, bodies);
            match own > 0.0 {
                true => row.plus(*other, -row.response(*other, bodies) / own),
                false => row,
            }
        })
    }
}
