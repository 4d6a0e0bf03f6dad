//! A tile layer as seen from so far that a tile is a few pixels. Each pixel then looks up its own
//! cell, since a list of the tiles would be larger than the picture.

use std::sync::Arc;

use glam::IVec2;

use super::grid::{Block, Grid};
use super::thumbnail::{self, Thumbnail};

/// Two are equal if they are of the same grid.
#[derive(Clone, Debug)]
pub(crate) struct Mosaic {
    pub grid: Arc<Grid>,
    thumbnails: Arc<[Thumbnail]>,
}

impl PartialEq for Mosaic {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.grid, &other.grid)
    }
}

impl Mosaic {
    /// Texels along the side of a cell.
    pub(crate) const SIDE: i32 = thumbnail::SIDE;

    pub(crate) fn new(grid: &Arc<Grid>) -> Self {
        Self {
            grid: Arc::clone(grid),
            thumbnails: grid.palette.thumbnails.get(&grid.palette.decals),
        }
    }

    /// Gives the colour of a texel, counted from the top left of cell `from`. It is quickest for
    /// one that is near the last.
    #[inline]
    pub(crate) fn reader(&self, from: IVec2) -> impl FnMut(IVec2) -> u32 {
        let (grid, thumbnails) = (&*self.grid, &*self.thumbnails);
        // A block's corner, and the block if there is one. Neighbours never share a place.
        let mut recent = [(IVec2::ONE, None); 16];
        move |texel| {
            let cell = from.wrapping_add(texel >> Self::SIDE.ilog2());
            let corner = Block::corner_of(cell);
            let place = (corner >> Block::SIDE.ilog2()) & 3;
            let (known, block) = &mut recent[(place.y * 4 + place.x) as usize];
            if std::mem::replace(known, corner) != corner {
                *block = grid.block(corner);
            }
            block.map_or(0, |block| {
                let (number, texel) = (block.get(cell), texel & (Self::SIDE - 1));
                thumbnails[number as usize][(texel.y * Self::SIDE + texel.x) as usize]
            })
        }
    }
}
