//! Seeded random items.

use std::f32::consts::TAU;

use super::{HEIGHT, WIDTH};
use crate::graphics::{Color, Image, Sampling};
use crate::math::{Affine2, Rng, Vec2, vec2};
use crate::raster::draw_list::{Item, Primitive};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Circle,
    Rect,
    Capsule,
    Polygon,
    Image,
}

pub(super) const KINDS: [Kind; 5] = [
    Kind::Circle,
    Kind::Rect,
    Kind::Capsule,
    Kind::Polygon,
    Kind::Image,
];

impl Kind {
    /// How many numbers [`from_numbers`] reads.
    pub(super) fn numbers(self) -> usize {
        match self {
            Self::Circle => 3,
            Self::Rect | Self::Capsule => 5,
            Self::Polygon | Self::Image => 6,
        }
    }
}

pub(super) fn color(rng: &mut Rng) -> Color {
    let color = Color::hex(rng.below(1 << 24));
    if rng.chance(0.5) {
        color.with_alpha(rng.below(256) as u8)
    } else {
        color
    }
}

pub(super) fn noise(rng: &mut Rng, width: u32, height: u32, opaque: bool) -> Image {
    let alpha = if opaque { 255 } else { 0 };
    let texel = |_, _| {
        let color = color(rng);
        color.with_alpha(color.a | alpha)
    };
    Image::from_fn(width, height, texel).unwrap()
}

/// As likely in one decade as in another.
pub(super) fn between(rng: &mut Rng, least: f32, most: f32) -> f32 {
    rng.range(least.ln()..most.ln()).exp()
}

/// Upright one time in five.
fn direction(rng: &mut Rng) -> Vec2 {
    if rng.chance(0.2) {
        [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][rng.below(4) as usize]
    } else {
        Vec2::from_angle(rng.range(0.0..TAU))
    }
}

/// Usually concave, in either winding, within the unit circle.
fn star(rng: &mut Rng) -> Vec<Vec2> {
    let count = 3 + rng.below(12);
    let turn = if rng.chance(0.5) { TAU } else { -TAU };
    let corner = |index| Vec2::from_angle(turn * index as f32 / count as f32) * rng.range(0.3..1.0);
    (0..count).map(corner).collect()
}

/// Reaches from about half of `size` to twice `size` from its centre, lengthwise.
pub(super) fn shape(rng: &mut Rng, kind: Kind, center: Vec2, size: f32) -> Primitive {
    let axis = direction(rng);
    let half_size = vec2(size, size * between(rng, 0.02, 1.0));
    let placed = |scale: Vec2| Affine2::from_cols(axis * scale.x, axis.perp() * scale.y, center);
    match kind {
        Kind::Circle => Primitive::Circle {
            center,
            radius: size,
        },
        Kind::Rect => Primitive::Rect {
            center,
            half_size,
            axis,
        },
        Kind::Capsule => {
            let half = if rng.chance(0.1) { 0.0 } else { size };
            Primitive::Capsule {
                a: center - axis * half,
                b: center + axis * half,
                radius: half_size.y,
            }
        }
        Kind::Polygon => Primitive::Polygon {
            points: star(rng).into(),
            to_screen: placed(half_size),
        },
        Kind::Image => {
            let texels = vec2(1.0 + rng.below(20) as f32, 1.0 + rng.below(20) as f32);
            let flip = if rng.chance(0.3) { -1.0 } else { 1.0 };
            let to_screen = if rng.chance(0.25) {
                Affine2::from_translation(center.round())
            } else {
                let scale = 2.0 * size * vec2(flip, rng.range(0.5..1.0)) / texels;
                placed(scale) * Affine2::from_translation(-texels / 2.0)
            };
            sprite(rng, texels.x as u32, texels.y as u32, to_screen)
        }
    }
}

/// A region of noise, with up to two texels of other noise on each side.
fn sprite(rng: &mut Rng, width: u32, height: u32, to_screen: Affine2) -> Primitive {
    let [left, top, right, bottom] = [(); 4].map(|()| rng.below(3));
    let opaque = rng.chance(0.3);
    let image = noise(rng, left + width + right, top + height + bottom, opaque);
    Primitive::Image {
        region: image.region(left, top, width, height).unwrap(),
        image,
        to_screen,
        sampling: [Sampling::Nearest, Sampling::Bilinear][rng.below(2) as usize],
        smooth_edges: rng.chance(0.5),
    }
}

/// In the picture or a little outside it.
pub(super) fn place(rng: &mut Rng) -> Vec2 {
    vec2(
        rng.range(-30.0..WIDTH as f32 + 30.0),
        rng.range(-30.0..HEIGHT as f32 + 30.0),
    )
}

/// From far below a pixel to far beyond the picture, which the edge of a huge one tends to cross.
pub(super) fn item(rng: &mut Rng, kind: Kind) -> Item {
    let mut center = place(rng);
    let size = match rng.below(10) {
        0..=1 => between(rng, 0.05, 2.0),
        2..=8 => between(rng, 2.0, 90.0),
        _ => {
            let size = between(rng, 200.0, 20_000.0);
            center += direction(rng) * size;
            size
        }
    };
    let primitive = shape(rng, kind, center, size);
    let untinted = kind == Kind::Image && rng.chance(0.5);
    Item::new(primitive, if untinted { Color::WHITE } else { color(rng) })
}

pub(super) fn any(rng: &mut Rng) -> Item {
    let kind = KINDS[rng.below(5) as usize];
    item(rng, kind)
}

pub(super) fn mixed(rng: &mut Rng, count: usize) -> Vec<Item> {
    (0..count).map(|_| any(rng)).collect()
}

pub(super) fn from_numbers(kind: Kind, [x, y, a, b, c, d]: [f32; 6], rng: &mut Rng) -> Primitive {
    let center = vec2(x, y);
    let to_screen = Affine2::from_cols(vec2(a, b), vec2(c, d), center);
    match kind {
        Kind::Circle => Primitive::Circle { center, radius: a },
        Kind::Rect => Primitive::Rect {
            center,
            half_size: vec2(a, b),
            axis: Vec2::from_angle(c),
        },
        Kind::Capsule => Primitive::Capsule {
            a: center,
            b: vec2(b, c),
            radius: a,
        },
        Kind::Polygon => Primitive::Polygon {
            points: star(rng).into(),
            to_screen,
        },
        Kind::Image => {
            let (width, height) = (1 + rng.below(3), 1 + rng.below(3));
            sprite(rng, width, height, to_screen)
        }
    }
}

pub(super) fn absurd(rng: &mut Rng) -> Item {
    const EXTREMES: [f32; 12] = [
        0.0,
        1e-45,
        1e-30,
        1e-7,
        1.0,
        64.0,
        3e9,
        1e19,
        1e30,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ];
    let numbers = [(); 6].map(|()| match rng.below(5) {
        0..=1 => rng.range(0.0..150.0),
        2..=3 => EXTREMES[rng.below(12) as usize],
        _ => -EXTREMES[rng.below(12) as usize],
    });
    let kind = KINDS[rng.below(5) as usize];
    Item::new(from_numbers(kind, numbers, rng), color(rng))
}

pub(super) fn polygon_around_the_picture() -> Primitive {
    Primitive::Polygon {
        points: [vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0)].into(),
        to_screen: Affine2::from_scale(Vec2::splat(1000.0)),
    }
}
