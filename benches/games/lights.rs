//! A dungeon of tiles, with and without lights whose shadows its walls cast.

use tickframe::prelude::*;
use tickframe::{Error, Light, MapOptions, Result, Rng};

use crate::race::{Race, Size};
use crate::screens::drift;

/// In tiles, each of a metre. The screen shows 36 by 20.
const SIDE: u32 = 100;
const TILE_PIXELS: u32 = 16;
const LIGHTS: u8 = 8;
const RADIUS: f32 = 10.0;

pub fn over_tiles(size: Size) -> Result<()> {
    for (name, count) in [
        ("A level of tiles", 0),
        ("The same with eight lights", LIGHTS),
    ] {
        let mut world = dungeon()?;
        drift(&mut world, vec2(1.0, -1.0) * SIDE as f32 / 2.0)?;
        let draw = |frame: &Frame<'_, ()>| {
            let (middle, time) = (frame.view().visible().center(), frame.time().as_secs_f32());
            for index in (0..count).map(f32::from) {
                let orbit = Vec2::from_angle(0.3 * time + 0.8 * index) * vec2(12.0, 6.0);
                frame.ambient(Color::hex(0x202030));
                frame.light(Light::point(middle + orbit, RADIUS, Color::hex(0xffc890)));
            }
            Ok(())
        };
        Race::new(Simulation::new(world, ()), size)?.run(name, draw, None)?;
    }
    Ok(())
}

/// Rooms of eight tiles whose walls have gaps, with a pillar here and there.
fn dungeon() -> Result<World> {
    let rng = &mut Rng::new(1);
    let is_wall = |cell: u32, rng: &mut Rng| {
        let is_between_rooms = (cell % SIDE).is_multiple_of(8) || (cell / SIDE).is_multiple_of(8);
        rng.chance(if is_between_rooms { 0.7 } else { 0.03 })
    };
    let walls =
        Vec::from_iter((0..SIDE * SIDE).map(|cell| if is_wall(cell, rng) { "2" } else { "0" }));
    let floor = vec!["1"; walls.len()];
    let layer = |name: &str, gids: &[&str]| {
        format!(
            r#"<layer name="{name}"><data encoding="csv">{}</data></layer>"#,
            gids.join(",")
        )
    };
    let tile = format!(r#"tilewidth="{TILE_PIXELS}" tileheight="{TILE_PIXELS}""#);
    let text = format!(
        r#"<map orientation="orthogonal" width="{SIDE}" height="{SIDE}" {tile}>
        <tileset firstgid="1" {tile}><image source="sheet.png"/></tileset>{}{}</map>"#,
        layer("floor", &floor),
        layer("walls", &walls),
    );
    let folder = tempfile::tempdir().map_err(Error::game)?;
    let sheet = Image::from_fn(2 * TILE_PIXELS, TILE_PIXELS, |x, _| {
        let base = if x < TILE_PIXELS { 0x908070 } else { 0x506080 };
        Color::hex(base + 0x010101 * rng.below(32))
    })?;
    sheet.save_png(folder.path().join("sheet.png"))?;
    let path = folder.path().join("dungeon.tmx");
    std::fs::write(&path, text).map_err(Error::game)?;
    Ok(MapOptions::new().solid("walls").open(path)?.world())
}
