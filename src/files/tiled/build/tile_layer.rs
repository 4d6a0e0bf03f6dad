//! A tile layer's picture and its solid parts.

use std::collections::HashMap;
use std::rc::Rc;

use glam::IVec2;
use tiled::RenderOrder;

use super::builder::Builder;
use super::layer::Layer;
use super::tiles::Tile;
use crate::files::tiled::collision::outline::{self, Outline};
use crate::files::tiled::collision::solids::Piece;
use crate::files::tiled::gid::Gid;
use crate::files::tiled::limits::MAX_PIXEL;
use crate::files::tiled::parse::cells::Cells;
use crate::files::tiled::properties::{Properties, Solidity};
use crate::graphics::map_layer::{Block, Content, Decal, Grid};
use crate::math::{Affine2, Rect, Vec2, vec2};
use crate::model::BodyType;

/// The different tiles of one layer, each with its flips.
#[derive(Default)]
struct Palette {
    /// From a gid to the value of its cells: 1 more than its index in `decals` and in `pieces`.
    cells: HashMap<u32, u32>,
    decals: Vec<Decal>,
    pieces: Vec<Vec<Piece>>,
}

impl Builder<'_> {
    pub(super) fn tile_layer(&mut self, layer: &Layer, cells: Cells) -> Result<(), String> {
        let mut blocks = cells.into_blocks();
        let mut palette = Palette::default();
        for block in &mut blocks {
            self.extend_tile_area(block)?;
            self.replace_gids(block, layer, &mut palette)?;
        }
        let bounds = palette.decals.iter().map(Decal::bounds);
        let Some(reach) = bounds.reduce(Rect::union) else {
            return Ok(());
        };
        let mut grid = Grid {
            overview: Default::default(),
            cell_size: self.cell_size(),
            blocks,
            palette: palette.decals,
            reach,
            leftwards: false,
            upwards: false,
        };
        if palette.pieces.iter().any(|pieces| !pieces.is_empty()) {
            let mut placed = Ok(());
            grid.for_each(IVec2::MIN, IVec2::MAX, |cell, index| {
                let corner = layer.plane.offset + cell.as_vec2() * grid.cell_size;
                if placed.is_ok() {
                    placed = self
                        .solids
                        .place(&palette.pieces[index], corner, self.budget);
                }
            });
            placed?;
        }
        if layer.visible {
            (grid.leftwards, grid.upwards) = match self.map.render_order {
                RenderOrder::RightDown => (false, false),
                RenderOrder::RightUp => (false, true),
                RenderOrder::LeftDown => (true, false),
                RenderOrder::LeftUp => (true, true),
            };
            self.show(layer, Content::Tiles(grid.into()));
        }
        Ok(())
    }

    fn extend_tile_area(&mut self, block: &Block) -> Result<(), String> {
        let corners = [block.corner, block.corner + Block::SIDE];
        let area = outline::bounding_box(corners.map(|cell| cell.as_vec2() * self.cell_size()));
        if area.min.abs().max(area.max.abs()).max_element() > MAX_PIXEL {
            return Err(format!(
                "it has tiles past the limit of {MAX_PIXEL} pixels from the origin"
            ));
        }
        self.tile_area = Some(self.tile_area.map_or(area, |known| known.union(area)));
        Ok(())
    }

    /// Replaces the gids in `block` with their places in `palette`.
    fn replace_gids(
        &mut self,
        block: &mut Block,
        layer: &Layer,
        palette: &mut Palette,
    ) -> Result<(), String> {
        // The last gid and its replacement: neighbours are often alike.
        let mut last = (0, 0);
        for (y, row) in (block.corner.y..).zip(block.rows.iter_mut()) {
            for (x, cell) in (block.corner.x..).zip(row) {
                if *cell != last.0 {
                    let found = self.palette_cell(Gid(*cell), layer, palette);
                    let placed = |problem| format!("column {x}, row {y}: {problem}");
                    last = (*cell, found.map_err(placed)?);
                }
                *cell = last.1;
            }
        }
        Ok(())
    }

    fn palette_cell(
        &mut self,
        gid: Gid,
        layer: &Layer,
        palette: &mut Palette,
    ) -> Result<u32, String> {
        if gid.number() == 0 {
            return Ok(0);
        }
        if let Some(cell) = palette.cells.get(&gid.0) {
            return Ok(*cell);
        }
        self.budget.decals.add(1)?;
        let tile = self.tile(gid.number())?;
        let cell_size = self.cell_size();
        let size = if tile.fills_cell {
            cell_size
        } else {
            tile.size
        };
        // A tile of another size stands on its cell's bottom left corner.
        let raised = Affine2::from_translation(vec2(0.0, cell_size.y - size.y));
        let place = raised * tile.in_box(size, gid.flips());

        let pieces = self.pieces(&tile, place, layer);
        let pieces = pieces.map_err(|problem| format!("{}: {problem}", tile.label))?;
        palette.pieces.push(pieces);
        let decal = layer.decal(&tile.sprite, tile.size, place, 1.0);
        palette.decals.push(decal);
        let cell = palette.decals.len() as u32;
        palette.cells.insert(gid.0, cell);
        Ok(cell)
    }

    fn tile(&mut self, number: u32) -> Result<Rc<Tile>, String> {
        let after = self.first_gids.partition_point(|first| *first <= number);
        let tilesets = self.map.tilesets();
        let Some(index) = after.checked_sub(1).filter(|index| *index < tilesets.len()) else {
            return Err(format!("tile {number} is in no tileset"));
        };
        let id = number - self.first_gids[index];
        let tile = self.tiles.get(&tilesets[index], id, self.budget);
        tile.map_err(|problem| format!("gid {number}: {problem}"))
    }

    /// The solid parts of `tile`, which `place` puts in its cell.
    fn pieces(&mut self, tile: &Tile, place: Affine2, layer: &Layer) -> Result<Vec<Piece>, String> {
        let properties = tile.properties.over(&layer.properties);
        match properties.solidity()? {
            Solidity::None => return Ok(Vec::new()),
            // A layer with parallax is not where it is seen, so it is solid only if it says so.
            Solidity::Unstated if tile.shapes.is_empty() || layer.has_parallax() => {
                return Ok(Vec::new());
            }
            Solidity::Unstated | Solidity::Body(BodyType::Fixed) => {}
            Solidity::Body(_) => self.warn(
                layer,
                "tiles in a tile layer are static, whatever their bodyType; \
                 place one as an object to make it move",
            ),
        }
        if layer.has_parallax() {
            self.warn(layer, "its colliders do not move with its parallax");
        }
        let corners = [Vec2::ZERO, tile.size].map(|corner| place.transform_point2(corner));
        let bounds = outline::bounding_box(corners);
        let mut pieces = Vec::new();
        let mut add = |outline: &Outline, to_cell: Affine2, properties: &Properties| {
            let material = properties.material(BodyType::Fixed)?;
            let group = self.solids.group(material, &layer.name);
            if let Some(rect) = outline.upright_rect(to_cell) {
                self.budget.pieces.add(1)?;
                pieces.push(Piece::rect(group, rect, bounds));
                return Ok(());
            }
            let to_body = Affine2::from_scale(self.solids.to_meters()) * to_cell;
            let collider = self.collider(outline, to_body, BodyType::Fixed, layer, &tile.label)?;
            let corners = match outline {
                Outline::Polygon(_) | Outline::Rect(_) => outline.corners(to_cell),
                _ => Vec::new(),
            };
            pieces.extend(collider.map(|collider| Piece::other(group, collider, &corners, bounds)));
            Ok::<(), String>(())
        };
        if tile.shapes.is_empty() {
            add(&Outline::Rect(tile.size), place, &properties)?;
        }
        for shape in &tile.shapes {
            let properties = shape.properties.over(&properties);
            add(&shape.outline, place * shape.placement, &properties)?;
        }
        Ok(pieces)
    }
}
