//! Fire, smoke and spray. Particles touch nothing, so no rule depends on them.

use std::time::Duration;

use tickframe::Particles;
use tickframe::prelude::*;

use crate::level::GRAVITY;

const FLASH: Color = Color::hex(0xfff6c8);
const FIRE: Color = Color::hex(0xffa62e);
const GLOW: Color = Color::hex(0xe8452c);
const SMOKE: Color = Color::rgba(70, 62, 80, 150);
const FOAM: Color = Color::rgba(235, 250, 255, 220);

pub fn flames(radius: f32) -> Particles {
    lasting(450)
        .speed(radius..6.0 * radius)
        .drag(7.0)
        .sizes([0.7 * radius, radius, 0.0])
        .colors([FLASH, FIRE, GLOW])
}

pub fn smoke(radius: f32) -> Particles {
    lasting(1300)
        .speed(radius..4.0 * radius)
        .drag(4.0)
        .gravity(Vec2::Y * 5.0)
        .sizes([0.4 * radius, 0.9 * radius])
        .colors([SMOKE, Color::TRANSPARENT])
}

pub fn embers() -> Particles {
    lasting(900)
        .speed(5.0..16.0)
        .gravity(Vec2::NEG_Y * GRAVITY)
        .sizes([0.22, 0.05])
        .colors([FLASH, FIRE, GLOW])
}

pub fn fuse() -> Particles {
    lasting(450)
        .sizes([0.16, 0.3, 0.0])
        .colors([FLASH, FIRE, SMOKE])
}

pub fn sparks(color: Color) -> Particles {
    lasting(500)
        .speed(2.0..8.0)
        .drag(5.0)
        .sizes([0.25, 0.0])
        .colors([Color::WHITE, color, color])
}

/// A line of specks, for a hook that catches nothing.
pub fn streak(length: f32) -> Particles {
    let drag = 16.0;
    lasting(250)
        .speed(0.0..length * drag)
        .drag(drag)
        .spread(0.0)
        .sizes([0.14])
}

pub fn spray() -> Particles {
    lasting(750)
        .speed(3.0..8.0)
        .spread(0.9)
        .scatter(0.2)
        .gravity(Vec2::NEG_Y * GRAVITY)
        .sizes([0.28, 0.1])
        .colors([FOAM])
}

pub fn bubbles() -> Particles {
    lasting(600)
        .scatter(0.4)
        .gravity(Vec2::Y * 4.0)
        .sizes([0.1, 0.25])
        .colors([FOAM, Color::TRANSPARENT])
}

fn lasting(milliseconds: u64) -> Particles {
    Particles::new(Duration::from_millis(milliseconds))
}
