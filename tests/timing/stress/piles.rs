//! Large piles stay in their container, and the thread does not change the result.

use std::time::Instant;

use tickframe::prelude::*;
use tickframe::{FnGame, Result};

use super::{LINKS, hurried, wait_until};
use crate::pile;

/// Checks every body in every tick, and quits after `ticks`.
fn watched_pile(bodies: u32, ticks: u64) -> Result<Simulation<FnGame>> {
    let world = pile::world(bodies, bodies.into())?;
    let middle_of = |name| {
        let wall = world.find(name).expect("the container has it");
        world.body(wall).map(|wall| wall.position())
    };
    let (left, right) = (middle_of("left wall")?, middle_of("right wall")?);
    let floor = middle_of("floor")?;
    let container = Rect::new(
        vec2(left.x, floor.y),
        vec2(right.x, 2.0 * (right.y - floor.y)),
    );
    Ok(Simulation::from_fn(world, move |tick| {
        let dynamic = (tick.world.bodies()).filter(|body| body.body_type() == BodyType::Dynamic);
        let mut count = 0;
        for body in dynamic {
            assert!(container.contains(body.position()), "{body:?} escaped");
            let is_finite = body.velocity().is_finite() && (body.angle() + body.spin()).is_finite();
            assert!(is_finite && !body.is_lost(), "{body:?} is not finite");
            count += 1;
        }
        assert_eq!(count, bodies);
        if tick.number == ticks {
            tick.quit();
        }
        Ok(())
    }))
}

fn check(bodies: u32, ticks: u64) -> Result<()> {
    let mut alone = watched_pile(bodies, ticks)?;
    while !alone.is_finished() {
        alone.step(&[])?;
    }
    for link in LINKS {
        let mut runner = Runner::start(watched_pile(bodies, ticks)?, hurried(link))?;
        wait_until(|| {
            runner.sample(Instant::now());
            runner.is_finished()
        });
        let (_, report) = runner.stop()?;
        assert_eq!(report.ticks, ticks);
        assert_eq!(report.hash, Some(alone.world().state_hash()), "{link:?}");
    }
    Ok(())
}

#[test]
fn piles_stay_in_their_container_and_hash_as_on_one_thread() -> Result<()> {
    check(150, 90)?;
    check(1_000, 90)?;
    check(10_000, 20)
}

#[test]
#[ignore = "long"]
fn piles_stay_in_their_container_and_hash_as_on_one_thread_for_a_minute() -> Result<()> {
    check(150, 1_800)?;
    check(1_000, 1_800)?;
    check(10_000, 1_800)
}
