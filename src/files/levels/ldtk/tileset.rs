//! A project's tilesets, and where a tile is in one.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, UVec2, uvec2};

use super::fields::Fields;
use super::scalar;
use crate::files::json::{Entries, Outcome};
use crate::files::levels::gid::Gid;
use crate::files::levels::limits::MAX_GID;
use crate::files::levels::loader::Loader;
use crate::files::levels::model::{TileData, TileSheet, Tileset, Tilesets};
use crate::files::levels::properties::Properties;

/// Gives each tileset the gids after those of the last.
#[derive(Default)]
pub(super) struct Numbering {
    pub tilesets: Tilesets,
    taken: u32,
}

impl Numbering {
    /// Gives the gid of the first of its `count` tiles.
    pub(super) fn add(&mut self, tileset: Arc<Tileset>, count: u64) -> Result<Gid, String> {
        let first = self.taken + 1;
        let taken = u32::try_from(u64::from(self.taken) + count.max(1)).ok();
        let past = || format!("the tilesets are past the limit of {MAX_GID} tiles");
        self.taken = taken.filter(|it| *it <= MAX_GID).ok_or_else(past)?;
        self.tilesets.0.push((first, tileset));
        Ok(Gid(first))
    }
}

pub(super) struct TilesetDefinition {
    pub tileset: Arc<Tileset>,
    first: Gid,
    /// Its columns and rows, as the editor last saw the image.
    cells: UVec2,
}

impl TilesetDefinition {
    /// `project` is the name of the project's file.
    pub(super) fn read<'a>(
        source: &Entries<'a>,
        project: &str,
        numbering: &mut Numbering,
        loader: &mut Loader,
    ) -> Outcome<'a, Self> {
        source.check(loader.budget.tilesets.add(1))?;
        let texels = |key| Ok(source.read(key, scalar::texels)?.unwrap_or(0));
        let side = scalar::side(source.require("tileGridSize")?)?.cast_unsigned();
        let (margin, spacing) = (texels("padding")?, texels("spacing")?);
        let stated = (texels("pxWid")?, texels("pxHei")?);
        let image = match &*source.text("relPath")? {
            "" => None,
            reference => Some(source.check(loader.image(project, reference, Some(stated)))?),
        };
        // The ids in the file count by the size that the image had when it was saved.
        let measured = image.and_then(|image| loader.images.size(image));
        let (width, height) = measured.filter(|_| stated == (0, 0)).unwrap_or(stated);
        let count = |room: u32| room.saturating_sub(2 * margin).div_ceil(side + spacing);
        let cells = uvec2(count(width), count(height));
        let tileset = Arc::new(Tileset {
            name: source.text("identifier")?.into_owned(),
            sheet: image.map_or(TileSheet::Blank, |image| TileSheet::Columns(image, cells.x)),
            tile_size: [side; 2],
            margin,
            spacing,
            tiles: tiles(source, loader)?,
            ..Tileset::default()
        });
        let first = numbering.add(Arc::clone(&tileset), cells.as_u64vec2().element_product());
        Ok(Self {
            first: source.check(first)?,
            tileset,
            cells,
        })
    }

    pub(super) fn tile_side(&self) -> i32 {
        self.tileset.tile_size[0].cast_signed()
    }

    /// The id of the tile whose top left corner is `corner` in the image.
    pub(super) fn id_at(&self, corner: IVec2) -> Option<u32> {
        let step = self.tile_side() + self.tileset.spacing.cast_signed();
        let inside = corner - self.tileset.margin.cast_signed();
        let cell = UVec2::try_from(inside / step).ok()?;
        let is_tile = inside % step == IVec2::ZERO && cell.cmplt(self.cells).all();
        is_tile.then(|| cell.y * self.cells.x + cell.x)
    }

    pub(super) fn gid(&self, id: u32) -> Option<Gid> {
        (id < self.cells.element_product()).then(|| Gid(self.first.0 + id))
    }

    /// Those of the tile whose top left corner is `corner` in the image.
    pub(super) fn properties_at(&self, corner: IVec2) -> Properties {
        let tile = self
            .id_at(corner)
            .and_then(|id| self.tileset.tiles.get(&id));
        tile.map(|tile| tile.properties.clone()).unwrap_or_default()
    }

    /// Warns if what uses it cannot be drawn.
    pub(super) fn warn_if_blank(&self, loader: &mut Loader) {
        if matches!(self.tileset.sheet, TileSheet::Blank) {
            loader.warnings.add(format!(
                "the tileset \"{:.60}\" is not drawn: it has no image file, as LDtk's own icons have none",
                self.tileset.name
            ));
        }
    }
}

/// The tiles that have tags or custom data. A tile's class is its first tag.
fn tiles<'a>(tileset: &Entries<'a>, loader: &mut Loader) -> Outcome<'a, BTreeMap<u32, TileData>> {
    let mut found = BTreeMap::<u32, (String, Fields)>::new();
    tileset.each("enumTags", |tag| {
        let name = tag.require("enumValueId")?.text()?;
        tag.require("tileIds")?.each(|id| {
            let entry = found.entry(id.whole("a tile's id")?);
            let (_, fields) = entry.or_insert_with(|| (name.to_string(), Fields::default()));
            tag.check(fields.add_flag(&name, &mut loader.budget))
        })
    })?;
    tileset.each("customData", |data| {
        let id = data.require("tileId")?.whole("a tile's id")?;
        let (_, fields) = found.entry(id).or_default();
        data.check(fields.add_custom_data(&data.text("data")?, &mut loader.budget))
    })?;
    let tile = |(class, fields): (String, Fields)| TileData {
        class,
        properties: fields.finish(),
        ..TileData::default()
    };
    Ok(found.into_iter().map(|(id, it)| (id, tile(it))).collect())
}
