//! A map's files: finding them, and refusing the bad ones by name, without a panic or a hang.

use std::fs;

use crate::maps::*;
use tickframe::{Map, Rng, Simulation};

#[track_caller]
fn assert_refused_with(map: &str, others: &[(&str, &[u8])], expected: &str) {
    let message = open_with(map, others).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[track_caller]
fn assert_refused(content: &str, expected: &str) {
    assert_refused_with(&tmx(2, 1, "", &(tileset("", "") + content)), &[], expected);
}

fn objects(content: &str) -> String {
    format!(r#"<objectgroup name="things">{content}</objectgroup>"#)
}

#[test]
fn a_map_opens_from_its_own_list_of_files_after_they_are_deleted() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("mes cartes é");
    fs::create_dir(&folder).unwrap();
    let content = r#"<tileset firstgid="1" source="../set.tsx"/>"#.to_owned() + &layer("", &[6]);
    fs::write(folder.join("Level.TMX"), tmx(1, 1, "", &content)).unwrap();
    fs::write(root.path().join("set.tsx"), tileset("", "")).unwrap();

    let message = Map::open(folder.join("Level.TMX")).unwrap_err().to_string();
    let tried = folder.join("../sheet.png");
    assert!(
        message.contains(&format!("{}: no such file", tried.display())),
        "{message}"
    );

    fs::write(root.path().join("sheet.png"), png(16, 16, texel)).unwrap();
    let map = Map::open(folder.join("Level.TMX")).unwrap();
    root.close().unwrap();
    let names: Vec<&str> = map.files().map(|(name, _)| name).collect();
    assert_eq!(names, ["Level.TMX", "../set.tsx", "../sheet.png"]);
    Picture::of(&Map::from_files(map.files()).unwrap()).assert_is(|x, y| tile_pixel(6, x, y));
}

#[test]
fn byte_order_marks_line_ends_and_comments_change_nothing() {
    let clean = tmx(2, 1, "", &(tileset("", "") + &layer("", &[3, 9])));
    let utf16 = "\u{feff}".encode_utf16().chain(clean.encode_utf16());
    let variants = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        clean
            .replace("3,9", "\n3,<!-- a note -->\n<![CDATA[9]]>,\n")
            .into_bytes(),
        utf16.flat_map(u16::to_le_bytes).collect(),
    ];
    for bytes in variants {
        let map = Map::from_files([("a.tmx", bytes), ("sheet.png", png(16, 16, texel))]).unwrap();
        Picture::of(&map).assert_is(|x, y| tile_pixel([3, 9][x as usize / 4], x, y));
    }
}

#[test]
fn what_is_not_drawn_gets_one_warning_that_names_it() {
    let content = tileset("", "<wangsets><wangset/></wangsets>")
        + &layer(r#"name="glow" mode="multiply""#, &[1])
        + "<lightlayer/><lightlayer/>";
    let map = open(&tmx(1, 1, "", &content));
    let expected = [
        "<lightlayer> in <map> is not known, and is left out",
        r#"layer "glow": the blend mode "multiply" is drawn as "normal""#,
        "nothing in the map is solid; to make walls, give `--solid` or `MapOptions::solid` one of: glow",
    ];
    assert_eq!(map.warnings(), expected);
}

#[test]
fn the_editors_own_tiles_for_automapping_rules_are_blank_with_a_warning() {
    let content = tileset("", "")
        + r#"<tileset firstgid="17" source=":/automap-tiles.tsx"/>"#
        + &layer("", &[6, 6])
        + &layer("", &[17, 21]);
    let text = tmx(2, 1, "", &content);
    let sheet = png(16, 16, texel);
    let files = [("a/rules.tmx", text.as_bytes()), ("a/sheet.png", &sheet)];
    let map = Map::from_files(files).unwrap();
    assert_eq!(
        map.warnings(),
        ["the tiles for automapping rules are not drawn"]
    );
    let reopened = Map::from_files(map.files()).unwrap();
    Picture::of(&reopened).assert_is(|x, y| tile_pixel(6, x % 4, y));
}

#[test]
fn what_is_not_an_orthogonal_map_is_refused_by_name() {
    let clean = tmx(1, 1, "", "<group/>");
    for other in ["isometric", "staggered", "hexagonal", "oblique"] {
        assert_refused_with(&clean.replace("orthogonal", other), &[], other);
    }
    assert_refused_with(r#"{"bodies": []}"#, &[], "not a Tiled map, but a scene");
    assert_refused_with(" \n", &[], "level.tmx: the file is empty");
    assert_refused_with("P6 1 1", &[], "not XML");
    assert_refused_with(
        &tileset("", ""),
        &[],
        "not a Tiled map: it holds a <tileset>",
    );
    for end in clean.find("<map").unwrap()..clean.len() - 1 {
        assert!(open_with(&clean[..end], &[]).is_err(), "{}", &clean[..end]);
    }
    assert_refused_with(clean.trim_end_matches("</map>"), &[], "cut off");
    assert!(Map::from_files([("", ""); 0]).is_err());
}

#[test]
fn a_bad_value_is_refused_with_its_place() {
    let place = r#"level.tmx: line 4, column 3: the x of <object> must be a number from"#;
    assert_refused(&objects("\n  <object x=\"NaN\"/>"), place);
    assert_refused(r#"<layer opacity="2"/>"#, "opacity");
    assert_refused(r#"<layer tintcolor="red"/>"#, "#rrggbb");
    assert_refused(
        &objects(r#"<object><polygon points="0,0 inf,1"/></object>"#),
        "points",
    );
    assert_refused(
        r#"<layer><data encoding="base64" compression="lzma"/></layer>"#,
        "lzma",
    );
    assert_refused(
        r#"<layer><data encoding="base64">!</data></layer>"#,
        "not valid base64",
    );
    assert_refused(
        r#"<layer><data encoding="csv">1,x</data></layer>"#,
        r#""x" in the tile data"#,
    );
    assert_refused(
        r#"<layer><data><chunk x="2147483647" y="0" width="1" height="1"/></data></layer>"#,
        "x of <chunk>",
    );
    assert_refused(
        r#"<tileset firstgid="99"><image source="sheet.png"/></tileset>"#,
        "tilewidth",
    );
    assert_refused(
        &properties("pixelsPerMeter=0"),
        "pixelsPerMeter must be positive",
    );
    let clean = tmx(1, 1, "", "");
    assert_refused_with(
        &clean.replace(r#"tilewidth="4""#, r#"tilewidth="0""#),
        &[],
        "tilewidth",
    );
    assert_refused_with(
        &clean.replace(r#" height="1""#, ""),
        &[],
        "<map> has no height",
    );
}

#[test]
fn tile_data_of_the_wrong_length_is_refused_in_every_encoding() {
    for format in FORMATS {
        let layer = |gids| format!("<layer>{}</layer>", data(format, gids));
        assert_refused(&layer(&[1]), "holds 1 tiles, but must hold 2 by 1");
        assert_refused(&layer(&[1; 100_000]), "holds more than 2 tiles");
    }
}

#[test]
fn a_tile_that_no_tileset_has_is_refused_with_its_place() {
    let expected = r#"layer "a": column 1, row 0: gid 17: the tileset "sheet" has no tile 16"#;
    assert_refused(&layer(r#"name="a""#, &[1, 17]), expected);
    assert_refused(
        &objects(r#"<object id="4" gid="99"/>"#),
        "object 4: the tileset",
    );
    assert_refused_with(
        &tmx(1, 1, "", &layer("", &[1])),
        &[],
        "tile 1 is in no tileset",
    );
    assert_refused_with(
        &tmx(1, 1, "", &objects(r#"<object gid="1"/>"#)),
        &[],
        "in no tileset",
    );
}

#[test]
fn a_bad_physics_property_is_refused_with_its_object() {
    let cases = [
        ("bodyType=dinamic", "bodyType must be one of static"),
        ("bodyType=dynamic density=0", "density must be positive"),
        (
            "bodyType=static friction=0,5",
            "friction must be a finite number",
        ),
        ("bodyType=static restitution=-1", "restitution must be from"),
        ("bodyType=static sensor=maybe", "sensor must be one of true"),
        (
            "BodyType=static bodyType=dynamic",
            r#""BodyType" and "bodyType" have different values"#,
        ),
    ];
    for (own, expected) in cases {
        let object = format!(
            r#"<object id="4" name="box" width="4" height="4">{}</object>"#,
            properties(own)
        );
        assert_refused(
            &objects(&object),
            &format!(r#"layer "things": object 4 "box": {expected}"#),
        );
    }
    let point = format!(
        "<object>{}<point/></object>",
        properties("bodyType=dynamic")
    );
    assert_refused(&objects(&point), "a point has no area");
}

#[test]
fn a_missing_or_unusable_file_is_named() {
    assert_refused(
        r#"<tileset firstgid="99" source="art/gone.tsx"/>"#,
        "art/gone.tsx",
    );
    assert_refused(
        &objects(r#"<object template="gone.tx"/>"#),
        "the template \"gone.tx\"",
    );
    let map = tmx(1, 1, "", r#"<imagelayer><image source="a"/></imagelayer>"#);
    assert_refused_with(&map, &[("a", b"RIFF....WEBP")], "is WebP; save it as PNG");
    assert_refused_with(
        &map,
        &[("a", &png(16, 16, texel)[..60])],
        "a: the PNG is cut off",
    );
}

#[test]
fn templates_that_refer_in_a_cycle_or_a_long_chain_are_refused() {
    let link = |to: usize| format!(r#"<template><object template="{to}"/></template>"#);
    let map = tmx(1, 1, "", &objects(r#"<object template="0"/>"#));
    assert_refused_with(
        &map,
        &[("0", link(1).as_bytes()), ("1", link(0).as_bytes())],
        "cycle",
    );
    let chain = [link(1), link(2), link(3)];
    let files = [0, 1, 2].map(|index| (["0", "1", "2"][index], chain[index].as_bytes()));
    assert_refused_with(&map, &files, "limit of 4 levels");
    assert_refused_with(&map, &[("0", b"<template/>")], "must hold one <object>");
}

#[test]
fn counts_past_their_limits_are_refused() {
    let class = r#"<properties><property name="a" type="class">"#;
    for opening in ["<group>", class, "<unknown>"] {
        assert_refused(&opening.repeat(100_000), "limit of 64 levels");
    }
    assert_refused(&"<group/>".repeat(4097), "limit of 4096 layers");
    assert_refused(&tileset("", "").repeat(1024), "limit of 1024 tilesets");
    assert_refused(
        &objects(&"<object/>".repeat(100_001)),
        "limit of 100000 objects",
    );
    assert_refused(&"<grid/>".repeat(500_000), "limit of 500000 elements");
    assert_refused(r#"<layer width="65537"/>"#, "from 0 to 65536");
    assert_refused(
        r#"<layer width="9000" height="9000"><data/></layer>"#,
        "limit of 67108864 cells",
    );

    let dot = |index: i32| {
        let (x, y) = (index % 300 * 16, index / 300 * 16);
        format!(r#"<chunk x="{x}" y="{y}" width="1" height="1">1</chunk>"#)
    };
    let dots: String = (0..65_537).map(dot).collect();
    assert_refused(
        &format!(r#"<layer><data encoding="csv">{dots}</data></layer>"#),
        "limit of 65536 blocks",
    );

    let frames = r#"<frame tileid="0" duration="1"/>"#.repeat(4097);
    let set = tileset(
        "",
        &format!(r#"<tile id="0"><animation>{frames}</animation></tile>"#),
    );
    assert_refused_with(
        &tmx(1, 1, "", &(set + &layer("", &[1]))),
        &[],
        "limit of 4096 frames",
    );
}

#[test]
fn what_multiplies_is_counted_for_every_use() {
    let template = format!(
        r#"<template><object name="{}"/></template>"#,
        "a".repeat(1 << 20)
    );
    let map = tmx(1, 1, "", &objects(&r#"<object template="a"/>"#.repeat(40)));
    assert_refused_with(&map, &[("a", template.as_bytes())], "bytes of attributes");

    let filled = |shapes: String| {
        let set = tileset(
            "",
            &format!(r#"<tile id="0"><objectgroup>{shapes}</objectgroup></tile>"#),
        );
        tmx(100, 100, "", &(set + &layer("", &[1; 10_000])))
    };
    let circle = r#"<object width="1" height="1"><ellipse/></object>"#;
    assert_refused_with(&filled(circle.repeat(51)), &[], "limit of 500000 colliders");
    let line = format!(
        r#"<object><polyline points="{}"/></object>"#,
        "0,0 1,1 ".repeat(51)
    );
    assert_refused_with(&filled(line), &[], "limit of 1000000 corners");
    let dots = r#"<object width="1" height="1"/><object x="2" width="1" height="1"/>"#;
    assert_refused_with(
        &filled(dots.repeat(200)),
        &[],
        "limit of 2000000 collision shapes",
    );

    let stacked = r#"<object width="4" height="4"/>"#.repeat(1000);
    assert_refused(
        &objects(&(properties("bodyType=dynamic") + &stacked)),
        "too many bodies overlap",
    );
}

#[test]
fn sizes_past_their_limits_are_refused_before_anything_is_decoded() {
    let header = |side: u16| {
        let encoder = gif::Encoder::new(Vec::new(), side, side, &[0; 6]);
        let mut encoder = encoder.unwrap();
        encoder
            .write_frame(&gif::Frame::from_indexed_pixels(1, 1, [0], None))
            .unwrap();
        encoder.into_inner().unwrap()
    };
    let layers =
        ["a", "b", "c"].map(|name| format!(r#"<imagelayer><image source="{name}"/></imagelayer>"#));
    let map = tmx(1, 1, "", &layers.concat());
    assert_refused_with(
        &map,
        &[("a", &header(20_000))],
        "image width must be from 1 to 16384",
    );
    let large = header(8192);
    assert_refused_with(
        &map,
        &[("a", &large), ("b", &large), ("c", &large)],
        "pixels in all its images",
    );

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.tmx");
    fs::File::create(&path).unwrap().set_len(65 << 20).unwrap();
    assert!(Map::open(path).unwrap_err().to_string().contains("64 MB"));

    let map = tmx(1, 1, "", r#"<tileset firstgid="1" source="a"/>"#);
    let json = format!(r#"{{"tiles": [{}]}}"#, "{},".repeat(500_000));
    assert_refused_with(&map, &[("a", json.as_bytes())], "limit of 500000 elements");
}

fn varied_files() -> Vec<(&'static str, Vec<u8>)> {
    let shapes = r#"<objectgroup><object x="1" width="3" height="2"/><object width="3" height="2" rotation="20"><ellipse/></object>
        <object><polygon points="0,0 4,0 2,3"/></object></objectgroup>"#;
    let tiles = format!(
        r#"<tileoffset x="1" y="2"/><tile id="0">{}{shapes}<animation><frame tileid="1" duration="10"/>
           <frame tileid="2" duration="0"/></animation></tile>"#,
        properties("friction=0.3")
    );
    let mut content =
        properties("pixelsPerMeter=4") + &tileset(r#"margin="0" spacing="0""#, &tiles);
    content += r#"<tileset firstgid="20" source="set.tsj"/>"#;
    for format in FORMATS {
        content += &format!(
            r#"<layer offsetx="1" parallaxy="1">{}</layer>"#,
            data(format, &[1, 0, FLIP_D | 1, 20])
        );
    }
    content += r#"<layer><data encoding="csv"><chunk x="-3" y="5" width="2" height="1">1,2</chunk></data></layer>"#;
    content += &objects(
        r#"<object template="a.tx" x="3" y="-9" rotation="5"/><object gid="20" width="3" height="7"/>"#,
    );
    for (name, _) in other_formats() {
        content += &format!(
            r#"<group opacity="0.5"><imagelayer repeatx="1"><image source="{name}"/></imagelayer></group>"#
        );
    }
    let json = r#"{"tiles": [{"id": 0, "image": "sheet.png", "x": 2, "width": 5, "objectgroup":
        {"objects": [{"x": 1, "polyline": [{"x": 0, "y": 0}, {"x": 3, "y": 1}]}]}}]}"#;
    let template = format!(
        r#"<template><object width="4" height="2">{}<capsule/></object></template>"#,
        properties("bodyType=dynamic density=2")
    );
    let mut files = vec![
        (
            "level.tmx",
            tmx(2, 2, r#"parallaxoriginx="3""#, &content).into_bytes(),
        ),
        ("set.tsj", json.into()),
        ("a.tx", template.into_bytes()),
        ("sheet.png", png(16, 16, texel)),
    ];
    files.extend(other_formats());
    files
}

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    const NUMBERS: [&str; 10] = [
        "0",
        "-1",
        "1e-30",
        "0.001",
        "999",
        "65536",
        "15999999",
        "4294967295",
        "NaN",
        "",
    ];
    let at = rng.below(bytes.len() as u32) as usize;
    let end = bytes.len().min(at + 1 + rng.below(30) as usize);
    match rng.below(8) {
        0 => drop(bytes.drain(at + 1..end)),
        1 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        _ if !bytes.is_ascii() => bytes[at] = [0, 255, rng.below(256) as u8][rng.below(3) as usize],
        2 => bytes[at] = rng.below(128) as u8,
        _ => {
            let start = at + bytes[at..].iter().position(u8::is_ascii_digit).unwrap_or(0);
            let length = bytes[start..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count();
            bytes.splice(
                start..start + length,
                NUMBERS[rng.below(10) as usize].bytes(),
            );
        }
    }
}

#[test]
fn no_mutation_of_a_maps_files_causes_a_panic_or_a_hang() {
    let clean = varied_files();
    Map::from_files(clean.clone()).unwrap();
    let (mut opened, mut refused) = (0, 0);
    for seed in 0..3000 {
        let mut rng = Rng::new(seed);
        let mut files = clean.clone();
        let index = (rng.below(2) * rng.below(files.len() as u32)) as usize;
        for _ in 0..=rng.below(2) {
            mutate(&mut files[index].1, &mut rng);
        }
        let Ok(map) = Map::from_files(files) else {
            refused += 1;
            continue;
        };
        opened += 1;
        let mut simulation = Simulation::new(map.world(), ());
        // A tick may fail with an error.
        let _ = simulation.step(&[]);
        Picture::take(&mut simulation, (16, 16));
    }
    assert!(
        opened > 300 && refused > 300,
        "{opened} opened, {refused} refused"
    );
}
