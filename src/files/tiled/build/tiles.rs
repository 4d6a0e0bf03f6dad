//! One tile of a tileset: its pictures, its collision shapes, and where Tiled draws it.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use glam::Mat2;
use tiled::{FillMode, ObjectAlignment, TileRenderSize, Tileset};

use crate::files::tiled::collision::outline::{self, Outline};
use crate::files::tiled::gid::Flips;
use crate::files::tiled::limits::{Budget, MAX_FRAMES};
use crate::files::tiled::parse::images::{ImageKey, Images};
use crate::files::tiled::properties::Properties;
use crate::graphics::{Cel, Sprite};
use crate::math::{Affine2, Vec2, vec2};

/// A shape from the tile collision editor.
#[derive(Debug)]
pub(super) struct TileShape {
    pub outline: Outline,
    /// To the pixels of the tile.
    pub placement: Affine2,
    pub properties: Properties,
}

/// Where one picture of a tile is.
#[derive(Debug)]
struct Cut {
    image: ImageKey,
    /// Its x, y, width and height.
    region: [u32; 4],
    duration: Duration,
}

#[derive(Debug)]
pub(super) struct Tile {
    /// Names it in a message.
    pub label: String,
    /// Its pictures are decoded only when it is first shown.
    cuts: Vec<Cut>,
    sprite: OnceLock<Sprite>,
    /// In pixels.
    pub size: Vec2,
    pub class: Arc<str>,
    pub properties: Properties,
    pub shapes: Vec<TileShape>,
    /// Where an object's position lies in its box, from 0 to 1.
    pub anchor: Vec2,
    pub fills_cell: bool,
    keeps_aspect: bool,
    offset: Vec2,
}

impl Tile {
    /// From the tile's pixels to those of a box of `size` that shows it.
    pub(super) fn in_box(&self, size: Vec2, flips: Flips) -> Affine2 {
        let mut scale = size / self.size;
        if self.keeps_aspect {
            scale = Vec2::splat(scale.min_element());
        }
        let mut center = size / 2.0 + self.offset * scale;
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
    made: HashMap<(usize, u32), Arc<Tile>>,
}

impl Tiles {
    pub(super) fn new(images: Images) -> Self {
        let made = HashMap::new();
        Self { images, made }
    }

    pub(super) fn get(&mut self, tileset: &Tileset, id: u32) -> Result<Arc<Tile>, String> {
        let key = (std::ptr::from_ref(tileset).addr(), id);
        if let Some(tile) = self.made.get(&key) {
            return Ok(Arc::clone(tile));
        }
        let tile = Arc::new(self.make(tileset, id)?);
        self.made.insert(key, Arc::clone(&tile));
        Ok(tile)
    }

    pub(super) fn sprite(&mut self, tile: &Tile, budget: &mut Budget) -> Result<Sprite, String> {
        if let Some(sprite) = tile.sprite.get() {
            return Ok(sprite.clone());
        }
        // Tiled stays for ever on a frame that lasts no time.
        let last = tile.cuts.iter().position(|cut| cut.duration.is_zero());
        let mut cels = Vec::new();
        for cut in &tile.cuts[..last.map_or(tile.cuts.len(), |last| last + 1)] {
            let (image, [x, y, width, height]) =
                (self.images.decode(cut.image, budget)?, cut.region);
            let region = image.region(x, y, width, height);
            let region = region.map_err(|cause| format!("{}: {cause}", tile.label))?;
            cels.push(Cel::new(image, region, cut.duration));
        }
        let mut sprite = Sprite::from_cels(cels.into());
        if last.is_some() && sprite.is_animated() {
            sprite = sprite.once();
        }
        Ok(tile.sprite.get_or_init(|| sprite).clone())
    }

    fn make(&self, tileset: &Tileset, id: u32) -> Result<Tile, String> {
        let label = format!("tile {id} of the tileset \"{:.60}\"", tileset.name);
        let own = self.cut(tileset, id)?;
        let size = vec2(own.region[2] as f32, own.region[3] as f32);
        let plain = tiled::TileData::default();
        let found = tileset.get_tile(id);
        let data = found.as_deref().unwrap_or(&plain);

        let frames = data.animation.as_deref().unwrap_or_default();
        if frames.len() > MAX_FRAMES {
            return Err(format!("{label} is past the limit of {MAX_FRAMES} frames"));
        }
        let mut cuts = Vec::new();
        for frame in frames {
            let cut = self.cut(tileset, frame.tile_id);
            let mut cut = cut.map_err(|problem| format!("the animation of {label}: {problem}"))?;
            cut.duration = Duration::from_millis(frame.duration.into());
            cuts.push(cut);
        }
        if cuts.is_empty() {
            cuts.push(own);
        }

        let objects = data.collision.iter().flat_map(|layer| layer.object_data());
        let shapes = objects.map(|object| TileShape {
            outline: Outline::of(&object.shape),
            placement: outline::placement(object),
            properties: Properties::new(&object.properties),
        });
        // A point marks a place on the tile, such as a muzzle.
        let shapes = shapes.filter(|shape| !shape.outline.is_point());
        Ok(Tile {
            label,
            cuts,
            sprite: OnceLock::new(),
            size,
            class: data.user_type.as_str().into(),
            properties: Properties::new(&data.properties),
            shapes: shapes.collect(),
            anchor: anchor(tileset.object_alignment),
            fills_cell: tileset.tile_render_size == TileRenderSize::Grid,
            keeps_aspect: tileset.fill_mode == FillMode::PreserveAspectFit,
            offset: vec2(tileset.offset_x as f32, tileset.offset_y as f32),
        })
    }

    fn cut(&self, tileset: &Tileset, id: u32) -> Result<Cut, String> {
        let name = &tileset.name;
        let missing = || format!("the tileset \"{name:.60}\" has no tile {id}");
        let tile = tileset.get_tile(id);
        let own = tile
            .as_ref()
            .and_then(|tile| tile.image.as_ref().zip(tile.image_rect));
        let source = own.map(|(source, _)| source).or(tileset.image.as_ref());
        let (image, size) = self.images.find(source.ok_or_else(missing)?)?;
        let region = match (own, size) {
            (Some((_, part)), Some((width, height))) => {
                let [x, y] = [part.x as u32, part.y as u32];
                // Tiled cuts a part that reaches out of the image down to what is in it.
                let length = |stated: i32, room: u32| match stated {
                    0 => room,
                    _ => room.min(stated as u32),
                };
                let width = length(part.width, width.saturating_sub(x));
                let height = length(part.height, height.saturating_sub(y));
                (width > 0 && height > 0).then_some([x, y, width, height])
            }
            (None, Some((width, height))) => sheet_cell(tileset, width, height, id),
            // The image is missing, which matters only if the tile is shown.
            (_, None) => Some([0, 0, tileset.tile_width.max(1), tileset.tile_height.max(1)]),
        };
        Ok(Cut {
            image,
            region: region.ok_or_else(missing)?,
            duration: Duration::ZERO,
        })
    }
}

/// The x, y, width and height of a tile in a sheet of this size.
fn sheet_cell(tileset: &Tileset, sheet_width: u32, sheet_height: u32, id: u32) -> Option<[u32; 4]> {
    let (width, height) = (tileset.tile_width, tileset.tile_height);
    let (margin, spacing) = (tileset.margin, tileset.spacing);
    // Tiled wants the margin only before the first tile, not after the last.
    let count = |room: u32, side: u32| (room.saturating_sub(margin) + spacing) / (side + spacing);
    let columns = count(sheet_width, width);
    (u64::from(id) < u64::from(columns) * u64::from(count(sheet_height, height))).then(|| {
        let x = margin + id % columns * (width + spacing);
        let y = margin + id / columns * (height + spacing);
        [x, y, width, height]
    })
}

fn anchor(alignment: ObjectAlignment) -> Vec2 {
    match alignment {
        ObjectAlignment::TopLeft => vec2(0.0, 0.0),
        ObjectAlignment::Top => vec2(0.5, 0.0),
        ObjectAlignment::TopRight => vec2(1.0, 0.0),
        ObjectAlignment::Left => vec2(0.0, 0.5),
        ObjectAlignment::Center => vec2(0.5, 0.5),
        ObjectAlignment::Right => vec2(1.0, 0.5),
        ObjectAlignment::Unspecified | ObjectAlignment::BottomLeft => vec2(0.0, 1.0),
        ObjectAlignment::Bottom => vec2(0.5, 1.0),
        ObjectAlignment::BottomRight => vec2(1.0, 1.0),
    }
}
