//! A tile layer's picture and its solid parts.

use std::collections::HashMap;
use std::sync::Arc;

use glam::IVec2;
use tiled::RenderOrder;

use super::builder::Builder;
use super::layer::Layer;
use crate::files::tiled::collision::solids::Piece;
use crate::files::tiled::gid::Gid;
use crate::files::tiled::limits::MAX_PIXEL;
use crate::files::tiled::parse::cells::Cells;
use crate::graphics::grid::{Block, Grid, Palette};
use crate::graphics::map_layer::Content;
use crate::math::polygon::bounding_box;

/// The different tiles that one layer has been found to have, each with its flips.
#[derive(Default)]
struct Found {
    /// From a gid to the value of its cells: 1 more than its index in `palette` and in `pieces`.
    cells: HashMap<u32, u32>,
    palette: Palette,
    /// Each with its group among the solids.
    pieces: Vec<Vec<(usize, Piece)>>,
}

impl Builder<'_> {
    pub(super) fn tile_layer(&mut self, layer: &Layer, cells: Cells) -> Result<(), String> {
        let (mut grid, mut found) = (Grid::default(), Found::default());
        (grid.name, grid.cell_size) = (Arc::clone(&layer.name), self.kit.cell_size);
        for mut block in cells.into_blocks() {
            self.extend_tile_area(&block)?;
            self.replace_gids(&mut block, layer, &mut found)?;
            grid.insert(block);
        }
        if found.pieces.iter().any(|pieces| !pieces.is_empty()) {
            let mut placed = Ok(());
            grid.for_each(IVec2::MIN, IVec2::MAX, |cell, index| {
                let corner = layer.plane.offset + cell.as_vec2() * grid.cell_size;
                if placed.is_ok() {
                    let pieces = found.pieces[index].iter().map(|(group, it)| (*group, it));
                    placed = self.solids.place(pieces, corner, &mut self.kit.budget);
                }
            });
            placed?;
        }
        grid.palette = found.palette.into();
        (grid.leftwards, grid.upwards) = match self.map.render_order {
            RenderOrder::RightDown => (false, false),
            RenderOrder::RightUp => (false, true),
            RenderOrder::LeftDown => (true, false),
            RenderOrder::LeftUp => (true, true),
        };
        self.show(layer, Content::Tiles(grid.into()));
        self.tile_layers.push(layer.clone());
        Ok(())
    }

    fn extend_tile_area(&mut self, block: &Block) -> Result<(), String> {
        let corners = [block.corner, block.corner + Block::SIDE];
        let area = bounding_box(corners.map(|cell| cell.as_vec2() * self.kit.cell_size));
        if area.min.abs().max(area.max.abs()).max_element() > MAX_PIXEL {
            return Err(format!(
                "it has tiles past the limit of {MAX_PIXEL} pixels from the origin"
            ));
        }
        self.tile_area = Some(self.tile_area.map_or(area, |known| known.union(area)));
        Ok(())
    }

    /// Replaces the gids in `block` with their places in the palette.
    fn replace_gids(
        &mut self,
        block: &mut Block,
        layer: &Layer,
        found: &mut Found,
    ) -> Result<(), String> {
        // The last gid and its replacement: neighbours are often alike.
        let mut last = (0, 0);
        for (y, row) in (block.corner.y..).zip(Arc::make_mut(&mut block.rows)) {
            for (x, cell) in (block.corner.x..).zip(row) {
                if *cell != last.0 {
                    let value = self.palette_cell(Gid(*cell), layer, found);
                    let placed = |problem| format!("column {x}, row {y}: {problem}");
                    last = (*cell, value.map_err(placed)?);
                }
                *cell = last.1;
            }
        }
        Ok(())
    }

    fn palette_cell(&mut self, gid: Gid, layer: &Layer, found: &mut Found) -> Result<u32, String> {
        if gid.number() == 0 {
            return Ok(0);
        }
        if let Some(cell) = found.cells.get(&gid.0) {
            return Ok(*cell);
        }
        self.kit.budget.decals.add(1)?;
        let pieces = self.kit.pieces(gid, layer)?.into_iter();
        let grouped = pieces.map(|piece| (self.solids.group(&piece, &layer.name), piece));
        found.pieces.push(grouped.collect());
        let (tile, decal) = self.kit.look(gid, layer)?;
        let cell = found.palette.add(tile, decal);
        found.cells.insert(gid.0, cell);
        Ok(cell)
    }
}
