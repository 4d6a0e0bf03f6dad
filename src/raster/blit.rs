//! Upright images whose texels can be read in runs, as those of tiles, glyphs and most sprites can.

use fearless_simd::{Simd, f32x16, i16x32, i32x4, i32x16, prelude::*, u32x4, u32x16};
use glam::{IVec2, Mat2};

use super::blend::{Channels, Tint, over};
use super::extent::Extent;
use super::placed_image::{NUDGE, PlacedImage, SLACK};
use super::tile_buffer::{CENTERS, TileBuffer, join};
use super::tiling::{BLOCK, TILE_BLOCKS};
use super::weight::{FULL, Weights};
use crate::graphics::{Image, Sampling};

/// Being this many pixels out of place changes no 8-bit channel.
const UNSEEN: f32 = 1.0 / 1024.0;
const OPAQUE: u32 = 0xff00_0000;

/// Returns false, with nothing drawn, if the image has to be resampled.
#[inline(always)]
pub(super) fn draw<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    extent: Extent,
    placed: &PlacedImage<'_>,
) -> bool {
    let (matrix, position) = (placed.to_screen.matrix2, placed.to_screen.translation);
    let slack = SLACK / f32::from(placed.texels.width.max(placed.texels.height));
    let is_hard = placed.sampling == Sampling::Nearest && !placed.smooth_edges;
    let is_soft = placed.sampling == Sampling::Bilinear && placed.smooth_edges;
    if matrix.abs_diff_eq(Mat2::IDENTITY, slack) {
        // The first pixel whose nudged centre lies inside the image.
        let corner = (position - 0.5 - NUDGE).map(f32::ceil);
        if is_hard || corner.abs_diff_eq(position, UNSEEN) {
            let first = extent.origin.as_ivec2() - corner.as_ivec2();
            copy(simd, tile, extent, placed, first);
        } else if is_soft {
            shift(simd, tile, extent, placed);
        } else {
            return false;
        }
        return true;
    }
    let is_upright = matrix.x_axis.y.abs() <= slack && matrix.y_axis.x.abs() <= slack;
    let stretches = is_hard && is_upright && matrix.x_axis.x.abs() >= 1.0;
    if stretches {
        stretch(simd, tile, extent, placed);
    }
    stretches
}

/// Texel for pixel. `first` is the texel at the extent's origin, which may be outside the region.
#[inline(never)]
fn copy<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    extent: Extent,
    placed: &PlacedImage,
    first: IVec2,
) {
    let inside = Inside::unscaled(placed, first);
    simd.vectorize(
        #[inline(always)]
        move || {
            let (mut target, texels) = (BlitTarget::new(simd, tile, placed), placed.texels);
            for row in 0..extent.rows {
                let y = first.y + (row * BLOCK) as i32;
                let line = |number: i32| texels.line(y + number);
                let lines = [line(0), line(1), line(2), line(3)];
                for column in 0..extent.columns {
                    let pixels = fetch(simd, lines, first.x + (column * BLOCK) as i32);
                    let inside = inside.of_block(simd, column, row);
                    target.lay(extent.block(column, row), pixels, inside);
                }
            }
        },
    );
}

/// Unscaled, but between pixels. Every pixel mixes its four texels by the same weights, and what
/// lies outside the region counts as clear, which smooths the edges by exact area.
#[inline(never)]
fn shift<S: Simd>(simd: S, tile: &mut TileBuffer, extent: Extent, placed: &PlacedImage<'_>) {
    let place = extent.origin - placed.to_screen.translation.as_dvec2();
    let whole = place.map(f64::floor);
    let first = whole.as_ivec2();
    let fractions = (place - whole) * f64::from(FULL);
    let inside = [
        Inside::unscaled(placed, first),
        Inside::unscaled(placed, first + 1),
    ];
    simd.vectorize(
        #[inline(always)]
        move || {
            let rightwards = Weights(i16x32::splat(simd, fractions.x as i16));
            let downwards = Weights(i16x32::splat(simd, fractions.y as i16));
            let (mut target, texels) = (BlitTarget::new(simd, tile, placed), placed.texels);
            for row in 0..extent.rows {
                let y = first.y + (row * BLOCK) as i32;
                let line = |number: i32| texels.line(y + number);
                let upper = [line(0), line(1), line(2), line(3)];
                let lower = [upper[1], upper[2], upper[3], line(4)];
                let rows = [inside[0].rows(simd, row), inside[1].rows(simd, row)];
                for column in 0..extent.columns {
                    let x = first.x + (column * BLOCK) as i32;
                    let sides = [
                        inside[0].columns(simd, column),
                        inside[1].columns(simd, column),
                    ];
                    let above = fetch_between(upper, x, rows[0], sides, rightwards);
                    let below = fetch_between(lower, x, rows[1], sides, rightwards);
                    target.blend(extent.block(column, row), above.mix(below, downwards));
                }
            }
        },
    );
}

/// Enlarged or mirrored, with hard pixels. Four pixels in a row then show at most four texels.
#[inline(never)]
fn stretch<S: Simd>(simd: S, tile: &mut TileBuffer, extent: Extent, placed: &PlacedImage<'_>) {
    simd.vectorize(
        #[inline(always)]
        move || {
            let across = Axis::new(simd, placed, extent, 0);
            let down = Axis::new(simd, placed, extent, 1);
            let inside = Inside([across.inside, down.inside]);
            // For each column of blocks: its leftmost texel, and the bytes that each pixel takes.
            let mut runs = [(0, [0; BLOCK]); TILE_BLOCKS];
            for (run, texels) in runs.iter_mut().zip(&across.texels[..extent.columns]) {
                let left = texels[0].min(texels[BLOCK - 1]);
                let steps = (i32x4::load_array_ref(simd, texels) - left).min(BLOCK as i32 - 1);
                *run = (
                    left,
                    (steps.cast_unsigned() * 0x0404_0404 + 0x0302_0100).into(),
                );
            }
            let (mut target, texels) = (BlitTarget::new(simd, tile, placed), placed.texels);
            for (row, ys) in down.texels[..extent.rows].iter().enumerate() {
                let line = |number: usize| texels.line(ys[number]);
                let lines = [line(0), line(1), line(2), line(3)];
                for (column, (left, bytes)) in runs[..extent.columns].iter().enumerate() {
                    let bytes = u32x16::block_splat(u32x4::load_array_ref(simd, bytes)).to_bytes();
                    let pixels = fetch(simd, lines, *left).swizzle_dyn_within_blocks(bytes);
                    let inside = inside.of_block(simd, column, row);
                    target.lay(extent.block(column, row), pixels, inside);
                }
            }
        },
    );
}

/// The pixels along one side of an extent.
struct Axis {
    /// The texel that is nearest to each.
    texels: [[i32; BLOCK]; TILE_BLOCKS],
    /// A bit for each that is inside the image.
    inside: u64,
}

impl Axis {
    /// `axis` is 0 for x, and 1 for y.
    #[inline(always)]
    fn new<S: Simd>(simd: S, placed: &PlacedImage<'_>, extent: Extent, axis: usize) -> Self {
        let count = [placed.texels.width, placed.texels.height][axis];
        let scale = f64::from(placed.to_screen.matrix2.col(axis)[axis]);
        let start = f64::from(placed.to_screen.translation[axis]) - extent.origin[axis];
        let end = start + scale * f64::from(count);
        let min = start.min(end) as f32 - NUDGE[axis] - SLACK;
        let max = start.max(end) as f32 - NUDGE[axis] + SLACK;
        let (per_pixel, first) = (scale.recip() as f32, (-start / scale) as f32);

        let (mut texels, mut inside) = ([[0; BLOCK]; TILE_BLOCKS], 0);
        let (parts, _) = texels.as_flattened_mut().as_chunks_mut::<16>();
        let needed = [extent.columns, extent.rows][axis].div_ceil(BLOCK);
        for (part, texels) in parts[..needed].iter_mut().enumerate() {
            let centers = f32x16::load_array(simd, CENTERS) + f32::from(16 * part as u8);
            let nearest: i32x16<S> = (centers * per_pixel + first).to_int();
            nearest.min(i32::from(count) - 1).max(0).store_array(texels);
            inside |= (centers.simd_gt(min) & centers.simd_lt(max)).to_bitmask() << (16 * part);
        }
        Self { texels, inside }
    }
}

/// A bit for each column of an extent's pixels that is inside the image, and one for each row.
struct Inside([u64; 2]);

/// For each four bits, the lanes of those columns, and then of those rows.
#[repr(align(64))]
struct Masks([[[u32; 16]; 16]; 2]);

static MASKS: Masks = {
    let mut masks = [[[0; 16]; 16]; 2];
    let mut index = 0;
    while index < 16 * 16 {
        let (bits, lane) = (index / 16, index % 16);
        masks[0][bits][lane] = (bits >> (lane % BLOCK) & 1) as u32 * u32::MAX;
        masks[1][bits][lane] = (bits >> (lane / BLOCK) & 1) as u32 * u32::MAX;
        index += 1;
    }
    Masks(masks)
};

impl Inside {
    /// `first` is the texel at the extent's origin.
    #[inline(always)]
    fn unscaled(placed: &PlacedImage<'_>, first: IVec2) -> Self {
        let from = |pixel: i32| u64::MAX.unbounded_shl(pixel.max(0) as u32);
        let span = |first: i32, count: u16| from(-first) & !from(i32::from(count) - first);
        let texels = placed.texels;
        Self([span(first.x, texels.width), span(first.y, texels.height)])
    }

    #[inline(always)]
    fn columns<S: Simd>(&self, simd: S, column: usize) -> u32x16<S> {
        u32x16::load_array_ref(
            simd,
            &MASKS.0[0][(self.0[0] >> (column * BLOCK)) as usize % 16],
        )
    }

    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S, row: usize) -> u32x16<S> {
        u32x16::load_array_ref(
            simd,
            &MASKS.0[1][(self.0[1] >> (row * BLOCK)) as usize % 16],
        )
    }

    #[inline(always)]
    fn of_block<S: Simd>(&self, simd: S, column: usize, row: usize) -> u32x16<S> {
        self.columns(simd, column) & self.rows(simd, row)
    }
}

/// A tile, and how an image's colours get onto it.
struct BlitTarget<'a, S: Simd> {
    tile: &'a mut TileBuffer,
    simd: S,
    tint: Option<Tint<S>>,
    is_opaque: bool,
}

impl<'a, S: Simd> BlitTarget<'a, S> {
    #[inline(always)]
    fn new(simd: S, tile: &'a mut TileBuffer, placed: &PlacedImage<'_>) -> Self {
        Self {
            tile,
            simd,
            tint: Tint::new(simd, placed.tint),
            is_opaque: placed.texels.opaque,
        }
    }

    /// The lanes of `inside` are all ones or all zeros.
    #[inline(always)]
    fn lay(&mut self, block: usize, pixels: u32x16<S>, inside: u32x16<S>) {
        let (pixels, below) = (pixels & inside, self.tile.get(self.simd, block));
        match self.tint {
            None if (pixels & OPAQUE).simd_eq(OPAQUE).all_true() => self.tile.set(block, pixels),
            Some(_) => self.blend(block, Channels::unpack(pixels)),
            None if self.is_opaque => self.tile.set(block, pixels | (below & !inside)),
            None => self.tile.set(block, over(pixels, below)),
        }
    }

    #[inline(always)]
    fn blend(&mut self, block: usize, mut colors: Channels<S>) {
        if let Some(tint) = self.tint {
            colors = colors.tint(tint);
        }
        (self.tile).set(block, over(colors.pack(), self.tile.get(self.simd, block)));
    }
}

/// Four texels from `left` on, in each of four lines. Those outside the region are junk.
#[inline(always)]
fn fetch<S: Simd>(simd: S, [a, b, c, d]: [&[u32]; 4], left: i32) -> u32x16<S> {
    // Where this limit applies, all four are outside.
    let start = ((left + Image::MARGIN as i32) as usize).min(a.len() - BLOCK);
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

/// Mixes the texels from `left` on with their right neighbours. The masks say which are inside.
#[inline(always)]
fn fetch_between<S: Simd>(
    lines: [&[u32]; 4],
    left: i32,
    rows: u32x16<S>,
    columns: [u32x16<S>; 2],
    rightwards: Weights<S>,
) -> Channels<S> {
    let first = fetch(rows.simd, lines, left) & rows & columns[0];
    let second = fetch(rows.simd, lines, left + 1) & rows & columns[1];
    Channels::unpack(first).mix(Channels::unpack(second), rightwards)
}
