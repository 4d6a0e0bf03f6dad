//! Sorts LDtk's list of tiles into grids, so that a frame finds those in view without looking at all.
//!
//! The list may put several tiles in one cell, and move a tile off its cell. Grids are drawn one
//! after another, each row by row, and every tile goes into the first in which it is drawn after all
//! the earlier tiles that it may touch. So the picture is that of the list.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashMap;

use crate::files::levels::cells::{PlacedTile, Role, TileGrid};
use crate::files::levels::limits::Budget;

/// A grid that is being filled.
pub(super) struct GridBuilder {
    pub grid: TileGrid,
    /// What a cell holds for each tile of the palette.
    known: FxHashMap<PlacedTile, u32>,
}

impl GridBuilder {
    pub(super) fn new(role: Role) -> Self {
        Self {
            grid: TileGrid {
                role,
                ..TileGrid::default()
            },
            known: FxHashMap::default(),
        }
    }

    pub(super) fn put(
        &mut self,
        cell: IVec2,
        tile: PlacedTile,
        budget: &mut Budget,
    ) -> Result<(), String> {
        let held = *self.known.entry(tile).or_insert_with(|| {
            self.grid.palette.push(tile);
            self.grid.palette.len() as u32
        });
        self.grid.put_row(cell, &[held], budget)
    }
}

/// When a tile is drawn. The order of the fields is that of the drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    grid: u32,
    row: i32,
    column: i32,
}

pub(super) struct Stack {
    role: Role,
    /// From the bottom up, and never empty.
    grids: Vec<GridBuilder>,
    /// For each cell, the turn of the last tile that reaches into it.
    last: FxHashMap<IVec2, Turn>,
}

impl Stack {
    pub(super) fn new(role: Role) -> Self {
        Self {
            role,
            grids: vec![GridBuilder::new(role)],
            last: FxHashMap::default(),
        }
    }

    /// Adds `tile` to `cell`, over what is in the cells from `min` to `max` that it reaches into.
    pub(super) fn push(
        &mut self,
        cell: IVec2,
        tile: PlacedTile,
        [min, max]: [IVec2; 2],
        budget: &mut Budget,
    ) -> Result<(), String> {
        let (min, max) = (min.min(cell), max.max(cell));
        let count = (max - min + 1).as_u64vec2().element_product();
        budget.listed_tiles.add(count)?;
        let covered = (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| ivec2(x, y)));
        let below = covered.clone().filter_map(|it| self.last.get(&it)).max();
        let mut turn = Turn {
            grid: below.map_or(0, |below| below.grid),
            row: cell.y,
            column: cell.x,
        };
        if below.is_some_and(|below| *below >= turn) {
            turn.grid += 1;
        }
        if turn.grid as usize == self.grids.len() {
            budget.layers.add(1)?;
            self.grids.push(GridBuilder::new(self.role));
        }
        self.last.extend(covered.map(|it| (it, turn)));
        self.grids[turn.grid as usize].put(cell, tile, budget)
    }

    pub(super) fn into_grids(self) -> impl Iterator<Item = TileGrid> {
        self.grids.into_iter().map(|it| it.grid)
    }
}
