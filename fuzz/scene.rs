//! A scene file. One that opens is stepped and written again.
#![no_main]

use tickframe::{Simulation, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(world) = World::from_json(bytes) {
        world.to_json();
        Simulation::new(world, ()).step(&[]).ok();
    }
});
