//! A recording. One that opens is played for a while, whatever its hashes say, and then rewound.
#![no_main]

use tickframe::{Recording, Rewind, Simulation, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = std::env::temp_dir().join(format!("fuzz-{}.tfr", std::process::id()));
    std::fs::write(&path, bytes).unwrap();
    if let Ok(recording) = Recording::open(&path) {
        let (mut simulation, last) = (Simulation::new(World::new(), ()), recording.ticks().min(99));
        simulation.set_rewind(Rewind::new());
        simulation.replay(recording.unchecked()).unwrap();
        if simulation.seek(last).is_ok() {
            assert_eq!(simulation.ticks(), last);
            simulation.seek(last / 2).unwrap();
        }
    }
});
