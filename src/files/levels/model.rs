//! A map as it was drawn, whichever editor saved it. Each reader fills this in, and `build` knows
//! nothing else of a format. Lengths are in the map's pixels, where y points down.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use super::cells::{Role, TileGrid};
use super::collision::outline::Outline;
use super::gid::{Flips, Gid};
use super::images::{ImageKey, Paint};
use super::info::LevelInfo;
use super::properties::Properties;
use crate::graphics::{Color, Sampling};
use crate::math::{Rect, Vec2};

#[derive(Debug, Default)]
pub(super) struct Model {
    pub pixels_per_meter: f32,
    /// The size of a cell in most of its tile layers.
    pub cell_size: Vec2,
    pub area: Rect,
    /// Whether it ends where its tiles do, whatever `area` says.
    pub is_infinite: bool,
    pub background: Option<Color>,
    /// Whether a row is drawn from the right, and whether the rows are drawn from the bottom.
    pub leftwards: bool,
    pub upwards: bool,
    /// How the editor shows every picture, if it has one way for all.
    pub sampling: Option<Sampling>,
    pub properties: Properties,
    pub tilesets: Tilesets,
    /// From the bottom up.
    pub layers: Vec<LayerData>,
    pub levels: Vec<LevelInfo>,
}

#[derive(Debug)]
pub(super) struct LayerData {
    pub name: Arc<str>,
    /// Whether it is one layer with the others of its name, which hold it for other levels.
    pub spans_levels: bool,
    pub visible: bool,
    pub opacity: f32,
    pub tint: Color,
    /// How many of the map's pixels one of its own covers. Its other lengths are in its own.
    pub scale: f32,
    pub offset: Vec2,
    pub parallax: Vec2,
    pub parallax_origin: Vec2,
    pub properties: Properties,
    pub content: LayerContent,
}

impl LayerData {
    pub(super) fn new(name: &str, content: LayerContent) -> Self {
        Self {
            name: name.into(),
            spans_levels: false,
            visible: true,
            opacity: 1.0,
            tint: Color::WHITE,
            scale: 1.0,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            parallax_origin: Vec2::ZERO,
            properties: Properties::default(),
            content,
        }
    }
}

#[derive(Debug)]
pub(super) enum LayerContent {
    Tiles(TileLayer),
    Objects {
        objects: Vec<ObjectData>,
        /// Whether they are drawn from the top of the map down, and not in their order.
        is_top_down: bool,
    },
    Image {
        image: Option<ImageKey>,
        repeats: [bool; 2],
    },
    /// What lies behind the levels of an LDtk project. A game does not see it as a layer.
    Backgrounds(Vec<Picture>),
    Group(Vec<LayerData>),
}

#[derive(Debug)]
pub(super) struct TileLayer {
    pub cell_size: Vec2,
    /// From the bottom up, and never empty. A cell has a tile in several if tiles are stacked. The
    /// values of an IntGrid layer are the first.
    pub grids: Vec<TileGrid>,
    /// The bounds of the levels that it is for, in its own pixels. A Tiled map has none.
    pub levels: Vec<Rect>,
}

impl TileLayer {
    pub(super) fn is_int_grid(&self) -> bool {
        matches!(self.grids[0].role, Role::Values { .. })
    }
}

/// Something to show, stretched over an area.
#[derive(Clone, Copy, Debug)]
pub(super) struct Picture {
    pub paint: Paint,
    pub area: Rect,
}

#[derive(Clone, Debug)]
pub(super) struct ObjectData {
    pub id: u32,
    pub name: String,
    pub class: String,
    pub level: Arc<str>,
    pub position: Vec2,
    /// In degrees, clockwise.
    pub rotation: f32,
    pub opacity: f32,
    pub visible: bool,
    pub outline: Outline,
    pub text: Option<Box<Text>>,
    pub tile: Option<ObjectTile>,
    /// How an object with no tile looks, in the pixels of its outline.
    pub pictures: Vec<Picture>,
    /// Places that it names, in the pixels of its outline.
    pub waypoints: Vec<Vec2>,
    pub properties: Properties,
}

impl Default for ObjectData {
    fn default() -> Self {
        Self {
            id: 0,
            name: String::new(),
            class: String::new(),
            level: Arc::default(),
            position: Vec2::ZERO,
            rotation: 0.0,
            opacity: 1.0,
            visible: true,
            outline: Outline::Rect(Vec2::ZERO),
            text: None,
            tile: None,
            pictures: Vec::new(),
            waypoints: Vec::new(),
            properties: Properties::default(),
        }
    }
}

/// The tile that an object shows. A template's tileset need not be among the map's.
#[derive(Clone, Debug)]
pub(super) struct ObjectTile {
    pub tileset: Arc<Tileset>,
    pub id: u32,
    pub flips: Flips,
}

#[derive(Clone, Debug)]
pub(super) struct Text {
    pub content: String,
    pub pixel_size: f32,
    pub wraps: bool,
    pub color: Color,
    /// Where it lies in its box: 0, 0.5 or 1 along each side.
    pub alignment: Vec2,
}

/// Each with the gid of its first tile, in rising order of that.
#[derive(Clone, Debug, Default)]
pub(super) struct Tilesets(pub Vec<(u32, Arc<Tileset>)>);

impl Tilesets {
    /// The tileset that `gid` falls in, and its id there.
    pub(super) fn find(&self, gid: Gid) -> Result<(&Arc<Tileset>, u32), String> {
        let number = gid.number();
        let after = self.0.partition_point(|(first, _)| *first <= number);
        match self.0[..after].last() {
            Some((first, tileset)) => Ok((tileset, number - first)),
            None => Err(format!("tile {number} is in no tileset")),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Tileset {
    pub name: String,
    /// What a tile shows unless it has a picture of its own.
    pub sheet: TileSheet,
    pub tile_size: [u32; 2],
    pub margin: u32,
    pub spacing: u32,
    /// The tiles that have properties, shapes, an animation or a picture of their own, by their ids.
    pub tiles: BTreeMap<u32, TileData>,
    /// Whether its tiles are the values of an IntGrid layer, each with the value as its id.
    pub holds_values: bool,
    pub placement: TilePlacement,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum TileSheet {
    #[default]
    None,
    /// The picture is inside the editor, and in no file.
    Blank,
    /// As many whole tiles as fit in the image, as Tiled cuts it.
    Whole(ImageKey),
    /// This many to a row, of which the last may be cut short, as LDtk cuts it.
    Columns(ImageKey, u32),
}

/// How the tiles of a tileset lie in a cell, or in an object's box.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TilePlacement {
    pub offset: Vec2,
    /// Where an object's position lies in its box, from 0 to 1.
    pub anchor: Vec2,
    pub fills_cell: bool,
    pub keeps_aspect: bool,
    /// Whether a tile of another size than its cell stands on the bottom, or hangs from the top.
    pub stands: bool,
}

#[derive(Debug, Default)]
pub(super) struct TileData {
    pub class: String,
    pub properties: Properties,
    /// Its own picture. A width or a height of 0 reaches to the image's edge.
    pub paint: Option<Paint>,
    /// The id of each picture of its animation.
    pub frames: Vec<(u32, Duration)>,
    pub shapes: Vec<ObjectData>,
}
