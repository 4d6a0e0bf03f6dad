//! Maps that Tiled itself has saved give the world and the picture of the first release.

use crate::maps::{Picture, run};
use tickframe::{Filter, Map, Simulation, World, vec2};

const BACKGROUND: u32 = 0x202030;
const RED: u32 = 0xff0000;

/// By now each map's box has landed, and is still awake.
const LANDED: u32 = 70;

fn open(name: &str) -> Map {
    let root = env!("CARGO_MANIFEST_DIR");
    Map::open(format!("{root}/tests/fixtures/tiled/{name}.tmx")).unwrap()
}

/// The state's hash, and the 64-bit FNV-1a of the picture's red, green and blue bytes.
fn hashes(map: &Map, ticks: u32) -> String {
    let mut simulation = Simulation::new(map.world(), ());
    run(&mut simulation, ticks);
    let (width, height) = map.pixel_size();
    let picture = Picture::take(&mut simulation, (width, height));
    let pixels = (0..width * height).map(|index| picture.at(index % width, index / width));
    let bytes = pixels.flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1));
    let picture = bytes.fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{:016x} {picture:016x}", simulation.world().state_hash())
}

/// A ray straight down from `from` first meets the body `name`, at the height `y`.
#[track_caller]
fn assert_surface(world: &World, from: [f32; 2], name: &str, y: f32) {
    let hit = world.cast_ray(from.into(), vec2(from[0], -20.0), Filter::default());
    let hit = hit.unwrap().expect("something is below");
    assert_eq!(world.body(hit.body).unwrap().name(), Some(name));
    assert!((hit.point.y - y).abs() < 0.01, "it is at {}", hit.point.y);
}

#[test]
fn a_finite_map_keeps_its_hashes() {
    let map = open("finite");
    assert_eq!(map.world().body_count(), 2);
    assert_eq!(hashes(&map, 0), "036bdf1bb319312d 869c4d270cf7f265");
    assert_eq!(hashes(&map, LANDED), "049d473e37d28f94 0d07738311c00525");
}

#[test]
fn an_infinite_map_keeps_its_hashes() {
    let map = open("infinite");
    assert_eq!(map.world().body_count(), 2);
    assert_eq!(hashes(&map, 0), "9b8d9f87c4557be7 afd102700a504b65");
    assert_eq!(hashes(&map, LANDED), "c73e1d5223787155 20ff0edc57df0465");
}

#[test]
fn a_map_of_objects_keeps_its_hashes() {
    let map = open("objects");
    assert_eq!(map.world().body_count(), 7);
    assert_eq!(hashes(&map, 0), "29222fd4576d16e2 f2f04092d3829986");
    assert_eq!(hashes(&map, LANDED), "c8dbc2cb14b016bf c92adeff6cddb146");
}

#[test]
fn tiles_are_solid_where_their_collision_shapes_are() {
    let world = open("finite").world();
    // The one-way platform, a slope, its mirror image, and the floor under a tile with no shape.
    assert_surface(&world, [2.5, 0.0], "tiles", -3.0);
    assert_surface(&world, [1.25, -4.0], "tiles", -5.75);
    assert_surface(&world, [2.25, -4.0], "tiles", -5.25);
    assert_surface(&world, [14.5, 0.0], "tiles", -6.0);
}

#[test]
fn tiles_are_flipped_and_animated_as_drawn() {
    let map = open("finite");
    let first = Picture::of(&map);
    // One quarter of the tile is red: plain, flipped in x, in y, diagonally, and turned right.
    let red_quarters = [(6, 1), (1, 1), (6, 6), (1, 6), (6, 6)];
    for (column, (x, y)) in (0..).zip(red_quarters) {
        assert_eq!(first.at(column * 8 + x, y), RED, "column {column}");
    }
    let mut simulation = Simulation::new(map.world(), ());
    run(&mut simulation, 30);
    let later = Picture::take(&mut simulation, map.pixel_size());
    assert_eq!((first.at(116, 4), later.at(116, 4)), (0xffff00, 0xff8000));
}

#[test]
fn chunks_lie_on_both_sides_of_the_origin() {
    let map = open("infinite");
    assert_eq!(map.bounds().min, vec2(-16.0, -16.0));
    assert_eq!(map.bounds().max, vec2(16.0, 16.0));
    assert_surface(&map.world(), [-15.5, 5.0], "tiles", -2.0);
    assert_surface(&map.world(), [15.5, 5.0], "tiles", -2.0);
    let picture = Picture::of(&map);
    assert_eq!((picture.at(6, 113), picture.at(6, 111)), (RED, BACKGROUND));
}

#[test]
fn objects_take_their_groups_offset_and_body_type() {
    let map = open("objects");
    let world = map.world();
    assert_surface(&world, [1.5, 0.0], "circle", -3.0);
    assert_surface(&world, [3.5, 0.0], "ellipse", -3.0);
    assert_surface(&world, [2.75, 0.0], "turned", -1.0);
    assert_surface(&world, [11.5, 0.0], "polygon", -4.75);
    assert_surface(&world, [14.0, 0.0], "polyline", -3.5);
    assert_surface(&world, [6.0, 0.0], "floor", -6.0);

    let start = map.object("start").unwrap();
    assert_eq!((start.class(), start.body()), ("spawn", None));
    assert_eq!(start.position(), vec2(5.0, -2.0));
    assert!(map.warnings().is_empty());
}

#[test]
fn an_instance_takes_its_tile_and_density_from_its_template() {
    let map = open("objects");
    let instance = map.object("box").unwrap();
    assert_eq!(instance.class(), "crate");
    let mass = map.world().body(instance.body().unwrap()).unwrap().mass();
    assert!((mass - 2.0).abs() < 1e-5, "{mass}");
}
