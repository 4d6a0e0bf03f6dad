//! A map in XML or JSON, beside an image, a tileset and a template.
#![no_main]

use tickframe::{MapOptions, Renderer, Simulation};

const SHEET: &[u8] = include_bytes!("../tests/fixtures/tiled/sheet.png");
const TILESET: &[u8] = include_bytes!("../tests/fixtures/tiled/sheet.tsx");
const TEMPLATE: &[u8] = include_bytes!("../tests/fixtures/tiled/crate.tx");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = [
        ("map", bytes),
        ("sheet.png", SHEET),
        ("sheet.tsx", TILESET),
        ("crate.tx", TEMPLATE),
    ];
    let options = MapOptions::new()
        .solid("walls")
        .editable(bytes.len() % 2 == 0);
    if let Ok(map) = options.from_files(files) {
        let mut simulation = Simulation::new(map.world(), ());
        simulation.step(&[]).ok();
        Renderer::new()
            .screenshot(&simulation.sample(), 16, 16, |_| Ok(()))
            .ok();
    }
});
