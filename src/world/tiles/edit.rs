//! Changing a tile. The colliders are merged within each block, so only one block's are made again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::read::Place;
use super::source::{EditableTiles, TileSource};
use crate::error::{Error, Result};
use crate::graphics::TileId;
use crate::graphics::grid::{Block, Grid};
use crate::graphics::map_layer::{Content, MapLayer};
use crate::math::Vec2;
use crate::model::Body;
use crate::world::World;

/// The most blocks that edits may give one layer. A whole map has the same limit when it is opened.
const MOST_BLOCKS: usize = 1 << 16;

impl World {
    /// Puts a tile at `point` of the first tile layer called `layer`, or with `None` empties that
    /// cell. The picture and the colliders follow.
    ///
    /// The tile replaces all that are stacked in the cell. An IntGrid layer of LDtk holds a value and,
    /// apart from that, the tiles that rules painted. No rule is run again: a value replaces the
    /// value, a tile replaces the tiles, and `None` takes both away.
    ///
    /// # Errors
    /// As for [`tile`](Self::tile); or the map is not [editable](crate::MapOptions::editable), has no
    /// such tile or lacks its image. Nothing is changed then.
    pub fn set_tile(&mut self, layer: &str, point: Vec2, tile: Option<TileId>) -> Result<()> {
        let place = self.place(layer, point)?;
        let refuse = |problem: String| {
            let [x, y] = place.cell.to_array();
            let what = format!("column {x}, row {y} of the layer \"{layer:.60}\"");
            Error::invalid(what, format!("cannot be changed: {problem}"))
        };
        let not_editable = || refuse("open the map with `MapOptions::editable`".to_owned());
        let source = Arc::clone(&self.tiles.as_ref().ok_or_else(not_editable)?.source);
        let changed = changed_grids(&place, tile, &*source).map_err(refuse)?;
        if changed.is_empty() {
            return Ok(());
        }
        let (first, corner) = (place.index, Block::corner_of(place.cell));
        let mut grids = self.grids();
        for (index, grid) in &changed {
            grids[place.grid_index + index] = grid;
        }
        let bodies = source.bodies(corner, &grids).map_err(refuse)?;
        self.set_block_bodies(corner, bodies)?;
        let layers = Arc::make_mut(&mut self.writer.snapshot.globals.map_layers);
        for (index, grid) in changed {
            let layer = &mut layers[first + index];
            *layer = MapLayer::new(layer.z, layer.plane, Content::Tiles(grid.into()));
        }
        Ok(())
    }

    /// Gives each block of the map's layers its bodies, once `admit` has seen them.
    pub(crate) fn make_tiles_editable(
        &mut self,
        source: Arc<dyn TileSource>,
        mut admit: impl FnMut(&Body) -> Result<(), String>,
    ) -> Result<(), String> {
        self.tiles = Some(EditableTiles {
            source: Arc::clone(&source),
            bodies: BTreeMap::new(),
        });
        let blocks = self.grids().into_iter().flat_map(Grid::blocks);
        for (y, x) in BTreeSet::from_iter(blocks.map(|block| (block.corner.y, block.corner.x))) {
            let bodies = source.bodies(IVec2::new(x, y), &self.grids())?;
            bodies.iter().try_for_each(&mut admit)?;
            (self.set_block_bodies(IVec2::new(x, y), bodies)).map_err(|cause| cause.to_string())?;
        }
        Ok(())
    }

    fn grids(&self) -> Vec<&Grid> {
        Vec::from_iter((self.snapshot().globals.map_layers.iter()).filter_map(MapLayer::grid))
    }

    /// A body that is no longer needed stays, with no colliders, since removing one costs rapier a
    /// pass over all of them.
    fn set_block_bodies(&mut self, corner: IVec2, mut bodies: Vec<Body>) -> Result<()> {
        for body in &mut bodies {
            let shifted = body.pose.position.as_dvec2() - DVec2::from(self.origin());
            body.pose.position = shifted.as_vec2();
            body.validate()?;
        }
        let key = |is_sensor: bool, name: &str| (corner.y, corner.x, is_sensor, Arc::from(name));
        let all = self
            .tiles
            .iter()
            .flat_map(|it| it.bodies.range(key(false, "")..));
        let of_block = all.take_while(|((y, x, ..), _)| (*y, *x) == (corner.y, corner.x));
        let living = of_block.filter(|(_, id)| self.contains(**id));
        let mut old = BTreeMap::from_iter(living.map(|(key, id)| (key.clone(), *id)));
        for body in bodies {
            let key = key(
                body.colliders[0].sensor,
                body.name.as_deref().unwrap_or_default(),
            );
            if let Some(id) = old.remove(&key) {
                self.body_mut(id)?.reshape(body.colliders);
            } else {
                let id = self.spawn(body)?;
                self.tiles
                    .iter_mut()
                    .for_each(|it| _ = it.bodies.insert(key.clone(), id));
            }
        }
        for id in old.into_values() {
            self.body_mut(id)?.reshape(Vec::new());
        }
        Ok(())
    }
}

/// The grids of a layer that `tile` changes, each with its index among them.
fn changed_grids(
    place: &Place<'_>,
    tile: Option<TileId>,
    source: &dyn TileSource,
) -> Result<Vec<(usize, Grid)>, String> {
    let is_value = tile.map(|id| source.is_value(id));
    let (mut unplaced, mut changed) = (tile, Vec::new());
    for (index, grid) in place.grids().enumerate() {
        if is_value.is_some_and(|is_value| is_value != grid.holds_values) {
            continue;
        }
        let mut grid = grid.clone();
        let value = match unplaced.take() {
            Some(id) => cell_for(&mut grid, id, source, place.grid_index + index)?,
            None => 0,
        };
        if value == grid.get(place.cell) {
            continue;
        }
        grid.set(place.cell, value);
        if grid.block_count() > MOST_BLOCKS {
            return Err(format!("the layer has the limit of {MOST_BLOCKS} blocks"));
        }
        changed.push((index, grid));
    }
    match unplaced.and(is_value) {
        None => Ok(changed),
        Some(true) => Err("only an IntGrid layer takes a value".to_owned()),
        Some(false) => Err("an IntGrid layer with no tileset takes only values".to_owned()),
    }
}

/// What a cell of `grid` holds for `id`, which joins its palette if need be.
fn cell_for(
    grid: &mut Grid,
    id: TileId,
    source: &dyn TileSource,
    layer: usize,
) -> Result<u32, String> {
    let mut known = grid.palette.tiles.iter();
    if let Some(index) = known.position(|tile| tile.id == id && tile.is_plain) {
        return Ok(index as u32 + 1);
    }
    let (tile, decal) = source.tile(layer, id)?;
    Ok(Arc::make_mut(&mut grid.palette).add(tile, decal))
}
