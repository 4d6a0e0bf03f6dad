//! Entities as objects, and their fields as properties.

use serde_json::json;
use tickframe::prelude::*;
use tickframe::{MapOptions, Result};

use super::{open, open_with};
use crate::levels::{cell, is_solid};
use crate::projects::*;

#[test]
fn an_entity_lies_by_its_pivot_its_layers_offset_and_its_level() {
    let hero = entity("Hero", [8, 12, 4, 8], Vec::new());
    let layer = things(vec![with(hero, json!({"__pivot": [0.5, 1]}))]);
    let layer = with(layer, json!({"__pxTotalOffsetX": 2}));
    let map = open(&project(vec![level(
        "Cave",
        [-40, 21, 16, 16],
        vec![layer],
    )]));
    let hero = map.object("Hero").unwrap();
    assert_eq!(
        (hero.position(), hero.size()),
        (vec2(-7.5, -7.25), vec2(1.0, 2.0))
    );
    assert_eq!(
        (hero.class(), hero.layer(), hero.level()),
        ("Hero", "Things", "Cave")
    );
    assert_eq!(hero.body(), None);
}

#[test]
fn fields_of_every_type_are_read_as_text() {
    let fields = vec![
        field("life", "Int", json!(10)),
        field("speed", "Float", json!(4.75)),
        field("locked", "Bool", json!(true)),
        field("note", "Multilines", json!("one \"two\"\nthree")),
        field("tint", "Color", json!("#FF8000")),
        field("sound", "FilePath", json!("sounds/hum.ogg")),
        field("loot", "Array<LocalEnum.Item>", json!(["Bow", null, "Gem"])),
        field("unset", "String", json!(null)),
        field(
            "icon",
            "Tile",
            json!({"tilesetUid": 9, "x": 4, "y": 8, "w": 4, "h": 4}),
        ),
        field(
            "patrol",
            "Array<Point>",
            json!([{"cx": 0, "cy": 1}, {"cx": 3, "cy": 1}]),
        ),
        field(
            "opens",
            "EntityRef",
            json!({"entityIid": "iid-Door", "levelIid": "iid-B"}),
        ),
    ];
    let guard = with(
        entity("Guard", [4, 4, 4, 4], fields),
        json!({"__tags": ["enemy"]}),
    );
    let door = entity("Door", [0, 0, 4, 8], Vec::new());
    let map = open(&project(vec![
        level("A", [40, 0, 16, 16], vec![things(vec![guard])]),
        level("B", [0, 0, 16, 16], vec![things(vec![door])]),
    ]));
    let guard = map.object("Guard").unwrap();
    for (name, value) in [
        ("life", "10"),
        ("speed", "4.75"),
        ("locked", "true"),
        ("note", "one \"two\"\nthree"),
        ("sound", "sounds/hum.ogg"),
        ("loot.2", "Gem"),
        ("icon.y", "8"),
        ("patrol.1.cx", "3"),
        ("patrol.1.x", "13.5"),
        ("patrol.1.y", "-1.5"),
        ("opens.levelIid", "iid-B"),
        ("enemy", "true"),
    ] {
        assert_eq!(guard.property(name), Some(value), "{name}");
    }
    assert_eq!(
        (guard.property("unset"), guard.property("loot.1")),
        (None, None)
    );
    let tint: Color = guard.property("tint").unwrap().parse().unwrap();
    assert_eq!(tint, Color::hex(0xff8000));
    assert_eq!(guard.points(), [cell(10, 1), cell(13, 1)]);
    let door = map
        .referenced_object(guard.property("opens").unwrap())
        .unwrap();
    assert_eq!((door.name(), door.level()), ("Door", "B"));
}

#[test]
fn fields_and_tags_make_an_entity_a_body_of_its_shape() -> Result<()> {
    let fields = vec![
        field("BodyType", "LocalEnum.BodyType", json!("Dynamic")),
        field("density", "Float", json!(3)),
    ];
    let entities = vec![
        entity("Ball", [0, 0, 8, 8], fields),
        with(
            entity("Goal", [12, 0, 4, 4], Vec::new()),
            json!({"__tags": ["sensor"]}),
        ),
        entity("Start", [20, 0, 4, 4], Vec::new()),
    ];
    let mut project = project(vec![level("A", [0, 0, 32, 8], vec![things(entities)])]);
    project["defs"]["entities"][0]["renderMode"] = json!("Ellipse");
    let map = open_with(&MapOptions::new().solid("goal"), &project);
    let world = map.world();
    let body = |name| world.body(map.object(name).unwrap().body().unwrap());
    assert!((body("Ball")?.mass() - 3.0 * std::f32::consts::PI).abs() < 1e-4);
    assert!(body("Goal")?.colliders()[0].material().sensor);
    assert!(!is_solid(&world, cell(5, 0)));
    Ok(())
}
