//! Cuts a layer to a rectangle, which may be turned.

use fearless_simd::Simd;
use glam::DVec2;

use super::blend::Channels;
use super::coverage::{Coverage, Parallelogram, Points, unit};
use super::extent::Extent;
use super::item::Clip;
use super::solid;
use super::tile_buffer::TileBuffer;
use super::weight::{FULL, Weights};

/// Whether `clip` takes nothing from `extent`.
pub(super) fn spares(clip: &Clip, extent: Extent) -> bool {
    let half = extent.size() / 2.0;
    let offset = extent.origin + half - clip.center.as_dvec2();
    let farthest = |axis: DVec2| axis.dot(offset).abs() + axis.abs().dot(half);
    let axis = clip.axis.as_dvec2();
    farthest(axis) <= clip.half_size.x.into() && farthest(axis.perp()) <= clip.half_size.y.into()
}

#[inline(never)]
pub(super) fn cut<S: Simd>(simd: S, layer: &mut TileBuffer, extent: Extent, clip: &Clip) {
    let center = clip.center.as_dvec2() - extent.origin;
    let (axis, half_size) = (clip.axis.as_dvec2(), clip.half_size.as_dvec2());
    let window = Parallelogram::<true>(solid::bands(center, half_size, axis));
    simd.vectorize(
        #[inline(always)]
        || {
            for row in 0..extent.rows {
                for column in 0..extent.columns {
                    let block = extent.block(column, row);
                    let centers = Points::of_block(simd, column, row);
                    let coverage = unit(window.coverage(centers));
                    let weights = Weights::from_floats(coverage * f32::from(FULL));
                    let pixels = Channels::unpack(layer.get(simd, block));
                    layer.set(block, pixels.fade(weights).pack());
                }
            }
        },
    );
}
