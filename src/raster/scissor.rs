//! Keeps a layer inside its area, in the tiles that the area's edge runs through.

use fearless_simd::{Simd, prelude::*};

use super::coverage::Points;
use super::damage::PixelRect;
use super::tile_buffer::TileBuffer;
use super::tiling::{BLOCKS, TILE, TILE_BLOCKS};

/// Gives `tile` the pixels of `before` outside `part`, which is within that tile.
#[inline(never)]
pub(super) fn restore<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    before: &TileBuffer,
    part: PixelRect,
) {
    let min = (part.corner() % TILE as u32).as_vec2();
    let max = min + part.size().as_vec2();
    simd.vectorize(
        #[inline(always)]
        || {
            for block in 0..BLOCKS {
                let Points { x, y } =
                    Points::of_block(simd, block % TILE_BLOCKS, block / TILE_BLOCKS);
                let inside =
                    x.simd_gt(min.x) & x.simd_lt(max.x) & y.simd_gt(min.y) & y.simd_lt(max.y);
                tile.set(
                    block,
                    inside.select(tile.get(simd, block), before.get(simd, block)),
                );
            }
        },
    );
}
