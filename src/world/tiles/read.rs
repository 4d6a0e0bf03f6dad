//! Reading the tile at a place.

use glam::{DVec2, IVec2, dvec2};

use crate::error::{Error, Result};
use crate::graphics::TileId;
use crate::graphics::grid::{Grid, TileFacts};
use crate::graphics::map_layer::{MAX_PIXEL, MapLayer};
use crate::math::{Rect, Vec2, check};
use crate::world::World;

/// A tile in its cell. [`World::tile`] gives one.
#[derive(Clone, Copy, Debug)]
pub struct Tile<'a> {
    facts: &'a TileFacts,
    cell: IVec2,
    bounds: Rect,
}

impl<'a> Tile<'a> {
    /// Which tile it is.
    pub fn id(&self) -> TileId {
        self.facts.id
    }

    /// Its class in its tileset, which may be empty. That of an IntGrid value is its name.
    pub fn class(&self) -> &'a str {
        &self.facts.class
    }

    /// One of its properties in its tileset, spelled as by
    /// [`MapObject::property`](crate::MapObject::property).
    pub fn property(&self, name: &str) -> Option<&'a str> {
        let properties = &self.facts.properties;
        let index = properties.binary_search_by(|(key, _)| key.as_str().cmp(name));
        Some(&properties[index.ok()?].1)
    }

    /// Its column and row, as Tiled shows them. In LDtk they count from the world's origin.
    pub fn cell(&self) -> [i32; 2] {
        self.cell.to_array()
    }

    /// Its cell in the world.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }
}

/// A cell of a tile layer.
pub(super) struct Place<'a> {
    /// The index of the layer's first grid among all map layers, and among the grids.
    pub index: usize,
    pub grid_index: usize,
    /// One for each of its grids.
    pub layers: &'a [MapLayer],
    pub cell: IVec2,
}

impl<'a> Place<'a> {
    pub(super) fn grids(&self) -> impl DoubleEndedIterator<Item = &'a Grid> + use<'a> {
        self.layers.iter().filter_map(MapLayer::grid)
    }
}

impl World {
    /// The tile at `point` of the first tile layer called `layer`, hidden or not. Parallax is left
    /// out, as it is for colliders. Of stacked tiles it is the top one, and in an IntGrid layer it
    /// is the value.
    ///
    /// # Errors
    /// The world has no such layer, or `point` is not finite or is out of range.
    pub fn tile(&self, layer: &str, point: Vec2) -> Result<Option<Tile<'_>>> {
        let place = self.place(layer, point)?;
        let (cell, to_world) = (place.cell, place.layers[0].plane.to_world());
        let is_int_grid = place.grids().any(|grid| grid.holds_values);
        let grids = place.grids().filter(|it| it.holds_values == is_int_grid);
        Ok(grids.rev().find_map(|grid| {
            let corner = |cell: IVec2| to_world.transform_point2(cell.as_vec2() * grid.cell_size);
            Some(Tile {
                facts: grid.palette.tile(grid.get(cell))?,
                cell,
                bounds: Rect::new(corner(cell), corner(cell + 1)),
            })
        }))
    }

    /// The value at `point` of the IntGrid layer called `layer`, or 0 where it has none.
    ///
    /// # Errors
    /// As for [`tile`](Self::tile); or the layer is not an IntGrid.
    pub fn int_grid(&self, layer: &str, point: Vec2) -> Result<u32> {
        let place = self.place(layer, point)?;
        let Some(grid) = place.grids().find(|grid| grid.holds_values) else {
            let what = format!("the layer \"{layer:.60}\"");
            return Err(Error::invalid(what, "is not an IntGrid"));
        };
        let facts = grid.palette.tile(grid.get(place.cell));
        Ok(facts.and_then(|facts| facts.value).unwrap_or(0))
    }

    pub(super) fn place(&self, name: &str, point: Vec2) -> Result<Place<'_>> {
        let layers = &self.snapshot().globals.map_layers;
        let grids = (layers.iter().enumerate()).filter_map(|(index, it)| Some((index, it.grid()?)));
        let mut named = (grids.clone().enumerate()).filter(|(_, (_, grid))| *grid.name == *name);
        let Some(first) = named.next() else {
            let mut names = Vec::from_iter(grids.map(|(_, it)| format!("\"{:.40}\"", it.name)));
            names.dedup();
            names.truncate(20);
            let problem = format!(
                "is not among the world's tile layers: [{}]",
                names.join(", ")
            );
            return Err(Error::invalid(format!("\"{name:.60}\""), problem));
        };
        let point = check::vector("a tile's place", point)?.as_dvec2();
        let pixel_in = |index: usize| {
            let plane = layers[index].plane;
            let scale = dvec2(1.0, -1.0) * f64::from(plane.pixels_per_meter);
            let pixel = point * scale - plane.offset.as_dvec2();
            let farthest = DVec2::splat(MAX_PIXEL.into());
            pixel.clamp(-farthest, farthest)
        };
        // Levels whose cells do not line up each have a layer of the name. The top one counts.
        let holders = named.filter(|(_, (index, grid))| {
            let pixel = pixel_in(*index);
            let holds = |level: &Rect| {
                level.min.as_dvec2().cmple(pixel).all() && level.max.as_dvec2().cmpgt(pixel).all()
            };
            grid.levels.iter().any(holds)
        });
        let (_, (_, first_grid)) = first;
        let holder = (!first_grid.levels.is_empty()).then(|| holders.last());
        let (grid_index, (index, grid)) = holder.flatten().unwrap_or(first);
        let own = layers[index..]
            .iter()
            .take_while(|it| it.z == layers[index].z);
        let cell = pixel_in(index) / grid.cell_size.as_dvec2();
        Ok(Place {
            index,
            grid_index,
            layers: &layers[index..][..own.count()],
            cell: cell.floor().as_ivec2(),
        })
    }
}
