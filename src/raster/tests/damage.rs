//! Partial redraw.

use std::collections::VecDeque;

use super::{draw_with, list_of, scenes, white, whole};
use crate::graphics::Color;
use crate::math::{Rng, vec2};
use crate::raster::draw_list::{DrawList, Item, Primitive, Sink};
use crate::raster::{PixelRect, Rasteriser, Surface};

fn rebuild(list: &mut DrawList, items: &[Item]) {
    list.clear();
    for item in items {
        list.put(item.clone());
    }
}

/// Mostly small, or every edit would damage every tile.
fn random_item(rng: &mut Rng) -> Item {
    let kind = scenes::KINDS[rng.below(5) as usize];
    let (center, size) = (scenes::place(rng) * 1.5, rng.range(1.0..12.0));
    let primitive = match rng.below(20) {
        0 => return scenes::any(rng),
        1 => return scenes::absurd(rng),
        2..=3 => Primitive::Nothing,
        _ => scenes::shape(rng, kind, center, size),
    };
    let color = scenes::color(rng);
    Item::new(primitive, color)
}

fn edit(rng: &mut Rng, list: &mut DrawList) {
    let mut items = list.items().to_vec();
    let count = items.len() as u32;
    let (one, other) = (rng.below(count), rng.below(count));
    let added = random_item(rng);
    match rng.below(16) {
        _ if count < 2 => return list.push(added.primitive, added.color),
        0 => return list.push(added.primitive, added.color),
        1 => items.insert(one as usize, added),
        2 => drop(items.remove(one as usize)),
        3 => items.swap(one as usize, other as usize),
        4 => return list.patch(one..one + 1)[0].color = added.color,
        _ => {
            for item in list.patch(one..(one + 1 + rng.below(3)).min(count)) {
                if rng.chance(0.7) {
                    *item = random_item(rng);
                }
            }
            return;
        }
    }
    rebuild(list, &items);
}

#[test]
fn a_partial_redraw_equals_a_full_one_at_any_age() {
    let (mut frames, mut partial_frames) = (0, 0);
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let mut rasteriser = Rasteriser::new();
        let [mut below, mut above] = [90, 3].map(|count| {
            let items: Vec<Item> = (0..count).map(|_| random_item(&mut rng)).collect();
            list_of(&items)
        });
        let (mut background, mut width, mut height) = (Color::WHITE, 330, 250);
        // The newest first.
        let mut drawn: VecDeque<Vec<u32>> = VecDeque::new();
        for frame in 0..80 {
            let mut changed = false;
            for _ in 0..1 + rng.below(2) {
                for _ in 0..rng.below(3) {
                    let list = if rng.chance(0.8) {
                        &mut below
                    } else {
                        &mut above
                    };
                    edit(&mut rng, list);
                }
                match rng.below(80) {
                    0 => background = scenes::color(&mut rng),
                    1 => (width, height) = (200 + rng.below(200), 150 + rng.below(150)),
                    2 => {
                        let layers = &mut whole([&mut below, &mut above], (0, 9));
                        rasteriser.update(layers, background, 0, 9);
                    }
                    _ => {}
                }
                let layers = &mut whole([&mut below, &mut above], (width, height));
                changed = rasteriser.update(layers, background, width, height);
            }

            let age = rng.below(4) as usize;
            let old = drawn.get(age.wrapping_sub(1)).cloned();
            let mut old = old.unwrap_or_default();
            old.resize((width * height) as usize, 0xdead_beef);
            let mut pixels = old.clone();
            let surface = Surface::new(&mut pixels, width, height)
                .unwrap()
                .age(age as u8);
            let layers = whole([&mut below, &mut above], (width, height));
            let redrawn = rasteriser.draw(&layers, surface, 1);

            let items = [below.items(), above.items()].concat();
            let full = draw_with(Rasteriser::new(), &items, background, (width, height));
            let place = format!("seed {seed}, frame {frame}, age {age}");
            assert!(pixels == full, "{place}");
            assert!(changed || drawn[0] == full, "{place}");
            // Presenting only the reported rectangles must be enough.
            for rect in redrawn {
                for y in rect.y..rect.y + rect.height {
                    let start = (y * width + rect.x) as usize;
                    let row = start..start + rect.width as usize;
                    old[row.clone()].copy_from_slice(&pixels[row]);
                }
            }
            assert!(old == full, "{place}");
            frames += 1;
            partial_frames += u32::from(area(redrawn) < width * height);
            drawn.push_front(full);
            drawn.truncate(3);
        }
    }
    assert!(partial_frames > frames / 2, "{partial_frames} of {frames}");
}

fn area(rects: &[PixelRect]) -> u32 {
    rects.iter().map(|rect| rect.width * rect.height).sum()
}

/// A picture of ten by eight tiles with a dot in the middle of each, drawn once.
struct Dots {
    rasteriser: Rasteriser,
    list: DrawList,
    items: Vec<Item>,
}

fn dot(column: u32, row: u32) -> Item {
    white(Primitive::Circle {
        center: vec2(column as f32, row as f32) * 64.0 + 32.0,
        radius: 5.0,
    })
}

fn tiles(column: u32, row: u32, columns: u32, rows: u32) -> PixelRect {
    PixelRect {
        x: column * 64,
        y: row * 64,
        width: columns * 64,
        height: rows * 64,
    }
}

impl Dots {
    fn new() -> Self {
        let items: Vec<Item> = (0..80).map(|index| dot(index % 10, index / 10)).collect();
        let mut dots = Self {
            rasteriser: Rasteriser::new(),
            list: list_of(&items),
            items,
        };
        assert_eq!(dots.redraw(1), [tiles(0, 0, 10, 8)]);
        dots
    }

    fn update(&mut self) -> bool {
        let layers = &mut whole([&mut self.list], (640, 512));
        self.rasteriser.update(layers, Color::BLACK, 640, 512)
    }

    fn redraw(&mut self, age: u8) -> Vec<PixelRect> {
        self.update();
        let pixels = &mut vec![0; 640 * 512];
        let surface = Surface::new(pixels, 640, 512).unwrap().age(age);
        let layers = whole([&mut self.list], (640, 512));
        self.rasteriser.draw(&layers, surface, 1).to_vec()
    }
}

#[test]
fn the_same_items_again_are_no_damage() {
    let mut dots = Dots::new();
    rebuild(&mut dots.list, &dots.items);
    assert!(!dots.update());
    dots.list.patch(0..80).clone_from_slice(&dots.items);
    assert!(!dots.update());
    assert_eq!(dots.redraw(1), []);
}

#[test]
fn a_change_out_of_sight_is_no_damage() {
    let mut dots = Dots::new();
    dots.list.push(dot(20, 0).primitive, Color::RED);
    assert!(!dots.update());
    dots.list.patch(80..81)[0] = dot(0, 20);
    assert!(!dots.update());
}

#[test]
fn removing_an_early_item_damages_only_its_own_tile() {
    let mut dots = Dots::new();
    dots.items.remove(12);
    rebuild(&mut dots.list, &dots.items);
    assert_eq!(dots.redraw(1), [tiles(2, 1, 1, 1)]);
}

#[test]
fn a_move_damages_both_places_until_every_buffer_has_seen_it() {
    let mut dots = Dots::new();
    dots.list.patch(0..1)[0] = dot(7, 5);
    let both = [tiles(0, 0, 1, 1), tiles(7, 5, 1, 1)];
    assert_eq!(dots.redraw(1), both);
    assert_eq!(dots.redraw(2), both);
    assert_eq!(dots.redraw(2), []);
}

#[test]
fn neighbouring_tiles_are_reported_as_one_rectangle() {
    let mut dots = Dots::new();
    for index in [23, 24, 25, 33, 34, 35] {
        dots.list.patch(index..index + 1)[0].color = Color::RED;
    }
    assert_eq!(dots.redraw(1), [tiles(3, 2, 3, 2)]);
}
