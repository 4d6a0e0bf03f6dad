//! Walls that a map marks by a name or a property of its own.

use tickframe::prelude::*;
use tickframe::{LayerKind, MapOptions};

use super::{cell, is_solid, open_as};
use crate::maps::*;

/// Cell 0 is a marked tile, 1 is in a marked layer, 2 a marked object, and 3 and 4 are neither.
fn level() -> String {
    let tiles = format!(
        r#"<tile id="0">{}</tile><tile id="1">{}</tile><tile id="2">{}</tile>"#,
        properties("Collides=TRUE"),
        properties("collides=false"),
        properties("bodyType=none")
    );
    let objects = r#"<group name="Level's walls"><objectgroup><object x="8" width="4" height="4"/>
        <object x="14" y="2"><point/></object></objectgroup></group>"#;
    let content = tileset("", &tiles)
        + &layer(r#"name="ground""#, &[1, 0, 0, 2, 0])
        + &layer(r#"name="Collision" visible="0""#, &[0, 9, 0, 0, 3])
        + objects;
    tmx(5, 1, "", &content)
}

fn solid_cells(names: &[&str]) -> (Vec<i32>, Vec<String>) {
    let options = names
        .iter()
        .copied()
        .fold(MapOptions::new(), MapOptions::solid);
    let map = open_as(&options, &level()).unwrap();
    let world = map.world();
    let cells = (0..5).filter(|x| is_solid(&world, cell(*x, 0)));
    (cells.collect(), map.warnings().to_vec())
}

#[test]
fn marks_make_nothing_solid_by_themselves_but_each_gets_the_line_that_would() {
    let (cells, warnings) = solid_cells(&[]);
    assert!(cells.is_empty() && open(&level()).world().body_count() == 0);
    let lines = [
        "--solid collides",
        "--solid Collision",
        r"--solid 'Level'\''s walls'",
        "nothing in the map is solid",
    ];
    assert_eq!(warnings.len(), lines.len(), "{warnings:?}");
    for (warning, line) in warnings.iter().zip(lines) {
        assert!(warning.contains(line), "{warning}");
    }
}

#[test]
fn a_name_makes_a_property_a_tile_layer_or_an_object_layer_solid_in_any_case() {
    assert_eq!(solid_cells(&["COLLIDES"]).0, [0]);
    assert_eq!(solid_cells(&["collision"]).0, [1]);
    let all = solid_cells(&["collides", "collision", "level's WALLS"]);
    assert_eq!(all, (vec![0, 1, 2], vec![]));
}

#[test]
fn a_name_that_marks_nothing_gets_a_warning() {
    let (_, warnings) = solid_cells(&["colision"]);
    let expected = "\"colision\" makes nothing solid";
    assert!(warnings.iter().any(|it| it.starts_with(expected)));
}

#[test]
fn a_map_with_nothing_solid_says_so_and_lists_the_layers_that_could_be() {
    let warnings = |options: MapOptions, ball: &str| {
        let content = format!(
            r#"{}{}<objectgroup name="no go"><object width="4" height="4"/></objectgroup>
            <objectgroup name="marks"><object><point/></object>{ball}</objectgroup>"#,
            tileset("", ""),
            layer(r#"name="floor""#, &[1])
        );
        let map = open_as(&options, &tmx(1, 1, "", &content)).unwrap();
        map.warnings().join("\n")
    };
    let plain = warnings(MapOptions::new(), "");
    assert!(plain.starts_with("nothing in the map is solid;"), "{plain}");
    assert!(plain.ends_with("one of: floor, 'no go'"), "{plain}");
    let own = properties("bodyType=dynamic");
    let ball = format!(r#"<object width="2" height="2">{own}</object>"#);
    assert!(warnings(MapOptions::new(), &ball).contains("but its dynamic bodies"));
    assert_eq!(warnings(MapOptions::new().solid("no go"), &ball), "");
}

#[test]
fn layers_are_listed_from_the_bottom_up_with_their_groups() {
    let map = open(&level());
    let layers = map
        .layers()
        .map(|it| (it.name(), it.kind(), it.is_visible()));
    let expected = [
        ("ground", LayerKind::Tiles, true),
        ("Collision", LayerKind::Tiles, false),
        ("Level's walls", LayerKind::Group, true),
        ("", LayerKind::Objects, true),
    ];
    assert_eq!(Vec::from_iter(layers), expected);
    assert_eq!(map.levels().count(), 0);
}

#[test]
fn walls_that_are_solid_already_get_no_warning() {
    let walls = format!(
        r#"<layer name="walls">{}{}</layer>"#,
        properties("bodyType=static"),
        data("csv", &[1])
    );
    let map: Map = open(&tmx(1, 1, "", &(tileset("", "") + &walls)));
    assert!(map.warnings().is_empty());
}
