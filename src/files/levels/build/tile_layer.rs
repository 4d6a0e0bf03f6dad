//! A tile layer's picture and its solid parts.

use std::collections::HashMap;
use std::sync::Arc;

use glam::IVec2;

use super::builder::Builder;
use super::layer::Layer;
use crate::files::levels::cells::{Role, TileGrid};
use crate::files::levels::collision::solids::Piece;
use crate::files::levels::limits::MAX_PIXEL;
use crate::files::levels::model::TileLayer;
use crate::graphics::grid::{Block, Grid, Palette};
use crate::graphics::map_layer::Content;
use crate::math::polygon::bounding_box;

/// The different tiles that one layer has been found to have, each with its flips.
#[derive(Default)]
struct Found {
    /// From what a cell held to what it holds now: 1 more than its index in `palette` and `pieces`.
    cells: HashMap<u32, u32>,
    palette: Palette,
    /// Each with its group among the solids.
    pieces: Vec<Vec<(usize, Piece)>>,
}

impl Builder {
    pub(super) fn tile_layer(&mut self, layer: &Layer, source: TileLayer) -> Result<(), String> {
        let is_int_grid = source.is_int_grid();
        // The levels' bounds go to the layer's first grid alone.
        let mut levels = source.levels;
        for tiles in source.grids {
            let mut layer = layer.clone();
            layer.cell_size = source.cell_size;
            match tiles.role {
                Role::Tiles => {}
                // The values say where the walls are, and not the grass that is painted beside them.
                Role::Painted => layer.mark = layer.mark.without_hints(!is_int_grid),
                Role::Values { are_drawn } => {
                    layer.visible &= are_drawn;
                    if self.has_chosen_value(&tiles)? {
                        layer.mark = layer.mark.without_hints(true);
                    }
                }
            }
            let mut grid = self.grid(&layer, tiles)?;
            grid.levels = std::mem::take(&mut levels).into();
            self.show(&layer, Content::Tiles(grid.into()));
            self.tile_layers.push(layer);
        }
        Ok(())
    }

    fn has_chosen_value(&mut self, values: &TileGrid) -> Result<bool, String> {
        for placed in &values.palette {
            let value = self.kit.tile(placed.gid)?;
            if self.kit.walls.is_chosen(&value.properties) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn grid(&mut self, layer: &Layer, mut tiles: TileGrid) -> Result<Grid, String> {
        let (mut grid, mut found) = (Grid::default(), Found::default());
        (grid.name, grid.cell_size) = (Arc::clone(&layer.name), layer.cell_size);
        (grid.leftwards, grid.upwards) = (self.leftwards, self.upwards);
        grid.holds_values = matches!(tiles.role, Role::Values { .. });
        for mut block in std::mem::take(&mut tiles.blocks).into_values() {
            self.extend_tile_area(&block, layer)?;
            self.replace_cells(&mut block, &tiles, layer, &mut found)?;
            grid.insert(block);
        }
        if found.pieces.iter().any(|pieces| !pieces.is_empty()) {
            let mut placed = Ok(());
            grid.for_each(IVec2::MIN, IVec2::MAX, |cell, index| {
                let corner = layer.plane.offset
                    + cell.as_vec2() * grid.cell_size
                    + found.palette.tiles[index].shift.as_vec2();
                if placed.is_ok() {
                    let pieces = found.pieces[index].iter().map(|(group, it)| (*group, it));
                    placed = self.solids.place(pieces, corner, &mut self.kit.budget);
                }
            });
            placed?;
        }
        grid.palette = found.palette.into();
        Ok(grid)
    }

    fn extend_tile_area(&mut self, block: &Block, layer: &Layer) -> Result<(), String> {
        let corners = [block.corner, block.corner + Block::SIDE];
        let area = bounding_box(corners.map(|cell| cell.as_vec2() * layer.cell_size));
        if area.min.abs().max(area.max.abs()).max_element() > MAX_PIXEL {
            return Err(format!(
                "it has tiles past the limit of {MAX_PIXEL} pixels from the origin"
            ));
        }
        self.tile_area = Some(self.tile_area.map_or(area, |known| known.union(area)));
        Ok(())
    }

    /// Replaces what the cells of `block` hold in `tiles` with their places in the palette.
    fn replace_cells(
        &mut self,
        block: &mut Block,
        tiles: &TileGrid,
        layer: &Layer,
        found: &mut Found,
    ) -> Result<(), String> {
        // The last cell and its replacement: neighbours are often alike.
        let mut last = (0, 0);
        for (y, row) in (block.corner.y..).zip(Arc::make_mut(&mut block.rows)) {
            for (x, cell) in (block.corner.x..).zip(row) {
                if *cell != last.0 {
                    let value = self.palette_cell(*cell, tiles, layer, found);
                    let placed = |problem| format!("column {x}, row {y}: {problem}");
                    last = (*cell, value.map_err(placed)?);
                }
                *cell = last.1;
            }
        }
        Ok(())
    }

    fn palette_cell(
        &mut self,
        held: u32,
        tiles: &TileGrid,
        layer: &Layer,
        found: &mut Found,
    ) -> Result<u32, String> {
        let Some(placed) = tiles.tile(held) else {
            return Ok(0);
        };
        if let Some(cell) = found.cells.get(&held) {
            return Ok(*cell);
        }
        self.kit.budget.decals.add(1)?;
        let pieces = self.kit.pieces(placed.gid, layer)?.into_iter();
        let grouped = pieces.map(|piece| (self.solids.group(&piece, &layer.name), piece));
        found.pieces.push(grouped.collect());
        let (tile, decal) = self.kit.look(placed, layer)?;
        let cell = found.palette.add(tile, decal);
        found.cells.insert(held, cell);
        Ok(cell)
    }
}
