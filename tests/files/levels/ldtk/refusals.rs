//! Projects that were edited by hand, are wrong, or are too large.

use serde_json::{Value, json};
use tickframe::prelude::*;
use tickframe::{MapOptions, Rng};

use crate::levels::{cell, open_as};
use crate::maps::Picture;
use crate::mutation;
use crate::projects::*;

/// It has one of everything.
fn varied() -> Value {
    let fields = vec![
        field("bodyType", "String", json!("dynamic")),
        field("path", "Array<Point>", json!([{"cx": 1, "cy": 2}])),
        field("next", "EntityRef", json!({"entityIid": "iid-Crate"})),
    ];
    let look = json!({"__tile": {"tilesetUid": 9, "x": 4, "y": 4, "w": 8, "h": 4}});
    let layers = vec![
        things(vec![with(entity("Crate", [1, 2, 9, 5], fields), look)]),
        with(
            decor(vec![tile(3, [4, 4]), tile(6, [5, 3])]),
            json!({"__pxTotalOffsetX": 1}),
        ),
        painted_ground(&["1.3", "221"], vec![tile(1, [0, 0])]),
    ];
    let background = json!({
        "bgRelPath": "sheet.png", "bgPos": "Cover",
        "__bgPos": {"topLeftPx": [0, 0], "scale": [0.75, 0.75], "cropRect": [0, 2.5, 16, 10.7]},
    });
    let repeated = json!({"bgRelPath": "sheet.png", "bgPos": "Repeat", "bgPivotX": 0.5});
    let mut project = project(vec![
        with(level("A", [0, 0, 12, 8], layers), background),
        with(level("B", [13, 0, 4, 4], vec![ground(&["1"])]), repeated),
    ]);
    let definitions = &mut project["defs"];
    definitions["layers"][DECOR]["parallaxFactorX"] = json!(0.25);
    definitions["entities"][0]["tileRenderMode"] = json!("NineSlice");
    definitions["entities"][0]["nineSliceBorders"] = json!([1, 2, 1, 2]);
    definitions["tilesets"][0]["customData"] = json!([{"tileId": 1, "data": "{\"friction\": 1}"}]);
    definitions["tilesets"][0]["enumTags"] = json!([{"enumValueId": "earth", "tileIds": [1, 3]}]);
    project
}

#[track_caller]
fn assert_refused(text: &str, expected: &str) {
    let message = open_as(&MapOptions::new(), text).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn a_project_may_be_edited_by_hand() {
    let clean = serde_json::to_string_pretty(&varied()).unwrap();
    let edited = (clean.replace('\n', " // note\r\n"))
        .replace("\"pxWid\": 12", "\" PXWID\": 12.0")
        .replace(
            "\"worlds\": []",
            "\"worlds\": [], \"mine\": {\"a\": [1,],},",
        );
    let options = MapOptions::new().solid("earth");
    let [clean, edited] = [clean, format!("\u{feff}{edited}")].map(|text| {
        assert!(Map::is_map(text.as_bytes()));
        open_as(&options, &text).unwrap()
    });
    assert_eq!(edited.world().to_json(), clean.world().to_json());
    let picture = Picture::of(&clean);
    Picture::of(&edited).assert_is(|x, y| picture.at(x, y));
}

#[test]
fn a_fault_is_named_with_its_place() {
    let clean = varied().to_string();
    for (old, new, expected) in [
        ("\"1.5.3\"", "\"0.9.3\"", "save it again with LDtk 1.0"),
        ("\"Free\"", "\"Fre\"", "did you mean \"Free\""),
        (
            "\"pxWid\":12",
            "\"pxWid\":\"12\"",
            "pxWid must be a whole number",
        ),
        (
            "\"pxWid\":12",
            "\"pxWid\":12,\"pxWid\":9",
            "\"pxWid\" is given twice",
        ),
        (
            "\"pxWid\":12",
            "\"width\":12",
            "the key \"pxWid\" is missing",
        ),
        (
            "[1,0,3,",
            "[1,3,",
            "level \"A\": layer \"Ground\": intGridCsv holds 5 values",
        ),
        ("[1,0,3,", "[1,0,0,3,", "holds more than 6 values"),
        (
            "[1,0,3,",
            "[1,0,8,",
            "column 2, row 0: the layer defines no value 8",
        ),
        (
            "\"src\":[12,0]",
            "\"src\":[13,0]",
            "src must be the corner of a tile",
        ),
        ("gridTiles", "gridTile", "did you mean \"gridTiles\""),
        ("\"f\":0", "\"f\":4", "f must be a whole number from 0 to 3"),
        (
            "\"__tilesetDefUid\":9",
            "\"__tilesetDefUid\":8",
            "one of the project's tilesets",
        ),
        (
            "\"__tilesetDefUid\":9",
            "\"__tilesetDefUid\":null",
            "no tileset",
        ),
        (
            "\"layerDefUid\":0",
            "\"layerDefUid\":5",
            "one of the project's layers",
        ),
        (
            "\"defUid\":7",
            "\"defUid\":5",
            "one of the project's entities",
        ),
        ("\"uid\":2", "\"uid\":0", "no other definition has"),
        ("\"relPath\":\"sheet", "\"relPath\":\"gone", "gone.png"),
        ("\"bgRelPath\":\"sheet", "\"bgRelPath\":\"gone", "gone.png"),
        (
            "\"x\":4",
            "\"x\":16",
            "the entity's tile is not in the image",
        ),
        (
            "\"dynamic\"",
            "\"dinamic\"",
            "\"Crate\" in the level \"A\": bodyType must be",
        ),
    ] {
        assert!(clean.contains(old), "{old}");
        assert_refused(&clean.replacen(old, new, 1), expected);
    }
    assert_refused(&clean[..clean.len() / 2], "cut off");
    assert_refused(&project(Vec::new()).to_string(), "has no levels");
    assert!(
        World::from_json(&clean)
            .unwrap_err()
            .to_string()
            .contains("LDtk")
    );

    let stale = clean.replacen("\"t\":3", "\"t\":4", 1);
    let map = open_as(&MapOptions::new(), &stale).unwrap();
    assert!(map.warnings()[0].contains("is drawn by its src"));
}

#[test]
fn counts_past_their_limits_are_refused() {
    let one = |size: i32, layer: Value| project(vec![level("A", [0, 0, size, size], vec![layer])]);
    let refused = |project: Value, limit: &str| assert_refused(&project.to_string(), limit);
    refused(
        project(vec![level("A", [0, 0, 4, 4], Vec::new()); 4097]),
        "limit of 4096 levels",
    );
    refused(
        project(vec![level("A", [16_000_000, 0, 4, 4], Vec::new())]),
        "16000000 pixels",
    );
    refused(
        one(4, decor(vec![tile(0, [0, 0]); 4097])),
        "limit of 4096 layers",
    );
    refused(
        one(
            4,
            with(ground(&["1"]), json!({"__cWid": 9000, "__cHei": 9000})),
        ),
        "limit of 67108864 cells",
    );

    let mut large_tile = one(16_384, decor(vec![tile(0, [0, 0])]));
    large_tile["defs"]["tilesets"][0]["tileGridSize"] = json!(16_384);
    refused(large_tile, "limit of 4194304 tiles");
    let mut repeated = one(1_000_000, things(Vec::new()));
    repeated["levels"][0]["bgRelPath"] = json!("sheet.png");
    repeated["levels"][0]["bgPos"] = json!("Repeat");
    refused(repeated, "limit of 262144 pictures");
    let long = vec![field("list", "Array<Int>", json!(vec![0; 500_000]))];
    refused(
        one(4, things(vec![entity("A", [0; 4], long)])),
        "limit of 500000 elements",
    );
    assert_refused(&format!("{{\"defs\": {}", "[".repeat(100_000)), "nesting");
}

#[test]
fn no_mutation_of_a_project_causes_a_panic_or_a_hang() {
    let words =
        "0,1,-1,2,3,1e-30,0.5,999,65536,15999999,-15999999,4294967295,1e99,null,true,[],{},\"\"";
    let words = Vec::from_iter(words.split(','));
    let original = varied().to_string();
    let (mut opened, mut refused) = (0, 0);
    for seed in 0..3000 {
        let mutant = mutation::mutate(original.as_bytes(), &words, &mut Rng::new(seed));
        let options = MapOptions::new().solid("earth").editable(seed % 3 == 0);
        let Ok(map) = open_as(&options, &String::from_utf8_lossy(&mutant)) else {
            refused += 1;
            continue;
        };
        opened += 1;
        let mut game = Simulation::new(map.world(), ());
        // Each may fail with an error.
        for tile in [map.tile_id("Sheet", 2), map.tile_id("Ground", 2), None] {
            game.world_mut().set_tile("Ground", cell(0, 0), tile).ok();
        }
        game.step(&[]).ok();
        Picture::take(&mut game, (16, 16));
    }
    assert!(opened > 300 && refused > 300, "{opened}, {refused}");
}
