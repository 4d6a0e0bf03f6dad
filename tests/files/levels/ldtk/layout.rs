//! Several levels: where they lie, which are opened, and their files.

use serde_json::{Value, json};
use tickframe::prelude::*;
use tickframe::{LayerKind, MapOptions, Result};

use super::{open, open_with};
use crate::levels::{cell, is_solid, open_as};
use crate::maps::{Picture, png, texel, tile_pixel};
use crate::projects::*;

fn two_levels() -> Value {
    let title = json!({"fieldInstances": [field("title", "String", json!("The deep"))]});
    project(vec![
        level(
            "Hill",
            [0, 0, 8, 4],
            vec![things(Vec::new()), ground(&["1."])],
        ),
        with(
            level("Cave", [-12, 8, 4, 8], vec![ground(&[".", "1"])]),
            title,
        ),
    ])
}

fn bounds(map: &Map) -> Vec<[f32; 4]> {
    let corners = |Rect { min, max }| [min.x, max.y, max.x, min.y];
    map.levels().map(|level| corners(level.bounds())).collect()
}

#[test]
fn levels_lie_where_each_layout_puts_them() {
    for (layout, cave) in [
        ("Free", [-3.0, -2.0, -2.0, -4.0]),
        ("GridVania", [-3.0, -2.0, -2.0, -4.0]),
        ("LinearHorizontal", [2.0, 0.0, 3.0, -2.0]),
        ("LinearVertical", [0.0, -1.0, 1.0, -3.0]),
    ] {
        let project = with(two_levels(), json!({"worldLayout": layout}));
        let map = open_with(&MapOptions::new().solid("earth"), &project);
        assert_eq!(bounds(&map), [[0.0, 0.0, 2.0, -1.0], cave], "{layout}");
        let floor = vec2(cave[0] + 0.5, cave[3] + 0.5);
        assert!(is_solid(&map.world(), floor) && !is_solid(&map.world(), floor + Vec2::Y));
    }
}

#[test]
fn a_chosen_level_is_alone_and_in_its_place_and_the_others_are_still_listed() {
    let all = open(&two_levels());
    for name in ["Cave", "cave", "iid-Cave"] {
        let map = open_with(&MapOptions::new().solid("earth").level(name), &two_levels());
        assert_eq!((bounds(&map), map.pixel_size()), (bounds(&all), (4, 8)));
        assert_eq!(map.bounds(), all.level("Cave").unwrap().bounds());
        assert_eq!(
            Vec::from_iter(map.levels().map(|it| it.is_open())),
            [false, true]
        );
        assert_eq!(map.property("title"), Some("The deep"));
        assert!(is_solid(&map.world(), cell(-3, 3)) && !is_solid(&map.world(), cell(0, 0)));
    }
    assert_eq!(
        all.level("Cave").unwrap().property("title"),
        Some("The deep")
    );
    let error = open_as(&MapOptions::new().level("Cove"), &two_levels().to_string());
    let expected = "no level \"Cove\"; did you mean \"Cave\"? it has Hill, Cave";
    assert!(error.unwrap_err().to_string().contains(expected));
}

#[test]
fn a_layer_is_listed_once_for_all_levels() {
    let mut project = two_levels();
    project["levels"][1]["worldX"] = json!(-13);
    let map = open(&project);
    let layers = Vec::from_iter(map.layers().map(|it| (it.name(), it.kind())));
    assert_eq!(
        layers,
        [
            ("Ground", LayerKind::IntGrid),
            ("Things", LayerKind::Objects)
        ]
    );
    assert!(map.layer_z("Ground") < map.layer_z("Things"));
}

#[test]
fn one_world_is_open_at_a_time() {
    let world = |name: &str, level: &Value| json!({"identifier": name, "worldLayout": "LinearVertical", "levels": [level]});
    let levels = &two_levels()["levels"];
    let worlds = [world("Day", &levels[0]), world("Night", &levels[1])];
    let project = with(
        project(Vec::new()),
        json!({"worldLayout": null, "worlds": worlds}),
    );
    let first = open(&project);
    assert!(first.warnings()[0].contains("only the world \"Day\" is open"));
    assert_eq!(first.pixel_size(), (8, 4));
    for name in ["Night", "Cave"] {
        let map = open_with(&MapOptions::new().solid("earth").level(name), &project);
        assert!(map.warnings().is_empty() && is_solid(&map.world(), cell(0, 1)));
        assert_eq!(map.level("Cave").unwrap().world(), "Night");
    }
}

#[test]
fn a_level_of_greater_depth_hides_all_of_one_below_it() -> Result<()> {
    let tiles = decor(vec![tile(3, [0, 0]), tile(3, [4, 0])]);
    let map = open(&project(vec![
        with(
            level("Roof", [4, 0, 4, 4], vec![ground(&["1"])]),
            json!({"worldDepth": 1}),
        ),
        level("Hall", [0, 0, 8, 4], vec![tiles, ground(&["33"])]),
    ]));
    assert!(map.warnings()[0].contains("\"Roof\" and \"Hall\" overlap"));
    Picture::of(&map).assert_is(|x, y| if x < 4 { tile_pixel(4, x, y) } else { EARTH });
    let value = |x| map.world().int_grid("Ground", cell(x, 0));
    assert_eq!((value(0)?, value(1)?), (3, 1));
    Ok(())
}

#[test]
fn levels_in_files_of_their_own_are_read_only_if_they_are_opened() -> Result<()> {
    let mut project = two_levels();
    let mut files = vec![("art/sheet.png".to_owned(), png(16, 16, texel))];
    for (index, name) in ["Hill", "Cave"].into_iter().enumerate() {
        let level = &mut project["levels"][index];
        files.push((format!("art/game/{name}.ldtkl"), level.to_string().into()));
        level["layerInstances"] = json!(null);
        level["externalRelPath"] = json!(format!("game\\{name}.ldtkl"));
    }
    files.insert(0, ("art/game.ldtk".to_owned(), project.to_string().into()));
    let options = MapOptions::new().solid("earth");
    let (map, whole) = (
        options.from_files(files.clone())?,
        open_with(&options, &two_levels()),
    );
    assert_eq!(map.world().to_json(), whole.world().to_json());
    assert_eq!(map.files().count(), 4);

    let (_, cave) = files.pop().unwrap();
    options.clone().level("Hill").from_files(files.clone())?;
    let message = options.from_files(files.clone()).unwrap_err().to_string();
    assert!(message.contains("level \"Cave\"") && message.contains("art/game/Cave.ldtkl"));
    files.push(("art/game/Cave.ldtkl".to_owned(), cave[..40].into()));
    let message = options.from_files(files).unwrap_err().to_string();
    assert!(message.contains("Cave.ldtkl: line 1, column") && message.contains("cut off"));
    let message = Map::from_files([("Cave.ldtkl", cave)]).unwrap_err();
    assert!(message.to_string().contains("`--level Cave`"));
    Ok(())
}
