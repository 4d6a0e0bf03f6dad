//! The definition of a joint. Points and axes are in world coordinates, as the bodies stand when
//! it is made.

use std::f32::consts::TAU;

use crate::error::{Error, Result};
use crate::id::BodyId;
use crate::math::{Vec2, check};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum JointKind {
    Revolute,
    Prismatic { axis: Vec2 },
    Weld,
    Rope,
    Spring { stiffness: f32, damping: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motor {
    pub speed: f32,
    pub max_force: f32,
}

/// The definition of a joint between two bodies.
///
/// Points and axes are in world coordinates, as the bodies stand when the joint is made. That
/// arrangement is also the zero of its limits.
///
/// ```
/// use tickframe::prelude::*;
///
/// let mut world = World::new();
/// let post = world.spawn(Body::fixed(Shape::circle(0.1)))?;
/// let blade = world.spawn(Body::dynamic(Shape::rect(4.0, 0.2)))?;
/// world.join(Joint::revolute(post, blade, Vec2::ZERO).motor(2.0, 100.0))?;
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Joint {
    pub(crate) kind: JointKind,
    pub(crate) a: BodyId,
    pub(crate) b: BodyId,
    pub(crate) anchor_a: Vec2,
    pub(crate) anchor_b: Vec2,
    /// Of a rope or a spring. `None` is the distance between the anchors.
    pub(crate) length: Option<f32>,
    pub(crate) limits: Option<[f32; 2]>,
    pub(crate) motor: Option<Motor>,
    pub(crate) collide: bool,
}

impl Joint {
    /// A hinge at `anchor`.
    pub fn revolute(a: BodyId, b: BodyId, anchor: Vec2) -> Self {
        Self::new(JointKind::Revolute, (a, anchor), (b, anchor))
    }

    /// A rail through `anchor`, on which `b` slides along `axis` without turning.
    pub fn prismatic(a: BodyId, b: BodyId, anchor: Vec2, axis: Vec2) -> Self {
        Self::new(JointKind::Prismatic { axis }, (a, anchor), (b, anchor))
    }

    /// Holds the two bodies as they stand, joined at `anchor`.
    pub fn weld(a: BodyId, b: BodyId, anchor: Vec2) -> Self {
        Self::new(JointKind::Weld, (a, anchor), (b, anchor))
    }

    /// Keeps a point on each body from getting farther apart than they are.
    pub fn rope(a: BodyId, b: BodyId, anchor_a: Vec2, anchor_b: Vec2) -> Self {
        Self::new(JointKind::Rope, (a, anchor_a), (b, anchor_b)).collide(true)
    }

    /// A spring between a point on each body, at rest as they stand. `stiffness` is in newtons a
    /// metre, and `damping` in newton seconds a metre.
    pub fn spring(
        a: BodyId,
        b: BodyId,
        anchor_a: Vec2,
        anchor_b: Vec2,
        stiffness: f32,
        damping: f32,
    ) -> Self {
        let kind = JointKind::Spring { stiffness, damping };
        Self::new(kind, (a, anchor_a), (b, anchor_b)).collide(true)
    }

    /// A rope's greatest length, or a spring's length at rest.
    pub fn length(mut self, length: f32) -> Self {
        self.length = Some(length);
        self
    }

    /// How far `b` may go: radians on a hinge, at most a full turn apart, and metres on a rail.
    pub fn limits(mut self, min: f32, max: f32) -> Self {
        self.limits = Some([min, max]);
        self
    }

    /// Drives a hinge or a rail at `speed`, with at most `max_force` (a torque, on a hinge).
    pub fn motor(mut self, speed: f32, max_force: f32) -> Self {
        self.motor = Some(Motor { speed, max_force });
        self
    }

    /// Whether the two bodies still collide. By default only those on a rope or a spring do.
    pub fn collide(mut self, collide: bool) -> Self {
        self.collide = collide;
        self
    }

    pub(crate) fn validate(&self) -> Result<()> {
        if self.a == self.b {
            return Err(Error::invalid("a joint", "cannot join a body to itself"));
        }
        check::vector("anchor", self.anchor_a)?;
        check::vector("anchor", self.anchor_b)?;
        match self.kind {
            JointKind::Prismatic { axis } => {
                check::positive("axis length", check::vector("axis", axis)?.length())?;
            }
            JointKind::Spring { stiffness, damping } => {
                check::positive("stiffness", stiffness)?;
                check::not_negative("damping", damping)?;
            }
            JointKind::Revolute | JointKind::Weld | JointKind::Rope => {}
        }
        if let Some(length) = self.length {
            if !matches!(self.kind, JointKind::Rope | JointKind::Spring { .. }) {
                return Err(Error::invalid("length", "needs a rope or a spring joint"));
            }
            check::not_negative("length", length)?;
        }
        if let Some([min, max]) = self.limits {
            self.kind.check_drivable("a limit")?;
            let min = check::bounded("lower limit", min)?;
            check::within("upper limit", max, min..=check::MAX_MAGNITUDE)?;
            if self.kind == JointKind::Revolute && max - min > TAU {
                let problem = "cannot be more than a full turn apart";
                return Err(Error::invalid("a hinge's limits", problem));
            }
        }
        self.motor.map_or(Ok(()), |motor| motor.validate(self.kind))
    }

    fn new(kind: JointKind, (a, anchor_a): (BodyId, Vec2), (b, anchor_b): (BodyId, Vec2)) -> Self {
        Self {
            kind,
            a,
            b,
            anchor_a,
            anchor_b,
            length: None,
            limits: None,
            motor: None,
            collide: false,
        }
    }
}

impl JointKind {
    fn check_drivable(self, what: &str) -> Result<()> {
        match self {
            Self::Revolute | Self::Prismatic { .. } => Ok(()),
            _ => Err(Error::invalid(
                what,
                "needs a revolute or a prismatic joint",
            )),
        }
    }
}

impl Motor {
    pub(crate) fn validate(self, kind: JointKind) -> Result<()> {
        kind.check_drivable("a motor")?;
        check::bounded("motor speed", self.speed)?;
        check::within("motor force", self.max_force, 0.0..=f32::MAX).map(drop)
    }
}
