//! Sorts an extent's blocks into those outside a shape, on its edge and inside it.
//!
//! Sixteen blocks, a square of four by four, are tested at once. A row of such squares is a strip,
//! and has at most 64 blocks, so a set of them is one word.

use fearless_simd::{Simd, f32x16, prelude::*};

use super::coverage::{Coverage, Points};
use super::extent::Extent;
use super::tile_buffer::{lane_columns, lane_rows};
use super::tiling::{BLOCK, TILE_BLOCKS};
use crate::math::Vec2;
use crate::math::bits::Bits;

/// Blocks along the side of a square.
const SQUARE: usize = 4;

/// Where the block of each bit lies in its strip.
#[derive(Clone, Copy)]
struct Place {
    block: usize,
    /// The centre of its first pixel.
    x: f32,
    y: f32,
}

static PLACES: [Place; 64] = {
    let mut places = [Place {
        block: 0,
        x: 0.0,
        y: 0.0,
    }; 64];
    let mut bit = 0;
    while bit < 64 {
        let (column, row) = (bit / 16 * SQUARE + bit % SQUARE, bit % 16 / SQUARE);
        places[bit] = Place {
            block: row * TILE_BLOCKS + column,
            x: (column * BLOCK) as f32 + 0.5,
            y: (row * BLOCK) as f32 + 0.5,
        };
        bit += 1;
    }
    places
};

/// The bits of a strip's first `n` columns.
static FIRST_COLUMNS: [u64; TILE_BLOCKS + 1] = {
    let mut masks = [0; TILE_BLOCKS + 1];
    let mut column = 0;
    while column < TILE_BLOCKS {
        masks[column + 1] = masks[column] | 0x1111 << (column / SQUARE * 16 + column % SQUARE);
        column += 1;
    }
    masks
};

/// The bits of a strip's first `n` rows.
static FIRST_ROWS: [u64; SQUARE + 1] = [
    0,
    0x000f_000f_000f_000f,
    0x00ff_00ff_00ff_00ff,
    0x0fff_0fff_0fff_0fff,
    u64::MAX,
];

/// A linear function of position, tabulated so that a block's values take one addition.
pub(super) struct Ramp<S: Simd> {
    gradient: Vec2,
    /// In the extent's first block.
    first: f32x16<S>,
    /// From the first block of a strip to each of the others.
    steps: [[f32; 16]; TILE_BLOCKS / SQUARE],
}

impl<S: Simd> Ramp<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, gradient: Vec2, at_origin: f32) -> Self {
        let lanes = lane_columns(simd) * gradient.x + lane_rows(simd) * gradient.y;
        let mut steps = [[0.0; 16]; TILE_BLOCKS / SQUARE];
        for (square, steps) in steps.iter_mut().enumerate() {
            let blocks = lanes + (square * SQUARE) as f32 * gradient.x;
            (blocks * BLOCK as f32).store_array(steps);
        }
        Self {
            gradient,
            first: lanes + (at_origin + 0.5 * gradient.element_sum()),
            steps,
        }
    }

    /// At the centres of a block's pixels.
    #[inline(always)]
    pub(super) fn at(&self, strip: &Strip, bit: usize) -> f32x16<S> {
        self.first + strip.top * self.gradient.y + self.steps.as_flattened()[bit % 64]
    }
}

/// The blocks of one strip that a shape touches. Bit `16 * square + 4 * row + column` is a block.
#[derive(Clone, Copy)]
pub(super) struct Strip {
    pub edge: Bits,
    pub inside: Bits,
    first: usize,
    top: f32,
}

impl Strip {
    #[inline(always)]
    pub(super) fn count(extent: Extent) -> usize {
        extent.rows.div_ceil(SQUARE)
    }

    #[inline(always)]
    pub(super) fn new<S: Simd>(
        simd: S,
        extent: Extent,
        number: usize,
        shape: &impl Coverage,
    ) -> Self {
        let rows = (extent.rows - number * SQUARE).min(SQUARE);
        let within = FIRST_COLUMNS[extent.columns] & FIRST_ROWS[rows];
        // Painting so few blocks as edges is quicker than testing them.
        if extent.columns <= 2 && extent.rows <= 2 {
            return Self {
                edge: Bits(within),
                inside: Bits(0),
                first: extent.first,
                top: 0.0,
            };
        }
        let (block, square) = (BLOCK as f32, (SQUARE * BLOCK) as f32);
        let top = f32::from(number as u8) * square;
        let mut centers = Points {
            x: lane_columns(simd) * block + block / 2.0,
            y: lane_rows(simd) * block + block / 2.0 + top,
        };
        let (mut touched, mut covered) = (0, 0);
        for index in 0..extent.columns.div_ceil(SQUARE) {
            let overlap = shape.overlap(centers);
            touched |= overlap.touched.to_bitmask() << (16 * index);
            covered |= overlap.covered.to_bitmask() << (16 * index);
            centers.x += square;
        }
        Self {
            edge: Bits(touched & !covered & within),
            inside: Bits(covered & within),
            first: extent.first + number * SQUARE * TILE_BLOCKS,
            top,
        }
    }

    /// For each of a strip's rows, the columns that `blocks` has.
    #[inline(always)]
    pub(super) fn rows(Bits(blocks): Bits) -> [u16; SQUARE] {
        std::array::from_fn(|row| {
            let squares = blocks >> (SQUARE * row) & FIRST_ROWS[1];
            (squares | squares >> 12 | squares >> 24 | squares >> 36) as u16
        })
    }

    /// The number in the tile of the block that `bit` stands for.
    #[inline(always)]
    pub(super) fn block(&self, bit: usize) -> usize {
        self.first + PLACES[bit % 64].block
    }

    /// The centres of that block's pixels.
    #[inline(always)]
    pub(super) fn centers<S: Simd>(&self, simd: S, bit: usize) -> Points<S> {
        let place = &PLACES[bit % 64];
        Points {
            x: lane_columns(simd) + place.x,
            y: lane_rows(simd) + self.top + place.y,
        }
    }
}
