//! Particles beside the very same circles drawn on a canvas, whose places are known beforehand.

use std::hint::black_box;
use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{ParticleView, Particles, Renderer, Result, Surface};

use crate::drawing::{HEIGHT, WIDTH};
use crate::table::{Row, Target, median};

const COUNT: u32 = 20_000;

pub fn rows() -> Result<Vec<Row>> {
    Ok(vec![row("a burst", false)?, row("a stream", true)?])
}

fn row(name: &str, is_stream: bool) -> Result<Row> {
    let kind = Particles::new(Duration::from_secs(8))
        .speed(0.0..9.0)
        .scatter(3.0)
        .gravity(vec2(0.0, -1.0))
        .drag(1.5)
        .sizes([0.05, 0.2, 0.1])
        .colors([Color::YELLOW, Color::RED, Color::TRANSPARENT]);
    let mut world = World::new();
    world.set_camera(Camera::new(Vec2::ZERO, 24.0))?;
    let mut bare = Simulation::new(world.clone(), ());
    let mut lively = Simulation::from_fn(world, move |tick| match tick.number {
        1..=60 if is_stream => tick.world.stream(&kind, Vec2::ZERO, COUNT as f32),
        1 => tick.world.burst(&kind, Vec2::ZERO, COUNT),
        _ => Ok(()),
    });
    (0..60).try_for_each(|_| lively.step(&[]))?;

    let mut screens = [(); 2].map(|()| {
        (
            crate::drawing::one_thread(),
            vec![0; (WIDTH * HEIGHT) as usize],
        )
    });
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..120 {
        lively.step(&[])?;
        let circles = Vec::from_iter(lively.sample().particles());
        assert!(circles.len().abs_diff(COUNT as usize) <= 1);
        times[0].push(time(&mut screens[0], &mut lively, &[])?);
        times[1].push(time(&mut screens[1], &mut bare, &circles)?);
        assert!(screens[0].1 == screens[1].1, "the pictures differ");
    }
    let [ours, canvas] = times.map(median);
    let work = format!("Redraw, 20,000 particles of {name}");
    Ok(Row::timed(
        work,
        ours,
        ("canvas circles", canvas),
        Target::Cost(1.0),
    ))
}

fn time<G: Game>(
    (renderer, pixels): &mut (Renderer, Vec<u32>),
    simulation: &mut Simulation<G>,
    circles: &[ParticleView],
) -> Result<Duration> {
    let start = Instant::now();
    renderer.draw(
        &simulation.sample(),
        Surface::new(pixels, WIDTH, HEIGHT)?,
        |frame| {
            let canvas = frame.world();
            for circle in circles {
                canvas.shape(&Shape::circle(circle.radius), circle.position, circle.color);
            }
            Ok(())
        },
    )?;
    black_box(pixels);
    Ok(start.elapsed())
}
