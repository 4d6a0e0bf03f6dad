//! Brings what was painted apart onto the tile.
//!
//! The kernels know only one colour and one way to blend. Anything else is painted on a clear
//! layer first: in its own colours, or in white as a [`Mask`] for those of a shader. Each function
//! here leaves the layer clear again.

use fearless_simd::{Simd, f32x16, i16x32, i32x16, prelude::*, u32x16};

use super::blend::{Channels, combine};
use super::blocks::Blocks;
use super::extent::Extent;
use super::item::Blend;
use super::mask::Mask;
use super::output::Output;
use super::prefetch::Prefetch;
use super::shared_edge::SharedCoverage;
use super::tile_buffer::TileBuffer;
use super::weight::{FULL, Weights};

/// For a layer that holds an item's or a group's own colours.
#[inline(never)]
pub(super) fn merge<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    layer: &mut TileBuffer,
    extent: Extent,
    (blend, opacity): (Blend, u8),
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let weights = Weights::from_levels(i16x32::splat(simd, opacity.into()));
            for row in 0..extent.rows {
                for column in 0..extent.columns {
                    let block = extent.block(column, row);
                    let mut above = layer.get(simd, block);
                    layer.set(block, u32x16::splat(simd, 0));
                    if opacity < u8::MAX {
                        above = Channels::unpack(above).fade(weights).pack();
                    }
                    tile.set(block, combine(blend, above, tile.get(simd, block)));
                }
            }
        },
    );
}

/// Lays a shader's colours on a tile through a mask.
pub(super) struct Stencil<'a> {
    pub tile: &'a mut TileBuffer,
    /// Holds the coverage of the mask's edge.
    pub layer: &'a mut TileBuffer,
    /// Its contents do not matter.
    pub scratch: &'a mut TileBuffer,
    pub prefetch: &'a mut Prefetch,
    pub shared: Option<&'a mut SharedCoverage>,
    pub blend: Blend,
    pub extent: Extent,
}

impl Stencil<'_> {
    /// `shade` is not asked for the blocks that are `hidden`.
    #[inline(always)]
    pub(super) fn lay<S: Simd>(
        &mut self,
        simd: S,
        (mask, hidden): (Mask, Blocks),
        are_opaque: bool,
        shade: impl FnOnce(Output<'_>),
    ) {
        let (whole, edge) = (mask.whole & !hidden, mask.edge & !hidden);
        if mask.edge != edge {
            let unused = Output {
                buffer: self.layer,
                blocks: mask.edge & hidden,
                extent: self.extent,
                prefetch: self.prefetch,
            };
            unused.fill(simd, 0);
        }
        if (whole | edge).is_empty() {
            return;
        }
        // Opaque colours go straight onto the tile, and only the edge is mended afterwards.
        let is_direct = are_opaque && self.blend.is_over();
        if is_direct && !edge.is_empty() {
            (self.scratch).copy_blocks(simd, self.tile, self.extent, &edge);
        }
        let buffer = if is_direct {
            &mut *self.tile
        } else {
            &mut *self.scratch
        };
        shade(Output {
            buffer,
            blocks: whole | edge,
            extent: self.extent,
            prefetch: self.prefetch,
        });
        if !is_direct {
            self.blend_whole(simd, &whole);
        }
        if edge.is_empty() {
            return;
        }
        if is_direct && self.shared.is_none() {
            self.mend_edge(simd, &edge);
        } else {
            self.blend_edge(simd, &edge, is_direct);
        }
    }

    /// Mixes what was below, which the scratch buffer has, back into opaque colours.
    #[inline(never)]
    fn mend_edge<S: Simd>(&mut self, simd: S, blocks: &Blocks) {
        let (tile, layer, below, extent) = (
            &mut *self.tile,
            &mut *self.layer,
            &*self.scratch,
            self.extent,
        );
        simd.vectorize(
            #[inline(always)]
            move || {
                for row in 0..extent.rows {
                    for column in blocks.in_row(row) {
                        let block = extent.block(column, row);
                        let showing = Weights::transparency(layer.get(simd, block));
                        layer.set(block, u32x16::splat(simd, 0));
                        let below = Channels::unpack(below.get(simd, block));
                        tile.set(
                            block,
                            Channels::unpack(tile.get(simd, block))
                                .mix(below, showing)
                                .pack(),
                        );
                    }
                }
            },
        );
    }

    #[inline(never)]
    fn blend_whole<S: Simd>(&mut self, simd: S, blocks: &Blocks) {
        let (tile, colors, extent, blend) =
            (&mut *self.tile, &*self.scratch, self.extent, self.blend);
        simd.vectorize(
            #[inline(always)]
            move || {
                for row in 0..extent.rows {
                    for column in blocks.in_row(row) {
                        let block = extent.block(column, row);
                        let (above, below) = (colors.get(simd, block), tile.get(simd, block));
                        tile.set(block, combine(blend, above, below));
                    }
                }
            },
        );
    }

    /// With `is_swapped` the tile has the shader's colours, and the scratch buffer what was below.
    #[inline(never)]
    fn blend_edge<S: Simd>(&mut self, simd: S, blocks: &Blocks, is_swapped: bool) {
        simd.vectorize(
            #[inline(always)]
            || {
                for row in 0..self.extent.rows {
                    for column in blocks.in_row(row) {
                        let block = self.extent.block(column, row);
                        let (above, below) = if is_swapped {
                            (&*self.tile, &*self.scratch)
                        } else {
                            (&*self.scratch, &*self.tile)
                        };
                        let (above, below) = (above.get(simd, block), below.get(simd, block));
                        let mut coverage = alpha(self.layer.get(simd, block));
                        self.layer.set(block, u32x16::splat(simd, 0));
                        if let Some(shared) = &mut self.shared {
                            coverage = shared.join(block, coverage, alpha(above), below);
                        }
                        let weights = Weights::from_floats(coverage * f32::from(FULL));
                        let above = Channels::unpack(above).fade(weights).pack();
                        let blended = combine(self.blend, above, below);
                        self.tile.set(block, blended);
                        if let Some(shared) = &mut self.shared {
                            shared.note(block, blended);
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
