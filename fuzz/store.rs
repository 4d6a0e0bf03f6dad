//! A store, with saved bindings among its values.
#![no_main]

use std::fs;

use tickframe::{Bindings, Key, Simulation, Store, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = std::env::temp_dir().join(format!("fuzz-{}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("store.json"), bytes).unwrap();
    if let Ok(store) = Store::at(folder.join("store.json")) {
        let mut game = Simulation::from_fn(World::new(), |tick| tick.input.action("run").map(drop));
        game.set_bindings(
            Bindings::new()
                .bind("jump", Key::Space)
                .pair("run", Key::A, Key::D),
        );
        game.set_store(store).unwrap();
        game.step(&[]).unwrap();
    }
    fs::remove_dir_all(folder).unwrap();
});
