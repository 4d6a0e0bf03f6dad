//! Paints the stale tiles of one row at a time, and copies them to the surface.

use std::hint::black_box;
use std::mem::discriminant;

use fearless_simd::{Level, Simd, dispatch};

use super::bins::Bins;
use super::damage::Damage;
use super::draw_list::{DrawList, Item};
use super::painter::Painter;
use super::reach::Reach;
use super::tiling::{TILE, Tiling};
use super::{prefetch, tile_buffer};

/// All that one draw reads.
pub(super) struct Scene<'a> {
    pub level: Level,
    pub tiling: Tiling,
    /// `0x00RRGGBB`
    pub background: u32,
    pub lists: &'a [&'a DrawList],
    /// One for each list.
    pub bins: &'a [Bins],
    pub damage: &'a Damage,
    /// Of the surface.
    pub age: u8,
}

/// The working memory of one thread.
#[derive(Default)]
pub(super) struct Worker {
    painter: Box<Painter>,
    members: Vec<u32>,
}

impl Worker {
    /// `pixels` begin with the top line of `row`.
    pub(super) fn draw_row(&mut self, scene: &Scene<'_>, row: usize, pixels: &mut [u32]) {
        // So that no movement of the items allocates.
        let most = scene.lists.iter().map(|list| list.items().len()).max();
        self.members.clear();
        self.members.reserve(most.unwrap_or(0));
        for run in scene.damage.stale_runs(scene.tiling, row, scene.age) {
            for column in run.clone() {
                let next_follows = column + 1 < run.end;
                dispatch!(scene.level, simd => {
                    self.draw_tile(simd, scene, (column, row), pixels, next_follows);
                });
            }
        }
    }

    #[inline(always)]
    fn draw_tile<S: Simd>(
        &mut self,
        simd: S,
        scene: &Scene<'_>,
        (column, row): (usize, usize),
        pixels: &mut [u32],
        next_follows: bool,
    ) {
        let tiling = scene.tiling;
        let mut is_empty = true;
        for (list, bins) in scene.lists.iter().zip(scene.bins) {
            let tile = row * tiling.columns() + column;
            let (members, reaches) = bins.members(tile, &mut self.members);
            if members.is_empty() {
                continue;
            }
            if std::mem::take(&mut is_empty) {
                self.painter.tile.clear(simd, scene.background);
            }
            warm_up(members, list.items(), reaches);
            (self.painter).paint(simd, members, (list.items(), reaches), (column, row));
        }
        let (x, y) = (column * TILE, row * TILE);
        let (width, height) = (TILE.min(tiling.width - x), TILE.min(tiling.height - y));
        let corner = &mut pixels[x..];
        if is_empty {
            for line in corner.chunks_mut(tiling.width).take(height) {
                if next_follows {
                    prefetch::next_tile(simd, line);
                }
                tile_buffer::fill(simd, &mut line[..width], scene.background);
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
