//! Reading the tile at a place.

use glam::{DVec2, IVec2, dvec2};

use crate::error::{Error, Result};
use crate::graphics::TileId;
use crate::graphics::grid::{Grid, TileFacts};
use crate::graphics::map_layer::Plane;
use crate::math::{Rect, Vec2, check};
use crate::world::World;

/// An `f32` holds every whole pixel up to here.
const FARTHEST_PIXEL: f64 = 16_000_000.0;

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

    /// Its class in its tileset, which may be empty.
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

    /// Its column and row, as Tiled shows them.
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
    /// The layer's index among all, and among the tile layers.
    pub index: usize,
    pub tile_layer: usize,
    pub plane: Plane,
    pub grid: &'a Grid,
    pub cell: IVec2,
}

impl World {
    /// The tile at `point` of the first tile layer called `layer`, hidden or not. Parallax is left
    /// out, as it is for colliders.
    ///
    /// # Errors
    /// The world has no such layer, or `point` is not finite or is out of range.
    pub fn tile(&self, layer: &str, point: Vec2) -> Result<Option<Tile<'_>>> {
        let Place {
            plane, grid, cell, ..
        } = self.place(layer, point)?;
        let corner = |cell: IVec2| {
            plane
                .to_world()
                .transform_point2(cell.as_vec2() * grid.cell_size)
        };
        Ok(grid.palette.tile(grid.get(cell)).map(|facts| Tile {
            facts,
            cell,
            bounds: Rect::new(corner(cell), corner(cell + 1)),
        }))
    }

    pub(super) fn place(&self, name: &str, point: Vec2) -> Result<Place<'_>> {
        let layers = self.snapshot().globals.map_layers.iter().enumerate();
        let grids = layers.filter_map(|(index, layer)| Some((index, layer.plane, layer.grid()?)));
        let found = (grids.clone().enumerate()).find(|(_, (.., grid))| *grid.name == *name);
        let Some((tile_layer, (index, plane, grid))) = found else {
            let names = Vec::from_iter(
                grids
                    .take(20)
                    .map(|(.., it)| format!("\"{:.40}\"", it.name)),
            );
            let problem = format!(
                "is not among the world's tile layers: [{}]",
                names.join(", ")
            );
            return Err(Error::invalid(format!("\"{name:.60}\""), problem));
        };
        let scale = dvec2(1.0, -1.0) * f64::from(plane.pixels_per_meter);
        let pixel =
            check::vector("a tile's place", point)?.as_dvec2() * scale - plane.offset.as_dvec2();
        let pixel = pixel.clamp(DVec2::splat(-FARTHEST_PIXEL), DVec2::splat(FARTHEST_PIXEL));
        let cell = (pixel / grid.cell_size.as_dvec2()).floor().as_ivec2();
        Ok(Place {
            index,
            tile_layer,
            plane,
            grid,
            cell,
        })
    }
}
