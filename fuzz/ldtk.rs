//! An LDtk project beside an image. What follows the first zero byte is the file of a level.
#![no_main]

use tickframe::{MapOptions, Renderer, Simulation, TileId, Vec2};

const SHEET: &[u8] = include_bytes!("../tests/fixtures/tiled/sheet.png");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |byte| *byte == 0);
    let files = [
        ("project.ldtk", parts.next().unwrap_or_default()),
        ("level.ldtkl", parts.next().unwrap_or_default()),
        ("sheet.png", SHEET),
    ];
    let options = MapOptions::new()
        .solid("walls")
        .editable(bytes.len() % 2 == 0);
    let Ok(map) = options.from_files(files) else {
        return;
    };
    let mut world = map.world();
    for layer in map.layers().take(8) {
        for tile in [
            Some(TileId::from_gid(1)),
            map.tile_id(layer.name(), 1),
            None,
        ] {
            world.set_tile(layer.name(), Vec2::ZERO, tile).ok();
        }
    }
    let mut simulation = Simulation::new(world, ());
    simulation.step(&[]).ok();
    Renderer::new()
        .screenshot(&simulation.sample(), 16, 16, |_| Ok(()))
        .ok();
});
