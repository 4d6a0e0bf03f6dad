//! The solid parts of a body, and the layers that choose what they meet.

use std::ops::{BitAnd, BitOr, Not};

use serde::{Deserialize, Serialize};

use super::zone::{Field, Fluid};
use crate::error::{Error, Result};
use crate::math::{Pose, Shape, check, vec2};

/// A set of collision layers, out of 32. Combine sets with `|` and `&`, and invert one with `!`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Layers(pub(crate) u32);

impl Layers {
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);
    /// No layer.
    pub const NONE: Self = Self(0);
    /// Layer 0, which a collider is on unless told otherwise.
    pub const DEFAULT: Self = Self(1);

    /// The layers whose bits are set: `0b100` is layer 2.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// A bit for each layer in the set.
    pub const fn bits(self) -> u32 {
        self.0
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Layers {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for Layers {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// How two colliders' friction or restitution make that of their contact. Where their rules differ,
/// the later in this list wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CombineRule {
    /// The mean of the two.
    #[default]
    Average,
    /// The lesser: ice is slippery whatever stands on it.
    Min,
    /// Their product.
    Multiply,
    /// The greater: a trampoline bounces whatever lands on it.
    Max,
}

/// What a [`Collider`] is made of, to read. Its methods of the same names say what each value means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Material {
    pub density: f32,
    pub friction: f32,
    pub friction_rule: CombineRule,
    pub restitution: f32,
    pub restitution_rule: CombineRule,
    pub surface_speed: f32,
    pub sensor: bool,
    pub fluid: Option<Fluid>,
    pub field: Option<Field>,
    pub one_way: bool,
    pub layers: Layers,
    pub collides_with: Layers,
}

/// One solid part of a body: a shape, its place on the body and its material.
///
/// A [`Shape`] converts to one with the default material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Collider {
    pub(crate) shape: Shape,
    pub(crate) offset: Pose,
    pub(crate) density: f32,
    pub(crate) friction: f32,
    pub(crate) restitution: f32,
    pub(crate) friction_rule: CombineRule,
    pub(crate) restitution_rule: CombineRule,
    pub(crate) surface_speed: f32,
    pub(crate) sensor: bool,
    /// Only a sensor has a fluid or a field.
    pub(crate) fluid: Option<Fluid>,
    pub(crate) field: Option<Field>,
    pub(crate) one_way: bool,
    pub(crate) layers: Layers,
    pub(crate) collides_with: Layers,
}

impl Collider {
    /// A collider at the body's origin, with density 1, friction 0.5 and no bounce.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            offset: Pose::default(),
            density: 1.0,
            friction: 0.5,
            restitution: 0.0,
            friction_rule: CombineRule::Average,
            restitution_rule: CombineRule::Average,
            surface_speed: 0.0,
            sensor: false,
            fluid: None,
            field: None,
            one_way: false,
            layers: Layers::DEFAULT,
            collides_with: Layers::ALL,
        }
    }

    /// Its place on the body.
    pub fn at(mut self, x: f32, y: f32) -> Self {
        self.offset.position = vec2(x, y);
        self
    }

    /// Its angle on the body, in radians.
    pub fn angle(mut self, angle: f32) -> Self {
        self.offset.angle = angle;
        self
    }

    /// Kilograms a square metre.
    pub fn density(mut self, density: f32) -> Self {
        self.density = density;
        self
    }

    /// The coefficient of friction. By default a pair uses the average of its two.
    pub fn friction(mut self, friction: f32) -> Self {
        self.friction = friction;
        self
    }

    /// The share of speed that a bounce keeps. By default a pair uses the average of its two.
    pub fn restitution(mut self, restitution: f32) -> Self {
        self.restitution = restitution;
        self
    }

    /// How its friction combines with another collider's.
    pub fn friction_rule(mut self, rule: CombineRule) -> Self {
        self.friction_rule = rule;
        self
    }

    /// How its restitution combines with another collider's.
    pub fn restitution_rule(mut self, rule: CombineRule) -> Self {
        self.restitution_rule = rule;
        self
    }

    /// Makes it a conveyor, whose surface runs clockwise at this many metres a second: on top, to
    /// the right. It carries things by friction.
    pub fn surface_speed(mut self, speed: f32) -> Self {
        self.surface_speed = speed;
        self
    }

    /// Whether it only reports contacts, and pushes nothing. `false` takes away any fluid or field.
    pub fn sensor(mut self, sensor: bool) -> Self {
        self.sensor = sensor;
        if !sensor {
            (self.fluid, self.field) = (None, None);
        }
        self
    }

    /// Fills it with a fluid, and makes it a [sensor](Self::sensor). Where fluids on the same layers
    /// overlap, only the densest counts.
    pub fn fluid(mut self, fluid: Fluid) -> Self {
        self.fluid = Some(fluid);
        self.sensor(true)
    }

    /// Fills it with a field, and makes it a [sensor](Self::sensor).
    pub fn field(mut self, field: Field) -> Self {
        self.field = Some(field);
        self.sensor(true)
    }

    /// Whether it is solid only to what comes from above, along its body's y axis.
    pub fn one_way(mut self, one_way: bool) -> Self {
        self.one_way = one_way;
        self
    }

    /// The layers that it is on, and those that it meets. Two colliders touch only if each is on
    /// a layer that the other meets.
    pub fn layers(mut self, on: Layers, collides_with: Layers) -> Self {
        self.layers = on;
        self.collides_with = collides_with;
        self
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Where it sits on its body.
    pub fn offset(&self) -> Pose {
        self.offset
    }

    /// Its material and layers.
    pub fn material(&self) -> Material {
        Material {
            density: self.density,
            friction: self.friction,
            friction_rule: self.friction_rule,
            restitution: self.restitution,
            restitution_rule: self.restitution_rule,
            surface_speed: self.surface_speed,
            sensor: self.sensor,
            fluid: self.fluid,
            field: self.field,
            one_way: self.one_way,
            layers: self.layers,
            collides_with: self.collides_with,
        }
    }

    /// Whether it has a fluid or a field.
    pub(crate) fn is_zone(&self) -> bool {
        self.fluid.is_some() || self.field.is_some()
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.shape.validate()?;
        self.fluid.map_or(Ok(()), Fluid::validate)?;
        self.field.map_or(Ok(()), Field::validate)?;
        if self.is_zone() && matches!(self.shape, Shape::Chain { .. }) {
            let problem = "needs a shape with an inside, which a chain is not";
            return Err(Error::invalid("a fluid or a field", problem));
        }
        check::vector("collider offset", self.offset.position)?;
        check::bounded("collider angle", self.offset.angle)?;
        check::positive("density", self.density)?;
        check::not_negative("friction", self.friction)?;
        check::bounded("surface_speed", self.surface_speed)?;
        check::within("restitution", self.restitution, 0.0..=10.0).map(drop)
    }
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self::new(shape)
    }
}
