//! Aseprite's files, and atlases in JSON.

mod aseprite;
mod damage;
mod json;
mod writer;

use std::time::Duration;

use tickframe::RenderTarget;
use tickframe::prelude::*;

/// `sprite` at `age`, at its own size on a clear picture of that many pixels.
fn drawn(sprite: &Sprite, age: Duration, width: u32, height: u32) -> Image {
    let mut target = RenderTarget::new(width, height).unwrap();
    target.set_time(age);
    let sprite = sprite.clone().pixel_size(1.0).pivot(0.0, 0.0);
    target.draw(|canvas| canvas.sprite(&sprite, Vec2::ZERO))
}

/// The frame that shows after each of twelve times 100 ms.
fn played(sprite: &Sprite) -> String {
    let ages = (0..12).map(|index| Duration::from_millis(100 * index));
    String::from_iter(ages.map(|age| sprite.view(age).frame.to_string()))
}
