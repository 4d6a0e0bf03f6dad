//! The bodies of one block of an editable map.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use glam::IVec2;
use parking_lot::Mutex;

use super::kit::Kit;
use super::layer::Layer;
use crate::files::levels::cells::PlacedTile;
use crate::files::levels::collision::solids::{Piece, Solids};
use crate::files::levels::gid::Gid;
use crate::files::levels::limits::Budget;
use crate::graphics::TileId;
use crate::graphics::decal::Decal;
use crate::graphics::grid::{Grid, TileFacts};
use crate::math::{Vec2, vec2};
use crate::memory::Census;
use crate::model::Body;
use crate::world::TileSource;

/// The solid parts of the tiles that have been asked for, by their layer's index and their id.
type Pieces = HashMap<(usize, TileId), Vec<Piece>>;

/// Estimates of memory: for an element of a tileset, and for a tile that has
/// been used, with its solid parts.
const ELEMENT_BYTES: usize = 512;
const USED_TILE_BYTES: usize = 1024;

pub(super) struct Editable {
    layers: Vec<Layer>,
    pixels_per_meter: f32,
    /// The size of the map's own cells, by which the blocks' bodies are placed.
    cell_size: Vec2,
    /// An estimate for the parsed tilesets, from the size of the documents that they came from.
    tileset_bytes: usize,
    made: Mutex<(Kit, Pieces)>,
}

impl Editable {
    pub(super) fn new(kit: Kit, layers: Vec<Layer>, root: &Layer) -> Self {
        let (elements, text_bytes) = (kit.budget.elements.count(), kit.budget.text_bytes.count());
        Self {
            // A used tile has a second copy of its properties.
            tileset_bytes: elements * ELEMENT_BYTES + 2 * text_bytes,
            layers,
            pixels_per_meter: root.plane.pixels_per_meter,
            cell_size: root.cell_size,
            made: Mutex::new((kit, Pieces::new())),
        }
    }
}

impl TileSource for Editable {
    fn tile(&self, layer: usize, id: TileId) -> Result<(TileFacts, Option<Decal>), String> {
        let (kit, _) = &mut *self.made.lock();
        kit.budget = Budget::default();
        kit.look(PlacedTile::plain(Gid(id.gid())), &self.layers[layer])
    }

    fn is_value(&self, id: TileId) -> bool {
        let (kit, _) = &*self.made.lock();
        let found = kit.tilesets.find(Gid(id.gid()));
        found.is_ok_and(|(tileset, _)| tileset.holds_values)
    }

    fn bodies(&self, corner: IVec2, grids: &[&Grid]) -> Result<Vec<Body>, String> {
        let (kit, known) = &mut *self.made.lock();
        let (mut solids, mut budget) = (Solids::new(self.pixels_per_meter), Budget::default());
        let mut groups = Vec::new();
        for (index, (grid, layer)) in grids.iter().zip(&self.layers).enumerate() {
            // A layer of LDtk may have cells of its own size.
            let origin = layer.plane.offset + corner.as_vec2() * (layer.cell_size - self.cell_size);
            for (cell, value) in grid
                .block(corner)
                .into_iter()
                .flat_map(|block| block.cells())
            {
                let TileFacts { id, shift, .. } = grid.palette.tiles[value as usize - 1];
                let pieces = match known.entry((index, id)) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => {
                        // Clones of the world share the kit. Whether a tile is within the limits must
                        // not depend on what the others have placed.
                        kit.budget = Budget::default();
                        entry.insert(kit.pieces(Gid(id.gid()), layer)?)
                    }
                };
                groups.extend(pieces.iter().map(|piece| solids.group(piece, &layer.name)));
                let place = origin + (cell - corner).as_vec2() * layer.cell_size + shift.as_vec2();
                solids.place(groups.drain(..).zip(&*pieces), place, &mut budget)?;
            }
        }
        let position = corner.as_vec2() * self.cell_size * vec2(1.0, -1.0) / self.pixels_per_meter;
        let bodies = solids.into_bodies(&mut budget)?.into_iter();
        Ok(bodies.map(|body| body.pose(position)).collect())
    }

    fn count_shared(&self, census: &mut Census<'_>) {
        let (kit, pieces) = &*self.made.lock();
        census.add_bytes(self.tileset_bytes + pieces.len() * USED_TILE_BYTES);
        census.add_bytes(self.layers.capacity() * size_of::<Layer>());
        kit.tiles.images.count_shared(census);
    }
}
