//! Follows the draw lists from frame to frame, and repaints the tiles that are out of date.

use std::hint::black_box;
use std::mem::discriminant;

use fearless_simd::{Level, Simd, dispatch};

use super::bins::Bins;
use super::damage::{Damage, PixelRect, Redrawn};
use super::draw_list::{DrawList, Item};
use super::painter::Painter;
use super::reach::Reach;
use super::tile_buffer;
use super::tiling::{TILE, Tiling};
use super::{InstructionSet, Surface, prefetch};
use crate::graphics::Color;

pub(crate) struct Rasteriser {
    level: Level,
    tiling: Tiling,
    /// `0x00RRGGBB`
    background: u32,
    /// One for each list.
    bins: Vec<Bins>,
    damage: Damage,
    redrawn: Redrawn,
    painter: Box<Painter>,
}

impl Rasteriser {
    /// Uses the widest instruction set that the processor has.
    pub(crate) fn new() -> Self {
        Self::with_level(Level::new())
    }

    /// `None` if the processor does not have it.
    pub(crate) fn with_instruction_set(set: InstructionSet) -> Option<Self> {
        set.level().map(Self::with_level)
    }

    fn with_level(level: Level) -> Self {
        Self {
            level,
            tiling: Tiling::default(),
            background: 0,
            bins: Vec::new(),
            damage: Damage::default(),
            redrawn: Redrawn::default(),
            painter: Box::default(),
        }
    }

    /// Takes in the changes of the lists, bottom list first. Says whether the picture may differ
    /// from the last one drawn: changes add up until [`Self::draw`].
    ///
    /// The background's alpha is ignored.
    pub(crate) fn update(
        &mut self,
        lists: &mut [&mut DrawList],
        background: Color,
        width: u32,
        height: u32,
    ) -> bool {
        let tiling = Tiling::new(width, height);
        let start_over = tiling != self.tiling || lists.len() != self.bins.len();
        if start_over {
            self.tiling = tiling;
            self.bins.resize_with(lists.len(), Bins::default);
            self.damage.resize(tiling);
        }
        let background = u32::from_be_bytes([0, background.r, background.g, background.b]);
        if background != self.background {
            self.background = background;
            self.damage.mark_all();
        }
        for (list, bins) in lists.iter_mut().zip(&mut self.bins) {
            if tiling.tiles() > 0 && start_over {
                bins.reset(list.items(), tiling);
            } else if tiling.tiles() > 0 {
                bins.update(list, tiling, &mut self.damage);
            }
            list.mark_seen();
        }
        self.damage.is_pending()
    }

    /// Brings `surface` up to date, and returns the area that was redrawn. The lists and the size
    /// must be those of the last [`Self::update`].
    pub(crate) fn draw(&mut self, lists: &[&DrawList], surface: Surface<'_>) -> &[PixelRect] {
        let tiling = self.tiling;
        debug_assert_eq!(tiling, Tiling::new(surface.width, surface.height));
        debug_assert_eq!(lists.len(), self.bins.len());
        self.redrawn.clear(tiling);
        for row in 0..tiling.rows() {
            let mut column = 0;
            while column < tiling.columns() {
                let start = column;
                while column < tiling.columns()
                    && (self.damage).is_stale(row * tiling.columns() + column, surface.age)
                {
                    column += 1;
                }
                for each in start..column {
                    let next_follows = each + 1 < column;
                    dispatch!(self.level, simd => {
                        self.draw_tile(simd, lists, (each, row), surface.pixels, next_follows);
                    });
                }
                if column > start {
                    self.redrawn.add(tiling, row, start..column);
                }
                column += 1;
            }
        }
        self.damage.finish_draw();
        self.redrawn.rects()
    }

    #[inline(always)]
    fn draw_tile<S: Simd>(
        &mut self,
        simd: S,
        lists: &[&DrawList],
        (column, row): (usize, usize),
        pixels: &mut [u32],
        next_follows: bool,
    ) {
        let tiling = self.tiling;
        let mut is_empty = true;
        for (list, bins) in lists.iter().zip(&mut self.bins) {
            let (members, reaches) = bins.members(row * tiling.columns() + column);
            if is_empty && !members.is_empty() {
                is_empty = false;
                self.painter.tile.clear(simd, self.background);
            }
            warm_up(members, list.items(), reaches);
            (self.painter).paint(simd, members, (list.items(), reaches), (column, row));
        }
        let (x, y) = (column * TILE, row * TILE);
        let (width, height) = (TILE.min(tiling.width - x), TILE.min(tiling.height - y));
        let corner = &mut pixels[y * tiling.width + x..];
        if is_empty {
            for line in corner.chunks_mut(tiling.width).take(height) {
                if next_follows {
                    prefetch::next_tile(simd, line);
                }
                tile_buffer::fill(simd, &mut line[..width], self.background);
            }
        } else {
            (self.painter.tile).copy_to(simd, corner, tiling.width, (width, height), next_follows);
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
