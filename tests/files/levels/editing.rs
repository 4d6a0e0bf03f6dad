//! Reading and changing tiles.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Harness, MapOptions, Result, Rewind, Rng, TileId, check_determinism};

use super::{cell, is_solid, open_as};
use crate::maps::*;

const ROCK: TileId = TileId::from_gid(1);
const SIDE: u32 = 40;

/// Tile 1 is rock, 2 a slope, 3 water, 4 a plank, 5 a fence of lines, and the rest are decoration.
fn level(gids: &[u32]) -> String {
    let shape = |id: u32, shape: &str| {
        format!(r#"<tile id="{id}"><objectgroup><object>{shape}</object></objectgroup></tile>"#)
    };
    let whole = |id: u32, own: &str| {
        let own = properties(&format!("bodyType=static {own}"));
        format!(r#"<tile id="{id}" type="block">{own}</tile>"#)
    };
    let tiles = whole(0, "hardness=3 friction=0")
        + &shape(1, r#"<polygon points="0,4 4,0 4,4"/>"#)
        + &whole(2, "sensor=true")
        + &whole(3, "one_way=true")
        + &shape(4, r#"<polyline points="1,4 1,1 3,1"/>"#);
    let content = tileset("", &tiles) + &layer(r#"name="ground""#, gids);
    tmx(SIDE, gids.len() as u32 / SIDE, "", &content)
}

fn editable(gids: &[u32]) -> Map {
    open_as(&MapOptions::new().editable(true), &level(gids)).unwrap()
}

/// Rock from the second row down.
fn ground() -> Vec<u32> {
    Vec::from_iter((0..4 * SIDE).map(|index| u32::from(index >= SIDE)))
}

#[test]
fn a_tile_is_read_with_its_properties_in_any_map_and_after_the_origin_moves() -> Result<()> {
    let hidden = level(&ground()).replace("name=\"ground\"", "name=\"ground\" visible=\"0\"");
    let map = open(&hidden);
    let mut world = map.world();
    world.shift_origin(vec2(10.0, 0.0))?;
    let tile = world.tile("ground", cell(7, 2))?.unwrap();
    assert_eq!((tile.id(), tile.cell()), (ROCK, [17, 2]));
    assert_eq!(
        (tile.class(), tile.property("hardness")),
        ("block", Some("3"))
    );
    assert_eq!(tile.bounds(), Rect::centered(cell(7, 2), Vec2::ONE));
    assert!(world.tile("ground", cell(7, 0))?.is_none());
    assert!(world.tile("ground", vec2(1e6, -1e6))?.is_none());
    assert_eq!(map.tile_id("sheet", 0), Some(ROCK));
    Ok(())
}

#[test]
fn an_edit_that_cannot_be_made_says_why_and_changes_nothing() {
    let refusal = |map: &Map, layer: &str, gid: u32| {
        let mut world = map.world();
        let error = world.set_tile(layer, cell(1, 1), Some(TileId::from_gid(gid)));
        assert_eq!(
            world.tile("ground", cell(1, 1)).unwrap().unwrap().id(),
            ROCK
        );
        error.unwrap_err().to_string()
    };
    let (fixed, map) = (open(&level(&ground())), editable(&ground()));
    assert!(refusal(&fixed, "ground", 2).contains("MapOptions::editable"));
    assert!(refusal(&map, "grund", 2).contains("[\"ground\"]"));
    assert!(refusal(&map, "ground", 99).contains("has no tile 98"));
}

#[test]
fn after_any_edits_it_looks_and_feels_like_a_map_that_was_drawn_so() -> Result<()> {
    for seed in 0..8 {
        let mut rng = Rng::new(seed);
        let gid =
            |rng: &mut Rng| [0, 0, 1, 1, 1, 2, FLIP_H | 2, 3, 4, 5, 9][rng.below(11) as usize];
        let mut gids = Vec::from_iter((0..20 * SIDE).map(|_| u32::from(rng.chance(0.3))));
        let mut game = Simulation::new(editable(&gids).world(), ());
        for _ in 0..600 {
            let (index, new) = (rng.below(20 * SIDE), gid(&mut rng));
            gids[index as usize] = new;
            let place = cell((index % SIDE) as i32, (index / SIDE) as i32);
            let tile = (new != 0).then_some(TileId::from_gid(new));
            game.world_mut().set_tile("ground", place, tile)?;
            run(&mut game, u32::from(rng.chance(0.1)));
        }
        let drawn = open(&level(&gids));
        let (expected, picture) = (drawn.world(), Picture::of(&drawn));
        Picture::take(&mut game, drawn.pixel_size()).assert_is(|x, y| picture.at(x, y));
        let names = |world: &World, point: Vec2| {
            let found = world.bodies_at(point, Filter::ALL).unwrap();
            Vec::from_iter(
                found
                    .iter()
                    .map(|id| world.body(*id).unwrap().name().map(str::to_owned)),
            )
        };
        for index in 0..20 * SIDE as i32 {
            let middle = cell(index % SIDE as i32, index / SIDE as i32);
            for point in [vec2(0.3, -0.1), vec2(-0.3, -0.1)].map(|it| middle + it) {
                assert_eq!(
                    names(game.world(), point),
                    names(&expected, point),
                    "{point}"
                );
            }
        }
    }
    Ok(())
}

#[test]
fn a_sleeper_falls_when_its_ground_is_dug_away_and_lands_on_a_new_tile() -> Result<()> {
    let mut world = editable(&ground()).world();
    let ball = world.spawn(Body::dynamic(Shape::circle(0.4)).pose(cell(20, 0)))?;
    let mut game = Simulation::new(world, ());
    let rests_in_row = |game: &mut Simulation<()>, row: i32| {
        run(game, 150);
        let ball = game.world().body(ball).unwrap();
        assert!(
            ball.is_asleep() && ball.position().distance(cell(20, row)) < 0.12,
            "{row}"
        );
    };
    rests_in_row(&mut game, 0);
    game.world_mut().set_tile("ground", cell(20, 1), None)?;
    rests_in_row(&mut game, 1);
    game.world_mut()
        .set_tile("ground", cell(20, 17), Some(ROCK))?;
    for (x, y) in (16..32).flat_map(|x| (1..4).map(move |y| (x, y))) {
        game.world_mut().set_tile("ground", cell(x, y), None)?;
    }
    rests_in_row(&mut game, 16);
    game.world_mut().shift_origin(vec2(-100.0, 0.0))?;
    for place in [cell(120, 2), cell(120, 50)] {
        game.world_mut().set_tile("ground", place, Some(ROCK))?;
        assert!(is_solid(game.world(), place));
    }
    Ok(())
}

#[test]
fn a_box_slides_over_the_edges_of_blocks_while_they_are_dug_under() -> Result<()> {
    let mut world = editable(&ground()).world();
    let puck = Body::dynamic(Shape::rect(0.8, 1.0))
        .friction(0.0)
        .pose(cell(1, 0));
    let puck = world.spawn(puck.velocity(8.0, 0.0))?;
    let mut game = Simulation::new(world, ());
    for tick in 0..260 {
        let tile = (tick % 80 >= 40).then_some(ROCK);
        game.world_mut()
            .set_tile("ground", cell(tick % 40, 2 + tick % 2), tile)?;
        run(&mut game, 1);
        let velocity = game.world().body(puck)?.velocity();
        assert!(
            velocity.distance(vec2(8.0, 0.0)) < 0.1,
            "{velocity} at {tick}"
        );
    }
    Ok(())
}

/// Digs or fills a random cell in each tick, under a few balls.
#[derive(Clone)]
struct Mole;

impl Game for Mole {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        let rng = tick.world.rng();
        let place = cell(12 + rng.below(8) as i32, 1 + rng.below(2) as i32);
        let tile = rng.chance(0.3).then_some(ROCK);
        tick.world.set_tile("ground", place, tile)
    }

    fn status(&self) {}
}

fn mole() -> Result<Simulation<Mole>> {
    let mut world = editable(&ground()).world();
    for x in 12..20 {
        world.spawn(Body::dynamic(Shape::circle(0.3)).pose(cell(x, 0)))?;
    }
    Ok(Simulation::new(world, Mole))
}

#[test]
fn digging_repeats_and_rewinds_with_its_picture() -> Result<()> {
    check_determinism(mole, 120, |_| Vec::new())?;
    let mut game = mole()?;
    game.set_rewind(Rewind::new());
    let mut harness = Harness::new(game, RunOptions::new().control(Control::Paused(true)))?;
    harness.set_screen_size(160, 16)?;
    let mut after = |controls: &[Control]| {
        controls.iter().try_for_each(|it| harness.control(*it))?;
        harness.play(Duration::from_secs(1), |_| Ok(()))?;
        Ok::<_, tickframe::Error>(harness.screenshot().unwrap().pixels().to_vec())
    };
    let early = after(&[Control::Step; 20])?;
    assert!(after(&[Control::Step; 30])? != early);
    assert!(after(&[Control::Seek(20)])? == early);
    Ok(())
}

#[test]
fn a_renderer_of_ones_own_gets_the_tiles_in_view() -> Result<()> {
    let mut world = editable(&ground()).world();
    world.set_tile("ground", cell(11, 1), Some(TileId::from_gid(FLIP_H | 7)))?;
    world.cut_camera(Camera::new(vec2(11.0, -1.0), 1.5))?;
    let mut game = Simulation::new(world, ());
    let (sample, mut tiles) = (game.sample(), Vec::new());
    sample.for_each_tile(&sample.viewport(100, 100), |tile| tiles.push(tile));
    let [rock, flipped] = tiles[..] else {
        panic!("{} tiles are in view", tiles.len());
    };
    assert_eq!((rock.id, rock.corners[0]), (Some(ROCK), vec2(10.0, -1.0)));
    assert_eq!(
        flipped.sprite.region,
        Rect::new(vec2(8.0, 4.0), vec2(12.0, 8.0))
    );
    let corners = [(12.0, -1.0), (11.0, -1.0), (11.0, -2.0), (12.0, -2.0)];
    assert_eq!(flipped.corners, corners.map(Vec2::from));
    Ok(())
}
