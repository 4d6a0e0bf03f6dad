//! Tilesets, their tiles and their images.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use super::data;
use super::element::{Element, ID};
use super::reader::Reader;
use crate::error::Result;
use crate::files::levels::images::{ImageKey, Paint};
use crate::files::levels::limits::MAX_GID;
use crate::files::levels::model::{TileData, TilePlacement, TileSheet, Tileset, Tilesets};
use crate::files::levels::sources::resolve;
use crate::math::{Vec2, vec2};

/// The markers for automapping rules, which are inside the editor and in no file.
const RULE_TILESET: &str = ":/automap-tiles.tsx";

const IMAGE_PIXELS: RangeInclusive<i64> = 0..=1 << 16;

const ANCHORS: [(&str, Vec2); 10] = [
    ("unspecified", vec2(0.0, 1.0)),
    ("topleft", vec2(0.0, 0.0)),
    ("top", vec2(0.5, 0.0)),
    ("topright", vec2(1.0, 0.0)),
    ("left", vec2(0.0, 0.5)),
    ("center", vec2(0.5, 0.5)),
    ("right", vec2(1.0, 0.5)),
    ("bottomleft", vec2(0.0, 1.0)),
    ("bottom", vec2(0.5, 1.0)),
    ("bottomright", vec2(1.0, 1.0)),
];

impl Reader<'_> {
    /// Those of a map or a template.
    pub(super) fn tilesets(&mut self, owner: &Element<'_>) -> Result<Tilesets> {
        let mut tilesets = Vec::new();
        for element in owner.all("tileset") {
            let first = element.required("firstgid", 1..=MAX_GID.into())?;
            if tilesets.last().is_some_and(|(last, _)| *last > first) {
                return Err(element.fail("tilesets must be in rising order of firstgid"));
            }
            if owner.name == "map" {
                let counted = self.loader.budget.tilesets.add(1);
                counted.map_err(|problem| element.fail(problem))?;
            }
            let tileset = match element.get("source") {
                Some(RULE_TILESET) => self.rule_tileset(),
                Some(reference) => self.tileset_in_file(element, reference)?,
                None => self.tileset(element)?,
            };
            tilesets.push((first, tileset));
        }
        Ok(Tilesets(tilesets))
    }

    fn rule_tileset(&mut self) -> Arc<Tileset> {
        let warning = "the tiles for automapping rules are not drawn";
        self.loader.warnings.add(warning.to_owned());
        Arc::new(Tileset {
            name: "automapping rules".to_owned(),
            sheet: TileSheet::Blank,
            tile_size: [1, 1],
            placement: TilePlacement {
                anchor: Vec2::Y,
                stands: true,
                ..TilePlacement::default()
            },
            ..Tileset::default()
        })
    }

    fn tileset_in_file(&mut self, user: &Element<'_>, reference: &str) -> Result<Arc<Tileset>> {
        let name = resolve(&self.file.name, reference);
        if let Some(tileset) = self.tilesets.get(&name) {
            return Ok(Arc::clone(tileset));
        }
        let tileset = self.follow(user, reference, "tileset", Self::tileset)?;
        self.tilesets.insert(name, Arc::clone(&tileset));
        Ok(tileset)
    }

    /// Its count of tiles and its columns follow from the image as it is now, as they do in Tiled.
    fn tileset(&mut self, element: &Element<'_>) -> Result<Arc<Tileset>> {
        let pixels = |name| Ok::<_, crate::Error>(element.whole(name, IMAGE_PIXELS)?.unwrap_or(0));
        let mut tileset = Tileset {
            name: element.get("name").unwrap_or_default().to_owned(),
            sheet: self
                .image(element)?
                .map_or(TileSheet::None, TileSheet::Whole),
            tile_size: [pixels("tilewidth")?, pixels("tileheight")?],
            margin: pixels("margin")?,
            spacing: pixels("spacing")?,
            placement: placement(element)?,
            ..Tileset::default()
        };
        if matches!(tileset.sheet, TileSheet::Whole(_)) && tileset.tile_size.contains(&0) {
            let problem = "a tileset with an image needs a positive tilewidth and tileheight";
            return Err(element.fail(problem));
        }
        for tile in element.all("tile") {
            (tileset.tiles).insert(tile.required("id", ID)?, self.tile(tile)?);
        }
        Ok(Arc::new(tileset))
    }

    fn tile(&mut self, element: &Element<'_>) -> Result<TileData> {
        let mut region = [0; 4];
        for (name, number) in ["x", "y", "width", "height"].iter().zip(&mut region) {
            *number = element.whole(name, IMAGE_PIXELS)?.unwrap_or(0);
        }
        let mut frames = Vec::new();
        for frame in element
            .child("animation")
            .iter()
            .flat_map(|it| &it.children)
        {
            let duration = Duration::from_millis(frame.required("duration", ID)?);
            frames.push((frame.required("tileid", ID)?, duration));
        }
        let group = element.child("objectgroup");
        // Tiled gives a tile those of its group of shapes too, unless it has its own of the name.
        let owners = group.into_iter().chain([element]);
        Ok(TileData {
            class: element.class().unwrap_or_default().to_owned(),
            properties: self.properties(owners)?,
            paint: (self.image(element)?).map(|image| Paint::Image(image, region)),
            frames,
            shapes: group.map_or(Ok(Vec::new()), |group| self.objects(group, None))?,
        })
    }

    /// That of a tileset, a tile or an image layer.
    pub(super) fn image(&mut self, owner: &Element<'_>) -> Result<Option<ImageKey>> {
        let Some(element) = owner.child("image") else {
            return Ok(None);
        };
        // A size that is wrong counts as absent, since the image's own is used.
        let side = |name| element.whole(name, IMAGE_PIXELS).unwrap_or(None);
        let stated = side("width").zip(side("height"));
        let loader = &mut *self.loader;
        let image = match (element.filled("source"), element.child("data")) {
            (Some(reference), _) => loader.image(&self.file.name, reference, stated),
            (None, Some(embedded)) => data::base64(&embedded.text).and_then(|bytes| {
                let file = Ok((loader.sources.path(&self.file.name), bytes.into()));
                (loader.images).add(file, "an embedded image", stated, &mut loader.budget)
            }),
            (None, None) => return Ok(None),
        };
        let image = image.map_err(|problem| element.fail(problem))?;
        Ok(Some(image.with_transparent(element.color("trans")?)))
    }
}

fn placement(tileset: &Element<'_>) -> Result<TilePlacement> {
    let mut offset = Vec2::ZERO;
    if let Some(element) = tileset.child("tileoffset") {
        let along = |name| element.whole::<i32>(name, -(1 << 16)..=1 << 16);
        offset = glam::ivec2(along("x")?.unwrap_or(0), along("y")?.unwrap_or(0)).as_vec2();
    }
    let fill_modes = [("stretch", false), ("preserve-aspect-fit", true)];
    Ok(TilePlacement {
        offset,
        anchor: tileset.choice("objectalignment", &ANCHORS)?,
        fills_cell: tileset.choice("tilerendersize", &[("tile", false), ("grid", true)])?,
        keeps_aspect: tileset.choice("fillmode", &fill_modes)?,
        stands: true,
    })
}
