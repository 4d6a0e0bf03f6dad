//! Only a run with time to spare packs its contacts in memory, so packing must change no result.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Harness, Loop, Result};

/// Enough balls in a narrow bin for their contacts to be packed.
fn crowd() -> Result<World> {
    let mut world = World::new();
    let bin = [(-8.0, 60.0), (-8.0, 0.0), (8.0, 0.0), (8.0, 60.0)];
    world.spawn(Body::fixed(Shape::chain(bin.map(Vec2::from))))?;
    for index in 0..900_u16 {
        let (column, row) = (f32::from(index % 30), f32::from(index / 30));
        let x = column * 0.5 + row % 2.0 * 0.2 - 7.4;
        world.spawn(Body::dynamic(Shape::circle(0.24)).at(x, 0.3 + row * 0.5))?;
    }
    Ok(world)
}

#[test]
fn a_run_on_one_thread_ends_as_one_that_is_stepped_by_hand() -> Result<()> {
    let options = RunOptions::new().control(Control::Loop(Loop::Fixed));
    let mut unpacked = Harness::new(Simulation::new(crowd()?, ()), options)?;
    unpacked.run(Duration::from_secs(3), |_| {})?;
    let mut packed = Simulation::new(crowd()?, ());
    while packed.ticks() < unpacked.simulation().ticks() {
        packed.step(&[])?;
    }
    let expected = unpacked.simulation().world().state_hash();
    assert_eq!(packed.world().state_hash(), expected);
    Ok(())
}
