//! Where a shader puts its colours.

use fearless_simd::{Simd, prelude::*, u32x16};

use super::blocks::Blocks;
use super::extent::Extent;
use super::prefetch::Prefetch;
use super::tile_buffer::TileBuffer;
use super::tiling::BLOCK;
use crate::math::bits::Bits;

/// Some blocks of a buffer, which are to be set to premultiplied colours. No other may be.
pub(super) struct Output<'a> {
    pub buffer: &'a mut TileBuffer,
    pub blocks: Blocks,
    pub extent: Extent,
    pub prefetch: &'a mut Prefetch,
}

impl Output<'_> {
    /// The columns to be set in `row`. To be called once for each row.
    #[inline(always)]
    pub(super) fn begin_row<S: Simd>(&mut self, simd: S, row: usize) -> Bits {
        for _ in 0..self.extent.columns.div_ceil(BLOCK) {
            self.prefetch.line(simd);
        }
        self.blocks.in_row(row)
    }

    #[inline(always)]
    pub(super) fn set<S: Simd>(&mut self, column: usize, row: usize, pixels: u32x16<S>) {
        self.buffer.set(self.extent.block(column, row), pixels);
    }

    #[inline(never)]
    pub(super) fn fill<S: Simd>(mut self, simd: S, color: u32) {
        simd.vectorize(
            #[inline(always)]
            move || {
                for row in 0..self.extent.rows {
                    for column in self.blocks.in_row(row) {
                        self.set(column, row, u32x16::splat(simd, color));
                    }
                }
            },
        );
    }
}
