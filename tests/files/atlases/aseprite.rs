//! A frame of an Aseprite file is its visible layers, put together as the editor shows them.

use std::time::Duration;

use tickframe::Atlas;
use tickframe::prelude::*;
use vello_cpu::peniko::{BlendMode, Compose, Mix};
use vello_cpu::{Pixmap, RenderContext, Resources, color, kurbo};

use super::writer::{self, BACKGROUND, Cel, File, LAYER, Layer, REFERENCE, VISIBLE, cel};
use super::{drawn, played};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const WHITE: [u8; 4] = [255; 4];
const CLEAR: [u8; 4] = [0; 4];

const GROUP: Layer = Layer { kind: 1, ..LAYER };
const CHILD: Layer = Layer { level: 1, ..LAYER };

fn open(file: &File) -> Atlas {
    Atlas::from_files([("hero.aseprite", file.bytes())]).unwrap()
}

fn colors(image: &Image) -> Vec<[u8; 4]> {
    let places = (0..image.height()).flat_map(|y| (0..image.width()).map(move |x| (x, y)));
    let colors = places.map(|(x, y)| image.pixel(x, y).unwrap());
    colors.map(|it| [it.r, it.g, it.b, it.a]).collect()
}

fn frame(file: &File, index: usize) -> Vec<[u8; 4]> {
    let ([width, height], sprite) = (file.size.map(u32::from), open(file).frame(index));
    colors(&drawn(&sprite.unwrap(), Duration::ZERO, width, height))
}

fn dot(cel: Cel, color: [u8; 4]) -> writer::Chunk {
    cel.packed([1, 1], &color)
}

#[test]
fn cels_lie_in_their_places_and_are_cut_off_at_the_edges() {
    let square = [RED, GREEN, BLUE, WHITE].concat();
    let chunks = vec![
        LAYER.chunk(),
        LAYER.chunk(),
        cel(0).at(-1, -1).packed([2, 2], &square),
        cel(1).at(2, 0).raw([2, 2], &square),
    ];
    let file = File::new([3, 2], chunks);
    assert_eq!(frame(&file, 0), [WHITE, CLEAR, RED, CLEAR, CLEAR, BLUE]);
    assert_eq!(
        colors(&Image::from_png(&file.bytes()).unwrap()),
        frame(&file, 0)
    );
}

#[test]
fn hidden_layers_hidden_groups_and_references_do_not_show() {
    let layers = [
        Layer { flags: 0, ..LAYER },
        Layer { flags: 0, ..GROUP },
        Layer { kind: 1, ..CHILD },
        Layer { level: 2, ..LAYER },
        GROUP,
        CHILD,
        Layer {
            flags: VISIBLE | REFERENCE,
            ..LAYER
        },
    ];
    let mut chunks = layers.map(Layer::chunk).to_vec();
    chunks.extend([(0, 0), (3, 1), (5, 2), (6, 3)].map(|(layer, x)| dot(cel(layer).at(x, 0), RED)));
    assert_eq!(
        frame(&File::new([4, 1], chunks), 0),
        [CLEAR, CLEAR, RED, CLEAR]
    );
}

#[test]
fn the_opacities_of_a_layer_and_a_cel_multiply_and_a_cel_can_move_up() {
    let half = Layer {
        opacity: 128,
        ..LAYER
    };
    let faint = Cel {
        opacity: 128,
        ..cel(1)
    };
    let chunks = vec![
        LAYER.chunk(),
        half.chunk(),
        dot(cel(0), BLUE),
        dot(faint, RED),
    ];
    let mut file = File::new([1, 1], chunks);
    let raised = Cel {
        z_index: 1,
        ..cel(0)
    };
    file.frames
        .push((100, vec![raised.linked(0), cel(1).linked(0)]));
    assert_eq!(frame(&file, 0), [[64, 0, 191, 255]]);
    assert_eq!(frame(&file, 1), [BLUE]);
}

#[test]
fn a_group_fades_as_one_only_in_a_file_that_says_so() {
    let layers = [
        Layer {
            opacity: 51,
            ..GROUP
        },
        CHILD,
        CHILD,
    ];
    let mut chunks = layers.map(Layer::chunk).to_vec();
    chunks.extend([dot(cel(1), BLUE), dot(cel(2), RED)]);
    let mut file = File::new([1, 1], chunks);
    assert_eq!(frame(&file, 0), [RED]);
    file.flags = 3;
    assert_eq!(frame(&file, 0), [[255, 0, 0, 51]]);
}

#[test]
fn an_indexed_file_has_one_clear_entry_except_on_its_background_and_its_palette_can_change() {
    let chunks = vec![
        writer::palette(0, &[RED, GREEN, BLUE]),
        writer::old_palette(&[[9; 3]; 3]),
        Layer {
            flags: VISIBLE | BACKGROUND,
            ..LAYER
        }
        .chunk(),
        LAYER.chunk(),
        cel(0).packed([2, 1], &[1, 2]),
        cel(1).packed([3, 1], &[1, 0, 1]),
    ];
    let mut file = File::new([3, 1], chunks);
    (file.bits, file.transparent) = (8, 1);
    file.frames
        .push((100, vec![writer::palette(2, &[WHITE]), cel(0).linked(0)]));
    file.frames.push((
        100,
        vec![writer::old_palette(&[[0, 0, 255]]), cel(1).linked(0)],
    ));
    assert_eq!(frame(&file, 0), [GREEN, RED, CLEAR]);
    assert_eq!(frame(&file, 1), [GREEN, WHITE, CLEAR]);
    assert_eq!(frame(&file, 2), [CLEAR, BLUE, CLEAR]);
}

#[test]
fn a_gray_file_has_a_level_and_an_alpha() {
    let mut file = File::new(
        [2, 1],
        vec![LAYER.chunk(), cel(0).raw([2, 1], &[70, 255, 255, 30])],
    );
    file.bits = 16;
    assert_eq!(frame(&file, 0), [[70, 70, 70, 255], [255, 255, 255, 30]]);
}

#[test]
fn a_tilemap_shows_its_tiles_with_their_flips() {
    let tiles = [[CLEAR; 4], [RED, GREEN, BLUE, WHITE]].concat().concat();
    let shown = |cell: u32| {
        let chunks = vec![
            writer::tileset(2, [2, 2], &tiles),
            Layer { kind: 2, ..LAYER }.chunk(),
            cel(0).at(-2, 0).tiles([2, 1], &[0, cell]),
        ];
        frame(&File::new([2, 2], chunks), 0)
    };
    assert_eq!(shown(1), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(shown(1 | 1 << 31), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(shown(1 | 1 << 30), [BLUE, WHITE, RED, GREEN]);
    // The diagonal and then x is a quarter turn clockwise.
    assert_eq!(shown(1 | 1 << 29 | 1 << 31), [BLUE, RED, WHITE, GREEN]);
    assert_eq!([shown(0), shown(9)], [[CLEAR; 4]; 2]);
}

fn blended(blend_mode: u16, below: [u8; 4], above: [u8; 4]) -> [u8; 4] {
    let layers = [
        LAYER,
        Layer {
            blend_mode,
            ..LAYER
        },
    ]
    .map(Layer::chunk);
    let chunks = [layers, [dot(cel(0), below), dot(cel(1), above)]].concat();
    frame(&File::new([1, 1], chunks), 0)[0]
}

fn blended_by_vello(mix: Mix, below: [u8; 4], above: [u8; 4]) -> [u8; 4] {
    let (mut context, mut pixmap) = (RenderContext::new(1, 1), Pixmap::new(1, 1));
    for (mix, [r, g, b, a]) in [(Mix::Normal, below), (mix, above)] {
        context.push_blend_layer(BlendMode::new(mix, Compose::SrcOver));
        context.set_paint(color::AlphaColor::from_rgba8(r, g, b, a));
        context.fill_rect(&kurbo::Rect::new(0.0, 0.0, 1.0, 1.0));
        context.pop_layer();
    }
    context.flush();
    context.render(&mut pixmap, &mut Resources::new());
    pixmap.data()[0].to_u8_array()
}

#[test]
fn blend_modes_agree_with_vello_and_with_their_formulas() {
    use Mix::*;
    let mixes = [
        Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight,
        SoftLight, Difference, Exclusion, Hue, Saturation, Color, Luminosity,
    ];
    let mut rng = tickframe::Rng::new(5);
    for (number, mix) in (0..).zip(mixes) {
        for _ in 0..12 {
            let mut color = || [0, 0, 0, 255].map(|least: u8| least.max(rng.below(256) as u8));
            let (below, above) = (color(), color());
            let (ours, theirs) = (
                blended(number, below, above),
                blended_by_vello(mix, below, above),
            );
            let is_near = ours.iter().zip(theirs).all(|(a, b)| a.abs_diff(b) <= 2);
            assert!(
                is_near,
                "{mix:?} of {above:?} on {below:?}: {ours:?}, not {theirs:?}"
            );
        }
        assert_eq!(blended(number, CLEAR, [10, 20, 30, 255]), [10, 20, 30, 255]);
    }
    let (below, above) = ([200, 50, 0, 255], [100, 100, 0, 255]);
    assert_eq!(blended(16, below, above), [255, 150, 0, 255]);
    assert_eq!(blended(17, below, above), [100, 0, 0, 255]);
    assert_eq!(blended(18, below, above), [255, 128, 0, 255]);
}

#[test]
fn a_tag_has_its_direction_its_repeats_and_each_frames_duration() {
    let tags = vec![
        writer::tag("forward", [1, 3], 0, 0),
        writer::tag("reverse", [1, 3], 1, 2),
        writer::tag("bounce", [1, 3], 2, 0),
        writer::tag("three ways", [1, 3], 3, 3),
    ];
    let mut file = File::new([1, 1], tags);
    file.frames
        .extend([(100, vec![]), (200, vec![]), (100, vec![])]);
    let atlas = open(&file);
    let order = |name: &str| played(&atlas.animation(name).unwrap());
    assert_eq!(order("forward"), "011201120112");
    assert_eq!(order("reverse"), "211021100000");
    assert_eq!(order("bounce"), "011211011211");
    assert_eq!(order("three ways"), "211011211000");
    assert_eq!(played(&atlas.all_frames()), "012230122301");
    assert_eq!(
        atlas.animation("Bounc").unwrap_err().to_string(),
        "hero.aseprite: has no animation \"Bounc\"; did you mean \"bounce\"?"
    );
}

#[test]
fn a_slice_is_a_sprite_with_its_pivot_and_its_border() {
    let chunks = vec![
        LAYER.chunk(),
        cel(0).at(5, 1).packed([3, 1], &[RED, GREEN, BLUE].concat()),
        writer::slice("bar", [5, 1, 3, 1], [1, 0, 1, 1], [3, 1]),
    ];
    let bar = open(&File::new([12, 4], chunks))
        .pixel_size(1.0)
        .sprite("bar")
        .unwrap();
    assert_eq!(bar.view(Duration::ZERO).offset, vec2(-1.5, 0.5));
    let mut target = tickframe::RenderTarget::new(5, 1).unwrap();
    let long = target.draw(|canvas| canvas.sprite(&bar.size(5.0, 1.0), vec2(5.0, 1.0)));
    assert_eq!(colors(&long), [RED, GREEN, GREEN, GREEN, BLUE]);
}
