//! How the picture divides into tiles, and a tile into blocks.

/// Pixels along a block's side.
pub(super) const BLOCK: usize = 4;
/// Blocks along a tile's side.
pub(super) const TILE_BLOCKS: usize = 16;
/// In a whole tile.
pub(super) const BLOCKS: usize = TILE_BLOCKS * TILE_BLOCKS;
/// Pixels along a tile's side.
pub(super) const TILE: usize = BLOCK * TILE_BLOCKS;

/// A picture's size. Its tiles are numbered row by row, and the last of each may be cut short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tiling {
    pub width: usize,
    pub height: usize,
}

impl Tiling {
    pub(super) fn new(width: u32, height: u32) -> Self {
        Self {
            width: width as usize,
            height: height as usize,
        }
    }

    pub(super) fn columns(self) -> usize {
        self.width.div_ceil(TILE)
    }

    pub(super) fn rows(self) -> usize {
        self.height.div_ceil(TILE)
    }

    pub(super) fn tiles(self) -> usize {
        self.columns() * self.rows()
    }
}
