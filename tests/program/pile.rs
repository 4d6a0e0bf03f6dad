//! The built-in pile.

use tickframe::Result;
use tickframe::prelude::*;

use crate::support::*;

#[path = "../../src/bin/tickframe/plain_pile.rs"]
mod scene;

#[test]
fn it_is_asleep_within_thirty_seconds_for_any_seed() -> Result<()> {
    for seed in 0..40 {
        let mut simulation = Simulation::new(scene::world(150, seed)?, ());
        while !simulation.world().bodies().all(|body| body.is_asleep()) {
            assert!(simulation.ticks() < 900, "seed {seed} is still awake");
            simulation.step(&[])?;
        }
        assert!(simulation.ticks() > 60, "seed {seed} never fell");
    }
    Ok(())
}

#[test]
fn no_two_bodies_start_touching_and_all_are_in_view() -> Result<()> {
    for bodies in [0, 1, 150, 3000] {
        let mut simulation = Simulation::from_fn(scene::world(bodies, 5)?, |tick| {
            assert_eq!(tick.contacts, []);
            Ok(())
        });
        let sample = simulation.sample();
        let visible = sample.viewport(640, 480).visible();
        assert!(
            sample
                .bodies()
                .all(|body| visible.contains(body.pose.position))
        );
        assert_eq!(sample.bodies().count(), bodies as usize + 3);
        simulation.step(&[])?;
        simulation.step(&[])?;
    }
    Ok(())
}

#[test]
fn a_seed_always_gives_the_same_run_and_another_seed_another() {
    let folder = folder();
    let hash =
        |seed: u64| json(&folder, &format!("sim pile --ticks 90 --seed {seed}"))["hash"].clone();
    assert_eq!(hash(7), hash(7));
    assert_ne!(hash(7), hash(8));
}

#[test]
fn the_default_sample_is_the_plain_pile_whatever_it_looks_like() -> Result<()> {
    let mut simulation = Simulation::new(scene::world(150, 1)?, ());
    assert_eq!(simulation.world().tick_hz(), 30.0);
    for _ in 0..120 {
        simulation.step(&[])?;
    }
    let hash = format!("{:016x}", simulation.world().state_hash());
    assert_eq!(json(&folder(), "sim --ticks 120")["hash"], hash);
    Ok(())
}
