//! Circles, rings, rectangles and capsules in one colour.
//!
//! A shape too small for its own formula is drawn as a simpler one of the same area.

use std::f64::consts::{FRAC_PI_4, PI};

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::DVec2;

use super::blend::Brush;
use super::coverage::{Band, Capsule, Coverage, Disc, Dot, Parallelogram, Ring};
use super::extent::Extent;
use super::rounded_box::RoundedBox;
use super::scan::Strip;
use super::tile_buffer::TileBuffer;
use crate::graphics::Color;
use crate::math::Vec2;

/// With both half sides below this many pixels, every pixel of a rectangle is at a corner.
pub(super) const SPECK: f64 = 1.0;

#[inline(always)]
pub(super) fn circle<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    extent: Extent,
    color: Color,
    center: Vec2,
    radius: f32,
) {
    let center = center.as_dvec2() - extent.origin;
    if radius >= Disc::MIN_RADIUS {
        let disc = Disc::new(center, f64::from(radius));
        fill(simd, tile, extent, Brush::new(simd, color), &disc);
    } else if radius >= Dot::MIN_RADIUS {
        let dot = Dot::new(center, f64::from(radius));
        fill(simd, tile, extent, Brush::new(simd, color), &dot);
    } else {
        let half_size = DVec2::splat(f64::from(radius) * PI.sqrt() / 2.0);
        thin_rect(simd, tile, extent, color, center, half_size, DVec2::X);
    }
}

#[inline(never)]
pub(super) fn ring<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    extent: Extent,
    color: Color,
    center: Vec2,
    radii: [f32; 2],
) {
    let center = center.as_dvec2() - extent.origin;
    let [hole, outer] = radii.map(|radius| Disc::new(center, f64::from(radius)));
    let ring = Ring { outer, hole };
    simd.vectorize(
        #[inline(always)]
        || fill(simd, tile, extent, Brush::new(simd, color), &ring),
    );
}

#[inline(never)]
pub(super) fn rounded_box<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    extent: Extent,
    color: Color,
    shape: &RoundedBox,
) {
    let shape = shape.placed(extent.origin);
    simd.vectorize(
        #[inline(always)]
        || fill(simd, tile, extent, Brush::new(simd, color), &shape),
    );
}

#[inline(always)]
pub(super) fn rect<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    extent: Extent,
    color: Color,
    center: Vec2,
    half_size: Vec2,
    axis: Vec2,
) {
    let center = center.as_dvec2() - extent.origin;
    let (half_size, axis) = (half_size.abs().as_dvec2(), axis.as_dvec2());
    if half_size.min_element() >= SPECK {
        let shape = Parallelogram::<false>(bands(center, half_size, axis));
        fill(simd, tile, extent, Brush::new(simd, color), &shape);
    } else {
        thin_rect(simd, tile, extent, color, center, half_size, axis);
    }
}

#[inline(always)]
pub(super) fn capsule<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    extent: Extent,
    color: Color,
    [a, b]: [Vec2; 2],
    radius: f32,
) {
    let (a, b) = (a.as_dvec2() - extent.origin, b.as_dvec2() - extent.origin);
    let (axis, length) = (b - a).normalize_and_length();
    let (is_thin, is_small) = (radius < Dot::MIN_RADIUS, radius < Disc::MIN_RADIUS);
    let radius = f64::from(radius);
    if is_thin {
        let half_size = DVec2::new(length / 2.0 + radius * FRAC_PI_4, radius);
        return thin_rect(simd, tile, extent, color, a.midpoint(b), half_size, axis);
    }
    let length = Band::new(axis, axis.dot(a), axis.dot(b));
    let width = Band::around(a, axis.perp(), radius);
    if width.misses(extent) {
        return;
    }
    let brush = Brush::new(simd, color);
    if is_small {
        let caps = [Dot::new(a, radius), Dot::new(b, radius)];
        fill(
            simd,
            tile,
            extent,
            brush,
            &Capsule {
                length,
                width,
                caps,
            },
        );
    } else {
        let caps = [Disc::new(a, radius), Disc::new(b, radius)];
        fill(
            simd,
            tile,
            extent,
            brush,
            &Capsule {
                length,
                width,
                caps,
            },
        );
    }
}

#[inline(always)]
pub(super) fn bands(center: DVec2, half_size: DVec2, axis: DVec2) -> [Band; 2] {
    [
        Band::around(center, axis, half_size.x),
        Band::around(center, axis.perp(), half_size.y),
    ]
}

/// Out of line, since it serves three shapes.
#[inline(never)]
fn thin_rect<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    extent: Extent,
    color: Color,
    center: DVec2,
    mut half_size: DVec2,
    mut axis: DVec2,
) {
    let mut density = 1.0;
    if half_size.max_element() < SPECK {
        // Coverage at a corner is exact only for an upright box. So draw the one with the same
        // variance along x and y, paler by as much as it is larger.
        let (along, across) = (axis * half_size.x, axis.perp() * half_size.y);
        let upright = (along * along + across * across).map(f64::sqrt);
        density = (half_size.element_product() / upright.element_product()).min(1.0);
        (half_size, axis) = (upright, DVec2::X);
    }
    simd.vectorize(
        #[inline(always)]
        || {
            let brush = Brush::new(simd, color).diluted(density as f32);
            let shape = Parallelogram::<true>(bands(center, half_size, axis));
            if !shape.0[1].misses(extent) {
                fill(simd, tile, extent, brush, &shape);
            }
        },
    );
}

#[inline(always)]
fn fill<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    extent: Extent,
    brush: Brush<S>,
    shape: &impl Coverage,
) {
    for number in 0..Strip::count(extent) {
        let strip = Strip::new(simd, extent, number, shape);
        for bit in strip.edge {
            let block = strip.block(bit);
            let coverage = shape.coverage(strip.centers(simd, bit));
            tile.set(block, brush.lay(tile.get(simd, block), coverage));
        }
        if let Some(pixels) = brush.opaque() {
            for bit in strip.inside {
                tile.set(strip.block(bit), pixels);
            }
        } else {
            let whole = f32x16::splat(simd, 1.0);
            for bit in strip.inside {
                let block = strip.block(bit);
                tile.set(block, brush.lay(tile.get(simd, block), whole));
            }
        }
    }
}
