//! Where a shape lies, for painting it in other colours than one plain one.

use fearless_simd::{Simd, prelude::*, u32x16};

use super::blend::Brush;
use super::blocks::Blocks;
use super::coverage::{Coverage, Disc, Parallelogram};
use super::extent::Extent;
use super::item::Primitive;
use super::scan::Strip;
use super::solid;
use super::tile_buffer::TileBuffer;
use crate::graphics::Color;

/// The blocks that a shape covers. Those on its edge have their coverage, in white, on a layer that
/// is clear elsewhere.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mask {
    pub whole: Blocks,
    pub edge: Blocks,
}

impl Mask {
    #[inline(always)]
    pub(super) fn all(extent: Extent) -> Self {
        Self {
            whole: Blocks::all(extent),
            edge: Blocks::default(),
        }
    }
}

/// The mask of a circle or a box that is not tiny. Without a `layer`, it only sorts the blocks.
#[inline(never)]
pub(super) fn of_convex<S: Simd>(
    simd: S,
    shape: &Primitive,
    extent: Extent,
    layer: Option<&mut TileBuffer>,
) -> Option<Mask> {
    match *shape {
        Primitive::Circle { center, radius } if radius >= Disc::MIN_RADIUS => {
            let disc = Disc::new(center.as_dvec2() - extent.origin, radius.into());
            Some(scan(simd, disc, extent, layer))
        }
        Primitive::Rect {
            center,
            half_size,
            axis,
        } if f64::from(half_size.abs().min_element()) >= solid::SPECK => {
            let center = center.as_dvec2() - extent.origin;
            let bands = solid::bands(center, half_size.abs().as_dvec2(), axis.as_dvec2());
            Some(scan(simd, Parallelogram::<false>(bands), extent, layer))
        }
        _ => None,
    }
}

/// The mask of whatever was painted in white on `layer`.
#[inline(never)]
pub(super) fn of_layer<S: Simd>(simd: S, layer: &mut TileBuffer, extent: Extent) -> Mask {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut mask = Mask::default();
            for row in 0..extent.rows {
                let (mut whole, mut touched) = (0, 0);
                for column in 0..extent.columns {
                    let block = extent.block(column, row);
                    let pixels = layer.get(simd, block);
                    let is_whole = pixels.simd_eq(u32::MAX).all_true();
                    whole |= u16::from(is_whole) << column;
                    touched |= u16::from(!pixels.simd_eq(0).all_true()) << column;
                    layer.set(block, pixels & u32::from(is_whole).wrapping_sub(1));
                }
                (mask.whole.0[row], mask.edge.0[row]) = (whole, touched & !whole);
            }
            mask
        },
    )
}

fn scan<S: Simd>(
    simd: S,
    shape: impl Coverage,
    extent: Extent,
    mut layer: Option<&mut TileBuffer>,
) -> Mask {
    simd.vectorize(
        #[inline(always)]
        move || {
            let (mut mask, white) = (Mask::default(), Brush::new(simd, Color::WHITE));
            for number in 0..Strip::count(extent) {
                let strip = Strip::new(simd, extent, number, &shape);
                mask.whole.0.as_chunks_mut().0[number] = Strip::rows(strip.inside);
                mask.edge.0.as_chunks_mut().0[number] = Strip::rows(strip.edge);
                let Some(layer) = &mut layer else { continue };
                for bit in strip.edge {
                    let coverage = shape.coverage(strip.centers(simd, bit));
                    layer.set(
                        strip.block(bit),
                        white.lay(u32x16::splat(simd, 0), coverage),
                    );
                }
            }
            mask
        },
    )
}
