//! The budget, against the real heap.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use tickframe::prelude::*;
use tickframe::{Result, Rewind, Rng};

use super::support::*;
use crate::{heap, pile};

fn chain() -> Result<World> {
    let mut world = World::new();
    let mut last = world.spawn(Body::fixed(Shape::circle(0.1)))?;
    for link in 1..100 {
        let at = vec2(link as f32 * 0.3, 0.0);
        let next = world.spawn(Body::dynamic(Shape::circle(0.1)).pose(at))?;
        world.join(Joint::revolute(
            std::mem::replace(&mut last, next),
            next,
            at,
        ))?;
    }
    Ok(world)
}

fn tiles() -> Result<World> {
    let mut world = level()?;
    for x in -200..200 {
        world.spawn(Body::fixed(Shape::rect(1.0, 1.0)).at(x as f32, 1.0))?;
    }
    Ok(world)
}

#[test]
fn the_heap_stays_within_the_budget_and_uses_over_half_of_it() -> Result<()> {
    const BUDGET: usize = 8 << 20;
    for world in [pile::world(150, 1)?, chain()?, tiles()?] {
        let mut game = Simulation::new(world, ());
        run(&mut game, 100)?;
        let (ran, usage) = heap::measure(|| -> Result<()> {
            game.set_rewind(Rewind::new().budget(BUDGET));
            run(&mut game, 3000)?;
            [900, 2500, 101]
                .into_iter()
                .try_for_each(|to| game.seek(to))
        });
        ran?;
        let counted = game.rewind_status().unwrap().bytes;
        let held = usage.held_bytes as usize;
        assert!(counted <= BUDGET && held <= counted, "{held} of {counted}");
        let peak = usage.peak_bytes as usize;
        assert!((BUDGET / 2..=BUDGET).contains(&peak), "{usage:?}");
    }
    Ok(())
}

#[test]
fn input_that_outgrows_the_budget_takes_the_oldest_ticks_with_it() -> Result<()> {
    const BUDGET: usize = 400_000;
    let mut game = rewinding(Toy::default(), Rewind::new().budget(BUDGET));
    let mut states = vec![state(&game)];
    for tick in 0..5000 {
        let flood = [InputEvent::Pointer(vec2(tick as f32, 0.0)); 10];
        game.step(&flood)?;
        states.push(state(&game));
    }
    let status = game.rewind_status().unwrap();
    assert!(
        status.bytes <= BUDGET && (1..4990).contains(&status.first),
        "{status:?}"
    );
    game.seek(status.first + 1)?;
    assert_eq!(state(&game), states[status.first as usize + 1]);
    Ok(())
}

#[test]
fn a_world_that_outgrows_the_budget_runs_on_and_is_kept_again_when_it_shrinks() -> Result<()> {
    let mut game = Simulation::new(level()?, ());
    game.set_rewind(Rewind::new().budget(1 << 20));
    *game.world_mut() = tiles()?;
    run(&mut game, 300)?;
    assert!(game.seek(299).unwrap_err().to_string().contains("1.0 MB"));
    *game.world_mut() = level()?;
    run(&mut game, 50)?;
    game.seek(310)?;
    assert_eq!(game.rewind_status().unwrap().first, 300);
    Ok(())
}

/// Counts the ticks that it and its clones run.
#[derive(Clone, Default)]
struct Odometer(Arc<AtomicU64>);

impl Game for Odometer {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, _: &mut Tick) -> Result<()> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    fn status(&self) {}

    fn heap_bytes(&self) -> usize {
        8 << 20
    }
}

#[test]
fn seeks_in_a_full_budget_do_not_wear_its_keyframes_away() -> Result<()> {
    // There is room for 30, so evenly spread they would be 1,000 ticks apart.
    let mut game = Simulation::new(World::new(), Odometer::default());
    game.set_rewind(Rewind::new());
    run(&mut game, 30_000)?;
    let mut rng = Rng::new(1);
    for _ in 0..200 {
        game.game().0.store(0, Ordering::Relaxed);
        game.seek(rng.below(30_000).into())?;
        let cost = game.game().0.load(Ordering::Relaxed);
        assert!(cost < 4000, "{cost}");
    }
    Ok(())
}
