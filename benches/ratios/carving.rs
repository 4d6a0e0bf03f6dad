//! What a crater costs, in ground of two sizes and after many others.

use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{Fill, Result, Rng};

use crate::table::{Row, Target, mean_step, time};

const ROUNDS: usize = 15;
/// A figure is the mean of this many craters in a row, since each falls on other ground.
const BATCH: usize = 20;

pub fn rows() -> Result<Vec<Row>> {
    let mut rounds: [Vec<Vec<Duration>>; 3] = Default::default();
    for _ in 0..ROUNDS {
        let large = bombard(1000, 500)?;
        rounds[0].push(large[..BATCH].to_vec());
        rounds[1].push(large[500 - BATCH..].to_vec());
        rounds[2].push(bombard(100, BATCH)?);
    }
    let [first, last, small] = rounds.map(|rounds| mean_step(&rounds));
    let target = Target::Cost(2.0);
    Ok(vec![
        Row::timed(
            "A tick with a crater, in 1,000 m of ground",
            first,
            ("100 m", small),
            target,
        ),
        Row::timed(
            "The same, at the 500th crater",
            last,
            ("the first", first),
            target,
        ),
    ])
}

/// Hills with a corner every metre, 40 m deep, under a texture.
fn ground(metres: i32) -> Result<Body> {
    let height = |x: f32| 3.0 * (x / 9.0).sin() + 0.4 * (x / 1.3).sin();
    let top = (0..=metres).map(|x| vec2(x as f32, height(x as f32)));
    let outline = Shape::polygon(top.chain([vec2(metres as f32, -40.0), vec2(0.0, -40.0)]));
    let texture = Image::from_fn(8, 8, |x, y| Color::rgb(120, 80 + (x * y) as u8, 40))?;
    let look = Look::fill(outline.clone(), Fill::image(&texture, Vec2::ONE));
    Ok(Body::fixed(outline).look(look).carvable(true))
}

/// Whole ticks, each published and received. In each, a shell lands anywhere and blows a hole of 4 m.
fn bombard(metres: i32, craters: usize) -> Result<Vec<Duration>> {
    let (mut world, mut rng) = (World::new(), Rng::new(1));
    let ground = world.spawn(ground(metres)?)?;
    let mut runner = crate::plan::runner(Simulation::from_fn(world, move |tick| {
        let x = rng.range(0.0..metres as f32);
        let hit = tick
            .world
            .cast_ray(vec2(x, 10.0), vec2(x, -40.0), Filter::ALL)?;
        if let Some(hit) = hit.filter(|_| tick.number > 2) {
            for piece in tick
                .world
                .carve(ground, &Shape::circle(2.0), hit.point, 10.0)?
            {
                tick.world.remove(piece)?;
            }
        }
        Ok(())
    }))?;
    let times = (0..craters + 2).map(|_| time(|| _ = runner.sample(Instant::now())));
    // The first steps index the ground.
    let times = times.collect::<Vec<_>>().split_off(2);
    runner.stop().map(|_| times)
}
