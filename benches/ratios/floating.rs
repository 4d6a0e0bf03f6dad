//! A tick of 500 bodies that bob in water, beside the same bodies in free fall.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Fluid, Rng};

use crate::table::{Row, Target, mean_step, time};

const BODIES: u32 = 500;
/// In metres. No two bodies touch.
const SPACING: f32 = 2.0;
const WARM_UP_TICKS: usize = 10;
const TICKS: usize = 60;
const ROUNDS: usize = 15;

pub fn rows() -> tickframe::Result<Vec<Row>> {
    let (mut floating, mut falling) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let mut flooded = bodies()?;
        let water = Shape::rect(SPACING * (BODIES + 2) as f32, 20.0);
        flooded.spawn(Body::fixed(water).at(0.0, -10.0).fluid(Fluid::new(2.0)))?;
        floating.push(time_ticks(flooded)?);
        falling.push(time_ticks(bodies()?)?);
    }
    Ok(vec![Row::timed(
        "A tick, 500 floating bodies awake",
        mean_step(&floating),
        ("the same in free fall", mean_step(&falling)),
        Target::Cost(2.0),
    )])
}

/// Boxes and balls in a row, each partly below y = 0.
fn bodies() -> tickframe::Result<World> {
    let (mut world, mut rng) = (World::new(), Rng::new(1));
    world.set_can_sleep(false);
    for index in 0..BODIES {
        let shape = match index % 2 {
            0 => Shape::circle(0.5),
            _ => Shape::rect(1.0, 0.6),
        };
        let x = SPACING * (index as f32 - BODIES as f32 / 2.0);
        let body = Body::dynamic(shape).at(x, rng.range(-0.2..0.2));
        world.spawn(body.angle(rng.range(-1.0..1.0)))?;
    }
    Ok(world)
}

fn time_ticks(world: World) -> tickframe::Result<Vec<Duration>> {
    let mut simulation = Simulation::new(world, ());
    let mut times = Vec::new();
    for _ in 0..WARM_UP_TICKS + TICKS {
        let mut outcome = Ok(());
        times.push(time(|| outcome = simulation.step(&[]).map(drop)));
        outcome?;
    }
    Ok(times.split_off(WARM_UP_TICKS))
}
