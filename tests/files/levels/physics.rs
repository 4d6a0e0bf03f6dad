//! What is solid in a map, and what its objects tell a game.

use std::f32::consts::{FRAC_PI_2, PI};

use crate::maps::*;
use tickframe::{Body, BodyType, Color, Filter, Map, Shape, Simulation, Vec2, World, vec2};

/// A tile with one shape from the collision editor.
fn solid(id: u32, own: &str, attributes: &str, shape: &str) -> String {
    let object = format!("<object {attributes}>{shape}</object>");
    format!(
        r#"<tile id="{id}">{}<objectgroup>{object}</objectgroup></tile>"#,
        properties(own)
    )
}

/// A layer from rows of letters: `#` solid, `i` solid with a bounce, `/` a slope, `\` the same
/// flipped, `-` one-way, `~` a sensor, and `s` solid but drawn by hand.
fn letters(attributes: &str, rows: &[&str]) -> String {
    let gid = |letter| match letter {
        '\\' => FLIP_H | 3,
        _ => ".#i/-~s".find(letter).unwrap() as u32,
    };
    layer(
        attributes,
        &rows.concat().chars().map(gid).collect::<Vec<_>>(),
    )
}

fn level_of(width: usize, height: usize, content: &str) -> Map {
    let whole = r#"width="4" height="4""#;
    let tiles = [
        solid(0, "friction=0", whole, ""),
        solid(1, "friction=0 restitution=0.001", whole, ""),
        solid(2, "friction=0", "", r#"<polygon points="0,4 4,0 4,4"/>"#),
        solid(3, "oneWay=True", whole, ""),
        solid(4, "sensor=1", whole, ""),
        solid(
            5,
            "friction=0",
            r#"x="0.3" y="-0.2" width="3.5" height="4.4""#,
            "",
        ),
    ];
    let content = tileset("", &tiles.concat()) + content;
    open(&tmx(width as u32, height as u32, "", &content))
}

fn level(rows: &[&str]) -> Map {
    level_of(rows[0].len(), rows.len(), &letters(r#"name="main""#, rows))
}

fn with_objects(content: &str) -> Map {
    level_of(
        20,
        20,
        &format!(r#"<objectgroup name="things">{content}</objectgroup>"#),
    )
}

fn is_solid(world: &World, x: f32, y: f32) -> bool {
    !world
        .bodies_at(vec2(x, y), Filter::default())
        .unwrap()
        .is_empty()
}

/// The velocity after a second of a box without friction.
fn slide(map: &Map, gravity: Vec2, start: Vec2, angle: f32, velocity: Vec2) -> Vec2 {
    let mut world = map.world();
    world.set_gravity(gravity).unwrap();
    let body = Body::dynamic(Shape::rect(0.8, 0.8)).at(start.x, start.y);
    let body = body.angle(angle).friction(0.0);
    let id = world.spawn(body.velocity(velocity.x, velocity.y)).unwrap();
    let mut simulation = Simulation::new(world, ());
    run(&mut simulation, 60);
    simulation.world().body(id).unwrap().velocity()
}

#[test]
fn a_box_slides_over_every_kind_of_floor_without_catching() {
    let floors = [
        level(&["............", "############", "#..##.#...##"]),
        level(&["............", "#ii#i##iii##", "############"]),
        level(&["............", "ssssssssssss"]),
        level_of(
            12,
            2,
            &(letters("", &["............", "##..##..##.."])
                + &letters("", &["............", "..##..##..##"])),
        ),
    ];
    for (index, map) in floors.iter().enumerate() {
        for speed in [2.0, 9.0] {
            let end = slide(
                map,
                vec2(0.0, -30.0),
                vec2(0.5, -0.6),
                0.0,
                vec2(speed, 0.0),
            );
            assert!(
                end.distance(vec2(speed, 0.0)) < 0.02,
                "floor {index}: {end}"
            );
        }
    }
}

#[test]
fn a_box_pressed_against_a_wall_of_unequal_rows_slides_down_it() {
    let map = level(&[[".###", ".#..", ".##."]; 4].concat());
    for speed in [2.0, 9.0] {
        let end = slide(
            &map,
            vec2(30.0, 0.0),
            vec2(0.6, -0.5),
            0.0,
            vec2(0.0, -speed),
        );
        assert!(end.distance(vec2(0.0, -speed)) < 0.02, "{end}");
    }
}

#[test]
fn a_box_slides_down_a_slope_of_tiles_as_down_one_plane() {
    let rows: Vec<String> = (0..12)
        .map(|y| "#".repeat(y) + "\\" + &".".repeat(11 - y))
        .collect();
    let map = level(&rows.iter().map(String::as_str).collect::<Vec<_>>());
    let down = vec2(1.0, -1.0).normalize();
    for step in 0..20 {
        let start = down * (1.0 + step as f32 * 0.07) + down.perp() * 0.43;
        let speed = step as f32 * 0.3;
        let end = slide(&map, vec2(0.0, -10.0), start, down.to_angle(), down * speed);
        let expected = down * (speed + 10.0 * down.x);
        assert!(end.distance(expected) < 0.05, "{end}, not {expected}");
    }
}

#[test]
fn a_tiles_shape_is_flipped_with_it_and_all_tiles_are_one_body() {
    let world = level(&["/\\.#"]).world();
    let solid = [0.2, 0.8, 1.2, 1.8, 2.5, 3.5].map(|x| is_solid(&world, x, -0.5));
    assert_eq!(solid, [false, true, true, false, false, true]);
    assert_eq!(world.body_count(), 1);
    assert!(world.find("tiles").is_some());
}

#[test]
fn each_row_of_one_way_tiles_is_a_platform() {
    let mut world = level(&["...", "---", "---"]).world();
    // This is fast enough to clear the lower row, and too slow for the upper.
    let body = Body::dynamic(Shape::rect(0.4, 0.4)).at(1.5, -4.0);
    let id = world.spawn(body.velocity(0.0, 7.2)).unwrap();
    let mut simulation = Simulation::new(world, ());
    run(&mut simulation, 180);
    let y = simulation.world().body(id).unwrap().position().y;
    assert!((y + 1.8).abs() < 0.02, "{y}");
}

#[test]
fn sensor_tiles_are_a_body_with_their_layers_name_and_stop_nothing() {
    let mut world = level(&[".", "~", "#"]).world();
    let id = world
        .spawn(Body::dynamic(Shape::circle(0.25)).at(0.5, 0.0))
        .unwrap();
    assert!(world.find("main").is_some());
    let mut simulation = Simulation::new(world, ());
    run(&mut simulation, 120);
    let y = simulation.world().body(id).unwrap().position().y;
    assert!((y + 1.75).abs() < 0.02, "{y}");
}

#[test]
fn a_layers_body_type_makes_plain_tiles_solid_or_shaped_ones_not() {
    let solid_with = |attributes: &str, own: &str, gid| {
        let content = properties(own) + &data("csv", &[gid]);
        let map = level_of(1, 1, &format!("<layer {attributes}>{content}</layer>"));
        is_solid(&map.world(), 0.5, -0.5)
    };
    assert!(!solid_with("", "", 16));
    assert!(solid_with(r#"visible="0""#, "bodyType=Static", 16));
    assert!(!solid_with("", "bodyType=none", 1));
    assert!(!solid_with(r#"parallaxx="0.5""#, "", 1));
}

#[test]
fn each_shape_has_the_mass_of_its_area() {
    let shapes = [
        (r#"width="8" height="4" rotation="30""#, "", 2.0),
        (r#"width="8" height="8""#, "<ellipse/>", PI),
        (r#"width="16" height="8""#, "<ellipse/>", 6.25),
        (r#"width="16" height="8""#, "<capsule/>", 4.0 + PI),
        ("", r#"<polygon points="0,0 8,0 8,4 4,4 4,8 0,8"/>"#, 3.0),
        (r#"gid="16" width="8" height="12""#, "", 6.0),
        (r#"gid="3" width="8" height="12""#, "", 3.0),
    ];
    for (attributes, shape, area) in shapes {
        let own = properties("bodyType=dynamic density=2");
        let map = with_objects(&format!(
            r#"<object name="it" {attributes}>{own}{shape}</object>"#
        ));
        let world = map.world();
        let mass = world.body(world.find("it").unwrap()).unwrap().mass();
        assert!(
            (mass / (2.0 * area) - 1.0).abs() < 0.01,
            "{attributes} {shape}: {mass}"
        );
    }
}

#[test]
fn an_object_turns_clockwise_about_its_corner() {
    let own = properties("bodyType=static");
    let map = with_objects(&format!(
        r#"<object name="beam" x="8" y="8" width="16" height="4" rotation="90">{own}</object>"#
    ));
    let beam = map.object("beam").unwrap();
    assert_eq!(
        (beam.position(), beam.size()),
        (vec2(1.5, -4.0), vec2(4.0, 1.0))
    );
    assert_eq!(beam.angle(), -FRAC_PI_2);
    assert!(is_solid(&map.world(), 1.5, -5.9) && !is_solid(&map.world(), 3.0, -4.0));
}

#[test]
fn dynamic_objects_come_to_rest_on_a_polyline_with_the_same_hash_in_every_run() {
    let content = format!(
        r#"<object y="40">{}<polyline points="0,0 30,0 80,0"/></object>
           <object name="crate" gid="16" x="28" y="10">{}</object>"#,
        properties("bodyType=static"),
        properties("bodyType=dynamic")
    );
    let hashes = [(); 3].map(|()| {
        let map = with_objects(&content);
        let mut simulation = Simulation::new(map.world(), ());
        run(&mut simulation, 300);
        let id = map.object("crate").unwrap().body().unwrap();
        let body = simulation.world().body(id).unwrap();
        assert!(body.is_asleep() && body.position().distance(vec2(7.5, -9.5)) < 0.02);
        simulation.world().state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn pixels_per_meter_sets_the_scale() {
    let object = r#"<objectgroup><object name="a" x="10" y="20"><point/></object></objectgroup>"#;
    let map = open(&tmx(5, 5, "", &(properties("pixelsPerMeter=10") + object)));
    assert_eq!(map.object("a").unwrap().position(), vec2(1.0, -2.0));
    assert_eq!(map.bounds().size(), vec2(2.0, 2.0));
}

#[test]
fn an_object_inherits_from_its_template_then_its_tile_then_its_layers() {
    let xml = format!(
        r#"<template><tileset firstgid="1" source="../set.tsx"/>
             <object name="kit" gid="2" width="8" height="8">{}</object></template>"#,
        properties("a=template b=template")
    );
    let json = r#"{"type": "template", "tileset": {"firstgid": 1, "source": "../set.tsj"},
        "object": {"name": "kit", "gid": 2, "width": 8, "height": 8, "visible": true, "properties": [
            {"name": "a", "value": "template"}, {"name": "b", "type": "string", "value": "template"}]}}"#;
    let tsx = tileset(
        "",
        &format!(
            r#"<tile id="1" class="coin">{}</tile>"#,
            properties("b=tile c=tile")
        ),
    );
    let tsj = r#"{"tilewidth": 4, "tileheight": 4, "image": "sheet.png", "tiles": [{"id": 1, "type": "coin",
        "properties": [{"name": "b", "value": "tile"}, {"name": "c", "value": "tile"}]}]}"#;
    let files = [
        ("kit/a.tx", &*xml),
        ("kit/a.tj", json),
        ("set.tsx", &tsx),
        ("set.tsj", tsj),
    ];
    for template in ["kit/a.tx", "kit\\a.tj"] {
        let content = format!(
            r#"<group>{}<objectgroup name="things">{}
                 <object id="7" template="{template}" y="8">{}</object>
                 <object id="8" template="{template}" class="gem" x="20"/></objectgroup></group>"#,
            properties("d=group bodyType=kinematic"),
            properties("c=layer d=layer"),
            properties("a=own"),
        );
        let map = open_with(
            &tmx(9, 9, "", &content),
            &files.map(|(name, text)| (name, text.as_bytes())),
        );
        let map = map.unwrap();
        let object = map.object("kit").unwrap();
        let values = ["a", "b", "c", "d"].map(|name| object.property(name).unwrap());
        assert_eq!(values, ["own", "template", "tile", "layer"]);
        assert_eq!((object.class(), object.layer()), ("coin", "things"));
        assert_eq!(object.position(), vec2(1.0, -1.0));
        let body_type = map
            .world()
            .body(object.body().unwrap())
            .unwrap()
            .body_type();
        assert_eq!(body_type, BodyType::Kinematic);
        assert_eq!(
            map.objects_of_class("gem")
                .map(|gem| gem.id())
                .collect::<Vec<_>>(),
            [8]
        );
        assert_eq!(
            map.objects_with("a").map(|(_, a)| a).collect::<Vec<_>>(),
            ["own", "template"]
        );
    }
}

#[test]
fn properties_of_every_type_are_read_as_text() {
    let map = with_objects(
        r##"<object name="a" x="4" y="4"><properties>
          <property name="big" type="int" value="5000000000"/>
          <property name="unset" type="color" value=""/>
          <property name="tint" type="color" value="#80ff0000"/>
          <property name="note">one &amp;
two</property>
          <property name="stats" type="class"><properties>
            <property name="speed" type="float" value="2.5"/></properties></property>
          <property name="keys" type="list"><item value="red"/><item type="bool" value="true"/></property>
        </properties><polyline points="0,0 8,4"/></object>"##,
    );
    let object = map.object("a").unwrap();
    let values = ["big", "unset", "note", "stats.speed", "keys.1"]
        .map(|name| object.property(name).unwrap());
    assert_eq!(values, ["5000000000", "", "one &\ntwo", "2.5", "true"]);
    let tint: Color = object.property("tint").unwrap().parse().unwrap();
    assert_eq!(tint, Color::RED.with_alpha(128));
    assert_eq!(object.points(), [vec2(1.0, -1.0), vec2(3.0, -2.0)]);
    assert_eq!(object.body(), None);
}

#[test]
fn a_static_shape_that_crosses_itself_is_solid_along_its_outline() {
    let own = properties("bodyType=static density=0");
    let map = with_objects(&format!(
        r#"<object id="3">{own}<polygon points="0,0 8,8 8,0 0,8"/></object>"#
    ));
    assert!(map.warnings()[0].contains("object 3 is solid only along its outline"));
    let hit = map
        .world()
        .cast_ray(vec2(5.0, -1.0), vec2(1.5, -1.0), Filter::default());
    assert!(hit.unwrap().unwrap().point.distance(vec2(2.0, -1.0)) < 1e-4);
}

#[test]
fn notes_and_markers_in_a_solid_layer_are_not_bodies() {
    let stray = solid(0, "", r#"width="4" height="4"/><object x="1" y="1""#, "");
    for body_type in ["static", "dynamic"] {
        let objects = format!(
            r#"{}<objectgroup>{}
                 <object name="point" x="8" y="8"><point/></object>
                 <object name="click" x="12" y="8"/>
                 <object name="note" x="16" width="8" height="8"><text>mind the gap</text></object>
                 <object name="crate" gid="1" y="20"/>
               </objectgroup>"#,
            tileset("", &stray),
            properties(&format!("bodyType={body_type}"))
        );
        let world = open(&tmx(20, 20, "", &objects)).world();
        let names: Vec<_> = world.bodies().map(|body| body.name()).collect();
        assert_eq!(names, [Some("crate")]);
    }
}

/// Work that grew with the square of one body's colliders would never get through this.
#[test]
fn a_map_of_ninety_thousand_separate_tiles_runs_and_answers_queries() {
    let solid_row = "#.".repeat(300);
    let empty_row = "..".repeat(300);
    let map = level(&[solid_row.as_str(), &empty_row].repeat(300));
    let mut simulation = Simulation::new(map.world(), ());
    for _ in 0..2 {
        for x in 0..600 {
            let point = vec2(x as f32 + 0.5, -400.5);
            let bodies = simulation.world().bodies_at(point, Filter::SOLID).unwrap();
            assert_eq!(bodies.is_empty(), x % 2 == 1);
        }
        run(&mut simulation, 1);
    }
}
