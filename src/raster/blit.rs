//! Images whose texels fall on pixels one for one, as those of tiles and glyphs mostly do.

use fearless_simd::{Simd, prelude::*, u32x16};
use glam::{IVec2, Mat2};

use super::blend::{Channels, Tint, over};
use super::placed::{NUDGE, Placed, SLACK};
use super::reach::Extent;
use super::sampling::Texels;
use super::tile_buffer::{TileBuffer, join, lane_columns, lane_rows};
use super::tiling::{BLOCK, TILE_BLOCKS};
use crate::graphics::Sampling;
use crate::math::vec2;

/// Being this many pixels out of place changes no 8-bit channel.
const UNSEEN: f32 = 1.0 / 1024.0;

/// The pixel on which the first texel falls, if the image can be copied.
#[inline]
pub(super) fn corner(placed: &Placed<'_>) -> Option<IVec2> {
    let side = f32::from(placed.texels.width.max(placed.texels.height));
    if !(placed.to_screen.matrix2).abs_diff_eq(Mat2::IDENTITY, SLACK / side) {
        return None;
    }
    let position = placed.to_screen.translation;
    // The first pixel whose nudged centre lies inside the image.
    let corner = (position - 0.5 - vec2(NUDGE, NUDGE * 0.75)).ceil();
    let snaps = placed.sampling == Sampling::Nearest && !placed.smooth_edges;
    (snaps || corner.abs_diff_eq(position, UNSEEN)).then(|| corner.as_ivec2())
}

#[inline(always)]
pub(super) fn copy<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    extent: Extent,
    placed: &Placed<'_>,
    corner: IVec2,
) {
    // The texel at the extent's origin, which may be outside the region.
    let first = extent.origin.as_ivec2() - corner;
    let texels = placed.texels;
    let tint = Tint::new(simd, placed.tint);
    let replaces = texels.opaque && tint.is_none();
    let (width, height) = (i32::from(texels.width), i32::from(texels.height));
    let zero = u32x16::splat(simd, 0);
    for row in 0..extent.rows {
        let top = first.y + (row * BLOCK) as i32;
        let y = lane_rows(simd) + top as f32;
        let row_depth = y.min(-y + (height - 1) as f32);
        let start = |line: i32| (top + line).max(0).min(height - 1) * texels.stride as i32;
        let starts = [start(0), start(1), start(2), start(3)];
        for column in 0..extent.columns {
            let left = first.x + (column * BLOCK) as i32;
            let x = lane_columns(simd) + left as f32;
            let inside = row_depth.min(x.min(-x + (width - 1) as f32)).simd_ge(0.0);
            let pixels = fetch(simd, texels, starts, left);
            let block = extent.first + row * TILE_BLOCKS + column;
            let below = tile.get(simd, block);
            if replaces {
                tile.set(block, inside.select(pixels, below));
                continue;
            }
            let mut pixels = inside.select(pixels, zero);
            if let Some(tint) = tint {
                pixels = Channels::unpack(pixels).tint(tint).pack();
            }
            tile.set(block, over(pixels, below));
        }
    }
}

/// Four texels from `left` on, in each of the rows at `starts`. Those outside the region are junk.
#[inline(always)]
fn fetch<S: Simd>(simd: S, texels: Texels<'_>, starts: [i32; 4], left: i32) -> u32x16<S> {
    let run = |start: i32| {
        let index = usize::try_from(start + left).ok()?;
        texels.pixels.get(index..index + BLOCK)
    };
    match (
        run(starts[0]),
        run(starts[1]),
        run(starts[2]),
        run(starts[3]),
    ) {
        (Some(a), Some(b), Some(c), Some(d)) => join(simd, [a, b, c, d]),
        _ => fetch_at_end(texels, starts, left).simd_into(simd),
    }
}

/// [`fetch`], where four texels would reach outside the image's pixels.
#[cold]
fn fetch_at_end(texels: Texels<'_>, starts: [i32; 4], left: i32) -> [u32; 16] {
    std::array::from_fn(|lane| {
        let index = starts[lane / BLOCK] + left + (lane % BLOCK) as i32;
        texels.pixels.get(index as usize).copied().unwrap_or(0)
    })
}
