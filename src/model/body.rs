//! The definition of a body, which a world turns into a live one.

use serde::{Deserialize, Serialize};

use super::matter::Matter;
use super::{Collider, CombineRule, Field, Fluid, Layers};
use crate::error::Result;
use crate::graphics::{Color, Look};
use crate::math::{Pose, Vec2, check, vec2};

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyType {
    /// Gravity, forces and contacts move it.
    Dynamic,
    /// Nothing moves it but a teleport.
    Fixed,
    /// It moves at its velocity or to its target, and nothing pushes it back.
    Kinematic,
}

/// The definition of a body. Its values are checked when it is spawned.
///
/// The methods for material and layers set every collider that the body has so far.
///
/// ```
/// use tickframe::prelude::*;
///
/// let hammer = Body::dynamic(Shape::rect(0.2, 2.0))
///     .with(Collider::new(Shape::rect(1.0, 0.5)).at(0.0, 1.0).density(8.0))
///     .at(0.0, 5.0)
///     .color(Color::GRAY);
/// World::new().spawn(hammer)?;
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Body {
    pub(crate) body_type: BodyType,
    pub(crate) colliders: Vec<Collider>,
    pub(crate) pose: Pose,
    pub(crate) velocity: Vec2,
    pub(crate) spin: f32,
    pub(crate) linear_damping: f32,
    pub(crate) angular_damping: f32,
    pub(crate) gravity_scale: f32,
    pub(crate) bullet: bool,
    pub(crate) lock_rotation: bool,
    pub(crate) can_sleep: bool,
    pub(crate) carvable: bool,
    /// Only a saved world has such a definition.
    pub(crate) lost: bool,
    pub(crate) name: Option<String>,
    pub(crate) tag: u64,
    /// The colour of its colliders, where it has no look. `None` takes one from the palette.
    pub(crate) color: Option<Color>,
    pub(crate) look: Option<Look>,
}

impl Body {
    /// A body that gravity, forces and contacts move.
    pub fn dynamic(collider: impl Into<Collider>) -> Self {
        Self::empty(BodyType::Dynamic).with(collider)
    }

    /// A body that stays where it is: a floor or a wall.
    pub fn fixed(collider: impl Into<Collider>) -> Self {
        Self::empty(BodyType::Fixed).with(collider)
    }

    /// A body that the game moves, and that nothing pushes back: a lift or a character.
    pub fn kinematic(collider: impl Into<Collider>) -> Self {
        Self::empty(BodyType::Kinematic).with(collider)
    }

    /// A fixed body that is drawn and touches nothing.
    pub fn decor(look: Look) -> Self {
        Self::empty(BodyType::Fixed).look(look)
    }

    /// Adds another collider.
    pub fn with(mut self, collider: impl Into<Collider>) -> Self {
        self.colliders.reserve_exact(1);
        self.colliders.push(collider.into());
        self
    }

    /// Its position, in metres.
    pub fn at(mut self, x: f32, y: f32) -> Self {
        self.pose.position = vec2(x, y);
        self
    }

    /// Its position and angle at once, from a [`Pose`] or a point.
    pub fn pose(mut self, pose: impl Into<Pose>) -> Self {
        self.pose = pose.into();
        self
    }

    /// Its angle, in radians counter-clockwise.
    pub fn angle(mut self, angle: f32) -> Self {
        self.pose.angle = angle;
        self
    }

    /// Its velocity, in metres a second.
    pub fn velocity(mut self, x: f32, y: f32) -> Self {
        self.velocity = vec2(x, y);
        self
    }

    /// Its spin, in radians a second.
    pub fn spin(mut self, spin: f32) -> Self {
        self.spin = spin;
        self
    }

    /// How fast its velocity decays, per second. The default is 0.
    pub fn linear_damping(mut self, damping: f32) -> Self {
        self.linear_damping = damping;
        self
    }

    /// How fast its spin decays, per second. The default is 0.
    pub fn angular_damping(mut self, damping: f32) -> Self {
        self.angular_damping = damping;
        self
    }

    /// Multiplies the gravity that it feels. The default is 1.
    pub fn gravity_scale(mut self, scale: f32) -> Self {
        self.gravity_scale = scale;
        self
    }

    /// Whether it stops at the first touch of a moving body, however fast it is. Any other body stops
    /// at fixed ones, and if it has no joints is kept from passing right through a moving one.
    pub fn bullet(mut self, bullet: bool) -> Self {
        self.bullet = bullet;
        self
    }

    /// Whether contacts and forces leave its angle alone.
    pub fn lock_rotation(mut self, lock: bool) -> Self {
        self.lock_rotation = lock;
        self
    }

    /// Whether it falls asleep when it is still. The default is true.
    pub fn can_sleep(mut self, can_sleep: bool) -> Self {
        self.can_sleep = can_sleep;
        self
    }

    /// Whether its polygons are divided into small ones when it is spawned. Any body can be
    /// [carved](crate::World::carve), but otherwise the first cut into a long outline has to do that.
    pub fn carvable(mut self, carvable: bool) -> Self {
        self.carvable = carvable;
        self
    }

    /// A name to find it by, which scene files keep.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// A number for the game's own use. The default is 0.
    pub fn tag(mut self, tag: u64) -> Self {
        self.tag = tag;
        self
    }

    /// The colour in which its colliders are drawn. The default comes from a palette.
    pub fn color(mut self, color: Color) -> Self {
        self.color = Some(color);
        self
    }

    /// What is drawn in place of its colliders.
    pub fn look(mut self, look: Look) -> Self {
        self.look = Some(look);
        self
    }

    /// See [`Collider::density`].
    pub fn density(self, density: f32) -> Self {
        self.map_colliders(|collider| collider.density(density))
    }

    /// See [`Collider::friction`].
    pub fn friction(self, friction: f32) -> Self {
        self.map_colliders(|collider| collider.friction(friction))
    }

    /// See [`Collider::restitution`].
    pub fn restitution(self, restitution: f32) -> Self {
        self.map_colliders(|collider| collider.restitution(restitution))
    }

    /// See [`Collider::friction_rule`].
    pub fn friction_rule(self, rule: CombineRule) -> Self {
        self.map_colliders(|collider| collider.friction_rule(rule))
    }

    /// See [`Collider::restitution_rule`].
    pub fn restitution_rule(self, rule: CombineRule) -> Self {
        self.map_colliders(|collider| collider.restitution_rule(rule))
    }

    /// See [`Collider::surface_speed`].
    pub fn surface_speed(self, speed: f32) -> Self {
        self.map_colliders(|collider| collider.surface_speed(speed))
    }

    /// See [`Collider::sensor`].
    pub fn sensor(self, sensor: bool) -> Self {
        self.map_colliders(|collider| collider.sensor(sensor))
    }

    /// See [`Collider::fluid`].
    pub fn fluid(self, fluid: Fluid) -> Self {
        self.map_colliders(|collider| collider.fluid(fluid))
    }

    /// See [`Collider::field`].
    pub fn field(self, field: Field) -> Self {
        self.map_colliders(|collider| collider.field(field))
    }

    /// See [`Collider::one_way`].
    pub fn one_way(self, one_way: bool) -> Self {
        self.map_colliders(|collider| collider.one_way(one_way))
    }

    /// See [`Collider::layers`].
    pub fn layers(self, on: Layers, collides_with: Layers) -> Self {
        self.map_colliders(|collider| collider.layers(on, collides_with))
    }

    pub(crate) fn empty(body_type: BodyType) -> Self {
        Self {
            body_type,
            colliders: Vec::new(),
            pose: Pose::default(),
            velocity: Vec2::ZERO,
            spin: 0.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            bullet: false,
            lock_rotation: false,
            can_sleep: true,
            carvable: false,
            lost: false,
            name: None,
            tag: 0,
            color: None,
            look: None,
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::pose(self.pose)?;
        check::vector("velocity", self.velocity)?;
        check::bounded("spin", self.spin)?;
        check::not_negative("linear_damping", self.linear_damping)?;
        check::not_negative("angular_damping", self.angular_damping)?;
        check::bounded("gravity_scale", self.gravity_scale)?;
        self.colliders.iter().try_for_each(Collider::validate)?;
        self.look.as_ref().map_or(Ok(()), Look::validate)
    }

    /// The same body with its polygons divided.
    pub(crate) fn divided(self) -> Self {
        let mut matter = Matter {
            colliders: self.colliders,
            parts: self.look.iter().flat_map(Look::parts).cloned().collect(),
            ..Matter::default()
        };
        matter.divide();
        Self {
            colliders: matter.colliders,
            look: (self.look).map(|look| Look::from_parts(matter.parts).z(look.z)),
            ..self
        }
    }

    fn map_colliders(mut self, change: impl FnMut(Collider) -> Collider) -> Self {
        self.colliders = self.colliders.into_iter().map(change).collect();
        self
    }
}
