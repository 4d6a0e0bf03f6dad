//! How a character walks, and what came of it.

use std::f32::consts::FRAC_PI_2;

use crate::error::Result;
use crate::math::{Vec2, check};
use crate::world::query::filter::Hit;

/// How a kinematic body walks. Up is the y axis, and its first solid collider is its outline.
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
        }
    }

    /// The steepest slope that it stands on, in radians. The default is 50 degrees.
    pub const fn max_slope(self, max_slope: f32) -> Self {
        Self { max_slope, ..self }
    }

    /// The highest step that it climbs without a jump, in metres. The default is 0.3.
    pub const fn step_height(mut self, metres: f32) -> Self {
        self.step_height = metres;
        self
    }

    /// The deepest drop that it follows without leaving the ground, in metres. The default is 0.3.
    pub const fn snap_distance(mut self, metres: f32) -> Self {
        self.snap_distance = metres;
        self
    }

    /// How hard it pushes dynamic bodies, in newtons. The default is 50.
    pub const fn push_force(self, push_force: f32) -> Self {
        Self { push_force, ..self }
    }

    /// Whether it falls through one-way platforms.
    pub const fn drop_through(mut self, drop: bool) -> Self {
        self.drop_through = drop;
        self
    }

    pub(crate) fn validate(self) -> Result<()> {
        check::within("max_slope", self.max_slope, 0.0..=FRAC_PI_2)?;
        check::not_negative("step_height", self.step_height)?;
        check::not_negative("snap_distance", self.snap_distance)?;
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
    /// platform's or a conveyor's motion is not part of it.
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
