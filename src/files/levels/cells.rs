//! The cells of a tile layer as a reader finds them. Only blocks that hold a tile are kept.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec2;

use super::gid::Gid;
use super::limits::Budget;
use crate::graphics::grid::Block;

/// A tile as it lies in its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PlacedTile {
    pub gid: Gid,
    /// How many pixels it is off its cell.
    pub shift: IVec2,
    pub alpha: u8,
    /// The x, y, width and height of what shows of it, if the edge of its level cuts it off.
    pub part: Option<[u32; 4]>,
}

impl PlacedTile {
    pub(super) fn plain(gid: Gid) -> Self {
        Self {
            gid,
            shift: IVec2::ZERO,
            alpha: u8::MAX,
            part: None,
        }
    }
}

/// What a grid is to its layer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Role {
    #[default]
    Tiles,
    /// Tiles that LDtk's rules have painted from the values of an IntGrid layer.
    Painted,
    /// Those values. They are drawn only if no tiles are painted from them.
    Values { are_drawn: bool },
}

/// At most one tile for each cell.
#[derive(Debug, Default)]
pub(super) struct TileGrid {
    pub role: Role,
    /// By their top row and their left column.
    pub blocks: BTreeMap<(i32, i32), Block>,
    /// A cell holds an index into this plus 1. If this is empty, it holds a gid.
    pub palette: Vec<PlacedTile>,
}

impl TileGrid {
    /// The tile of a cell that holds `cell`.
    pub(super) fn tile(&self, cell: u32) -> Option<PlacedTile> {
        let listed = self.palette.get(cell.checked_sub(1)? as usize).copied();
        let placed = listed.unwrap_or(PlacedTile::plain(Gid(cell)));
        (placed.gid.number() != 0).then_some(placed)
    }

    /// Fills the cells from `at` to the right.
    pub(super) fn put_row(
        &mut self,
        mut at: IVec2,
        mut row: &[u32],
        budget: &mut Budget,
    ) -> Result<(), String> {
        while !row.is_empty() {
            let inside = at.rem_euclid(IVec2::splat(Block::SIDE));
            let (run, rest) = row.split_at(row.len().min((Block::SIDE - inside.x) as usize));
            if run.iter().any(|cell| *cell != 0) {
                let corner = at - inside;
                let known = self.blocks.len();
                let block = self.blocks.entry((corner.y, corner.x));
                let block = block.or_insert_with(|| Block::empty(corner));
                Arc::make_mut(&mut block.rows)[inside.y as usize][inside.x as usize..][..run.len()]
                    .copy_from_slice(run);
                budget.blocks.add((self.blocks.len() - known) as u64)?;
            }
            at.x += run.len() as i32;
            row = rest;
        }
        Ok(())
    }
}
