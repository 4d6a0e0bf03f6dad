//! An Aseprite file, or a JSON atlas beside its picture.
#![no_main]

use std::time::Duration;

use tickframe::{Atlas, RenderTarget, Vec2};

const SHEET: &[u8] = include_bytes!("../tests/fixtures/tiled/sheet.png");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(atlas) = Atlas::from_files([("sheet.json", bytes), ("sheet.png", SHEET)]) else {
        return;
    };
    let sprites = atlas.sprite_names().map(|name| atlas.sprite(name));
    let animations = atlas.animation_names().map(|name| atlas.animation(name));
    let mut target = RenderTarget::new(16, 16).unwrap();
    target.set_time(Duration::from_millis(350));
    target.draw(|canvas| {
        for sprite in sprites.take(20).chain(animations.take(20)) {
            canvas.sprite(&sprite.unwrap().pixel_size(1.5), Vec2::splat(8.0));
        }
    });
});
