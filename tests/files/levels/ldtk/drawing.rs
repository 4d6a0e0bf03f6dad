//! A level is drawn as the tiles that are stored in it say.

use serde_json::json;
use tickframe::prelude::*;
use tickframe::{Result, Rng};

use super::open;
use crate::maps::{Picture, texel, tile_pixel};
use crate::projects::*;

fn mix(below: u32, above: u32, opacity: f32) -> u32 {
    let channels = below.to_be_bytes().into_iter().zip(above.to_be_bytes());
    let mixed = channels.map(|(a, b)| f32::from(a) + (f32::from(b) - f32::from(a)) * opacity);
    mixed.fold(0, |all, channel| all << 8 | channel.round() as u32)
}

#[test]
fn any_list_of_tiles_is_drawn_in_its_order_and_cut_off_at_its_levels_edge() {
    // The second level's cells do not line up with the first's, and neither is whole cells wide.
    const AREAS: [[i32; 4]; 3] = [[-8, -4, 18, 20], [10, -3, 15, 12], [-8, 16, 16, 8]];
    for seed in 0..40 {
        let mut rng = Rng::new(seed);
        let mut expected = [[VOID; 33]; 28];
        let levels = AREAS.map(|area @ [left, top, width, height]| {
            let inside = |x, y| (0..width).contains(&x) && (0..height).contains(&y);
            let mut paint = |x: i32, y: i32, color: u32, opacity: f32| {
                let pixel = &mut expected[(top + 4 + y) as usize][(left + 8 + x) as usize];
                *pixel = mix(*pixel, color, opacity);
            };
            (0..width * height).for_each(|index| paint(index % width, index / width, SKY, 1.0));
            let offset = [0; 2].map(|_| rng.below(2) as i32 * (rng.below(11) as i32 - 5));
            let tiles = (0..40).map(|_| {
                let step = if rng.chance(0.3) { 1 } else { 4 };
                let [x, y] = [0; 2].map(|_| (rng.below(28) as i32 - 4) / step * step);
                let (id, flips) = (rng.below(16), rng.below(4));
                let opacity = if rng.chance(0.2) { 0.5 } else { 1.0 };
                for (u, v) in (0..16).map(|index| (index % 4, index / 4)) {
                    let (x, y) = (x + offset[0] + u as i32, y + offset[1] + v as i32);
                    let (u, v) = (u ^ (3 * (flips & 1)), v ^ (3 * (flips >> 1)));
                    if inside(x, y) {
                        paint(x, y, tile_pixel(id + 1, u, v), opacity);
                    }
                }
                with(tile(id, [x, y]), json!({"f": flips, "a": opacity}))
            });
            let offsets = json!({"__pxTotalOffsetX": offset[0], "__pxTotalOffsetY": offset[1]});
            level("A", area, vec![with(decor(tiles.collect()), offsets)])
        });
        let picture = Picture::of(&open(&project(levels.into())));
        picture.assert_near(2, |x, y| expected[y as usize][x as usize]);
    }
}

#[test]
fn layers_have_their_order_opacity_and_visibility() {
    let picture = |settings| {
        let tiles = with(decor(vec![tile(5, [0, 0]), tile(5, [4, 0])]), settings);
        let layers = vec![tiles, ground(&["1.1"])];
        Picture::of(&open(&project(vec![level("A", [0, 0, 12, 4], layers)])))
    };
    let below = |x: u32| [EARTH, SKY, EARTH][x as usize / 4];
    for (settings, opacity) in [
        (json!({}), 1.0),
        (json!({"__opacity": 0.25}), 0.25),
        (json!({"visible": false}), 0.0),
    ] {
        let opacity = |x| if x < 8 { opacity } else { 0.0 };
        picture(settings).assert_near(1, |x, y| mix(below(x), tile_pixel(6, x, y), opacity(x)));
    }
}

#[test]
fn values_are_not_drawn_where_rules_paint_them() {
    let tiles = vec![tile(2, [4, 0])];
    let expected = |x, y| if x < 4 { SKY } else { tile_pixel(3, x, y) };
    let own = vec![painted_ground(&["11"], tiles.clone())];
    Picture::of(&open(&project(vec![level("A", [0, 0, 8, 4], own)]))).assert_is(expected);

    let painter = with(decor(Vec::new()), json!({"autoLayerTiles": tiles}));
    let mut apart = project(vec![level(
        "A",
        [0, 0, 8, 4],
        vec![painter, ground(&["11"])],
    )]);
    apart["defs"]["layers"][DECOR]["__type"] = json!("AutoLayer");
    apart["defs"]["layers"][DECOR]["autoSourceLayerDefUid"] = json!(GROUND);
    Picture::of(&open(&apart)).assert_is(expected);
}

#[test]
fn a_tileset_has_padding_spacing_and_a_tile_size_of_its_own() {
    // Tiles of 2 pixels begin at 1, 4, 7, 10 and 13.
    let tiles = vec![
        json!({"px": [0, 0], "t": 7}),
        json!({"px": [4, 0], "src": [13, 1]}),
    ];
    let mut project = project(vec![level("A", [0, 0, 8, 4], vec![decor(tiles)])]);
    let tileset = &mut project["defs"]["tilesets"][0];
    *tileset = with(
        tileset.clone(),
        json!({"tileGridSize": 2, "padding": 1, "spacing": 1}),
    );
    project["defs"]["layers"][DECOR]["tilePivotY"] = json!(1);
    Picture::of(&open(&project)).assert_is(|x, y| match (x, y) {
        (0..2, 2..) => texel(7 + x, 4 + y - 2),
        (4..6, 2..) => texel(13 + x - 4, 1 + y - 2),
        _ => SKY,
    });
}

#[test]
fn a_background_image_is_cropped_and_scaled_or_repeated() {
    let picture = |settings| {
        let level = with(
            level("A", [40, 8, 20, 18], Vec::new()),
            json!({"bgRelPath": "sheet.png"}),
        );
        Picture::of(&open(&project(vec![with(level, settings)])))
    };
    let placement = json!({"topLeftPx": [2, 0], "scale": [2, 3], "cropRect": [4, 5, 8, 6]});
    picture(json!({"bgPos": "Cover", "__bgPos": placement})).assert_is(|x, y| match x {
        2..18 => texel(4 + (x - 2) / 2, 5 + y / 3),
        _ => SKY,
    });
    picture(json!({"bgPos": "Repeat", "bgPivotX": 0, "bgPivotY": 1}))
        .assert_is(|x, y| texel(x % 16, (y + 14) % 16));
}

#[test]
fn parallax_counts_from_the_middle_of_a_level_and_may_scale_a_layer() -> Result<()> {
    let left_and_width = |scales: bool, camera: f32| {
        let level = level("A", [400, 0, 32, 32], vec![decor(vec![tile(0, [8, 16])])]);
        let mut project = project(vec![level]);
        let parallax =
            json!({"parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": scales});
        let layer = &mut project["defs"]["layers"][DECOR];
        *layer = with(layer.clone(), parallax);
        let mut world = open(&project).world();
        world.cut_camera(Camera::new(vec2(camera, -4.0), 40.0))?;
        let mut game = Simulation::new(world, ());
        let (sample, mut corners) = (game.sample(), [Vec2::NAN; 4]);
        sample.for_each_tile(&sample.viewport(100, 100), |tile| corners = tile.corners);
        Ok::<_, tickframe::Error>((corners[0].x, corners[1].x - corners[0].x))
    };
    assert_eq!(left_and_width(false, 104.0)?, (102.0, 1.0));
    assert_eq!(left_and_width(false, 110.0)?, (105.0, 1.0));
    assert_eq!(left_and_width(true, 104.0)?, (103.0, 0.5));
    assert_eq!(left_and_width(true, 110.0)?, (106.0, 0.5));
    Ok(())
}

#[test]
fn an_entitys_tile_is_fitted_to_its_box_in_each_way_with_or_without_a_body() {
    type Texel = fn(u32, u32) -> Option<(u32, u32)>;
    // A tile of 4 by 4 in a box of this size, which is held by its bottom right corner at (8, 8).
    let cases: [(&str, [i32; 2], Texel); 7] = [
        ("Stretch", [8, 4], |x, y| Some((x / 2, y.checked_sub(4)?))),
        ("FitInside", [8, 4], |x, y| {
            x.checked_sub(4).zip(y.checked_sub(4))
        }),
        ("Cover", [8, 4], |x, y| (y >= 4).then_some((x / 2, y / 2))),
        ("FullSizeCropped", [8, 2], |x, y| {
            (x >= 4 && y >= 6).then(|| (x - 4, y - 4))
        }),
        ("FullSizeUncropped", [2, 2], |x, y| {
            x.checked_sub(4).zip(y.checked_sub(4))
        }),
        ("Repeat", [7, 8], |x, y| {
            Some((x.checked_sub(1)? % 4, y % 4))
        }),
        ("NineSlice", [8, 8], |x, y| {
            Some((
                [0, 1, 2, 1, 2, 1, 2, 3][x as usize],
                [0, 1, 2, 2, 2, 2, 2, 3][y as usize],
            ))
        }),
    ];
    for (mode, [width, height], source) in cases {
        for body_type in ["none", "static"] {
            let fields = vec![field("bodyType", "String", json!(body_type))];
            let look = json!({"__pivot": [1, 1], "__tile": {"tilesetUid": 9, "x": 4, "y": 8, "w": 4, "h": 4}});
            let entity = with(entity("Box", [8, 8, width, height], fields), look);
            let mut project = project(vec![level("A", [0, 0, 8, 8], vec![things(vec![entity])])]);
            project["defs"]["entities"][0]["tileRenderMode"] = json!(mode);
            project["defs"]["entities"][0]["nineSliceBorders"] = json!([2, 1, 1, 1]);
            Picture::of(&open(&project))
                .assert_is(|x, y| source(x, y).map_or(SKY, |(u, v)| texel(4 + u, 8 + v)));
        }
    }
}

#[test]
fn an_entity_is_not_drawn_if_it_is_hidden_or_has_one_of_the_editors_own_icons() {
    let icon = json!({"__tile": {"tilesetUid": 9, "x": 0, "y": 0, "w": 4, "h": 4}});
    let project = |tags| {
        let entity = with(
            entity("Start", [0, 0, 4, 4], Vec::new()),
            json!({"__tags": tags}),
        );
        let layers = vec![things(vec![with(entity, icon.clone())])];
        project(vec![level("A", [0, 0, 4, 4], layers)])
    };
    Picture::of(&open(&project(json!(["Hidden"])))).assert_is(|_, _| SKY);
    let mut project = project(json!([]));
    project["defs"]["tilesets"][0]["relPath"] = json!(null);
    let map = open(&project);
    assert!(map.warnings()[0].contains("\"Sheet\" is not drawn"));
    Picture::of(&map).assert_is(|_, _| SKY);
}
