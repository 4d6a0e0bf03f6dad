//! Keeps the background from showing between shapes of one paint that share an edge.
//!
//! Two shapes that each cover half of a pixel would leave a quarter of it showing, as if their
//! halves lay at random. So a tile remembers how much of each pixel a paint has covered, and the
//! next shape of that paint covers the rest first.

use fearless_simd::{Simd, f32x16, prelude::*, u32x16};

use super::bounds::Bounds;
use super::item::{Blend, Item};
use super::tiling::BLOCKS;

/// The paints that one tile follows at a time.
const PAINTS: usize = 8;
/// How many later shapes of a tile are searched for one of the same paint. It bounds the cost of a
/// tile that is crowded with shapes of many colours.
const LOOK_AHEAD: usize = 32;
/// Two coverages of eight bits that add up to this are meant to fill the pixel.
const WHOLE: f32 = 0.99;

/// How much of each pixel of a tile one paint has covered, where that is only a part.
#[repr(align(64))]
pub(super) struct SharedCoverage {
    covered: [[f32; 16]; BLOCKS],
    /// The tile's pixels as this paint last left them.
    left: [[u32; 16]; BLOCKS],
    /// Other blocks of both are junk, and count as zero.
    is_written: [bool; BLOCKS],
}

impl SharedCoverage {
    /// Notes a shape's `coverage`, and returns the one to blend it with in its place.
    #[inline(always)]
    pub(super) fn join<S: Simd>(
        &mut self,
        block: usize,
        coverage: f32x16<S>,
        opacity: f32x16<S>,
        below: u32x16<S>,
    ) -> f32x16<S> {
        let covered = &mut self.covered[block];
        if !std::mem::replace(&mut self.is_written[block], true) {
            coverage.store_array(covered);
            return coverage;
        }
        let before = f32x16::load_array_ref(coverage.simd, covered);
        let is_filled = (before + coverage).simd_ge(WHOLE) & coverage.simd_gt(0.0);
        let coverage = is_filled.select(coverage.at_least(-before + 1.0), coverage);
        let overlap = (before + coverage - 1.0).at_least(0.0);
        is_filled
            .select(overlap, before + coverage)
            .store_array(covered);
        // What still shows of the background, and how much of that this shape hides.
        let showing = -(before * opacity) + 1.0;
        let hidden = coverage - overlap * opacity;
        let share = (hidden / showing.at_least(1e-3)).at_least(0.0).at_most(1.0);
        let share = showing.simd_lt(1e-3).select(coverage, share);
        // In layered chunks, the next chunk's lower layer has filled the pixel, and so has hidden
        // this paint's earlier part. That is then laid again.
        let left = u32x16::load_array_ref(coverage.simd, &self.left[block]);
        let is_kept = below.simd_eq(left) | coverage.simd_le(0.0);
        is_kept.select(share, (before + coverage).at_most(1.0))
    }

    /// Follows [`Self::join`], with the result of blending.
    #[inline(always)]
    pub(super) fn note<S: Simd>(&mut self, block: usize, pixels: u32x16<S>) {
        pixels.store_array(&mut self.left[block]);
    }
}

/// The shared coverage of each paint that the current tile follows.
pub(super) struct SharedCoverages {
    /// For each coverage in use, the index of an item that has its paint.
    owners: [u32; PAINTS],
    /// How many were begun. The oldest gives way.
    begun: usize,
    coverages: Vec<SharedCoverage>,
}

impl Default for SharedCoverages {
    fn default() -> Self {
        let blank = |_| SharedCoverage {
            covered: [[0.0; 16]; BLOCKS],
            left: [[0; 16]; BLOCKS],
            is_written: [false; BLOCKS],
        };
        Self {
            owners: [0; PAINTS],
            begun: 0,
            coverages: (0..PAINTS).map(blank).collect(),
        }
    }
}

impl SharedCoverages {
    /// Begins another tile or list.
    #[inline]
    pub(super) fn clear(&mut self) {
        self.begun = 0;
    }

    /// The coverage that `items[index]` shares with other items of its paint, or `None` if there
    /// are none. `later` are the items that follow it in the tile.
    pub(super) fn find(
        &mut self,
        items: &[Item],
        index: u32,
        later: &[u32],
    ) -> Option<&mut SharedCoverage> {
        let item = |index: &u32| &items[*index as usize];
        let matches = |other: &u32| item(other).has_paint_of(item(&index));
        let owners = &self.owners[..self.begun.min(PAINTS)];
        if let Some(found) = owners.iter().position(matches) {
            return Some(&mut self.coverages[found]);
        }
        let abutting = later.iter().filter(|it| item(it).blend == Blend::Abut);
        if !abutting.take(LOOK_AHEAD).any(matches) {
            return None;
        }
        let place = self.begun % PAINTS;
        self.begun += 1;
        self.owners[place] = index;
        self.coverages[place].is_written.fill(false);
        Some(&mut self.coverages[place])
    }
}
