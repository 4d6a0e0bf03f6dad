//! What a file holds. Its pixels stay packed until a frame is put together.

use std::ops::RangeInclusive;
use std::time::Duration;

use glam::{IVec2, UVec2};

use super::blend::BlendMode;
use crate::graphics::Color;
use crate::graphics::animation::Order;
use crate::math::{Rect, Vec2};

#[derive(Default)]
pub(in crate::files) struct Document<'a> {
    pub size: UVec2,
    pub frames: Vec<Frame<'a>>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    pub(super) depth: Depth,
    pub(super) has_opacity: bool,
    /// Whether a group is put together alone, and has an opacity and a blend mode of its own.
    pub(super) composes_groups: bool,
    pub(super) layers: Vec<Layer>,
    pub(super) tilesets: Vec<Tileset<'a>>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Depth {
    #[default]
    Rgba,
    Gray,
    Indexed {
        transparent: u8,
    },
}

#[derive(Default)]
pub(in crate::files) struct Frame<'a> {
    pub duration: Duration,
    /// In the order of their layers.
    pub(super) cels: Vec<Cel<'a>>,
    /// The entries of the palette that change, from this frame on.
    pub(super) palette: Vec<(u8, Color)>,
}

pub(super) struct Layer {
    pub name: String,
    /// Also false inside a hidden group, and for a reference picture.
    pub is_shown: bool,
    pub is_background: bool,
    /// The groups around it, outermost first.
    pub groups: Vec<usize>,
    pub blend_mode: BlendMode,
    pub opacity: u8,
    pub tileset: Option<u32>,
}

/// What one layer has in one frame.
#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    pub layer: usize,
    pub position: IVec2,
    pub opacity: u8,
    /// By how many layers it is moved up in this frame.
    pub z_index: i16,
    /// In pixels, or in tiles.
    pub size: UVec2,
    pub content: Content<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    Raw(&'a [u8]),
    Packed(&'a [u8]),
    Tiles(TileBits, &'a [u8]),
}

/// The bits of a tilemap's cell that mean each thing.
#[derive(Clone, Copy)]
pub(super) struct TileBits {
    pub id: u32,
    pub flip_x: u32,
    pub flip_y: u32,
    pub flip_diagonal: u32,
}

pub(super) struct Tileset<'a> {
    pub id: u32,
    pub count: u32,
    pub tile_size: UVec2,
    /// One tile below the other. `None` if they are in another file.
    pub packed: Option<&'a [u8]>,
}

/// An animation, by the indices of its frames.
pub(in crate::files) struct Tag {
    pub name: String,
    pub frames: RangeInclusive<usize>,
    pub order: Order,
}

/// A named rectangle of one frame, in pixels.
pub(in crate::files) struct Slice {
    pub name: String,
    pub frame: usize,
    pub area: Rect,
    /// The middle of a nine-slice. It and the pivot count from the area's corner.
    pub center: Option<Rect>,
    pub pivot: Option<Vec2>,
}
