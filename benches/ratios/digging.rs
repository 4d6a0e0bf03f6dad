//! Changing one tile of a large map, beside the same in a small one.

use tickframe::prelude::*;
use tickframe::{MapOptions, Result, Rng, TileId};

use crate::table::{Row, Target, mean_step, time};

const EDITS: usize = 400;
const ROUNDS: usize = 7;

pub fn rows() -> Result<Vec<Row>> {
    let maps = [cave(1000)?, cave(100)?];
    let mut rounds = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (map, rounds) in maps.iter().zip(&mut rounds) {
            rounds.push(dig(map)?);
        }
    }
    let [large, small] = rounds.map(|rounds| mean_step(&rounds));
    let work = "A tick that changes a tile, 1,000 by 1,000";
    Ok(vec![Row::timed(
        work,
        large,
        ("100 by 100", small),
        Target::Cost(2.0),
    )])
}

/// Rock with a hole in every tenth cell, at random. It is hidden, and so needs no image.
fn cave(side: u32) -> Result<Map> {
    let mut rng = Rng::new(1);
    let cells =
        String::from_iter((0..side * side).map(|_| if rng.chance(0.1) { "0," } else { "1," }));
    let map = format!(
        r#"<map orientation="orthogonal" width="{side}" height="{side}" tilewidth="8" tileheight="8">
        <tileset firstgid="1" tilewidth="8" tileheight="8"><image source="rock.png"/></tileset>
        <layer name="rock" visible="0"><data encoding="csv">{cells}</data></layer></map>"#
    );
    (MapOptions::new().solid("rock").editable(true)).from_files([("cave.tmx", map)])
}

/// Whole ticks, each published and received, while a ball rolls on the top.
fn dig(map: &Map) -> Result<Vec<std::time::Duration>> {
    let mut world = map.world();
    world.spawn(
        Body::dynamic(Shape::circle(2.0))
            .at(5.0, 2.0)
            .velocity(4.0, 0.0),
    )?;
    let mut runner = crate::plan::runner(Simulation::from_fn(world, |tick| {
        let rng = tick.world.rng();
        let place = vec2(rng.range(0.0..96.0), rng.range(-96.0..-2.0));
        let is_empty = tick.world.tile("rock", place)?.is_none();
        (tick.world).set_tile("rock", place, is_empty.then_some(TileId::from_gid(1)))
    }))?;
    let times = (0..EDITS + 2).map(|_| time(|| _ = runner.sample(std::time::Instant::now())));
    // The first steps index the whole map.
    let times = times.collect::<Vec<_>>().split_off(2);
    runner.stop().map(|_| times)
}
