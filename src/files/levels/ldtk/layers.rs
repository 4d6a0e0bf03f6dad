//! Gathers the layers of the open levels into those of one map.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{BVec2, IVec2, ivec2};

use super::definitions::{Definitions, LayerDefinition, LayerType};
use super::entity::{self, Site};
use super::layout::Level;
use super::scalar;
use super::stack::{GridBuilder, Stack};
use super::tileset::TilesetDefinition;
use crate::files::json::{Entries, Field, Outcome};
use crate::files::levels::cells::{PlacedTile, Role};
use crate::files::levels::gid::Gid;
use crate::files::levels::limits::{Budget, MAX_SIDE, Warnings};
use crate::files::levels::loader::Loader;
use crate::files::levels::model::{LayerContent, LayerData, ObjectData, TileLayer};
use crate::math::{Rect, Vec2, vec2};

/// What the layers of several levels must have in common to become one. The order of the fields is
/// that of the drawing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    depth: i32,
    /// The index of its definition.
    definition: Reverse<usize>,
    /// Parallax counts from the middle of a level, so each has such a layer to itself.
    parallax_level: Option<[i32; 4]>,
    /// How far its cells are off those that begin at the world's origin.
    misalignment: [i32; 2],
    visible: bool,
    opacity_bits: u32,
}

/// A layer of the map, with what it has so far.
struct Gathered {
    /// All but its content.
    layer: LayerData,
    levels: Vec<Rect>,
    values: Option<GridBuilder>,
    tiles: Option<Stack>,
    entities: Vec<ObjectData>,
}

/// Where one level's layer lies in the layer that it joins, in the pixels of that.
#[derive(Clone, Copy)]
struct Position {
    /// Its first cell.
    origin: IVec2,
    cell_side: i32,
    /// The corners of the level.
    min: IVec2,
    max: IVec2,
}

impl Position {
    /// A tile of this `side` whose corner is at `corner`, with its cell and the first and last cells
    /// that it reaches into. The editor shows nothing of a layer outside its level.
    fn place(self, gid: Gid, corner: IVec2, side: i32) -> Option<(IVec2, PlacedTile, [IVec2; 2])> {
        let (min, max) = (corner.max(self.min), (corner + side).min(self.max));
        if min.cmpge(max).any() {
            return None;
        }
        let cell_of = |pixel: IVec2| pixel.div_euclid(IVec2::splat(self.cell_side));
        let cell = cell_of(corner + self.cell_side / 2);
        let flips = BVec2::new(gid.flips().horizontal, gid.flips().vertical);
        let [x, y] = IVec2::select(flips, corner + side - max, min - corner).to_array();
        let part = [x, y, max.x - min.x, max.y - min.y].map(i32::cast_unsigned);
        let placed = PlacedTile {
            shift: corner - cell * self.cell_side,
            part: (max - min != IVec2::splat(side)).then_some(part),
            ..PlacedTile::plain(gid)
        };
        Some((cell, placed, [cell_of(min), cell_of(max - 1)]))
    }
}

pub(super) struct LayerCollector<'d> {
    definitions: &'d Definitions,
    pixels_per_meter: f32,
    gathered: BTreeMap<Key, Gathered>,
}

impl<'d> LayerCollector<'d> {
    pub(super) fn new(definitions: &'d Definitions, pixels_per_meter: f32) -> Self {
        Self {
            definitions,
            pixels_per_meter,
            gathered: BTreeMap::new(),
        }
    }

    /// Adds `source`, which is one of the layers of `level`.
    pub(super) fn add<'a>(
        &mut self,
        source: &Entries<'a>,
        level: &Level<'_>,
        loader: &mut Loader,
    ) -> Outcome<'a, ()> {
        source.check(loader.budget.charge(1, 0))?;
        let field = source.require("layerDefUid")?;
        let index = self.definitions.layer_index(field)?;
        let definition = &self.definitions.layers[index];
        let added = self.add_as(index, source, level, loader);
        added.map_err(|fault| fault.within(format_args!("layer \"{:.60}\"", definition.name)))
    }

    fn add_as<'a>(
        &mut self,
        index: usize,
        source: &Entries<'a>,
        level: &Level<'_>,
        loader: &mut Loader,
    ) -> Outcome<'a, ()> {
        let (definitions, pixels_per_meter) = (self.definitions, self.pixels_per_meter);
        let definition = &definitions.layers[index];
        let (gathered, position) = self.join(index, source, level, &mut loader.budget)?;
        if definition.kind == LayerType::Entities {
            let LayerData { scale, offset, .. } = gathered.layer;
            let site = Site {
                level: &level.name,
                origin: position.origin.as_vec2(),
                cell_side: position.cell_side as f32,
                to_world: &|pixel| (pixel + offset) * scale * vec2(1.0, -1.0) / pixels_per_meter,
            };
            return source.each("entityInstances", |it| {
                (gathered.entities).push(entity::read(&it, &site, definitions, loader)?);
                Ok(())
            });
        }
        let tileset = source.read("__tilesetDefUid", |uid| definitions.tileset(uid))?;
        if definition.kind == LayerType::IntGrid {
            let are_drawn = tileset.is_none() && !definition.is_source;
            let new = || GridBuilder::new(Role::Values { are_drawn });
            let values = gathered.values.get_or_insert_with(new);
            add_values(source, definition, position, values, &mut loader.budget)?;
            if tileset.is_none() {
                return Ok(());
            }
        }
        let (key, role, pivot) = match definition.kind {
            LayerType::Tiles => ("gridTiles", Role::Tiles, definition.tile_pivot),
            _ => ("autoLayerTiles", Role::Painted, Vec2::ZERO),
        };
        let stack = gathered.tiles.get_or_insert_with(|| Stack::new(role));
        let mut is_first = true;
        source.each(key, |tile| {
            let tileset = tileset.ok_or_else(|| tile.fault("it has tiles, but no tileset"))?;
            if std::mem::take(&mut is_first) {
                tileset.warn_if_blank(loader);
            }
            let (gid, side) = (
                tile_gid(&tile, tileset, &mut loader.warnings)?,
                tileset.tile_side(),
            );
            let inset = (pivot * (position.cell_side - side) as f32).floor();
            let corner = scalar::point(tile.require("px")?)? + inset.as_ivec2();
            let opacity = tile.read("a", scalar::share)?.unwrap_or(1.0);
            let Some((cell, mut placed, reach)) =
                position.place(gid, position.origin + corner, side)
            else {
                return Ok(());
            };
            placed.alpha = (opacity * 255.0).round() as u8;
            tile.check(stack.push(cell, placed, reach, &mut loader.budget))
        })
    }

    /// The layer of the map that `source` becomes a part of, and its place there.
    fn join<'a>(
        &mut self,
        index: usize,
        source: &Entries<'a>,
        level: &Level<'_>,
        budget: &mut Budget,
    ) -> Outcome<'a, (&mut Gathered, Position)> {
        let definition = &self.definitions.layers[index];
        let cell_side = definition.cell_side;
        if let Some(stated) = source.get("__gridSize")?
            && scalar::side(stated)? != cell_side
        {
            return Err(stated.must_be(&format!("{cell_side}, as the layer's definition says")));
        }
        let offset = scalar::offset(source, ["__pxTotalOffsetX", "__pxTotalOffsetY"])?;
        let visible = source.read("visible", Field::flag)?.unwrap_or(true);
        let opacity = source.read("__opacity", scalar::share)?.unwrap_or(1.0);
        let misalignment = match definition.kind {
            LayerType::Entities => IVec2::ZERO,
            _ => (level.corner + offset).rem_euclid(IVec2::splat(cell_side)),
        };
        let [min, max] = [level.corner, level.corner + level.size];
        let key = Key {
            depth: level.depth,
            definition: Reverse(index),
            parallax_level: (definition.lag != Vec2::ZERO).then_some([min.x, min.y, max.x, max.y]),
            misalignment: misalignment.to_array(),
            visible,
            opacity_bits: opacity.to_bits(),
        };
        let gathered = match self.gathered.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(room) => {
                source.check(budget.layers.add(1))?;
                let layer = LayerData {
                    visible,
                    opacity,
                    ..placed_layer(definition, level, misalignment)
                };
                room.insert(Gathered {
                    layer,
                    levels: Vec::new(),
                    values: None,
                    tiles: None,
                    entities: Vec::new(),
                })
            }
        };
        let (min, max) = (min - misalignment, max - misalignment);
        (gathered.levels).push(Rect::new(min.as_vec2(), max.as_vec2()));
        let position = Position {
            origin: min + offset,
            cell_side,
            min,
            max,
        };
        Ok((gathered, position))
    }

    /// From the bottom up, each with its depth.
    pub(super) fn finish(self) -> impl Iterator<Item = (i32, LayerData)> {
        self.gathered.into_iter().map(|(key, gathered)| {
            let definition = &self.definitions.layers[key.definition.0];
            let values = gathered.values.map(|values| values.grid);
            let tiles = gathered.tiles.into_iter().flat_map(Stack::into_grids);
            let content = match definition.kind {
                LayerType::Entities => LayerContent::Objects {
                    objects: gathered.entities,
                    is_top_down: false,
                },
                _ => LayerContent::Tiles(TileLayer {
                    cell_size: Vec2::splat(definition.cell_side as f32),
                    grids: values.into_iter().chain(tiles).collect(),
                    levels: gathered.levels,
                }),
            };
            let layer = gathered.layer;
            (key.depth, LayerData { content, ..layer })
        })
    }
}

/// A layer with no content, whose cells begin at `misalignment`.
fn placed_layer(definition: &LayerDefinition, level: &Level<'_>, misalignment: IVec2) -> LayerData {
    let (area, scale) = (level.area(), definition.scale);
    // With the camera at a level's middle, the editor shows a layer where it was drawn. One that it
    // scales is scaled about the level's corner, and moved by its lag behind that camera.
    let scaled_by = if scale == 1.0 {
        Vec2::ZERO
    } else {
        definition.lag
    };
    let corner = (area.min + scaled_by * area.size() / 2.0) / scale;
    LayerData {
        spans_levels: true,
        scale,
        offset: corner - area.min + misalignment.as_vec2(),
        parallax: 1.0 - definition.lag,
        parallax_origin: area.center() / scale,
        ..LayerData::new(&definition.name, LayerContent::Group(Vec::new()))
    }
}

fn add_values<'a>(
    source: &Entries<'a>,
    definition: &LayerDefinition,
    position: Position,
    values: &mut GridBuilder,
    budget: &mut Budget,
) -> Outcome<'a, ()> {
    let side = |key| scalar::whole(source.require(key)?, 0..=MAX_SIDE as i32);
    let (width, height) = (side("__cWid")?, side("__cHei")?);
    let count = i64::from(width) * i64::from(height);
    source.check(budget.cells.add(count.cast_unsigned()))?;
    let (list, mut found) = (source.require("intGridCsv")?, 0);
    let miscount = |found: String| {
        list.fault(format!(
            "intGridCsv holds {found} values, but must hold {width} by {height}"
        ))
    };
    list.each(|item| {
        if i64::from(found) == count {
            return Err(miscount(format!("more than {count}")));
        }
        let cell = ivec2(found % width, found / width);
        found += 1;
        let value = item.whole("a list of whole numbers that are not negative")?;
        if value == 0 {
            return Ok(());
        }
        let gid = definition.gid_of(value).ok_or_else(|| {
            let [x, y] = cell.to_array();
            item.fault(format!(
                "column {x}, row {y}: the layer defines no value {value}"
            ))
        })?;
        let corner = position
            .origin
            .saturating_add(cell.saturating_mul(IVec2::splat(position.cell_side)));
        match position.place(gid, corner.min(position.max), position.cell_side) {
            Some((cell, placed, _)) => source.check(values.put(cell, placed, budget)),
            None => Ok(()),
        }
    })?;
    if i64::from(found) < count {
        return Err(miscount(found.to_string()));
    }
    Ok(())
}

/// A tile is stored both by its place in the image and by its id. Either will do.
fn tile_gid<'a>(
    tile: &Entries<'a>,
    tileset: &TilesetDefinition,
    warnings: &mut Warnings,
) -> Outcome<'a, Gid> {
    let name = &tileset.tileset.name;
    let stated = tile.read("t", |it| it.whole::<u32>("a tile's id"))?;
    let id = match tile.get("src")? {
        Some(corner) => tileset.id_at(scalar::point(corner)?).ok_or_else(|| {
            corner.must_be(&format!(
                "the corner of a tile of the tileset \"{name:.60}\""
            ))
        })?,
        None => stated.ok_or_else(|| tile.fault("a tile needs \"src\" or \"t\""))?,
    };
    if let Some(stated) = stated.filter(|stated| *stated != id) {
        warnings.add(format!(
            "a tile of the tileset \"{name:.60}\" has the t {stated} but the src of tile {id}, and \
             is drawn by its src"
        ));
    }
    let gid = tileset.gid(id);
    let gid =
        gid.ok_or_else(|| tile.fault(format!("the tileset \"{name:.60}\" has no tile {id}")))?;
    let flips = tile.read("f", |it| scalar::whole(it, 0..=3))?.unwrap_or(0);
    Ok(gid.flipped(flips & 1 != 0, flips & 2 != 0))
}
