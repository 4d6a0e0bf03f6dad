//! Circles, rectangles and capsules in one colour.
//!
//! A shape too small for its own formula is drawn as a simpler one of the same area.

use std::f64::consts::{FRAC_PI_4, PI};

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::DVec2;

use super::blend::Brush;
use super::coverage::{Capsule, Coverage, Disc, Dot, Parallelogram, Slab};
use super::reach::Extent;
use super::scan::Strip;
use super::tile_buffer::TileBuffer;
use crate::graphics::Color;
use crate::math::Vec2;

/// A rectangle with both half sides below this is all corners.
const SPECK: f64 = 1.0;

#[inline(always)]
pub(super) fn circle<S: Simd>(
    simd: S,
    canvas: &mut TileBuffer,
    window: Extent,
    color: Color,
    center: Vec2,
    radius: f32,
) {
    let center = center.as_dvec2() - window.origin;
    if radius >= Disc::MIN_RADIUS {
        let disc = Disc::new(center, f64::from(radius));
        fill(simd, canvas, window, Brush::new(simd, color), &disc);
    } else if radius >= Dot::MIN_RADIUS {
        let dot = Dot::new(center, f64::from(radius));
        fill(simd, canvas, window, Brush::new(simd, color), &dot);
    } else {
        let half_size = DVec2::splat(f64::from(radius) * PI.sqrt() / 2.0);
        thin_rect(simd, canvas, window, color, center, half_size, DVec2::X);
    }
}

#[inline(always)]
pub(super) fn rect<S: Simd>(
    simd: S,
    canvas: &mut TileBuffer,
    window: Extent,
    color: Color,
    center: Vec2,
    half_size: Vec2,
    axis: Vec2,
) {
    let center = center.as_dvec2() - window.origin;
    let (half_size, axis) = (half_size.abs().as_dvec2(), axis.as_dvec2());
    if half_size.min_element() >= SPECK {
        let shape = Parallelogram::<false>(slabs(center, half_size, axis));
        fill(simd, canvas, window, Brush::new(simd, color), &shape);
    } else {
        thin_rect(simd, canvas, window, color, center, half_size, axis);
    }
}

#[inline(always)]
pub(super) fn capsule<S: Simd>(
    simd: S,
    canvas: &mut TileBuffer,
    window: Extent,
    color: Color,
    [a, b]: [Vec2; 2],
    radius: f32,
) {
    let (a, b) = (a.as_dvec2() - window.origin, b.as_dvec2() - window.origin);
    let (axis, length) = (b - a).normalize_and_length();
    let (is_thin, is_small) = (radius < Dot::MIN_RADIUS, radius < Disc::MIN_RADIUS);
    let radius = f64::from(radius);
    if is_thin {
        let half_size = DVec2::new(length / 2.0 + radius * FRAC_PI_4, radius);
        return thin_rect(simd, canvas, window, color, a.midpoint(b), half_size, axis);
    }
    let length = Slab::new(axis, axis.dot(a), axis.dot(b));
    let width = Slab::around(a, axis.perp(), radius);
    if width.misses(window) {
        return;
    }
    let brush = Brush::new(simd, color);
    if is_small {
        let caps = [Dot::new(a, radius), Dot::new(b, radius)];
        fill(
            simd,
            canvas,
            window,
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
            canvas,
            window,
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
fn slabs(center: DVec2, half_size: DVec2, axis: DVec2) -> [Slab; 2] {
    [
        Slab::around(center, axis, half_size.x),
        Slab::around(center, axis.perp(), half_size.y),
    ]
}

/// Out of line, since it serves three shapes.
#[inline(never)]
fn thin_rect<S: Simd>(
    simd: S,
    canvas: &mut TileBuffer,
    window: Extent,
    color: Color,
    center: DVec2,
    mut half_size: DVec2,
    mut axis: DVec2,
) {
    let mut density = 1.0;
    if half_size.max_element() < SPECK {
        // Only an upright box has exact corners. This one is as spread out along each axis, and
        // paler by as much as it is larger.
        let (along, across) = (axis * half_size.x, axis.perp() * half_size.y);
        let upright = (along * along + across * across).map(f64::sqrt);
        density = (half_size.element_product() / upright.element_product()).min(1.0);
        (half_size, axis) = (upright, DVec2::X);
    }
    simd.vectorize(
        #[inline(always)]
        || {
            let brush = Brush::new(simd, color).diluted(density as f32);
            let shape = Parallelogram::<true>(slabs(center, half_size, axis));
            if !shape.0[1].misses(window) {
                fill(simd, canvas, window, brush, &shape);
            }
        },
    );
}

#[inline(always)]
fn fill<S: Simd>(
    simd: S,
    canvas: &mut TileBuffer,
    window: Extent,
    brush: Brush<S>,
    shape: &impl Coverage,
) {
    for number in 0..Strip::count(window) {
        let strip = Strip::new(simd, window, number, shape);
        for bit in strip.edge {
            let block = strip.block(bit);
            let coverage = shape.coverage(strip.centers(simd, bit));
            canvas.set(block, brush.lay(canvas.get(simd, block), coverage));
        }
        if let Some(pixels) = brush.opaque() {
            for bit in strip.inside {
                canvas.set(strip.block(bit), pixels);
            }
        } else {
            let whole = f32x16::splat(simd, 1.0);
            for bit in strip.inside {
                let block = strip.block(bit);
                canvas.set(block, brush.lay(canvas.get(simd, block), whole));
            }
        }
    }
}
