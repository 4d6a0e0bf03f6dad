//! Levels as people make them: JSON maps, LDtk, their own walls, tiles that change, and saving again.

mod drawing;
mod editing;
mod files;
mod json;
mod ldtk;
mod physics;
mod quirks;
mod reloading;
mod saved;
mod walls;
#[cfg(feature = "watch")]
mod watching;

use tickframe::prelude::*;
use tickframe::{MapOptions, Result};

use crate::maps;

fn open_as(options: &MapOptions, map: &str) -> Result<Map> {
    let sheet = maps::png(16, 16, maps::texel);
    options.from_files([("level", map.as_bytes()), ("sheet.png", &sheet)])
}

/// The middle of a cell.
fn cell(x: i32, y: i32) -> Vec2 {
    vec2(x as f32 + 0.5, -(y as f32) - 0.5)
}

fn is_solid(world: &World, point: Vec2) -> bool {
    !world
        .bodies_at(point, Filter::default())
        .unwrap()
        .is_empty()
}
