//! How a character walks, and what came of it.

use std::f32::consts::FRAC_PI_2;

use crate::error::Result;
use crate::math::{Vec2, check};
use crate::world::query::filter::Hit;

/// How a body [walks](crate::BodyMut::walk). Up is the y axis, and its first solid collider is its
/// outline.
///
/// ```
/// use tickframe::prelude::*;
///
/// let mut world = World::new();
/// world.spawn(Body::fixed(Shape::rect(40.0, 1.0)).at(0.0, -2.0))?;
/// let hero = world.spawn(Body::kinematic(Shape::capsule(0.8, 0.4)))?;
///
/// let mut simulation = Simulation::from_fn(world, move |tick| {
///     let stride = tick.world.body(hero)?.stride();
///     let mut velocity = vec2(4.0, stride.velocity.y - 30.0 * tick.dt.as_secs_f32());
///     if stride.ground.is_some() && tick.input.pressed(Key::Space) {
///         velocity.y = 12.0;
///     }
///     tick.world.body_mut(hero)?.walk(Character::new(), velocity);
///     Ok(())
/// });
/// for _ in 0..60 {
///     simulation.step(&[])?;
/// }
/// assert!(simulation.world().body(hero)?.stride().ground.is_some());
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Character {
    pub(super) max_slope: f32,
    pub(super) step_height: f32,
    pub(super) snap_distance: f32,
    pub(super) push_force: f32,
    pub(super) drop_through: bool,
    pub(super) acceleration: f32,
    pub(super) air_acceleration: f32,
}

impl Character {
    /// Settings that suit a figure one or two metres tall.
    pub const fn new() -> Self {
        Self {
            max_slope: 50_f32.to_radians(),
            step_height: 0.3,
            snap_distance: 0.3,
            push_force: 50.0,
            drop_through: false,
            acceleration: 30.0,
            air_acceleration: 10.0,
        }
    }

    /// The steepest slope that it stands on, in radians. The default is 50 degrees.
    pub const fn max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// The highest step that a kinematic body climbs without a jump, in metres. The default is 0.3.
    /// A dynamic one gets over what its round foot meets as a slope.
    pub const fn step_height(mut self, metres: f32) -> Self {
        self.step_height = metres;
        self
    }

    /// The deepest drop that it follows without leaving the ground, in metres. The default is 0.3.
    pub const fn snap_distance(mut self, metres: f32) -> Self {
        self.snap_distance = metres;
        self
    }

    /// How hard a kinematic body pushes dynamic ones, in newtons. The default is 50.
    pub const fn push_force(self, push_force: f32) -> Self {
        Self { push_force, ..self }
    }

    /// How fast a dynamic body gains and loses speed on the ground, in metres a second squared. Times
    /// its mass, that is how hard it pushes. The default is 30.
    pub const fn acceleration(mut self, acceleration: f32) -> Self {
        self.acceleration = acceleration;
        self
    }

    /// How fast a dynamic body gains speed off the ground, in metres a second squared. It brakes there
    /// only if it is steered the other way, so it can swing and be thrown. The default is 10.
    pub const fn air_acceleration(mut self, acceleration: f32) -> Self {
        self.air_acceleration = acceleration;
        self
    }

    /// Whether it falls through one-way platforms.
    pub const fn drop_through(mut self, drop: bool) -> Self {
        self.drop_through = drop;
        self
    }

    /// The least y of a normal that it can stand on.
    pub(super) fn level_enough(self) -> f32 {
        Vec2::from_angle(self.max_slope).x.max(0.05) - 1e-3
    }

    pub(crate) fn validate(self) -> Result<()> {
        check::within("max_slope", self.max_slope, 0.0..=FRAC_PI_2)?;
        check::not_negative("step_height", self.step_height)?;
        check::not_negative("snap_distance", self.snap_distance)?;
        check::not_negative("acceleration", self.acceleration)?;
        check::not_negative("air_acceleration", self.air_acceleration)?;
        check::not_negative("push_force", self.push_force).map(drop)
    }
}

impl Default for Character {
    fn default() -> Self {
        Self::new()
    }
}

/// What came of a character's last walk.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stride {
    /// The velocity that it was given, less what floors, walls and ceilings took away. A
    /// platform's or a conveyor's motion is not part of it. Of a dynamic body, it is the velocity
    /// that the body has, less that of its ground.
    pub velocity: Vec2,
    /// What it stands on. Wedged between slopes that are too steep, it stands on one of them, with
    /// a normal that points straight up.
    pub ground: Option<Hit>,
    /// The wall, steep slope or ceiling that it last ran into during that walk.
    pub obstacle: Option<Hit>,
    /// Whether a kinematic body, such as a lift, presses into it and it has no room to give way.
    /// It is never pushed into anything fixed: the other body passes through it instead.
    pub crushed: bool,
}

/// What a body's record holds once it has walked.
#[derive(Clone, Debug, Default)]
pub(crate) struct Walker {
    pub stride: Stride,
    /// The walk that the next step will work out.
    pub request: Option<WalkRequest>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct WalkRequest {
    pub character: Character,
    pub velocity: Vec2,
}
