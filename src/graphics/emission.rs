//! The particles of one burst, or of one tick of a stream.
//!
//! No particle is stored or stepped. Each is a closed form of its number and the time, so it moves
//! evenly at any frame rate, and is cloned and rewound with its world for nothing.

use std::f32::consts::TAU;
use std::sync::LazyLock;
use std::time::Duration;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Color, Particles, Sprite};
use crate::error::Result;
use crate::math::{Pose, Vec2, check, vec2};

/// Below this drag times age, the formula for drag loses its digits, and a series is used.
const SLIGHT_DRAG: f32 = 0.05;
const DIRECTIONS: usize = 2048;

/// A sine and a cosine for each particle would cost more than all the rest of it.
static UNIT_VECTORS: LazyLock<[Vec2; DIRECTIONS]> = LazyLock::new(|| {
    std::array::from_fn(|index| Vec2::from_angle(index as f32 * TAU / DIRECTIONS as f32))
});

/// A particle as a [`Sample`](crate::Sample) shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ParticleView {
    /// Its centre.
    pub position: Vec2,
    /// Half its size.
    pub radius: f32,
    /// How far it is turned counter-clockwise, in radians.
    pub angle: f32,
    /// In seconds. Few particles are asked for it as a `Duration`.
    age: f32,
    /// Its colour.
    pub color: Color,
    /// See [`Particles::additive`].
    pub additive: bool,
    /// See [`Particles::behind`].
    pub behind: bool,
}

impl ParticleView {
    /// The time since its birth.
    pub fn age(&self) -> Duration {
        Duration::from_secs_f32(self.age)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Emission {
    kind: Particles,
    /// In the coordinates that the world began with.
    place: DVec2,
    /// The middle of the fan, as a unit vector.
    aim: Vec2,
    pub start: Duration,
    /// The births are spread evenly over this many seconds.
    pub span: f32,
    pub count: u32,
    pub seed: u32,
}

impl Emission {
    /// It has no particles yet.
    pub(crate) fn new(kind: &Particles, at: Pose, origin: DVec2, start: Duration) -> Result<Self> {
        kind.validate()?;
        check::pose(at)?;
        Ok(Self {
            kind: kind.clone(),
            place: at.position.as_dvec2() + origin,
            aim: Vec2::from_angle(at.angle),
            start,
            span: 0.0,
            count: 0,
            seed: 0,
        })
    }

    pub(crate) fn sprite(&self) -> Option<&Sprite> {
        self.kind.sprite.as_ref()
    }

    /// When its last particle has gone.
    pub(crate) fn end(&self) -> Duration {
        (self.start).saturating_add(Duration::from_secs_f32(self.span + self.kind.life))
    }

    /// Those that live at `time`, measured from `origin`.
    #[inline]
    pub(crate) fn particles(
        &self,
        time: Duration,
        origin: DVec2,
    ) -> impl Iterator<Item = ParticleView> {
        let (kind, place) = (&self.kind, (self.place - origin).as_vec2());
        let since = time.saturating_sub(self.start).as_secs_f32();
        let count = if time < self.end() { self.count } else { 0 };
        let gap = self.span / self.count as f32;
        let fan = kind.spread.min(TAU) / TAU * DIRECTIONS as f32;
        let (directions, of_burst) = (&*UNIT_VECTORS, kind.flight(since));
        (0..count).filter_map(move |index| {
            let born = (index as f32 + 0.5) * gap;
            let [life, turn, speed, x, y] = chances(self.seed, index);
            let (age, life) = (since - born, kind.life * (0.5 + 0.5 * life));
            if age <= 0.0 || age >= life {
                return None;
            }
            let (coast, fall) = if gap == 0.0 {
                of_burst
            } else {
                kind.flight(age)
            };
            let direction = directions[((turn - 0.5) * fan) as i32 as usize % DIRECTIONS];
            let speed = kind.speed.start + (kind.speed.end - kind.speed.start) * speed;
            let velocity = self.aim.rotate(direction) * speed + kind.source_velocity;
            let from = kind.source_velocity * born + (vec2(x, y) * 2.0 - 1.0) * kind.scatter;
            let (young, old, within) = kind.sizes.around(age / life);
            let (first, second, share) = kind.colors.around(age / life);
            Some(ParticleView {
                position: place + (from + velocity * coast + kind.gravity * fall),
                radius: (young + (old - young) * within) / 2.0,
                angle: kind.spin.as_ref().map_or(0.0, |spin| {
                    let [start, speed, ..] = chances(!self.seed, index);
                    start * TAU + (spin.start + (spin.end - spin.start) * speed) * age
                }),
                age,
                color: mix(first, second, share),
                additive: kind.additive,
                behind: kind.behind,
            })
        })
    }
}

impl Particles {
    /// How far a unit of velocity, and a unit of acceleration, carry a particle in `age` seconds.
    #[inline]
    fn flight(&self, age: f32) -> (f32, f32) {
        let lost = self.drag * age;
        let fall = if lost < SLIGHT_DRAG {
            age * age * (0.5 - lost / 6.0)
        } else {
            (lost - 1.0 + (-lost).exp()) / (self.drag * self.drag)
        };
        (age - self.drag * fall, fall)
    }
}

/// Five independent numbers from 0 to 1, which are the same for the same arguments.
#[inline]
fn chances(seed: u32, index: u32) -> [f32; 5] {
    let fold = |bits: u64| {
        let product = u128::from(bits) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    let bits = fold(fold(
        (u64::from(seed) << 32 | u64::from(index)) ^ 0x243f_6a88_85a3_08d3,
    ));
    [0, 12, 24, 36, 48].map(|shift| f32::from((bits >> shift) as u16 & 0xfff) / 4096.0)
}

/// Like [`Color::lerp`], but all four channels in one multiplication each.
#[inline]
fn mix(first: Color, second: Color, share: f32) -> Color {
    let spread = |Color { r, g, b, a }: Color| {
        u64::from(r) | u64::from(g) << 16 | u64::from(b) << 32 | u64::from(a) << 48
    };
    let weight = u64::from((share * 256.0) as u8);
    let sum = spread(first) * (256 - weight) + spread(second) * weight;
    let [_, r, _, g, _, b, _, a] = sum.to_le_bytes();
    Color::rgba(r, g, b, a)
}
