//! Tests of the rasteriser as a whole, and what they share.

mod area;
mod damage;
mod images;
mod oracle;
mod scenes;

use super::draw_list::{DrawList, Item, Primitive, Sink};
use super::{InstructionSet, Layer, PixelRect, Rasteriser, Surface};
use crate::graphics::Color;
use crate::math::Rng;

/// Neither is a whole number of tiles or of blocks.
const WIDTH: u32 = 203;
const HEIGHT: u32 = 149;

fn list_of(items: &[Item]) -> DrawList {
    let mut list = DrawList::default();
    for item in items {
        list.put(item.clone());
    }
    list
}

fn whole<const N: usize>(lists: [&mut DrawList; N], size: (u32, u32)) -> [Layer<'_>; N] {
    lists.map(|list| Layer::List(list, PixelRect::of_size(size.into())))
}

fn draw_with(
    mut rasteriser: Rasteriser,
    items: &[Item],
    background: Color,
    (width, height): (u32, u32),
) -> Vec<u32> {
    let mut list = list_of(items);
    let mut pixels = vec![0xdead_beef; (width * height) as usize];
    let mut layers = whole([&mut list], (width, height));
    rasteriser.update(&mut layers, background, width, height);
    rasteriser.draw(
        &layers,
        Surface::new(&mut pixels, width, height).unwrap(),
        1,
    );
    pixels
}

fn draw(items: &[Item], background: Color) -> Vec<u32> {
    draw_with(Rasteriser::new(), items, background, (WIDTH, HEIGHT))
}

fn white(primitive: Primitive) -> Item {
    Item::new(primitive, Color::WHITE)
}

/// The largest difference in any of the four bytes.
fn difference(a: u32, b: u32) -> u8 {
    let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
    pairs.map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

#[test]
fn every_instruction_set_draws_the_same_pixels() {
    let sets = InstructionSet::available();
    assert!(!sets.is_empty());
    for seed in 0..20 {
        let items = scenes::mixed(&mut Rng::new(seed), 120);
        let expected = draw(&items, Color::GRAY);
        for &set in &sets {
            let rasteriser = Rasteriser::with_instruction_set(set).unwrap();
            let pixels = draw_with(rasteriser, &items, Color::GRAY, (WIDTH, HEIGHT));
            assert!(pixels == expected, "{set} differs with seed {seed}");
        }
    }
}

#[test]
fn an_instruction_set_of_another_processor_is_refused() {
    let made = [InstructionSet::Sse2, InstructionSet::Neon].map(Rasteriser::with_instruction_set);
    assert!(made.iter().any(Option::is_none));
}

#[test]
fn absurd_numbers_neither_panic_nor_spoil_later_items() {
    let cover = scenes::polygon_around_the_picture();
    for set in InstructionSet::available() {
        for seed in 0..10 {
            let mut rng = Rng::new(seed);
            let mut items: Vec<Item> = (0..300).map(|_| scenes::absurd(&mut rng)).collect();
            let draw = |items: &[Item]| {
                let rasteriser = Rasteriser::with_instruction_set(set).unwrap();
                draw_with(rasteriser, items, Color::BLACK, (WIDTH, HEIGHT))
            };
            assert!(draw(&items).iter().all(|pixel| pixel >> 24 == 0));
            items.push(white(cover.clone()));
            assert!(draw(&items).iter().all(|pixel| *pixel == 0xff_ffff));
        }
    }
}

#[test]
fn a_shape_with_a_number_that_is_not_finite_draws_nothing() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for kind in scenes::KINDS {
            let good = [90.0, 70.0, 30.0, 2.0, -3.0, 20.0];
            let item = |numbers| white(scenes::from_numbers(kind, numbers, &mut Rng::new(1)));
            assert!(draw(&[item(good)], Color::BLACK).iter().any(|p| *p != 0));
            for place in 0..kind.numbers() {
                let mut numbers = good;
                numbers[place] = bad;
                let pixels = draw(&[item(numbers)], Color::BLACK);
                assert!(pixels.iter().all(|p| *p == 0), "{kind:?} {numbers:?}");
            }
        }
    }
}
