//! Resamples an image that is scaled but not turned, in two steps.
//!
//! Each row of texels that is needed is first resampled across, once. Each row of pixels is then a
//! mix of two such lines. An enlarged image has few lines, and costs little more than the mixing.

use fearless_simd::{Simd, f32x16, i16x32, i32x16, prelude::*, u32x16};

use super::blend::Channels;
use super::extent::Extent;
use super::output::Output;
use super::sampling::{Lookup, fetch_pairs};
use super::tile_buffer::{CENTERS, join};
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

impl Lines {
    #[inline(always)]
    fn four(&self, [a, b, c, d]: [usize; BLOCK]) -> [&[u32; TILE]; BLOCK] {
        let line = |slot: usize| &self.0[slot % (2 * TILE)];
        [line(a), line(b), line(c), line(d)]
    }
}

/// Rows of texels, each `stride` long, and four spare texels after the last.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub texels: &'a [u32],
    pub stride: usize,
    /// After so many texels a row starts again, for four more.
    pub period: Option<u32>,
}

/// Sets `blocks` of `out`. Without `BILINEAR`, a pixel takes the texel that its position lies in.
#[inline(always)]
pub(super) fn shade<S: Simd, const BILINEAR: bool>(
    simd: S,
    mut out: Output<'_>,
    lines: &mut Lines,
    source: Source<'_>,
    [across, down]: &[Positions; 2],
) {
    let extent = out.extent;
    let mut resampler = Resampler::new(simd, across, source, extent);
    for row in 0..extent.rows {
        let columns = out.begin_row(simd, row);
        if columns.0 == 0 {
            continue;
        }
        let positions = &down.0.as_flattened()[row * BLOCK..][..BLOCK];
        let (mut upper, mut lower) = ([0; BLOCK], [0; BLOCK]);
        for line in 0..BLOCK {
            let y = (positions[line] >> BITS) as usize;
            upper[line] = resampler.line::<BILINEAR>(lines, y);
            if BILINEAR {
                lower[line] = resampler.line::<BILINEAR>(lines, y + 1);
            }
        }
        let (upper, lower) = (lines.four(upper), lines.four(lower));
        let positions: [i32; 16] = std::array::from_fn(|lane| positions[lane / BLOCK]);
        let downwards = Weights::from_fractions(i32x16::load_array(simd, positions));
        for column in columns {
            let mut pixels = block_of(simd, upper, column);
            if BILINEAR {
                let below = Channels::unpack(block_of(simd, lower, column));
                pixels = Channels::unpack(pixels).mix(below, downwards).pack();
            }
            out.set(column, row, pixels);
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

/// How one vector of each line is made from a row of texels.
#[derive(Clone, Copy, Default)]
struct Run {
    columns: [u32; RUN],
    rightwards: [i16; 32],
    /// If each four pixels lie within four texels, as when enlarged: the bytes of those that each takes.
    swizzle: Option<[u32; RUN]>,
}

impl Run {
    #[inline(always)]
    fn new<S: Simd>(positions: i32x16<S>, period: Option<u32>) -> Self {
        let columns = (positions >> BITS).cast_unsigned();
        let firsts = u32x16::splat(positions.simd, 0x0302_0100).to_bytes();
        let firsts = columns.swizzle_dyn_within_blocks(firsts);
        let steps = columns - firsts;
        let steps = steps.min(steps + period.unwrap_or(0));
        let is_near = steps.simd_lt(BLOCK as u32).all_true();
        Self {
            columns: columns.into(),
            rightwards: Weights::from_fractions(positions).0.into(),
            swizzle: is_near.then_some((steps * 0x0404_0404 + 0x0302_0100).into()),
        }
    }

    #[inline(always)]
    fn resample<S: Simd, const BILINEAR: bool>(&self, simd: S, row: &[u32]) -> u32x16<S> {
        let weights = Weights(i16x32::load_array_ref(simd, &self.rightwards));
        let Some(swizzle) = &self.swizzle else {
            if BILINEAR {
                return fetch_pairs(row, &self.columns, weights).pack();
            }
            return u32x16::load_array(simd, self.columns.map(|column| row[column as usize]));
        };
        let bytes = u32x16::load_array_ref(simd, swizzle).to_bytes();
        let near = |lane: usize| &row[self.columns[lane] as usize..][..BLOCK + 1];
        let [a, b, c, d] = [near(0), near(4), near(8), near(12)];
        let left =
            join(simd, [&a[..4], &b[..4], &c[..4], &d[..4]]).swizzle_dyn_within_blocks(bytes);
        if !BILINEAR {
            return left;
        }
        let right =
            join(simd, [&a[1..], &b[1..], &c[1..], &d[1..]]).swizzle_dyn_within_blocks(bytes);
        Channels::unpack(left)
            .mix(Channels::unpack(right), weights)
            .pack()
    }
}

/// Fills the lines, as they are asked for.
struct Resampler<'a, S: Simd> {
    simd: S,
    source: Source<'a>,
    runs: [Run; TILE / RUN],
    run_count: usize,
    /// The rows of texels in the last two lines that were filled, by the parity of their slots.
    recent: [Option<usize>; 2],
    filled: usize,
}

impl<'a, S: Simd> Resampler<'a, S> {
    #[inline(always)]
    fn new(simd: S, across: &Positions, source: Source<'a>, extent: Extent) -> Self {
        let mut runs = [Run::default(); TILE / RUN];
        for (run, positions) in runs.iter_mut().zip(&across.0) {
            *run = Run::new(i32x16::load_array_ref(simd, positions), source.period);
        }
        Self {
            simd,
            source,
            runs,
            run_count: (extent.columns * BLOCK).div_ceil(RUN),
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
        let slot = self.filled;
        self.recent[slot % 2] = Some(y);
        self.filled += 1;
        let row = &self.source.texels[y * self.source.stride..];
        let (line, _) = lines.0[slot].as_chunks_mut::<RUN>();
        for (run, out) in self.runs[..self.run_count].iter().zip(line) {
            run.resample::<S, BILINEAR>(self.simd, row).store_array(out);
        }
        slot
    }
}
