//! Paints the stale tiles of one row at a time, and copies them to the surface.

use std::hint::black_box;
use std::mem::discriminant;

use fearless_simd::{Level, Simd, dispatch, prelude::*, u32x16};

use super::bins::Bins;
use super::damage::{Damage, PixelRect};
use super::enlargement::Enlargement;
use super::extent::Extent;
use super::item::{Item, Primitive};
use super::painter::Painter;
use super::prefetch::Prefetch;
use super::reach::Reach;
use super::surface::PixelFormat;
use super::tiling::{TILE, Tiling};
use super::upright::Source;
use super::{occlusion, tile_buffer};

/// All that one draw reads.
pub(super) struct Scene<'a> {
    pub level: Level,
    pub tiling: Tiling,
    /// Premultiplied.
    pub background: u32,
    pub format: PixelFormat,
    pub layers: &'a [VisibleLayer<'a>],
    pub damage: &'a Damage,
    /// Of the surface.
    pub age: u8,
}

/// A layer that has something in it.
pub(super) struct VisibleLayer<'a> {
    pub content: Content<'a>,
    pub area: PixelRect,
}

pub(super) enum Content<'a> {
    Items(&'a [Item], &'a Bins),
    Enlarged(Source<'a>, Enlargement),
}

impl Content<'_> {
    /// Whether it may hide all that is below it in some tile.
    #[inline(always)]
    fn may_cover(&self) -> bool {
        match self {
            Self::Items(_, bins) => bins.has_large_item(),
            Self::Enlarged(_, enlargement) => enlargement.blend.is_over(),
        }
    }
}

/// One tile of the picture.
#[derive(Clone, Copy)]
struct Tile {
    column: usize,
    row: usize,
    number: usize,
    area: PixelRect,
}

/// The lowest thing that shows in a tile.
struct Bottom {
    layer: usize,
    /// Among that layer's members.
    place: usize,
    /// What the tile starts as. `None` if the first thing to be painted fills it anyway.
    color: Option<u32>,
}

/// The working memory of one thread.
#[derive(Default)]
pub(super) struct RowPainter {
    painter: Box<Painter>,
    members: Vec<u32>,
}

impl RowPainter {
    /// `pixels` begin with the top line of `row`.
    pub(super) fn draw_row(&mut self, scene: &Scene<'_>, row: usize, pixels: &mut [u32]) {
        // So that no movement of the items allocates.
        self.members.clear();
        for layer in scene.layers {
            if let Content::Items(items, _) = layer.content {
                self.members.reserve(items.len());
            }
        }
        for run in scene.damage.stale_runs(scene.tiling, row, scene.age) {
            for column in run.clone() {
                let next_follows = column + 1 < run.end;
                let tile = Tile {
                    column,
                    row,
                    number: row * scene.tiling.columns() + column,
                    area: PixelRect::of_tiles(scene.tiling, row, column..column + 1),
                };
                dispatch!(scene.level, simd => {
                    self.draw_tile(simd, scene, tile, pixels, next_follows);
                });
            }
        }
    }

    #[inline(always)]
    fn draw_tile<S: Simd>(
        &mut self,
        simd: S,
        scene: &Scene<'_>,
        tile: Tile,
        pixels: &mut [u32],
        next_follows: bool,
    ) {
        let Bottom {
            layer,
            mut place,
            color: mut blank,
        } = self.bottom(scene, tile);
        let (stride, corner) = (scene.tiling.width, &mut pixels[tile.column * TILE..]);
        let (width, height) = (tile.area.width as usize, tile.area.height as usize);
        let painter = &mut *self.painter;
        painter.prefetch = Prefetch::next_to(corner, stride, height * usize::from(next_follows));
        for VisibleLayer { content, area } in &scene.layers[layer..] {
            let first = std::mem::take(&mut place);
            let Some(part) = area.intersection(tile.area) else {
                continue;
            };
            let (members, reaches) = match content {
                Content::Items(_, bins) => bins.members(tile.number, &mut self.members),
                Content::Enlarged(..) => (&[][..], &[][..]),
            };
            if matches!(content, Content::Items(..)) && members.len() == first {
                continue;
            }
            if let Some(color) = blank.take() {
                painter.tile.clear(simd, color);
            }
            if part != tile.area {
                painter.begin_scissor();
            }
            match *content {
                Content::Items(items, _) => {
                    let members = &members[first..];
                    warm_up(members, items, reaches);
                    painter.paint(simd, members, (items, reaches), (tile.column, tile.row));
                }
                Content::Enlarged(source, enlargement) => {
                    painter.enlarge(simd, enlargement, (source, *area), Extent::of(tile.area));
                }
            }
            if part != tile.area {
                painter.end_scissor(simd, part);
            }
        }
        let Some(color) = blank else {
            let format = (stride, scene.format);
            return (painter.tile).copy_to(simd, corner, format, (width, height), painter.prefetch);
        };
        let color = scene.format.encode(u32x16::splat(simd, color))[0];
        for line in corner.chunks_mut(stride).take(height) {
            painter.prefetch.line(simd);
            tile_buffer::fill(simd, &mut line[..width], color);
        }
    }

    #[inline(always)]
    fn bottom(&mut self, scene: &Scene<'_>, tile: Tile) -> Bottom {
        for (layer, VisibleLayer { content, area }) in scene.layers.iter().enumerate().rev() {
            if !content.may_cover() || area.intersection(tile.area) != Some(tile.area) {
                continue;
            }
            let (place, color) = match *content {
                Content::Enlarged(..) => (0, None),
                Content::Items(items, bins) => {
                    let (members, reaches) = bins.members(tile.number, &mut self.members);
                    let cover =
                        occlusion::last_cover(members, (items, reaches), Extent::of(tile.area));
                    let Some(place) = cover else { continue };
                    let item = &items[members[place] as usize];
                    match item.primitive {
                        Primitive::Shaded(_) | Primitive::Image { .. } => (place, None),
                        _ => (place + 1, Some(item.color.premultiplied())),
                    }
                }
            };
            return Bottom {
                layer,
                place,
                color,
            };
        }
        Bottom {
            layer: 0,
            place: 0,
            color: Some(scene.background),
        }
    }
}

/// Reads a little of each item. A tile's items are scattered in memory, and here their cache misses
/// overlap, where painting would wait for each in turn.
#[inline(always)]
fn warm_up(members: &[u32], items: &[Item], reaches: &[Reach]) {
    for &index in members {
        let item = &items[index as usize];
        black_box(discriminant(&item.primitive));
        black_box(item.color);
        black_box(reaches[index as usize]);
    }
}
