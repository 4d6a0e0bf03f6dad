//! Text objects, and corners in which a map is read as Tiled reads it.

use tickframe::prelude::*;

use super::{cell, is_solid};
use crate::maps::*;

/// The box around what is red in a picture of one text object, which is 80 by 40 pixels.
fn ink(object: &str, style: &str, text: &str) -> Option<Rect> {
    let content = format!(
        r##"<objectgroup><object width="80" height="40" {object}><text color="#ff0000" {style}>{text}</text></object></objectgroup>"##
    );
    let map = open(&tmx(25, 25, "", &content));
    assert!(map.warnings().is_empty());
    let picture = Picture::of(&map);
    let places = (0..100).flat_map(|y| (0..100).map(move |x| (x, y)));
    let red = places.filter(|(x, y)| picture.at(*x, *y) & 0xff00ff < 0xff00a0);
    let dots = red
        .map(|(x, y)| vec2(x as f32, y as f32))
        .map(|it| Rect::new(it, it + 1.0));
    dots.reduce(Rect::union)
}

#[test]
fn a_text_object_is_drawn_in_its_box_as_it_is_aligned_wrapped_and_turned() {
    let is_near = |a: Vec2, b: Vec2| a.distance(b) < 5.0;
    let plain = ink("", "", "HH").unwrap();
    assert!(is_near(plain.min, Vec2::ZERO) && is_near(plain.max, vec2(17.0, 14.0)));
    let middle = ink("", r#"halign="center" valign="center""#, "HH").unwrap();
    assert!(is_near(middle.center(), vec2(40.0, 20.0)));
    let corner = ink("", r#"halign="right" valign="bottom""#, "HH").unwrap();
    assert!(is_near(corner.max, vec2(80.0, 40.0)));
    let large = ink("", r#"pixelsize="32""#, "HH").unwrap();
    assert!(is_near(large.size(), 2.0 * plain.size()));
    let wrapped = ink("", r#"wrap="1""#, "HHHHHH HHHHHH").unwrap();
    assert_eq!(Some(wrapped), ink("", "", "HHHHHH\nHHHHHH"));
    assert!(ink("", "", "  HH").unwrap().min.x > 16.0);
    let turned = ink(r#"x="50" rotation="90""#, "", "HHHH").unwrap();
    assert!(is_near(turned.max, vec2(48.0, 33.0)), "{turned:?}");
    assert_eq!(
        ink("", r#"pixelsize="-1" halign="justify""#, "HH"),
        Some(plain)
    );
    assert_eq!(ink(r#"visible="0""#, "", "HH"), None);
}

#[test]
fn an_image_that_is_missing_or_unreadable_is_only_a_warning_if_nothing_shows_it() {
    let walls = |visible: u8| {
        let own = properties("bodyType=static");
        let content = format!(
            r#"<tileset firstgid="1" tilewidth="4" tileheight="4"><image source="gone.png"/></tileset>
            <tileset firstgid="50"><tile id="0"><image source="art.psd"/></tile></tileset>
            <layer visible="{visible}">{own}{}</layer>"#,
            data("csv", &[0, 7])
        );
        open_with(&tmx(2, 1, "", &content), &[("art.psd", b"8BPS")])
    };
    let map = walls(0).unwrap();
    assert!(is_solid(&map.world(), cell(1, 0)) && !is_solid(&map.world(), cell(0, 0)));
    let [gone, unreadable] = map.warnings() else {
        panic!("{:?}", map.warnings());
    };
    assert!(gone.contains("gone.png") && unreadable.contains("art.psd"));
    assert_eq!(Map::from_files(map.files()).unwrap().warnings().len(), 2);
    assert!(walls(1).unwrap_err().to_string().contains("gone.png"));
}

#[test]
fn a_bad_tile_is_refused_before_any_image_is_decoded() {
    let content = r#"<imagelayer><image source="cut.png"/></imagelayer>"#.to_owned()
        + &tileset("", "")
        + &layer("", &[17]);
    let cut = &png(16, 16, texel)[..60];
    let error = open_with(&tmx(1, 1, "", &content), &[("cut.png", cut)]).unwrap_err();
    assert!(error.to_string().contains("has no tile 16"), "{error}");
}

#[test]
fn an_animation_stays_on_a_frame_of_no_length() {
    let frames = [(4, 100), (9, 0), (2, 100)];
    let frames = frames.map(|(id, ms)| format!(r#"<frame tileid="{id}" duration="{ms}"/>"#));
    let tile = format!(
        r#"<tile id="0"><animation>{}</animation></tile>"#,
        frames.concat()
    );
    let map = open(&tmx(1, 1, "", &(tileset("", &tile) + &layer("", &[1]))));
    let mut game = Simulation::new(map.world(), ());
    for gid in [5, 10, 10, 10, 10] {
        Picture::take(&mut game, (4, 4)).assert_is(|x, y| tile_pixel(gid, x, y));
        run(&mut game, 7);
    }
}

#[test]
fn the_parallax_origin_counts_as_in_the_editor_that_saved_the_map() {
    let layer =
        r#"<imagelayer parallaxx="0.5" repeatx="1"><image source="sheet.png"/></imagelayer>"#;
    // The camera is at 8, and the layer lags by half of that plus or less the origin.
    for (version, lag) in [("1.8.2", 2), ("1.8.3", 6), ("1.11.2", 6)] {
        let attributes = format!(r#"tiledversion="{version}" parallaxoriginx="4""#);
        Picture::of(&open(&tmx(4, 4, &attributes, layer)))
            .assert_is(|x, y| texel((x + 16 - lag) % 16, y));
    }
}

#[test]
fn an_instance_keeps_its_templates_name_and_finds_its_files_from_the_map() {
    let template = br#"<template><object name="door" type="exit" width="8" height="4"><properties>
        <property name="sound" type="file" value="../sounds/creak.ogg"/>
        <property name="none" type="file" value=""/></properties></object></template>"#;
    let content = r#"<objectgroup><object template="kit/doors/a.tx" name="" type="" width="0" height="0"/></objectgroup>"#;
    let text = tmx(1, 1, "", content);
    let files = [
        ("levels/1.tmx", text.as_bytes()),
        ("levels/kit/doors/a.tx", template),
    ];
    let map = Map::from_files(files).unwrap();
    let door = map.object("door").unwrap();
    assert_eq!((door.class(), door.size()), ("exit", vec2(2.0, 1.0)));
    assert_eq!(door.property("sound"), Some("kit/sounds/creak.ogg"));
    assert_eq!(door.property("none"), Some(""));
}

#[test]
fn a_tile_has_the_properties_of_its_group_of_shapes_unless_it_has_its_own() {
    let tile = format!(
        r#"<tile id="0">{}<objectgroup>{}<object width="4" height="4"/></objectgroup></tile>"#,
        properties("friction=0.25"),
        properties("friction=0.75 one_way=true")
    );
    let world = open(&tmx(1, 1, "", &(tileset("", &tile) + &layer("", &[1])))).world();
    let material = world.bodies().next().unwrap().colliders()[0].material();
    assert_eq!((material.friction, material.one_way), (0.25, true));
}
