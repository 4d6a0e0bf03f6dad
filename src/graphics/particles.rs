//! A kind of particle: how it is thrown, how it flies and how it looks.

use std::f32::consts::TAU;
use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Color, Sprite};
use crate::error::Result;
use crate::math::{Vec2, check};

const MOST_STOPS: usize = 4;
const LONGEST_LIFE: f32 = 60.0;

/// A kind of particle, for [`World::burst`](crate::World::burst) and
/// [`World::stream`](crate::World::stream). Each particle is a disc or a sprite, and touches nothing. Making one
/// of these allocates nothing, so a tick can do it as it goes.
///
/// ```
/// use std::time::Duration;
/// use tickframe::prelude::*;
/// use tickframe::Particles;
///
/// let sparks = Particles::new(Duration::from_millis(600))
///     .speed(2.0..8.0)
///     .gravity(vec2(0.0, -9.81))
///     .sizes([0.15, 0.0])
///     .colors([Color::WHITE, Color::YELLOW, Color::RED])
///     .additive(true);
/// World::new().burst(&sparks, vec2(0.0, 1.0), 40)?;
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Particles {
    /// The longest, in seconds.
    pub(super) life: f32,
    pub(super) speed: Range<f32>,
    pub(super) spread: f32,
    pub(super) scatter: f32,
    pub(super) source_velocity: Vec2,
    pub(super) gravity: Vec2,
    pub(super) drag: f32,
    pub(super) sizes: Stops<f32>,
    pub(super) colors: Stops<Color>,
    pub(super) additive: bool,
    pub(super) behind: bool,
    pub(super) sprite: Option<Sprite>,
    pub(super) spin: Option<Range<f32>>,
}

/// Values that are evenly spaced over a life.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stops<T> {
    /// The last is repeated to the end.
    values: [T; MOST_STOPS + 1],
    spans: u8,
}

impl Particles {
    /// White particles of 10 cm that fly every way at up to 1 m/s, and fade. Each lasts from half of
    /// `life` to all of it, which is at most a minute.
    pub fn new(life: Duration) -> Self {
        Self {
            life: life.as_secs_f32(),
            speed: 0.0..1.0,
            spread: TAU,
            scatter: 0.0,
            source_velocity: Vec2::ZERO,
            gravity: Vec2::ZERO,
            drag: 0.0,
            sizes: Stops::new([0.1]),
            colors: Stops::new([Color::WHITE, Color::WHITE.with_alpha(0)]),
            additive: false,
            behind: false,
            sprite: None,
            spin: None,
        }
    }

    /// Each starts at a speed in this range, in metres a second.
    pub fn speed(self, speed: Range<f32>) -> Self {
        Self { speed, ..self }
    }

    /// The width of the fan in which they leave, in radians. Its middle is the angle of the pose
    /// that they are started at. The default is a full turn.
    pub fn spread(self, spread: f32) -> Self {
        Self { spread, ..self }
    }

    /// Each starts up to this many metres from that pose, along each axis.
    pub fn scatter(self, scatter: f32) -> Self {
        Self { scatter, ..self }
    }

    /// The velocity of what throws them. It is added to theirs, and a stream moves with it through
    /// the tick, so that a fast source leaves no gaps.
    pub fn source_velocity(self, source_velocity: Vec2) -> Self {
        Self {
            source_velocity,
            ..self
        }
    }

    /// Their acceleration. By default they have none, whatever the world's gravity.
    pub fn gravity(self, gravity: Vec2) -> Self {
        Self { gravity, ..self }
    }

    /// How fast their velocity decays, per second.
    pub fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// One to four diameters in metres, evenly spaced from birth to death.
    pub fn sizes<const N: usize>(self, sizes: [f32; N]) -> Self {
        let sizes = Stops::new(sizes);
        Self { sizes, ..self }
    }

    /// One to four colours, evenly spaced from birth to death. [`Color::TRANSPARENT`] takes the hue
    /// of the colour before it, or else after it, so that a fade does not darken.
    pub fn colors<const N: usize>(self, colors: [Color; N]) -> Self {
        let colors = Stops::new::<N>(std::array::from_fn(|index| {
            let mut nearest = colors[..index].iter().rev().chain(&colors[index..]);
            match (colors[index], nearest.find(|it| **it != Color::TRANSPARENT)) {
                (Color::TRANSPARENT, Some(neighbour)) => neighbour.with_alpha(0),
                (color, _) => color,
            }
        }));
        Self { colors, ..self }
    }

    /// Whether they add their light to what is below, as fire and sparks do.
    pub fn additive(mut self, additive: bool) -> Self {
        self.additive = additive;
        self
    }

    /// Whether they are drawn behind the bodies and the map, and not in front.
    pub fn behind(mut self, behind: bool) -> Self {
        self.behind = behind;
        self
    }

    /// Draws each as `sprite`, with its longer side as long as the particle's [size](Self::sizes). The
    /// particle's colour takes the place of the sprite's tint, and an animation runs from its birth.
    pub fn sprite(mut self, sprite: &Sprite) -> Self {
        self.sprite = Some(sprite.clone());
        self
    }

    /// Each starts at any angle, and turns at a speed in this range, in radians a second. By default
    /// they stay upright.
    pub fn spin(mut self, spin: Range<f32>) -> Self {
        self.spin = Some(spin);
        self
    }

    pub(super) fn validate(&self) -> Result<()> {
        if let Some(sprite) = &self.sprite {
            sprite.validate()?;
        }
        if let Some(spin) = &self.spin {
            check::bounded("the particles' least spin", spin.start)?;
            check::bounded("the particles' greatest spin", spin.end)?;
        }
        check::within(
            "the particles' life in seconds",
            self.life,
            0.0..=LONGEST_LIFE,
        )?;
        check::bounded("the particles' least speed", self.speed.start)?;
        check::bounded("the particles' greatest speed", self.speed.end)?;
        check::not_negative("the particles' spread", self.spread)?;
        check::not_negative("the particles' scatter", self.scatter)?;
        check::vector("the particles' source velocity", self.source_velocity)?;
        check::vector("the particles' gravity", self.gravity)?;
        check::not_negative("the particles' drag", self.drag)?;
        let mut sizes = self.sizes.values.iter();
        sizes.try_for_each(|size| check::not_negative("a particle's size", *size).map(drop))
    }
}

impl<T: Copy> Stops<T> {
    fn new<const N: usize>(values: [T; N]) -> Self {
        const { assert!(1 <= N && N <= MOST_STOPS, "give one to four values") };
        Self {
            values: std::array::from_fn(|index| values[index.min(N - 1)]),
            spans: N as u8 - 1,
        }
    }

    /// The two values around `share` of a life, and how far it is from the first to the second.
    #[inline]
    pub(super) fn around(&self, share: f32) -> (T, T, f32) {
        let place = share * f32::from(self.spans);
        let index = usize::from(place as u8).min(MOST_STOPS - 1);
        let within = place - f32::from(index as u8);
        (self.values[index], self.values[index + 1], within)
    }
}
