//! A drum that turns at a steady speed, in which a late frame is easy to see. The load, the graph
//! and the settings belong to the window, and not to the world: see `gallery/stopwatch.rs`.

use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Result, Stroke};

use super::kit::{self, About, Recipe, Sample, Slider, Sliders};
use crate::theme;

/// The time that each tick wastes. At the start it fits in a tick's period, but not in a frame's.
pub const LOAD: Slider = Slider::new("Tick load", 0.0..=80.0, 36.0).unit("ms");
const RADIUS: f32 = 4.0;
const STAVES: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing;

impl Sample for Timing {
    const ABOUT: About = About::new(
        "timing",
        "Timing",
        "Every tick here is slow. Switch to one thread, and watch the frames stumble.",
    )
    .sliders(&[Slider::THREADS, LOAD, Slider::TICK_RATE, Slider::FRAME_RATE])
    .tick_hz(20.0)
    .solo("it measures this machine's own clock, and changes the tick rate");

    fn build(recipe: Recipe, _: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 11.0, -5.5, 5.5)?;
        world.spawn(drum().spin(0.9))?;
        for index in 0..36 {
            let size = world.rng().range(0.24..0.36);
            let shape = if index % 3 == 0 {
                Shape::rect(1.7 * size, 1.7 * size)
            } else {
                Shape::circle(size)
            };
            let cell = vec2((index % 6) as f32, (index / 6) as f32) - 2.5;
            world.spawn(kit::piece(shape, theme::color(index)).pose(0.74 * cell))?;
        }
        Ok((world, Self))
    }

    fn tick(&mut self, _: &mut Tick, _: &Sliders) -> Result<()> {
        Ok(())
    }
}

fn drum() -> Body {
    let (wall, paddle) = (0.4, Shape::rect(1.1, 0.26));
    let around = |index: usize, radius: f32| {
        let angle = TAU * index as f32 / STAVES as f32;
        Pose::new(Vec2::from_angle(angle) * radius, angle)
    };
    let collider = |shape: &Shape, pose: Pose| {
        let Vec2 { x, y } = pose.position;
        Collider::new(shape.clone()).at(x, y).angle(pose.angle)
    };
    let stave = Shape::rect(wall, 1.1 * TAU * RADIUS / STAVES as f32);
    let mut body = Body::kinematic(collider(&stave, around(0, RADIUS + wall / 2.0)));
    let mut look = Look::default();
    for index in 1..=STAVES {
        if index < STAVES {
            body = body.with(collider(&stave, around(index, RADIUS + wall / 2.0)));
        }
        if index % 6 == 0 {
            let pose = around(index, RADIUS - 0.45);
            body = body.with(collider(&paddle, pose));
            look = look.with(Look::shape(paddle.clone(), theme::STEEL).at(pose));
        }
        if index % 2 == 0 {
            let bead = Look::shape(Shape::circle(0.17), theme::ACCENT);
            look = look.with(bead.at(around(index, RADIUS + 0.95)));
        }
    }
    let rim = Shape::circle(RADIUS + wall / 2.0);
    body.look(look.with(Look::outline(rim, &Stroke::new(wall, theme::STEEL))))
}
