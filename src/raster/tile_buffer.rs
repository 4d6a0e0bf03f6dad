//! The pixels of the tile being painted, stored block by block so that each is one aligned vector.

use fearless_simd::{Simd, f32x16, prelude::*, u32x4, u32x16};

use super::blocks::Blocks;
use super::extent::Extent;
use super::prefetch::Prefetch;
use super::surface::PixelFormat;
use super::tiling::{BLOCK, BLOCKS, TILE, TILE_BLOCKS};

/// The centres of sixteen pixels in a row.
pub(super) const CENTERS: [f32; 16] = [
    0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.5, 11.5, 12.5, 13.5, 14.5, 15.5,
];

/// The column of each lane of a block.
#[inline(always)]
pub(super) fn lane_columns<S: Simd>(simd: S) -> f32x16<S> {
    let columns = [
        0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3.,
    ];
    columns.simd_into(simd)
}

/// The row of each lane of a block.
#[inline(always)]
pub(super) fn lane_rows<S: Simd>(simd: S) -> f32x16<S> {
    let rows = [
        0., 0., 0., 0., 1., 1., 1., 1., 2., 2., 2., 2., 3., 3., 3., 3.,
    ];
    rows.simd_into(simd)
}

/// Four runs of four pixels as one vector.
#[inline(always)]
pub(super) fn join<S: Simd>(simd: S, [a, b, c, d]: [&[u32]; 4]) -> u32x16<S> {
    let low = u32x4::from_slice(simd, a).combine(u32x4::from_slice(simd, b));
    let high = u32x4::from_slice(simd, c).combine(u32x4::from_slice(simd, d));
    low.combine(high)
}

/// Like `slice::fill`, but vectorised in a lightly optimised build too.
#[inline(always)]
pub(super) fn fill<S: Simd>(simd: S, pixels: &mut [u32], color: u32) {
    let (whole, rest) = pixels.as_chunks_mut();
    for out in whole {
        u32x16::splat(simd, color).store_array(out);
    }
    rest.fill(color);
}

/// Blocks are numbered row by row. Pixels are premultiplied.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct TileBuffer([[u32; 16]; BLOCKS]);

impl Default for TileBuffer {
    fn default() -> Self {
        Self([[0; 16]; BLOCKS])
    }
}

impl TileBuffer {
    // `block` is always below `BLOCKS`: the `%` only spares a bounds check.
    #[inline(always)]
    pub(super) fn get<S: Simd>(&self, simd: S, block: usize) -> u32x16<S> {
        u32x16::load_array_ref(simd, &self.0[block % BLOCKS])
    }

    #[inline(always)]
    pub(super) fn set<S: Simd>(&mut self, block: usize, pixels: u32x16<S>) {
        pixels.store_array(&mut self.0[block % BLOCKS]);
    }

    #[inline(always)]
    pub(super) fn clear<S: Simd>(&mut self, simd: S, color: u32) {
        fill(simd, self.0.as_flattened_mut(), color);
    }

    #[inline(never)]
    pub(super) fn copy_blocks<S: Simd>(
        &mut self,
        simd: S,
        from: &Self,
        extent: Extent,
        blocks: &Blocks,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                for row in 0..extent.rows {
                    for column in blocks.in_row(row) {
                        let block = extent.block(column, row);
                        self.set(block, from.get(simd, block));
                    }
                }
            },
        );
    }

    /// Writes its top left `width` by `height` pixels into rows `stride` apart.
    #[inline(always)]
    pub(super) fn copy_to<S: Simd>(
        &self,
        simd: S,
        pixels: &mut [u32],
        (stride, format): (usize, PixelFormat),
        (width, height): (usize, usize),
        mut prefetch: Prefetch,
    ) {
        let (block_rows, _) = self.0.as_chunks::<TILE_BLOCKS>();
        if (width, height) == (TILE, TILE) {
            // The usual case, with every offset known to the compiler.
            for (row, blocks) in block_rows.iter().enumerate() {
                for line in 0..BLOCK {
                    prefetch.line(simd);
                    let out = &mut pixels[(row * BLOCK + line) * stride..][..TILE];
                    for (out, group) in out.as_chunks_mut().0.iter_mut().zip(blocks.as_chunks().0) {
                        format
                            .encode(row_of(simd, group, line * BLOCK))
                            .store_array(out);
                    }
                }
            }
            return;
        }
        for y in 0..height {
            let (groups, _) = block_rows[y / BLOCK].as_chunks::<4>();
            let lane = y % BLOCK * BLOCK;
            let (whole, rest) = pixels[y * stride..][..width].as_chunks_mut::<16>();
            for (out, group) in whole.iter_mut().zip(groups) {
                format.encode(row_of(simd, group, lane)).store_array(out);
            }
            if !rest.is_empty() {
                let last = format.encode(row_of(simd, &groups[whole.len()], lane));
                rest.copy_from_slice(&last.as_slice()[..rest.len()]);
            }
        }
    }
}

/// The row of pixels that starts at `lane` in each of four blocks.
#[inline(always)]
fn row_of<S: Simd>(simd: S, [a, b, c, d]: &[[u32; 16]; 4], lane: usize) -> u32x16<S> {
    let end = lane + BLOCK;
    join(
        simd,
        [&a[lane..end], &b[lane..end], &c[lane..end], &d[lane..end]],
    )
}
