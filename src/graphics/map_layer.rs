//! Pictures in the world that are not bodies: the layers of a map.
//!
//! They are kept in the map's own pixels, where y points down. Those are whole numbers, so two
//! neighbouring tiles agree exactly on the edge between them at any zoom.

use std::sync::{Arc, OnceLock};

use glam::IVec2;

use super::Sprite;
use crate::math::{Affine2, Rect, Vec2, vec2};

/// A layer that is drawn among the bodies, under those of the same `z`.
#[derive(Clone, Debug)]
pub(crate) struct MapLayer {
    pub z: i32,
    pub plane: Plane,
    content: Content,
    animated: bool,
}

impl MapLayer {
    pub(crate) fn new(z: i32, plane: Plane, content: Content) -> Self {
        let decals = match &content {
            Content::Tiles(grid) => &grid.palette[..],
            Content::Decals(decals) => decals,
            Content::Backdrop { .. } | Content::Outlines(_) => &[],
        };
        let animated = decals.iter().any(|decal| decal.sprite.is_animated());
        Self {
            z,
            plane,
            content,
            animated,
        }
    }

    pub(crate) fn content(&self) -> &Content {
        &self.content
    }

    pub(crate) fn is_animated(&self) -> bool {
        self.animated
    }
}

/// How a layer's pixels lie in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub pixels_per_meter: f32,
    /// The layer's origin, in the map's pixels. The map's origin is the world's.
    pub offset: Vec2,
    /// How much of the camera's movement it shows: 1 is fixed in the world, and 0 on the screen.
    pub parallax: Vec2,
    /// With the camera here, in the map's pixels, parallax moves nothing.
    pub parallax_origin: Vec2,
}

impl Plane {
    /// Moves it by this many of its pixels, so that a camera that moves as far sees the same.
    pub(crate) fn shift(&mut self, pixels: Vec2) {
        self.offset += pixels;
        self.parallax_origin += pixels;
    }

    /// From the layer's pixels to the world, without parallax.
    pub(crate) fn to_world(self) -> Affine2 {
        let scale = vec2(1.0, -1.0) / self.pixels_per_meter;
        Affine2::from_scale(scale) * Affine2::from_translation(self.offset)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Tiles(Arc<Grid>),
    /// From the bottom up.
    Decals(Vec<Decal>),
    /// An upright picture, which may repeat without end along x and along y.
    Backdrop {
        decal: Decal,
        repeats: [bool; 2],
    },
    /// Lines that only the debug view draws. One of a single point is a dot.
    Outlines(Vec<Vec<Vec2>>),
}

/// A picture in its place.
#[derive(Clone, Debug)]
pub(crate) struct Decal {
    /// Its pictures, tint and sampling. Its size and flips are not used.
    pub sprite: Sprite,
    /// From the picture as a unit square, whose top left is the origin, to pixels.
    pub place: Affine2,
}

impl Decal {
    /// The upright rectangle around it.
    pub(crate) fn bounds(&self) -> Rect {
        let (across, down) = (self.place.x_axis, self.place.y_axis);
        let corner = self.place.translation;
        Rect {
            min: corner + across.min(Vec2::ZERO) + down.min(Vec2::ZERO),
            max: corner + across.max(Vec2::ZERO) + down.max(Vec2::ZERO),
        }
    }

    pub(crate) fn is_upright(&self) -> bool {
        let (across, down) = (self.place.x_axis, self.place.y_axis);
        (across.y == 0.0 && down.x == 0.0) || (across.x == 0.0 && down.y == 0.0)
    }
}

/// A tile layer.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub cell_size: Vec2,
    /// Sorted row by row, from the top left. A cell holds an index into `palette`, plus 1.
    pub blocks: Vec<Block>,
    /// Each is placed from the top left of its cell.
    pub palette: Vec<Decal>,
    /// The box around every picture of the palette, from a cell's top left.
    pub reach: Rect,
    /// Whether a row is drawn from the right, and whether the rows are drawn from the bottom.
    pub leftwards: bool,
    pub upwards: bool,
    /// Made when the layer is first seen from afar.
    pub overview: OnceLock<Overview>,
}

/// A grid as seen from afar.
#[derive(Clone, Debug)]
pub(crate) struct Overview {
    /// Each picture shrunk to its cell, as premultiplied texels row by row. They go by the number
    /// in a cell, so the first is clear.
    pub thumbnails: Vec<[u32; 16]>,
    /// The first cell of all blocks, and the one diagonally past their last.
    pub cells: [IVec2; 2],
}

/// A square of cells, of which 0 is empty.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    /// The column and row of its top left cell: multiples of [`Self::SIDE`].
    pub corner: IVec2,
    pub rows: Box<[[u32; Self::SIDE as usize]; Self::SIDE as usize]>,
}

impl Block {
    pub(crate) const SIDE: i32 = 16;

    pub(crate) fn empty(corner: IVec2) -> Self {
        let rows = Box::default();
        Self { corner, rows }
    }
}

impl Grid {
    /// Calls `visit` in draw order with each tile in the cells from `first` to `last`, and its
    /// index in the palette. It costs what lies there, however large the layer is.
    #[inline]
    pub(crate) fn for_each(&self, first: IVec2, last: IVec2, mut visit: impl FnMut(IVec2, usize)) {
        // A row of cells crosses several blocks, so they are taken a whole row of blocks at a time.
        let mut blocks = within(&self.blocks, 1, first.y, last.y);
        while !blocks.is_empty() {
            let end = if self.upwards { blocks.len() - 1 } else { 0 };
            let top = blocks[end].corner.y;
            let band = within(blocks, 1, top, top);
            blocks = match self.upwards {
                true => &blocks[..blocks.len() - band.len()],
                false => &blocks[band.len()..],
            };
            let band = within(band, 0, first.x, last.x);
            for y in span(top, first.y, last.y, self.upwards) {
                for block in ordered(band.iter(), self.leftwards) {
                    let row = &block.rows[(y - top) as usize];
                    for x in span(block.corner.x, first.x, last.x, self.leftwards) {
                        if let Some(index) = row[(x - block.corner.x) as usize].checked_sub(1) {
                            visit(IVec2::new(x, y), index as usize);
                        }
                    }
                }
            }
        }
    }
}

/// The blocks that reach from `first` to `last` along the axis by which they are sorted.
fn within(blocks: &[Block], axis: usize, first: i32, last: i32) -> &[Block] {
    let start = blocks.partition_point(|block| block.corner[axis] + Block::SIDE <= first);
    let rest = &blocks[start..];
    &rest[..rest.partition_point(|block| block.corner[axis] <= last)]
}

/// The rows or columns from `first` to `last` of a block that begins at `start`.
fn span(start: i32, first: i32, last: i32, reversed: bool) -> impl Iterator<Item = i32> {
    ordered(
        first.max(start)..last.min(start + Block::SIDE - 1) + 1,
        reversed,
    )
}

fn ordered<I: DoubleEndedIterator>(mut items: I, reversed: bool) -> impl Iterator<Item = I::Item> {
    std::iter::from_fn(move || match reversed {
        true => items.next_back(),
        false => items.next(),
    })
}

#[cfg(test)]
mod tests {
    use glam::ivec2;

    use super::*;

    #[test]
    fn a_grid_visits_only_the_cells_asked_for_in_its_draw_order() {
        let corners = (-3..3).flat_map(|y| (-3..3).map(move |x| ivec2(x, y) * Block::SIDE));
        let full = |corner| Block {
            corner,
            rows: Box::new([[1; 16]; 16]),
        };
        let mut grid = Grid {
            cell_size: Vec2::ONE,
            blocks: corners.map(full).collect(),
            palette: Vec::new(),
            reach: Rect::default(),
            leftwards: false,
            upwards: false,
            overview: OnceLock::new(),
        };
        for sign in [ivec2(1, 1), ivec2(-1, 1), ivec2(1, -1), ivec2(-1, -1)] {
            (grid.leftwards, grid.upwards) = (sign.x < 0, sign.y < 0);
            let mut visited = Vec::new();
            grid.for_each(ivec2(-17, -2), ivec2(3, 20), |cell, _| visited.push(cell));
            let cells = (-2..=20).flat_map(|y| (-17..=3).map(move |x| ivec2(x, y)));
            let mut expected: Vec<IVec2> = cells.collect();
            expected.sort_by_key(|cell| (cell.y * sign.y, cell.x * sign.x));
            assert_eq!(visited, expected);
        }
    }
}
