//! One tile of a tileset: its pictures, its collision shapes, and where it is drawn.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use glam::Mat2;

use crate::files::levels::collision::outline::{self, Outline};
use crate::files::levels::gid::Flips;
use crate::files::levels::images::{Images, Paint};
use crate::files::levels::limits::{Budget, MAX_FRAMES};
use crate::files::levels::model::{TileData, TilePlacement, TileSheet, Tileset};
use crate::files::levels::properties::Properties;
use crate::graphics::{Cel, Color, Image, Sprite};
use crate::math::{Affine2, Vec2, vec2};

/// A shape from the tile collision editor.
#[derive(Debug)]
pub(super) struct TileShape {
    pub outline: Outline,
    /// To the pixels of the tile.
    pub placement: Affine2,
    pub properties: Properties,
}

#[derive(Debug)]
pub(super) struct BuiltTile {
    /// Names it in a message.
    pub label: String,
    /// Never empty. They are decoded only when it is first shown.
    pub frames: Vec<(Paint, Duration)>,
    sprite: OnceLock<Sprite>,
    /// In pixels.
    pub size: Vec2,
    pub class: Arc<str>,
    pub properties: Properties,
    pub shapes: Vec<TileShape>,
    pub placement: TilePlacement,
    /// That of an IntGrid cell.
    pub value: Option<u32>,
}

impl BuiltTile {
    /// From the tile's pixels to those of a box of `size` that shows it.
    pub(super) fn in_box(&self, size: Vec2, flips: Flips) -> Affine2 {
        let mut scale = size / self.size;
        if self.placement.keeps_aspect {
            scale = Vec2::splat(scale.min_element());
        }
        let mut center = size / 2.0 + self.placement.offset * scale;
        let mut linear = Mat2::from_diagonal(scale);
        if flips.diagonal {
            linear = Mat2::from_cols(Vec2::Y, Vec2::X) * linear;
            // The box changes shape, and keeps its bottom left corner.
            center += (size.y - size.x) / 2.0;
        }
        let sign = |flipped| if flipped { -1.0 } else { 1.0 };
        linear = Mat2::from_diagonal(vec2(sign(flips.horizontal), sign(flips.vertical))) * linear;
        Affine2::from_mat2_translation(linear, center - linear * self.size / 2.0)
    }
}

/// The tiles that have been used so far.
#[derive(Debug, Default)]
pub(super) struct Tiles {
    pub images: Images,
    /// By the tileset's address: an embedded one has no other identity.
    made: HashMap<(usize, u32), Arc<BuiltTile>>,
}

impl Tiles {
    pub(super) fn new(images: Images) -> Self {
        let made = HashMap::new();
        Self { images, made }
    }

    pub(super) fn get(&mut self, tileset: &Tileset, id: u32) -> Result<Arc<BuiltTile>, String> {
        let key = (std::ptr::from_ref(tileset).addr(), id);
        if let Some(tile) = self.made.get(&key) {
            return Ok(Arc::clone(tile));
        }
        let tile = Arc::new(self.make(tileset, id)?);
        self.made.insert(key, Arc::clone(&tile));
        Ok(tile)
    }

    pub(super) fn sprite(
        &mut self,
        tile: &BuiltTile,
        budget: &mut Budget,
    ) -> Result<Sprite, String> {
        if let Some(sprite) = tile.sprite.get() {
            return Ok(sprite.clone());
        }
        // Tiled stays for ever on a frame that lasts no time.
        let last = tile.frames.iter().position(|(_, it)| it.is_zero());
        let mut cels = Vec::new();
        for (paint, duration) in &tile.frames[..last.map_or(tile.frames.len(), |last| last + 1)] {
            cels.push(self.cel(*paint, *duration, budget)?);
        }
        let mut sprite = Sprite::from_cels(cels.into());
        if last.is_some() && sprite.is_animated() {
            sprite = sprite.once();
        }
        Ok(tile.sprite.get_or_init(|| sprite).clone())
    }

    /// A picture that is not animated.
    pub(super) fn still(&mut self, paint: Paint, budget: &mut Budget) -> Result<Sprite, String> {
        let cel = self.cel(paint, Duration::ZERO, budget)?;
        Ok(Sprite::from_cel(cel))
    }

    fn cel(
        &mut self,
        paint: Paint,
        duration: Duration,
        budget: &mut Budget,
    ) -> Result<Cel, String> {
        let (image, [x, y, width, height]) = match paint {
            Paint::Image(key, region) => (self.images.decode(key, budget)?, region),
            Paint::Color(color) => {
                let dot = Image::from_premultiplied(1, 1, vec![color.premultiplied()]);
                (dot, [0, 0, 1, 1])
            }
        };
        let region = image.region(x, y, width, height);
        let region = region.map_err(|cause| cause.to_string())?;
        Ok(Cel::new(image, region, duration))
    }

    fn make(&self, tileset: &Tileset, id: u32) -> Result<BuiltTile, String> {
        let name = &tileset.name;
        let label = if tileset.holds_values {
            format!("the value {id}")
        } else {
            format!("tile {id} of the tileset \"{name:.60}\"")
        };
        let paint = self.paint(tileset, id)?;
        let [width, height] = match paint {
            Paint::Image(_, [_, _, width, height]) => [width, height],
            Paint::Color(_) => tileset.tile_size,
        };
        let plain = TileData::default();
        let data = tileset.tiles.get(&id).unwrap_or(&plain);

        if data.frames.len() > MAX_FRAMES {
            return Err(format!("{label} is past the limit of {MAX_FRAMES} frames"));
        }
        let mut frames = Vec::new();
        for (id, duration) in &data.frames {
            let paint = self.paint(tileset, *id);
            let paint = paint.map_err(|problem| format!("the animation of {label}: {problem}"))?;
            frames.push((paint, *duration));
        }
        if frames.is_empty() {
            frames.push((paint, Duration::ZERO));
        }

        // A point marks a place on the tile, such as a muzzle.
        let shapes = data.shapes.iter().filter(|it| !it.outline.is_point());
        let shapes = shapes.map(|object| TileShape {
            outline: object.outline.clone(),
            placement: outline::placement(object.position, object.rotation),
            properties: object.properties.clone(),
        });
        Ok(BuiltTile {
            label,
            frames,
            sprite: OnceLock::new(),
            size: vec2(width as f32, height as f32),
            class: data.class.as_str().into(),
            properties: data.properties.clone(),
            shapes: shapes.collect(),
            placement: tileset.placement,
            value: tileset.holds_values.then_some(id),
        })
    }

    /// What a tile shows when it is not animated.
    fn paint(&self, tileset: &Tileset, id: u32) -> Result<Paint, String> {
        let name = &tileset.name;
        let missing = || {
            if tileset.holds_values {
                format!("the IntGrid layer \"{name:.60}\" has no value {id}")
            } else {
                format!("the tileset \"{name:.60}\" has no tile {id}")
            }
        };
        let own = tileset.tiles.get(&id).and_then(|tile| tile.paint);
        let image = match (own, tileset.sheet) {
            (Some(Paint::Color(color)), _) => return Ok(Paint::Color(color)),
            (Some(Paint::Image(image, _)), _) => image,
            (None, TileSheet::Whole(image) | TileSheet::Columns(image, _)) => image,
            (None, TileSheet::Blank) => return Ok(Paint::Color(Color::TRANSPARENT)),
            (None, TileSheet::None) => return Err(missing()),
        };
        let Some((width, height)) = self.images.size(image) else {
            // The image is missing, which matters only if the tile is shown.
            let [width, height] = tileset.tile_size.map(|side| side.max(1));
            return Ok(Paint::Image(image, [0, 0, width, height]));
        };
        let region = match own {
            Some(Paint::Image(_, [x, y, across, down])) => {
                let or_all = |length| if length == 0 { u32::MAX } else { length };
                Some([x, y, or_all(across), or_all(down)])
            }
            _ => sheet_cell(tileset, [width, height], id),
        };
        // Both editors cut a tile that reaches out of the image down to what is in it.
        let whole = Paint::Image(image, [0, 0, width, height]);
        region.and_then(|it| whole.part(it)).ok_or_else(missing)
    }
}

/// The x, y, width and height of a tile in a sheet of this size.
fn sheet_cell(tileset: &Tileset, sheet: [u32; 2], id: u32) -> Option<[u32; 4]> {
    let [width, height] = tileset.tile_size;
    let (margin, spacing) = (tileset.margin, tileset.spacing);
    // Tiled wants the margin only before the first tile, not after the last.
    let count = |room: u32, side: u32| (room.saturating_sub(margin) + spacing) / (side + spacing);
    let (columns, rows) = match tileset.sheet {
        TileSheet::Columns(_, columns) => (columns, u32::MAX),
        _ => (count(sheet[0], width), count(sheet[1], height)),
    };
    let row = id.checked_div(columns).filter(|row| *row < rows)?;
    let start = |index: u32, side: u32| index.checked_mul(side + spacing)?.checked_add(margin);
    Some([
        start(id % columns, width)?,
        start(row, height)?,
        width,
        height,
    ])
}
