//! Resamples an image that is scaled but not turned, in two steps.
//!
//! Each row of texels that is needed is first resampled across, once. Each row of pixels is then a
//! mix of two such lines. An enlarged image has few lines, and costs little more than the mixing.

use fearless_simd::{Simd, f32x16, i16x32, i32x16, prelude::*, u32x16};

use super::blend::Channels;
use super::blocks::Blocks;
use super::reach::Extent;
use super::sampling::{Lookup, fetch_pairs};
use super::tile_buffer::{TileBuffer, join};
use super::tiling::{BLOCK, TILE, TILE_BLOCKS};
use super::weight::{BITS, Weights};

/// The pixels that one vector holds of a line.
const RUN: usize = 16;

/// Where the pixels along one side of an extent lie among the texels, in [`Lookup::UNITS`] from the
/// centre of the first. Each has a texel after the one that it lies in.
pub(super) struct Positions([[i32; RUN]; TILE / RUN]);

impl Positions {
    /// `position` takes the distances of pixels' centres from the extent's corner. What it gives is
    /// confined to the first `count` texels.
    #[inline(always)]
    pub(super) fn new<S: Simd>(
        simd: S,
        count: usize,
        position: impl Fn(f32x16<S>) -> f32x16<S>,
    ) -> Self {
        const CENTERS: [f32; RUN] = [
            0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.5, 11.5, 12.5, 13.5, 14.5, 15.5,
        ];
        let mut positions = [[0; RUN]; TILE / RUN];
        let last = ((count as i32) << BITS) - 1;
        for (run, positions) in positions.iter_mut().enumerate() {
            let centers = f32x16::load_array(simd, CENTERS) + f32::from((run * RUN) as u8);
            let units: i32x16<S> = (position(centers) * Lookup::UNITS as f32).to_int();
            units.min(last).max(0).store_array(positions);
        }
        Self(positions)
    }
}

/// Rows of texels that have been resampled across.
#[repr(align(64))]
pub(super) struct Lines([[u32; TILE]; 2 * TILE]);

impl Default for Lines {
    fn default() -> Self {
        Self([[0; TILE]; 2 * TILE])
    }
}

/// Rows of texels, each `stride` long.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub texels: &'a [u32],
    pub stride: usize,
}

/// Sets `blocks` of `out`. Without `BILINEAR`, a pixel takes the texel that its position lies in.
#[inline(always)]
pub(super) fn shade<S: Simd, const BILINEAR: bool>(
    simd: S,
    (out, blocks, extent): (&mut TileBuffer, &Blocks, Extent),
    lines: &mut Lines,
    source: Source<'_>,
    [across, down]: &[Positions; 2],
) {
    let mut resampler = Resampler::new(simd, across, source, extent);
    for row in (0..extent.rows).filter(|row| blocks.0[*row] != 0) {
        let positions = &down.0.as_flattened()[row * BLOCK..][..BLOCK];
        let (mut upper, mut lower) = ([0; BLOCK], [0; BLOCK]);
        for line in 0..BLOCK {
            let y = (positions[line] >> BITS) as usize;
            upper[line] = resampler.line::<BILINEAR>(lines, y);
            if BILINEAR {
                lower[line] = resampler.line::<BILINEAR>(lines, y + 1);
            }
        }
        let [upper, lower] = [upper, lower].map(|slots| slots.map(|it| &lines.0[it % (2 * TILE)]));
        let positions: [i32; 16] = std::array::from_fn(|lane| positions[lane / BLOCK]);
        let downwards = Weights::from_fractions(i32x16::load_array(simd, positions));
        for column in blocks.in_row(row) {
            let mut pixels = block_of(simd, upper, column);
            if BILINEAR {
                let below = Channels::unpack(block_of(simd, lower, column));
                pixels = Channels::unpack(pixels).mix(below, downwards).pack();
            }
            out.set(extent.block(column, row), pixels);
        }
    }
}

#[inline(always)]
fn block_of<S: Simd>(simd: S, [a, b, c, d]: [&[u32; TILE]; BLOCK], column: usize) -> u32x16<S> {
    let start = column % TILE_BLOCKS * BLOCK;
    let end = start + BLOCK;
    join(
        simd,
        [
            &a[start..end],
            &b[start..end],
            &c[start..end],
            &d[start..end],
        ],
    )
}

/// Fills the lines, as they are asked for.
struct Resampler<'a, S: Simd> {
    simd: S,
    source: Source<'a>,
    columns: [[u32; RUN]; TILE / RUN],
    rightwards: [[i16; 32]; TILE / RUN],
    runs: usize,
    /// The rows of texels in the last two lines that were filled, by the parity of their slots.
    recent: [Option<usize>; 2],
    filled: usize,
}

impl<'a, S: Simd> Resampler<'a, S> {
    #[inline(always)]
    fn new(simd: S, across: &Positions, source: Source<'a>, extent: Extent) -> Self {
        let (mut columns, mut rightwards) = ([[0; RUN]; TILE / RUN], [[0; 32]; TILE / RUN]);
        for (run, positions) in across.0.iter().enumerate() {
            let positions = i32x16::load_array_ref(simd, positions);
            (positions >> BITS)
                .cast_unsigned()
                .store_array(&mut columns[run]);
            rightwards[run] = Weights::from_fractions(positions).0.into();
        }
        Self {
            simd,
            source,
            columns,
            rightwards,
            runs: (extent.columns * BLOCK).div_ceil(RUN),
            recent: [None; 2],
            filled: 0,
        }
    }

    /// The slot of the line that holds row `y`.
    #[inline(always)]
    fn line<const BILINEAR: bool>(&mut self, lines: &mut Lines, y: usize) -> usize {
        for back in 1..=2 {
            let slot = self.filled.wrapping_sub(back);
            if self.recent[slot % 2] == Some(y) {
                return slot;
            }
        }
        let (slot, Source { texels, stride }) = (self.filled, self.source);
        self.recent[slot % 2] = Some(y);
        self.filled += 1;
        let texels = &texels[y * stride..][..stride];
        let (runs, _) = lines.0[slot].as_chunks_mut::<RUN>();
        for (run, out) in runs[..self.runs].iter_mut().enumerate() {
            let columns = &self.columns[run];
            if BILINEAR {
                let weights = Weights(i16x32::load_array_ref(self.simd, &self.rightwards[run]));
                fetch_pairs(texels, columns, weights)
                    .pack()
                    .store_array(out);
            } else {
                *out = columns.map(|column| texels[column as usize]);
            }
        }
        slot
    }
}
