//! What is solid in a level, and changing its tiles.

use serde_json::{Value, json};
use tickframe::prelude::*;
use tickframe::{MapOptions, Result};

use super::{open, open_with};
use crate::levels::{cell, is_solid};
use crate::maps::{Picture, run, tile_pixel};
use crate::projects::*;

/// The last cell has no value, but a tile that a rule has painted.
fn three_values() -> Value {
    let tiles = vec![tile(1, [0, 0]), tile(2, [0, 0]), tile(5, [12, 0])];
    project(vec![level(
        "A",
        [0, 0, 16, 4],
        vec![painted_ground(&["123."], tiles)],
    )])
}

#[test]
fn a_layer_a_value_or_a_group_of_values_can_be_solid() {
    for (name, expected) in [
        ("ground", &[0, 1, 2][..]),
        ("Earth", &[0]),
        ("one_way", &[1]),
        ("3", &[2]),
        ("Ground:3", &[2]),
        ("Ground:plank", &[1]),
    ] {
        let map = open_with(&MapOptions::new().solid(name), &three_values());
        let solid = Vec::from_iter((0..4).filter(|x| is_solid(&map.world(), cell(*x, 0))));
        assert_eq!((&solid[..], map.warnings()), (expected, &[][..]), "{name}");
    }
    let map = open(&three_values());
    assert!(map.warnings()[0].ends_with("one of: Ground, earth, plank, Ground:3"));
}

#[test]
fn a_ball_passes_up_through_a_value_in_the_group_one_way_and_rests_on_it() -> Result<()> {
    let project = project(vec![level(
        "A",
        [0, 0, 4, 12],
        vec![ground(&[".", "2", "."])],
    )]);
    let mut world = open_with(&MapOptions::new().solid("Ground"), &project).world();
    let ball = Body::dynamic(Shape::circle(0.5)).pose(cell(0, 2));
    let ball = world.spawn(ball.velocity(0.0, 8.0))?;
    let mut game = Simulation::new(world, ());
    run(&mut game, 180);
    assert!(game.world().body(ball)?.position().distance(cell(0, 0)) < 0.02);
    Ok(())
}

#[test]
fn the_ground_of_neighbouring_levels_is_one_collider() {
    let levels = [0, 8].map(|x| level("A", [x, 0, 8, 4], vec![ground(&["11"])]));
    let world = open_with(&MapOptions::new().solid("earth"), &project(levels.into())).world();
    assert_eq!(
        Vec::from_iter(world.bodies().map(|it| it.colliders().len())),
        [1]
    );
}

#[test]
fn tags_and_custom_data_are_a_tiles_properties_and_those_of_a_value_with_its_icon() -> Result<()> {
    let tiles = (0..3).map(|id| tile(id, [id as i32 * 8, 0])).collect();
    let layers = vec![decor(tiles), ground(&["......3"])];
    let mut project = project(vec![level("A", [0, 0, 28, 4], layers)]);
    let tileset = &mut project["defs"]["tilesets"][0];
    tileset["enumTags"] = json!([{"enumValueId": "Ice", "tileIds": [0]}]);
    tileset["customData"] = json!([
        {"tileId": 0, "data": "friction = 0.125"},
        {"tileId": 1, "data": "bodyType: static\r\nfriction: 0.25\r\none_way"},
        {"tileId": 2, "data": r#"{"bodyType": "static", "friction": 2, "drops": ["coin"]}"#},
    ]);
    project["defs"]["layers"][GROUND]["intGridValues"][2]["tile"] =
        json!({"tilesetUid": 9, "x": 4, "y": 0, "w": 4, "h": 4});
    let world = open_with(&MapOptions::new().solid("ice"), &project).world();
    let colliders = world.bodies().next().unwrap().colliders();
    let mut surfaces = Vec::from_iter(
        colliders
            .iter()
            .map(|it| (it.material().friction, it.material().one_way)),
    );
    surfaces.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_eq!(
        surfaces,
        [(0.125, false), (0.25, true), (0.25, true), (2.0, false)]
    );
    let tile = |x| world.tile("Decor", cell(x, 0)).map(Option::unwrap);
    assert_eq!(
        (tile(0)?.class(), tile(4)?.property("drops.0")),
        ("Ice", Some("coin"))
    );
    assert_eq!(tile(0)?.property("customData"), Some("friction = 0.125"));
    Ok(())
}

#[test]
fn a_value_and_the_tiles_that_are_painted_on_it_change_apart_and_go_together() -> Result<()> {
    let options = MapOptions::new().solid("earth").editable(true);
    let map = open_with(&options, &three_values());
    let mut game = Simulation::new(map.world(), ());
    let mut set = |x: i32, tile, value: u32, gid: u32| {
        game.world_mut().set_tile("Ground", cell(x, 0), tile)?;
        assert_eq!(game.world().int_grid("Ground", cell(x, 0))?, value);
        assert_eq!(is_solid(game.world(), cell(x, 0)), value == 1);
        let shown = Picture::take(&mut game, (16, 4)).at(x as u32 * 4, 0);
        assert_eq!(shown, if gid == 0 { SKY } else { tile_pixel(gid, 0, 0) });
        Ok::<_, tickframe::Error>(())
    };
    set(0, map.tile_id("Sheet", 9), 1, 10)?;
    set(0, None, 0, 0)?;
    set(3, map.tile_id("Ground", 1), 1, 6)?;
    set(3, map.tile_id("Ground", 3), 3, 6)?;
    let mut world = map.world();
    assert_eq!(world.tile("Ground", cell(0, 0))?.unwrap().class(), "earth");
    let error = world.set_tile("Ground", cell(0, 0), map.tile_id("Ground", 0));
    assert!(error.unwrap_err().to_string().contains("has no value 0"));
    Ok(())
}

#[test]
fn tiles_are_read_and_changed_in_the_cells_of_the_level_at_that_place() -> Result<()> {
    let stacked = vec![tile(1, [0, 0]), with(tile(2, [1, 0]), json!({"a": 0.5}))];
    let mut project = project(vec![
        level("A", [0, 0, 8, 8], vec![decor(stacked), ground(&["."])]),
        level("B", [202, 0, 8, 8], vec![decor(Vec::new()), ground(&["."])]),
    ]);
    project["defs"]["layers"][GROUND]["gridSize"] = json!(8);
    for level in 0..2 {
        project["levels"][level]["layerInstances"][1]["__gridSize"] = json!(8);
    }
    let map = open_with(&MapOptions::new().solid("Decor").editable(true), &project);
    let mut world = map.world();
    let (near, far) = (vec2(0.1, -0.1), vec2(25.3, -0.1));
    assert_eq!(
        world.tile("Decor", near)?.map(|it| it.id()),
        map.tile_id("Sheet", 2)
    );
    assert!(is_solid(&world, vec2(0.6, -0.1)));
    for point in [near, far] {
        world.set_tile("Decor", point, map.tile_id("Sheet", 2))?;
    }
    let bounds = world.tile("Decor", far)?.unwrap().bounds();
    assert_eq!(bounds, Rect::new(vec2(25.25, 0.0), vec2(25.75, -0.5)));
    assert!(is_solid(&world, far) && !is_solid(&world, vec2(25.2, -0.1)));
    assert!(!is_solid(&world, vec2(0.6, -0.1)));

    let error = world.set_tile("Decor", near, map.tile_id("Ground", 1));
    assert!(error.unwrap_err().to_string().contains("only an IntGrid"));
    assert!(world.int_grid("Decor", near).is_err());
    let picture = Picture::take(&mut Simulation::new(world, ()), map.pixel_size());
    assert_eq!(
        (picture.at(0, 0), picture.at(4, 0)),
        (tile_pixel(3, 0, 0), SKY)
    );
    Ok(())
}
