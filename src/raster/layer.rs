//! Brings an item from the layer, where it was painted alone, onto the tile.
//!
//! The kernels know only one colour and one way to blend. Anything else is painted on a clear
//! layer first: in its own colours, or in white as a *mask* for other colours. Each function here
//! leaves the layer clear again.

use fearless_simd::{Simd, f32x16, i32x16, prelude::*, u32x16};

use super::blend::{Channels, add, over};
use super::occlusion::Occlusion;
use super::reach::Extent;
use super::shared_edge::SharedCoverage;
use super::tile_buffer::TileBuffer;
use super::weight::{FULL, Weights};
use crate::graphics::Color;

/// For a layer that holds the item's own colours.
#[inline(never)]
pub(super) fn merge<S: Simd, const ADD: bool>(
    simd: S,
    tile: &mut TileBuffer,
    layer: &mut TileBuffer,
    extent: Extent,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            for row in 0..extent.rows {
                for column in 0..extent.columns {
                    let block = extent.block(column, row);
                    let (above, below) = (layer.get(simd, block), tile.get(simd, block));
                    layer.set(block, u32x16::splat(simd, 0));
                    let blended = if ADD {
                        add(above, below)
                    } else {
                        over(above, below)
                    };
                    tile.set(block, blended);
                }
            }
        },
    );
}

/// Lays colours on a tile through a mask.
pub(super) struct Stencil<'a> {
    pub tile: &'a mut TileBuffer,
    pub mask: &'a mut TileBuffer,
    pub occlusion: &'a Occlusion,
    /// Of the item in its list.
    pub index: u32,
    pub shared: Option<&'a mut SharedCoverage>,
    pub is_additive: bool,
}

impl Stencil<'_> {
    /// Whether anything will show through the mask in `block`. If so, it must be given to
    /// [`Self::lay`].
    #[inline(always)]
    pub(super) fn is_open<S: Simd>(&mut self, simd: S, block: usize) -> bool {
        if self.occlusion.hides(block, self.index) {
            self.mask.set(block, u32x16::splat(simd, 0));
            return false;
        }
        !self.mask.get(simd, block).simd_eq(0).all_true()
    }

    /// `colors` are premultiplied. `are_opaque` may be false though they are.
    #[inline(always)]
    pub(super) fn lay<S: Simd>(
        &mut self,
        simd: S,
        block: usize,
        colors: Channels<S>,
        are_opaque: bool,
    ) {
        let mask = self.mask.get(simd, block);
        self.mask.set(block, u32x16::splat(simd, 0));
        let above = if mask.simd_eq(u32::MAX).all_true() {
            if are_opaque && !self.is_additive {
                return self.tile.set(block, colors.pack());
            }
            colors.pack()
        } else {
            let mut coverage = alpha(mask);
            if let Some(shared) = &mut self.shared {
                coverage = shared.join(
                    block,
                    coverage,
                    alpha(colors.pack()),
                    self.tile.get(simd, block),
                );
            }
            let weights = Weights::from_floats(coverage * f32::from(FULL));
            colors.fade(weights).pack()
        };
        let below = self.tile.get(simd, block);
        let blended = if self.is_additive {
            add(above, below)
        } else {
            over(above, below)
        };
        self.tile.set(block, blended);
        if let Some(shared) = &mut self.shared {
            shared.note(block, blended);
        }
    }

    #[inline(never)]
    pub(super) fn lay_color<S: Simd>(&mut self, simd: S, extent: Extent, color: Color) {
        simd.vectorize(
            #[inline(always)]
            || {
                let colors = Channels::splat(simd, color);
                for row in 0..extent.rows {
                    for column in 0..extent.columns {
                        let block = extent.block(column, row);
                        if self.is_open(simd, block) {
                            self.lay(simd, block, colors, color.a == u8::MAX);
                        }
                    }
                }
            },
        );
    }
}

/// From 0 to 1.
#[inline(always)]
fn alpha<S: Simd>(pixels: u32x16<S>) -> f32x16<S> {
    let levels: i32x16<S> = (pixels >> 24).bitcast();
    levels.to_float::<f32x16<S>>() * (1.0 / 255.0)
}
