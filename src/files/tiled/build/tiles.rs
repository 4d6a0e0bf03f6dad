//! One tile of a tileset: its pictures, its collision shapes, and where Tiled draws it.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use glam::Mat2;
use tiled::{FillMode, ObjectAlignment, TileRenderSize, Tileset};

use crate::files::tiled::collision::outline::{self, Outline};
use crate::files::tiled::gid::Flips;
use crate::files::tiled::limits::{Budget, MAX_FRAMES};
use crate::files::tiled::parse::images::Images;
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

#[derive(Debug)]
pub(super) struct Tile {
    /// Names it in a message.
    pub label: String,
    pub sprite: Sprite,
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
    made: HashMap<(*const Tileset, u32), Rc<Tile>>,
}

impl Tiles {
    pub(super) fn new(images: Images) -> Self {
        let made = HashMap::new();
        Self { images, made }
    }

    pub(super) fn get(
        &mut self,
        tileset: &Tileset,
        id: u32,
        budget: &mut Budget,
    ) -> Result<Rc<Tile>, String> {
        let key = (std::ptr::from_ref(tileset), id);
        if let Some(tile) = self.made.get(&key) {
            return Ok(Rc::clone(tile));
        }
        let tile = Rc::new(self.make(tileset, id, budget)?);
        self.made.insert(key, Rc::clone(&tile));
        Ok(tile)
    }

    fn make(&mut self, tileset: &Tileset, id: u32, budget: &mut Budget) -> Result<Tile, String> {
        let label = format!("tile {id} of the tileset \"{:.60}\"", tileset.name);
        let own = self.cel(tileset, id, budget)?;
        let size = vec2(own.region.width.into(), own.region.height.into());
        let plain = tiled::TileData::default();
        let found = tileset.get_tile(id);
        let data = found.as_deref().unwrap_or(&plain);

        let frames = data.animation.as_deref().unwrap_or_default();
        if frames.len() > MAX_FRAMES {
            return Err(format!("{label} is past the limit of {MAX_FRAMES} frames"));
        }
        let mut cels = Vec::new();
        for frame in frames {
            let cel = self.cel(tileset, frame.tile_id, budget);
            let mut cel = cel.map_err(|problem| format!("the animation of {label}: {problem}"))?;
            cel.duration = Duration::from_millis(frame.duration.into());
            cels.push(cel);
        }
        if cels.is_empty() {
            cels.push(own);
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
            sprite: Sprite::from_cels(cels.into()),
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

    fn cel(&mut self, tileset: &Tileset, id: u32, budget: &mut Budget) -> Result<Cel, String> {
        let name = &tileset.name;
        let missing = || format!("the tileset \"{name:.60}\" has no tile {id}");
        let tile = tileset.get_tile(id);
        let own = tile
            .as_ref()
            .and_then(|tile| tile.image.as_ref().zip(tile.image_rect));
        let (image, [x, y, width, height]) = match (own, &tileset.image) {
            (Some((source, part)), _) => {
                let image = self.images.get(source, budget)?;
                let [x, y] = [part.x as u32, part.y as u32];
                // Tiled cuts a part that reaches out of the image down to what is in it.
                let length = |stated: i32, room: u32| match stated {
                    0 => room,
                    _ => room.min(stated as u32),
                };
                let width = length(part.width, image.width().saturating_sub(x));
                let height = length(part.height, image.height().saturating_sub(y));
                (image, [x, y, width, height])
            }
            (None, Some(source)) => {
                let image = self.images.get(source, budget)?;
                let cell = sheet_cell(tileset, image.width(), image.height(), id);
                (image, cell.ok_or_else(missing)?)
            }
            (None, None) => return Err(missing()),
        };
        let region = image.region(x, y, width, height);
        Ok(Cel {
            region: region.map_err(|cause| format!("{}: {cause}", missing()))?,
            image,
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
    (id < columns * count(sheet_height, height)).then(|| {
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
