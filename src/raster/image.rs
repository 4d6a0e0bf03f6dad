//! Images under any affine transform. No texel outside the region ever shows.

use fearless_simd::{Simd, f32x16, i16x32, prelude::*};
use glam::DAffine2;

use super::blend::{Tint, over};
use super::blit;
use super::bounds::Bounds;
use super::coverage::{Band, Coverage, Parallelogram, Points};
use super::extent::Extent;
use super::placed_image::{NUDGE, PlacedImage, SLACK};
use super::sampling::{Lookup, Lookups};
use super::scan::{Ramp, Strip};
use super::tile_buffer::TileBuffer;
use super::weight::{FULL, Weights};
use crate::graphics::Sampling;
use crate::math::bits::Bits;

#[inline(never)]
pub(super) fn draw<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    lookups: &mut Lookups,
    extent: Extent,
    placed: &PlacedImage<'_>,
) {
    // With the wider instruction sets, rounding is one instruction.
    let is_drawn = simd.vectorize(
        #[inline(always)]
        || blit::draw(simd, tile, extent, placed),
    );
    if is_drawn {
        return;
    }
    let mut to_extent = placed.to_screen.as_daffine2();
    to_extent.translation -= extent.origin;
    let to_texels = to_extent.inverse();
    match placed.sampling {
        Sampling::Nearest => simd.vectorize(
            #[inline(always)]
            move || resample::<S, false>(simd, tile, lookups, extent, placed, to_texels),
        ),
        Sampling::Bilinear => simd.vectorize(
            #[inline(always)]
            move || resample::<S, true>(simd, tile, lookups, extent, placed, to_texels),
        ),
    }
}

#[inline(always)]
fn resample<S: Simd, const BILINEAR: bool>(
    simd: S,
    tile: &mut TileBuffer,
    lookups: &mut Lookups,
    extent: Extent,
    placed: &PlacedImage<'_>,
    to_texels: DAffine2,
) {
    let texels = placed.texels;
    let (gradients, origin) = (to_texels.matrix2.transpose(), to_texels.translation);
    let bands = [
        Band::new(
            gradients.x_axis,
            -origin.x,
            f64::from(texels.width) - origin.x,
        ),
        Band::new(
            gradients.y_axis,
            -origin.y,
            f64::from(texels.height) - origin.y,
        ),
    ];
    let is_thin = bands[0].is_thin() || bands[1].is_thin();
    let outline = Parallelogram::<false>(bands);
    let tint = Tint::new(simd, placed.tint);

    // Bilinear sampling counts from the centre of the first texel.
    let origin = origin - if BILINEAR { 0.5 } else { 0.0 };
    let [across, down, origin] = [gradients.x_axis, gradients.y_axis, origin]
        .map(|texels| (texels * Lookup::UNITS).as_vec2());
    let (u, v) = (
        Ramp::new(simd, across, origin.x),
        Ramp::new(simd, down, origin.y),
    );
    for number in 0..Strip::count(extent) {
        let strip = Strip::new(simd, extent, number, &outline);
        let blocks = Bits(strip.edge.0 | strip.inside.0);
        for (lookup, bit) in lookups.0.iter_mut().zip(blocks) {
            lookup.locate::<S, BILINEAR>(texels, u.at(&strip, bit), v.at(&strip, bit));
            lookup.coverage = [FULL; 32];
        }
        for bit in strip.edge {
            let centers = strip.centers(simd, bit);
            let coverage = if !placed.smooth_edges {
                hard_coverage(simd, &bands, centers)
            } else if is_thin {
                Parallelogram::<true>(bands).coverage(centers)
            } else {
                outline.coverage(centers)
            };
            let earlier = (blocks.0 & ((1 << bit) - 1)).count_ones() as usize;
            lookups.0[earlier].coverage = Weights::from_floats(coverage * f32::from(FULL)).0.into();
        }
        for (lookup, bit) in lookups.0.iter().zip(blocks) {
            let mut color = lookup.fetch::<S, BILINEAR>(simd, texels);
            if let Some(tint) = tint {
                color = color.tint(tint);
            }
            color = color.fade(Weights(i16x32::load_array_ref(simd, &lookup.coverage)));
            let block = strip.block(bit);
            tile.set(block, over(color.pack(), tile.get(simd, block)));
        }
    }
}

#[inline(always)]
fn hard_coverage<S: Simd>(simd: S, bands: &[Band; 2], centers: Points<S>) -> f32x16<S> {
    let points = Points {
        x: centers.x + NUDGE.x,
        y: centers.y + NUDGE.y,
    };
    let ([a, b], [c, d]) = (bands[0].depths(points), bands[1].depths(points));
    let inside = a.at_most(b).at_most(c.at_most(d)).simd_gt(-SLACK);
    inside.select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0))
}
