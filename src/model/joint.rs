//! The definition of a joint. Points and axes are in world coordinates, as the bodies stand when
//! it is made.

use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::id::BodyId;
use crate::math::{Vec2, check};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum JointKind {
    Revolute,
    Prismatic {
        axis: Vec2,
    },
    Weld,
    Rope,
    Spring {
        stiffness: f32,
        damping: f32,
    },
    Wheel {
        axis: Vec2,
        stiffness: f32,
        damping: f32,
    },
}

/// The kind of a joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum JointType {
    /// See [`Joint::revolute`].
    Revolute,
    /// See [`Joint::prismatic`].
    Prismatic,
    /// See [`Joint::weld`].
    Weld,
    /// See [`Joint::rope`].
    Rope,
    /// See [`Joint::spring`].
    Spring,
    /// See [`Joint::wheel`].
    Wheel,
}

impl JointType {
    /// Its word in a scene file, such as `revolute`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Revolute => "revolute",
            Self::Prismatic => "prismatic",
            Self::Weld => "weld",
            Self::Rope => "rope",
            Self::Spring => "spring",
            Self::Wheel => "wheel",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motor {
    pub speed: f32,
    pub max_force: f32,
    /// The position that it seeks, at no more than `speed`.
    pub target: Option<f32>,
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
    pub(crate) break_force: Option<f32>,
    pub(crate) break_torque: Option<f32>,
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

    /// A wheel `b` on a chassis `a`. It turns freely about `anchor`, and slides along `axis` on a
    /// spring that is at rest as they stand. Limits bound the slide, and a motor turns the wheel.
    ///
    /// ```
    /// use tickframe::prelude::*;
    ///
    /// let mut world = World::new();
    /// let chassis = world.spawn(Body::dynamic(Shape::rect(3.0, 0.5)).density(100.0))?;
    /// for x in [-1.0, 1.0] {
    ///     let wheel = world.spawn(Body::dynamic(Shape::circle(0.4)).at(x, -0.6).density(10.0))?;
    ///     let axle = Joint::wheel(chassis, wheel, vec2(x, -0.6), Vec2::Y, 8000.0, 800.0);
    ///     world.join(axle.limits(-0.2, 0.2).motor(-10.0, 200.0))?;
    /// }
    /// # Ok::<(), tickframe::Error>(())
    /// ```
    pub fn wheel(
        a: BodyId,
        b: BodyId,
        anchor: Vec2,
        axis: Vec2,
        stiffness: f32,
        damping: f32,
    ) -> Self {
        let kind = JointKind::Wheel {
            axis,
            stiffness,
            damping,
        };
        Self::new(kind, (a, anchor), (b, anchor))
    }

    /// A rope's greatest length, or a spring's length at rest.
    pub fn length(mut self, length: f32) -> Self {
        self.length = Some(length);
        self
    }

    /// How far `b` may go: radians on a hinge, at most a full turn apart, and metres on a rail or
    /// a wheel.
    ///
    /// A hinge with limits and no motor has a little friction while its bodies lie on something, unless
    /// they hang from a fixed or kinematic body. That lets a ragdoll come to rest.
    pub fn limits(mut self, min: f32, max: f32) -> Self {
        self.limits = Some([min, max]);
        self
    }

    /// Drives a hinge, a rail or a wheel at `speed`, with at most `max_force`. On a hinge or a wheel
    /// that is a torque.
    pub fn motor(mut self, speed: f32, max_force: f32) -> Self {
        self.motor = Some(Motor {
            speed,
            max_force,
            target: None,
        });
        self
    }

    /// A motor that goes to `target` at up to `speed`, and holds it there. The target is metres on
    /// a rail, and radians on a hinge or a wheel, where it may be many turns away.
    pub fn motor_to(mut self, target: f32, speed: f32, max_force: f32) -> Self {
        let target = Some(target);
        self.motor = Some(Motor {
            speed,
            max_force,
            target,
        });
        self
    }

    /// Removes the joint once its [force](crate::JointRef::force) is above this many newtons, and
    /// lists it in [`Tick::broken`](crate::Tick::broken). What breaks it goes on, slowed only by that
    /// force for one tick.
    pub fn break_force(mut self, newtons: f32) -> Self {
        self.break_force = Some(newtons);
        self
    }

    /// The same for its [torque](crate::JointRef::torque), in newton metres.
    pub fn break_torque(mut self, newton_metres: f32) -> Self {
        self.break_torque = Some(newton_metres);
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
        if let JointKind::Prismatic { axis } | JointKind::Wheel { axis, .. } = self.kind {
            check::positive("axis length", check::vector("axis", axis)?.length())?;
        }
        if let Some((stiffness, damping)) = self.kind.spring() {
            check::positive("stiffness", stiffness)?;
            check::not_negative("damping", damping)?;
        }
        for (what, load) in [
            ("break_force", self.break_force),
            ("break_torque", self.break_torque),
        ] {
            check::within(what, load.unwrap_or(0.0), 0.0..=f32::MAX)?;
        }
        if let Some(length) = self.length {
            if !self.kind.has_length() {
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
            break_force: None,
            break_torque: None,
        }
    }
}

impl JointKind {
    pub(crate) fn joint_type(self) -> JointType {
        match self {
            Self::Revolute => JointType::Revolute,
            Self::Prismatic { .. } => JointType::Prismatic,
            Self::Weld => JointType::Weld,
            Self::Rope => JointType::Rope,
            Self::Spring { .. } => JointType::Spring,
            Self::Wheel { .. } => JointType::Wheel,
        }
    }

    pub(crate) fn has_length(self) -> bool {
        matches!(self, Self::Rope | Self::Spring { .. })
    }

    /// Its stiffness and damping, if it has a spring.
    pub(crate) fn spring(self) -> Option<(f32, f32)> {
        match self {
            Self::Spring { stiffness, damping }
            | Self::Wheel {
                stiffness, damping, ..
            } => Some((stiffness, damping)),
            _ => None,
        }
    }

    fn check_drivable(self, what: &str) -> Result<()> {
        match self {
            Self::Revolute | Self::Prismatic { .. } | Self::Wheel { .. } => Ok(()),
            _ => Err(Error::invalid(
                what,
                "needs a revolute or a prismatic joint, or a wheel",
            )),
        }
    }
}

impl Motor {
    pub(crate) fn validate(self, kind: JointKind) -> Result<()> {
        kind.check_drivable("a motor")?;
        check::bounded("motor speed", self.speed)?;
        check::bounded("motor target", self.target.unwrap_or(0.0))?;
        check::within("motor force", self.max_force, 0.0..=f32::MAX).map(drop)
    }
}
