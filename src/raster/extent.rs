//! The part of one tile that an item may touch.

use glam::DVec2;

use super::damage::PixelRect;
use super::tiling::{BLOCK, TILE_BLOCKS};

/// A rectangle of a tile's blocks. Kernels work relative to its corner, which keeps
/// `f32` exact enough however large the shape is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    /// Its top left corner in the picture, in pixels.
    pub origin: DVec2,
    /// The number of its first block in the tile.
    pub first: usize,
    pub columns: usize,
    pub rows: usize,
}

impl Extent {
    /// The blocks of a tile that has these pixels.
    pub(super) fn of(tile: PixelRect) -> Self {
        Self {
            origin: tile.corner().as_dvec2(),
            first: 0,
            columns: (tile.width as usize).div_ceil(BLOCK),
            rows: (tile.height as usize).div_ceil(BLOCK),
        }
    }

    /// The column and the row of its first block in the tile.
    #[inline(always)]
    pub(super) fn corner(self) -> (usize, usize) {
        (self.first % TILE_BLOCKS, self.first / TILE_BLOCKS)
    }

    /// In pixels.
    #[inline(always)]
    pub(super) fn size(self) -> DVec2 {
        let pixels = |blocks: usize| f64::from((blocks * BLOCK) as i32);
        DVec2::new(pixels(self.columns), pixels(self.rows))
    }

    /// The number in the tile of one of its blocks.
    #[inline(always)]
    pub(super) fn block(self, column: usize, row: usize) -> usize {
        self.first + row * TILE_BLOCKS + column
    }
}
