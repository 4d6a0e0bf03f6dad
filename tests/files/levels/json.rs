//! Maps in JSON, old and new, beside the same map in XML.

use tickframe::prelude::*;
use tickframe::{MapOptions, Result, Rng};

use super::{cell, open_as};
use crate::maps::*;
use crate::mutation;

const XML: &str = r##"<map orientation="orthogonal" width="3" height="2" tilewidth="4" tileheight="4" backgroundcolor="#102030">
<properties><property name="title" value="a &lt;cave&gt; &amp; more"/></properties>
<tileset firstgid="1" name="sheet" tilewidth="4" tileheight="4"><image source="sheet.png" trans="000080"/>
  <tile id="1"><properties><property name="bodyType" value="static"/><property name="glow" type="color" value="#80ff0000"/></properties></tile>
  <tile id="2"><objectgroup><object><polygon points="0,4 4,0 4,4"/></object></objectgroup>
    <animation><frame tileid="5" duration="100"/><frame tileid="6" duration="100"/></animation></tile>
</tileset>
<layer name="ground" width="3" height="2"><data encoding="csv">1,0,2147483652,2,2,3</data></layer>
<group><imagelayer name="haze" opacity="0.25"><image source="sheet.png"/></imagelayer></group>
<objectgroup name="things">
  <object name="ball" type="toy" x="4" y="0" width="2" height="2"><properties><property name="bodyType" value="dynamic"/><property name="density" value="2.5"/></properties><ellipse/></object>
  <object gid="9" x="0" y="4"/>
</objectgroup></map>"##;

const NEW: &str = r##"{"height": 2, "infinite": false, "backgroundcolor": "#102030",
"layers": [
  {"data": [1, 0, 2147483652, 2, 2, 3], "height": 2, "name": "ground", "opacity": 1, "type": "tilelayer", "visible": true, "width": 3, "x": 0, "y": 0},
  {"type": "group", "layers": [{"image": "sheet.png", "name": "haze", "opacity": 0.25, "type": "imagelayer"}]},
  {"name": "things", "type": "objectgroup", "draworder": "topdown", "objects": [
    {"class": "toy", "ellipse": true, "height": 2, "name": "ball", "width": 2, "x": 4, "y": 0, "properties": [
      {"name": "bodyType", "type": "string", "value": "dynamic"}, {"name": "density", "type": "float", "value": 2.5}]},
    {"gid": 9, "height": 4, "name": "", "rotation": 0, "type": "", "visible": true, "width": 4, "x": 0, "y": 4}]}],
"orientation": "orthogonal", "properties": [{"name": "title", "type": "string", "value": "a <cave> & more"}],
"tiledversion": "1.10.2", "tileheight": 4,
"tilesets": [{"firstgid": 1, "image": "sheet.png", "name": "sheet", "tileheight": 4, "tilewidth": 4, "transparentcolor": "#000080", "tiles": [
  {"id": 1, "properties": [{"name": "bodyType", "type": "string", "value": "static"}, {"name": "glow", "type": "color", "value": "#80ff0000"}]},
  {"id": 2, "animation": [{"duration": 100, "tileid": 5}, {"duration": 100, "tileid": 6}],
   "objectgroup": {"type": "objectgroup", "objects": [{"polygon": [{"x": 0, "y": 4}, {"x": 4, "y": 0}, {"x": 4, "y": 4}]}]}}]}],
"tilewidth": 4, "type": "map", "version": "1.10", "width": 3}"##;

/// Before Tiled 1.2.
const OLD: &str = r##"{"height": 2, "backgroundcolor": "#102030",
"layers": [
  {"data": [1, 0, 2147483652, 2, 2, 3], "height": 2, "name": "ground", "type": "tilelayer", "width": 3, "x": 0, "y": 0},
  {"type": "group", "layers": [{"image": "sheet.png", "name": "haze", "opacity": 0.25, "type": "imagelayer", "width": 3, "height": 2}]},
  {"name": "things", "type": "objectgroup", "width": 3, "height": 2, "objects": [
    {"type": "toy", "ellipse": true, "height": 2, "name": "ball", "width": 2, "x": 4, "y": 0, "properties": {"bodyType": "dynamic", "density": "2.5"}},
    {"gid": 9, "height": 0, "name": "", "properties": {}, "type": "", "width": 0, "x": 0, "y": 4}]}],
"orientation": "orthogonal", "properties": {"title": "a <cave> & more"}, "tileheight": 4,
"tilesets": [{"firstgid": 1, "image": "sheet.png", "name": "sheet", "tileheight": 4, "tilewidth": 4, "transparentcolor": "#000080", "properties": {},
  "tileproperties": {"1": {"bodyType": "static", "glow": "#80ff0000"}}, "tilepropertytypes": {"1": {"glow": "color"}},
  "tiles": {"0": {"terrain": [0, 0, 0, 0]}, "2": {"animation": [{"duration": 100, "tileid": 5}, {"duration": 100, "tileid": 6}],
   "objectgroup": {"objects": [{"polygon": [{"x": 0, "y": 4}, {"x": 4, "y": 0}, {"x": 4, "y": 4}]}]}}}}],
"tilewidth": 4, "version": 1, "width": 3}"##;

const CELLS: &str = r#""data": [1, 0, 2147483652, 2, 2, 3]"#;

fn read(text: &str) -> Result<Map> {
    open_as(&MapOptions::new(), text)
}

#[track_caller]
fn assert_is_the_xml_map(text: &str) {
    let facts = |map: &Map| {
        let (world, class) = (map.world(), map.object("ball").unwrap().class());
        let glow = world
            .tile("ground", cell(0, 1))
            .unwrap()
            .unwrap()
            .property("glow");
        format!(
            "{:?} {class} {glow:?} {}",
            map.property("title"),
            world.to_json()
        )
    };
    let (map, expected) = (read(text).unwrap(), read(XML).unwrap());
    assert!(Map::is_map(text.as_bytes()) && map.warnings().is_empty());
    assert_eq!(facts(&map), facts(&expected));
    let picture = Picture::of(&expected);
    Picture::of(&map).assert_is(|x, y| picture.at(x, y));
}

#[test]
fn old_and_new_json_give_the_world_and_the_picture_of_the_xml() {
    assert_is_the_xml_map(NEW);
    assert_is_the_xml_map(OLD);
    assert!(!Map::is_map(br#"{"bodies": [{"name": "tilewidth"}]}"#));
}

#[test]
fn its_cells_may_be_packed_or_in_chunks() {
    for format in ["base64", "gzip", "zlib", "zstd"] {
        let (_, packed) = encode(format, &[1, 0, FLIP_H | 4, 2, 2, 3]);
        let compression = format.trim_start_matches("base64");
        let how = format!(r#""encoding": "base64", "compression": "{compression}""#);
        // Tiled escapes every slash.
        let data = format!(r#""data": "{}""#, packed.replace('/', r"\/"));
        assert_is_the_xml_map(&NEW.replace(CELLS, &format!("{how}, {data}")));
        let chunks =
            format!(r#"{how}, "chunks": [{{{data}, "x": 0, "y": 0, "width": 3, "height": 2}}]"#);
        assert_is_the_xml_map(&NEW.replace(CELLS, &chunks));
    }
}

#[test]
fn it_may_be_edited_by_hand() {
    let edited = (NEW.replace("\"layers\": [\n", "\"Layers\": [ // back to front\r\n"))
        .replace("\"width\": 3}", "\"width\": \"3\", \"renderorder\": null,}");
    assert_is_the_xml_map(&format!("\u{feff}/* level 1 */ {edited}"));
}

#[test]
fn a_colour_and_a_file_in_a_class_are_as_in_xml() {
    let xml = r##"<template><object name="a"><properties><property name="lamp" type="class"><properties>
        <property name="glow" type="color" value="#80ff0000"/>
        <property name="hum" type="file" value="../sounds/hum.ogg"/>
        <property name="label" value="No. 5"/>
        <property name="shade" type="class"><properties><property name="picture" type="file" value="a.PNG"/></properties></property>
        </properties></property></properties></object></template>"##;
    let json = r##"{"object": {"name": "a", "properties": [{"name": "lamp", "type": "class", "value":
        {"glow": "#80ff0000", "hum": "../sounds/hum.ogg", "label": "No. 5", "shade": {"picture": "a.PNG"}}}]}}"##;
    let level = tmx(
        1,
        1,
        "",
        r#"<objectgroup><object template="kit/a"/></objectgroup>"#,
    );
    for template in [xml, json] {
        let map = open_with(&level, &[("kit/a", template.as_bytes())]).unwrap();
        let members = ["glow", "hum", "label", "shade.picture"];
        let values = members.map(|it| map.object("a").unwrap().property(&format!("lamp.{it}")));
        let expected = ["#ff000080", "sounds/hum.ogg", "No. 5", "kit/a.PNG"];
        assert_eq!(values, expected.map(Some));
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    let cases = [
        (
            "\"opacity\": 0.25",
            "\"opacity\": 25",
            "line 4, column 32: the opacity",
        ),
        (
            "\"x\": 4, \"y\": 0, \"prop",
            "\"x\": [4], \"y\": 0, \"prop",
            "line 6, column 85: \"x\" cannot be [4]",
        ),
        (
            "2, 2, 3]",
            "2, 2]",
            "line 3, column 12: the tile data holds 5 tiles",
        ),
        ("2, 2, 3]", "2, 2, -3]", "\"-3\" in the tile data"),
        ("\"tilelayer\"", "\"tiles\"", "a layer's type must be"),
        (CELLS, "\"cells\": []", "the key \"data\" is missing"),
        ("\"infinite\"", "\"height\"", "\"height\" is given twice"),
        ("\"map\"", "\"tileset\"", "not a Tiled map, but a tileset"),
        ("\"width\": 3}", "\"width\": 3", "cut off"),
    ];
    for (old, new, expected) in cases {
        let message = read(&NEW.replacen(old, new, 1)).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn it_has_the_limits_of_a_map_in_xml() {
    let with = |layers: &str| {
        let size = r#""width": 1000, "height": 1000, "tilewidth": 4, "tileheight": 4"#;
        read(&format!(
            r#"{{"orientation": "orthogonal", {size}, "layers": [{layers}]}}"#
        ))
    };
    let cells = format!(
        r#"{{"type": "tilelayer", "data": [{}0]}},"#,
        "0,".repeat(999_999)
    );
    with(&cells.repeat(2)).unwrap();
    let objects = |count| {
        format!(
            r#"{{"type": "objectgroup", "objects": [{}]}}"#,
            "{},".repeat(count)
        )
    };
    let nested = |depth| r#"{"type": "group", "layers": ["#.repeat(depth) + &"]}".repeat(depth);
    with(&nested(64)).unwrap();
    for (layers, limit) in [
        (objects(100_001), "limit of 100000 objects"),
        (objects(500_001), "limit of 500000 elements"),
        (nested(65), "limit of 64 levels"),
        (nested(100_000), "the limit of"),
    ] {
        let message = with(&layers).unwrap_err().to_string();
        assert!(message.contains(limit), "{message}");
    }
}

#[test]
fn no_mutation_of_a_json_map_causes_a_panic_or_a_hang() {
    let words = "0,-1,1e-30,0.5,999,65536,15999999,4294967295,1e99,null,true,[],{},\"\",\"<\"";
    let words = Vec::from_iter(words.split(','));
    let text = r#"{"text": {"text": "a b", "pixelsize": 3, "wrap": true, "valign": "center"}, "width": 9}, {"gid""#;
    let originals = [NEW.replace(r#"{"gid""#, text), OLD.to_owned()];
    let (mut opened, mut refused) = (0, 0);
    for seed in 0..3000 {
        let original = originals[seed as usize % 2].as_bytes();
        let mutant = mutation::mutate(original, &words, &mut Rng::new(seed));
        let options = MapOptions::new().solid("ground").editable(seed % 3 == 0);
        let Ok(map) = open_as(&options, &String::from_utf8_lossy(&mutant)) else {
            refused += 1;
            continue;
        };
        opened += 1;
        let mut simulation = Simulation::new(map.world(), ());
        // Either may fail with an error.
        simulation
            .world_mut()
            .set_tile("ground", cell(1, 1), None)
            .ok();
        simulation.step(&[]).ok();
        Picture::take(&mut simulation, (16, 16));
    }
    assert!(opened > 300 && refused > 300, "{opened}, {refused}");
}
