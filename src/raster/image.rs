//! Images under any affine transform. No texel outside the region ever shows.

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::DAffine2;

use super::blend::{Tint, over};
use super::blit;
use super::coverage::{Coverage, Parallelogram, Points, Slab};
use super::placed::{NUDGE, Placed, SLACK};
use super::reach::Extent;
use super::sampling::{Sample, Samples};
use super::scan::{Ramp, Strip};
use super::tile_buffer::TileBuffer;
use super::weight::{FULL, Weights};
use crate::graphics::Sampling;
use crate::math::bits::Bits;

#[inline(never)]
pub(super) fn draw<S: Simd>(
    simd: S,
    canvas: &mut TileBuffer,
    samples: &mut Samples,
    window: Extent,
    placed: &Placed<'_>,
) {
    if let Some(corner) = blit::corner(placed) {
        return blit::draw(simd, canvas, window, placed, corner);
    }
    let mut to_window = placed.to_screen.as_daffine2();
    to_window.translation -= window.origin;
    let to_texels = to_window.inverse();
    match placed.sampling {
        Sampling::Nearest => simd.vectorize(
            #[inline(always)]
            || resample::<S, false>(simd, canvas, samples, window, placed, to_texels),
        ),
        Sampling::Bilinear => simd.vectorize(
            #[inline(always)]
            || resample::<S, true>(simd, canvas, samples, window, placed, to_texels),
        ),
    }
}

#[inline(always)]
fn resample<S: Simd, const BILINEAR: bool>(
    simd: S,
    canvas: &mut TileBuffer,
    samples: &mut Samples,
    window: Extent,
    placed: &Placed<'_>,
    to_texels: DAffine2,
) {
    let texels = placed.texels;
    let (gradients, origin) = (to_texels.matrix2.transpose(), to_texels.translation);
    let slabs = [
        Slab::new(
            gradients.x_axis,
            -origin.x,
            f64::from(texels.width) - origin.x,
        ),
        Slab::new(
            gradients.y_axis,
            -origin.y,
            f64::from(texels.height) - origin.y,
        ),
    ];
    let is_thin = slabs[0].is_thin() || slabs[1].is_thin();
    let outline = Parallelogram::<false>(slabs);
    let tint = Tint::new(simd, placed.tint);

    // Bilinear sampling counts from the centre of the first texel.
    let origin = origin - if BILINEAR { 0.5 } else { 0.0 };
    let [across, down, origin] = [gradients.x_axis, gradients.y_axis, origin]
        .map(|texels| (texels * Sample::UNITS).as_vec2());
    let (u, v) = (
        Ramp::new(simd, across, origin.x),
        Ramp::new(simd, down, origin.y),
    );
    for number in 0..Strip::count(window) {
        let strip = Strip::new(simd, window, number, &outline);
        let blocks = Bits(strip.edge.0 | strip.inside.0);
        for (sample, bit) in samples.0.iter_mut().zip(blocks) {
            sample.locate::<S, BILINEAR>(texels, u.at(&strip, bit), v.at(&strip, bit));
            sample.coverage = [FULL; 32];
        }
        for bit in strip.edge {
            let centers = strip.centers(simd, bit);
            let coverage = if !placed.smooth_edges {
                hard_coverage(simd, &slabs, centers)
            } else if is_thin {
                Parallelogram::<true>(slabs).coverage(centers)
            } else {
                outline.coverage(centers)
            };
            let earlier = (blocks.0 & ((1 << bit) - 1)).count_ones() as usize;
            samples.0[earlier].coverage = Weights::from_floats(coverage * f32::from(FULL)).0.into();
        }
        let count = blocks.0.count_ones() as usize;
        samples.fetch::<BILINEAR>(texels, count);
        for sample in &mut samples.0[..count] {
            sample.shade::<S, BILINEAR>(simd, tint);
        }
        for (sample, bit) in samples.0.iter().zip(blocks) {
            let block = strip.block(bit);
            canvas.set(block, over(sample.color(simd), canvas.get(simd, block)));
        }
    }
}

#[inline(always)]
fn hard_coverage<S: Simd>(simd: S, slabs: &[Slab; 2], centers: Points<S>) -> f32x16<S> {
    // Unequal steps, or the nudge would run along a diagonal edge.
    let points = Points {
        x: centers.x + NUDGE,
        y: centers.y + NUDGE * 0.75,
    };
    let ([a, b], [c, d]) = (slabs[0].depths(points), slabs[1].depths(points));
    let inside = a.min(b).min(c.min(d)).simd_gt(-SLACK);
    inside.select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0))
}
