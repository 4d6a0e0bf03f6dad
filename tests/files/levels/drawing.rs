//! Maps are drawn as the TMX format says. Each pixel of the test sheet names its own place.

use std::time::Duration;

use crate::maps::*;
use tickframe::{Body, Camera, Color, Control, Harness, Look, RunOptions, Shape, Simulation, vec2};

fn sheet_map(width: u32, height: u32, content: &str) -> String {
    tmx(width, height, "", &(tileset("", "") + content))
}

fn objects(attributes: &str, content: &str) -> String {
    format!("<objectgroup {attributes}>{content}</objectgroup>")
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    let gids: Vec<u32> = (0..19 * 18).map(|index| index * 7 % 17).collect();
    for format in FORMATS {
        let map = open(&sheet_map(
            19,
            18,
            &format!("<layer>{}</layer>", data(format, &gids)),
        ));
        Picture::of(&map).assert_is(|x, y| tile_pixel(gids[(y / 4 * 19 + x / 4) as usize], x, y));
    }
}

#[test]
fn an_infinite_map_ends_where_its_chunks_do() {
    for format in FORMATS {
        let chunk = |x: i32, y: i32, gid| {
            let content = encode(format, &[gid; 256]).1;
            format!(r#"<chunk x="{x}" y="{y}" width="16" height="16">{content}</chunk>"#)
        };
        let chunks = chunk(0, 0, 2) + &chunk(-16, -16, 7);
        let layer = format!(
            "<layer><data {}>{chunks}</data></layer>",
            encode(format, &[]).0
        );
        let map = open(&tmx(5, 5, r#"infinite="1""#, &(tileset("", "") + &layer)));
        assert_eq!(map.pixel_size(), (128, 128));
        assert_eq!(map.bounds().min, vec2(-16.0, -16.0));
        Picture::of(&map).assert_is(|x, y| tile_pixel([7, 0, 2][(x / 64 + y / 64) as usize], x, y));
    }
}

#[test]
fn the_diagonal_flip_comes_before_the_other_two() {
    let hexagon_bit = 1 << 28;
    let gids: Vec<u32> = (0..8).map(|flips| flips << 29 | hexagon_bit | 6).collect();
    Picture::of(&open(&sheet_map(8, 1, &layer("", &gids)))).assert_is(|x, y| {
        let gid = gids[x as usize / 4];
        let x = if gid & FLIP_H != 0 { 3 - x % 4 } else { x % 4 };
        let y = if gid & FLIP_V != 0 { 3 - y } else { y };
        let (x, y) = if gid & FLIP_D != 0 { (y, x) } else { (x, y) };
        tile_pixel(6, x, y)
    });
}

#[test]
fn margin_and_spacing_find_the_tile_whatever_the_file_says_of_its_columns() {
    let set = tileset(
        r#"margin="1" spacing="1" columns="9" tilecount="4000000000""#,
        "",
    );
    let map = open(&tmx(1, 1, "", &(set + &layer("", &[6]))));
    Picture::of(&map).assert_is(|x, y| texel(11 + x, 6 + y));
}

#[test]
fn large_tiles_stand_on_their_cell_and_overlap_in_the_render_order() {
    let set = r#"<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="sheet.png"/></tileset>"#;
    // All four tiles cover the top right cell.
    let orders = [
        ("right-down", texel(8, 8)),
        ("left-down", texel(4, 8)),
        ("right-up", texel(8, 4)),
        ("left-up", texel(4, 4)),
    ];
    for (order, expected) in orders {
        let content = set.to_owned() + &layer("", &[1, 2, 3, 4]);
        let map = open(&tmx(2, 2, &format!(r#"renderorder="{order}""#), &content));
        assert_eq!(Picture::of(&map).at(4, 0), expected, "{order}");
    }
}

#[test]
fn tile_layer_and_group_offsets_add_up() {
    let layer = layer(r#"offsetx="1" offsety="-1""#, &[1, 0, 0, 0]);
    let group = format!(r#"<group offsetx="2" offsety="2">{layer}</group>"#);
    let map = open(&tmx(
        2,
        2,
        "",
        &(tileset("", r#"<tileoffset x="1" y="3"/>"#) + &group),
    ));
    Picture::of(&map).assert_is(|x, y| tile_pixel(u32::from(x >= 4 && y >= 4), x, y));
}

#[test]
fn groups_pass_down_opacity_tint_and_visibility() {
    let tinted = layer(r##"opacity="0.5" tintcolor="#ffff00""##, &[16]);
    let hidden = format!(r#"<group visible="0">{}</group>"#, layer("", &[1]));
    let group = format!(r##"<group opacity="0.5" tintcolor="#00ffff">{tinted}{hidden}</group>"##);
    let map = open(&tmx(
        1,
        1,
        r##"backgroundcolor="#000000""##,
        &(tileset("", "") + &group),
    ));
    Picture::of(&map).assert_near(1, |_, y| ((12 + y) * 16 / 4) << 8);
}

#[test]
fn the_transparent_colour_shows_what_is_behind() {
    let keyed = format!(r#"sheet.png" trans="{:06x}"#, texel(1, 2));
    let map = open(&sheet_map(1, 1, &layer("", &[1])).replace("sheet.png", &keyed));
    Picture::of(&map).assert_is(|x, y| if (x, y) == (1, 2) { WHITE } else { texel(x, y) });
}

#[test]
fn a_collection_may_have_gaps_parts_of_images_and_embedded_ones() {
    let embedded = base64(&png(4, 4, |_, _| 0x123456));
    let set = format!(
        r#"<tileset firstgid="5">
             <tile id="3" x="5" y="6" width="4" height="4"><image source="sheet.png"/></tile>
             <tile id="90"><image format="png"><data encoding="base64">{embedded}</data></image></tile>
           </tileset>"#
    );
    let map = open(&tmx(2, 1, "", &(set + &layer("", &[8, 95]))));
    Picture::of(&map).assert_is(|x, y| if x < 4 { texel(5 + x, 6 + y) } else { 0x123456 });
}

#[test]
fn a_tile_drawn_at_the_size_of_the_grid_stretches_or_keeps_its_aspect() {
    let red = png(16, 8, |_, _| 0xff0000);
    for (mode, rows) in [("stretch", 0..4), ("preserve-aspect-fit", 1..3)] {
        let set = format!(
            r#"<tileset firstgid="1" tilerendersize="grid" fillmode="{mode}">
                 <tile id="0"><image source="red.png"/></tile></tileset>"#
        );
        let map = open_with(
            &tmx(1, 1, "", &(set + &layer("", &[1]))),
            &[("red.png", &red)],
        );
        Picture::of(&map.unwrap())
            .assert_is(|_, y| if rows.contains(&y) { 0xff0000 } else { WHITE });
    }
}

#[test]
fn an_image_layer_repeats_along_the_axes_that_it_names() {
    let layer = r#"<imagelayer offsetx="3" offsety="2" repeatx="1"><image source="sheet.png"/></imagelayer>
                   <imagelayer name="empty"><image source=""/></imagelayer>"#;
    Picture::of(&open(&tmx(40, 6, "", layer))).assert_is(|x, y| match y {
        2..18 => texel((x + 13) % 16, y - 2),
        _ => WHITE,
    });
}

#[test]
fn jpeg_gif_and_bmp_images_are_drawn() {
    for (name, bytes) in other_formats() {
        let layer = format!(r#"<imagelayer><image source="{name}"/></imagelayer>"#);
        let map = open_with(&tmx(4, 2, "", &layer), &[(name, &bytes)]).unwrap();
        Picture::of(&map).assert_near(3, |x, _| if x < 8 { 0xc82828 } else { 0x2828c8 });
    }
}

#[test]
fn an_animation_follows_simulated_time_and_loops() {
    let frames = r#"<tile id="0"><animation>
        <frame tileid="4" duration="100"/><frame tileid="9" duration="300"/></animation></tile>"#;
    let object = objects("", r#"<object gid="1" x="4" y="4"/>"#);
    let map = open(&tmx(
        2,
        1,
        "",
        &(tileset("", frames) + &layer("", &[1, 0]) + &object),
    ));
    let mut simulation = Simulation::new(map.world(), ());
    for (ticks, gid) in [(5, 5), (2, 10), (16, 10), (2, 5)] {
        run(&mut simulation, ticks);
        Picture::take(&mut simulation, (8, 4)).assert_is(|x, y| tile_pixel(gid, x, y));
    }
}

#[test]
fn a_tile_object_looks_the_same_with_and_without_a_body() {
    for body in [String::new(), properties("bodyType=static")] {
        for flips in (0..8).map(|flips| flips << 29) {
            // A quarter turn clockwise about its bottom left corner, at twice the size.
            let gid = flips | 6;
            let object = format!(
                r#"<object gid="{gid}" width="8" height="8" rotation="90">{body}</object>"#
            );
            let content = properties("sampling=nearest") + &objects("", &object);
            Picture::of(&open(&sheet_map(2, 2, &content))).assert_near(1, |x, y| {
                let (x, y) = (y / 2, 3 - x / 2);
                let x = if flips & FLIP_H != 0 { 3 - x } else { x };
                let y = if flips & FLIP_V != 0 { 3 - y } else { y };
                let (x, y) = if flips & FLIP_D != 0 { (y, x) } else { (x, y) };
                tile_pixel(6, x, y)
            });
        }
    }
}

#[test]
fn a_tilesets_alignment_says_which_point_an_object_stands_on() {
    for (alignment, x, y) in [
        ("topleft", 0, 0),
        ("center", 2, 2),
        ("bottomright", 4, 4),
        ("top", 2, 0),
    ] {
        let set = tileset(&format!(r#"objectalignment="{alignment}""#), "");
        let object = objects("", &format!(r#"<object gid="3" x="{x}" y="{y}"/>"#));
        Picture::of(&open(&tmx(1, 1, "", &(set + &object)))).assert_is(|x, y| tile_pixel(3, x, y));
    }
}

#[test]
fn bodies_and_pictures_share_their_layers_draw_order() {
    let body = properties("bodyType=static");
    let content = format!(
        r#"<object gid="1" y="6"/><object gid="2" y="5">{body}</object><object gid="3" y="4"/>"#
    );
    for (order, rows) in [
        ("topdown", [3, 2, 1, 1, 1, 1]),
        ("index", [3, 3, 3, 3, 2, 1]),
    ] {
        let layer = objects(&format!(r#"draworder="{order}""#), &content);
        let picture = Picture::of(&open(&sheet_map(1, 2, &layer)));
        for (y, gid) in (0..).zip(rows) {
            assert_eq!(
                picture.at(0, y),
                tile_pixel(gid, 0, y + 1 + gid),
                "{order}, row {y}"
            );
        }
    }
}

#[test]
fn a_games_body_is_over_the_map_unless_it_takes_a_layers_z() {
    let layers = layer(r#"name="ground""#, &[1, 1]) + &layer("", &[0, 2]);
    let map = open(&sheet_map(2, 1, &layers));
    for (z, right) in [(0, 0xff0000), (map.layer_z("ground").unwrap(), texel(4, 0))] {
        let mut world = map.world();
        let look = Look::shape(Shape::circle(9.0), Color::RED).z(z);
        world.spawn(Body::decor(look)).unwrap();
        let picture = Picture::take(&mut Simulation::new(world, ()), (8, 4));
        assert_eq!([picture.at(0, 0), picture.at(4, 0)], [0xff0000, right]);
    }
}

#[test]
fn parallax_scrolls_a_layer_by_the_product_of_its_factors() {
    let layer = r#"<group parallaxx="0.5"><imagelayer parallaxx="0.5" repeatx="1">
                     <image source="sheet.png"/></imagelayer></group>"#;
    let map = open(&tmx(
        4,
        4,
        r#"parallaxoriginx="-8" parallaxoriginy="-8""#,
        layer,
    ));
    for meters in [0, 3] {
        let mut world = map.world();
        let camera = world.camera().pan(vec2(meters as f32, 0.0));
        world.cut_camera(camera).unwrap();
        Picture::take(&mut Simulation::new(world, ()), (16, 16))
            .assert_is(|x, y| texel((x + meters) % 16, y));
    }
}

#[test]
fn an_object_with_no_tile_shows_only_in_the_debug_view() {
    let wall = format!(
        r#"<object width="4" height="4">{}</object>"#,
        properties("bodyType=static")
    );
    let map = open(&tmx(
        8,
        8,
        "",
        &objects("", &(wall + r#"<object x="20" y="20"><point/></object>"#)),
    ));
    Picture::of(&map).assert_is(|_, _| WHITE);
    let options = RunOptions::new().control(Control::DebugView(true));
    let mut harness = Harness::new(Simulation::new(map.world(), ()), options).unwrap();
    harness.run(Duration::from_millis(200), |_| {}).unwrap();
    let picture = Picture::of_sample(&harness.last_sample(), (32, 32));
    assert_eq!(picture.at(20, 20), 0xff8000);
}

#[test]
fn tiles_neither_gap_nor_overlap_at_any_zoom() {
    let black = png(16, 16, |_, _| 0);
    let layer = format!(
        r#"<layer opacity="0.5">{}</layer>"#,
        data("zlib", &[1; 300 * 300])
    );
    let map = open_with(&sheet_map(300, 300, &layer), &[("sheet.png", &black)]).unwrap();
    for step in 0..40 {
        let mut world = map.world();
        let center = vec2(170.0, -170.0) + step as f32 / 16.0;
        let height = [12.0, 8.0, 7.3, 32.0, 200.0][step % 5];
        world.cut_camera(Camera::new(center, height)).unwrap();
        Picture::take(&mut Simulation::new(world, ()), (48, 48)).assert_near(1, |_, _| 0x7f7f7f);
    }
}

#[test]
fn a_large_map_seen_from_afar_shows_each_cell_where_it_is() {
    // Patches of 8 by 8 cells, of which some are empty.
    let gid = |x: u32, y: u32| (x / 8 * 5 + y / 8 * 3) % 17;
    let gids: Vec<u32> = (0..288 * 288).map(|at| gid(at % 288, at / 288)).collect();
    let map = open(&sheet_map(288, 288, &layer("", &gids)));
    let mut simulation = Simulation::new(map.world(), ());
    for pixels in [1, 2] {
        let picture = Picture::take(&mut simulation, (288 * pixels, 288 * pixels));
        picture.assert_near(8, |x, y| {
            let (gid, first) = (gid(x / pixels, y / pixels), |at| at % pixels * 4 / pixels);
            let [near, far] =
                [0, 4 / pixels - 1].map(|by| tile_pixel(gid, first(x) + by, first(y) + by));
            near.midpoint(far)
        });
    }
}
