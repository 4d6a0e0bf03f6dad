//! Which tiles are out of date in a buffer that was last drawn in `age` draws ago.
//!
//! Each tile remembers the draw in which it last changed, so any age is served exactly.

use std::ops::Range;

use glam::UVec2;

use super::tiling::{TILE, Tiling};

/// A rectangle of whole pixels, from the top left of the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PixelRect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl PixelRect {
    pub(crate) fn new(corner: UVec2, size: UVec2) -> Self {
        Self {
            x: corner.x,
            y: corner.y,
            width: size.x,
            height: size.y,
        }
    }

    pub(crate) fn of_size(size: UVec2) -> Self {
        Self::new(UVec2::ZERO, size)
    }

    /// What the picture has of these tiles.
    pub(super) fn of_tiles(tiling: Tiling, row: usize, columns: Range<usize>) -> Self {
        let (x, y) = (columns.start * TILE, row * TILE);
        Self {
            x: x as u32,
            y: y as u32,
            width: ((columns.end * TILE).min(tiling.width) - x) as u32,
            height: TILE.min(tiling.height - y) as u32,
        }
    }

    pub(crate) fn corner(self) -> UVec2 {
        UVec2::new(self.x, self.y)
    }

    pub(crate) fn size(self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }

    #[inline]
    pub(super) fn intersection(self, other: Self) -> Option<Self> {
        let min = self.corner().max(other.corner());
        let max = (self.corner() + self.size()).min(other.corner() + other.size());
        min.cmplt(max).all().then(|| Self::new(min, max - min))
    }
}

#[derive(Debug, Default)]
pub(super) struct Damage {
    /// The number of the coming draw.
    draw: u64,
    changed_in: Vec<u64>,
}

impl Damage {
    pub(super) fn resize(&mut self, tiling: Tiling) {
        self.changed_in.resize(tiling.tiles(), 0);
        self.mark_all();
    }

    #[inline]
    pub(super) fn mark(&mut self, tile: usize) {
        self.changed_in[tile] = self.draw;
    }

    pub(super) fn mark_all(&mut self) {
        self.changed_in.fill(self.draw);
    }

    /// Whether `tile` has changed since the last draw.
    pub(super) fn is_marked(&self, tile: usize) -> bool {
        self.changed_in[tile] == self.draw
    }

    /// Whether any tile has changed since the last draw.
    pub(super) fn is_pending(&self) -> bool {
        self.changed_in.contains(&self.draw)
    }

    /// The columns of `row` that are out of date in a buffer of this age, a run at a time.
    pub(super) fn stale_runs(
        &self,
        tiling: Tiling,
        row: usize,
        age: u8,
    ) -> impl Iterator<Item = Range<usize>> {
        let is_stale = move |draw: &u64| age == 0 || self.draw - draw < u64::from(age);
        let tiles = &self.changed_in[row * tiling.columns()..][..tiling.columns()];
        let mut end = 0;
        let runs = tiles.chunk_by(move |a, b| is_stale(a) == is_stale(b));
        runs.filter_map(move |run| {
            end += run.len();
            is_stale(&run[0]).then(|| end - run.len()..end)
        })
    }

    pub(super) fn finish_draw(&mut self) {
        self.draw += 1;
    }
}

/// Gathers runs of tiles into rectangles that do not overlap.
#[derive(Debug, Default)]
pub(super) struct Redrawn(Vec<PixelRect>);

impl Redrawn {
    pub(super) fn clear(&mut self, tiling: Tiling) {
        self.0.clear();
        self.0.reserve(tiling.columns().div_ceil(2) * tiling.rows());
    }

    /// Runs come from the top down. One that lies exactly under a rectangle extends it.
    pub(super) fn add(&mut self, tiling: Tiling, row: usize, columns: Range<usize>) {
        let run = PixelRect::of_tiles(tiling, row, columns);
        let is_above = |rect: &&mut PixelRect| {
            (rect.x, rect.width, rect.y + rect.height) == (run.x, run.width, run.y)
        };
        match self.0.iter_mut().rev().find(is_above) {
            Some(above) => above.height += run.height,
            None => self.0.push(run),
        }
    }

    pub(super) fn rects(&self) -> &[PixelRect] {
        &self.0
    }
}
