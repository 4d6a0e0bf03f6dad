//! Polygons, convex or not, and paths, by exact area.
//!
//! Each side adds the area below it if it runs to the right, and takes it away if it runs to the
//! left. What remains is the inside, with no triangles and so no seams.

use std::ops::Range;

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::DVec2;

use super::blend::Brush;
use super::bounds::Bounds;
use super::coverage::unit;
use super::extent::Extent;
use super::path::Path;
use super::tile_buffer::{TileBuffer, lane_columns, lane_rows};
use super::tiling::{BLOCK, TILE_BLOCKS};
use crate::graphics::Color;
use crate::math::bits::Bits;
use crate::math::{Affine2, Rect, Vec2};

/// Coverage this close to none or all rounds to it.
const INVISIBLE: f32 = 1.0 / 1024.0;
/// A length in pixels that is safe to divide by, and too short to see.
const TINY: f32 = 1e-6;
/// Below this slope, dividing by it loses more than taking the middle of each piece does.
const SHALLOW: f32 = 1.0 / 128.0;
/// Where each row of blocks starts.
const TOPS: [f32; TILE_BLOCKS] = [
    0., 4., 8., 12., 16., 20., 24., 28., 32., 36., 40., 44., 48., 52., 56., 60.,
];

/// For each column of an extent's blocks, how each block's signed coverage differs from that of the
/// block above. All zero between polygons.
#[repr(align(64))]
pub(super) struct Deltas {
    columns: [[[f32; 16]; TILE_BLOCKS + 1]; TILE_BLOCKS],
    /// For each column, a bit for each row that may not be zero.
    written: [u32; TILE_BLOCKS],
}

impl Default for Deltas {
    fn default() -> Self {
        Self {
            columns: [[[0.0; 16]; TILE_BLOCKS + 1]; TILE_BLOCKS],
            written: [0; TILE_BLOCKS],
        }
    }
}

#[inline(never)]
pub(super) fn fill<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    deltas: &mut Deltas,
    extent: Extent,
    color: Color,
    points: &[Vec2],
    to_screen: Affine2,
) {
    let Some(last) = points.last() else { return };
    let mut to_extent = to_screen.as_daffine2();
    to_extent.translation -= extent.origin;
    simd.vectorize(
        #[inline(always)]
        move || {
            let mut from = to_extent.transform_point2(last.as_dvec2());
            for point in points {
                let to = to_extent.transform_point2(point.as_dvec2());
                deltas.add_side(simd, extent, from, to);
                from = to;
            }
            deltas.drain(simd, tile, extent, Brush::new(simd, color), false);
        },
    );
}

#[inline(never)]
pub(super) fn fill_path<S: Simd>(
    simd: S,
    tile: &mut TileBuffer,
    deltas: &mut Deltas,
    extent: Extent,
    color: Color,
    path: &Path,
) {
    let area = Rect {
        min: extent.origin.as_vec2(),
        max: (extent.origin + extent.size()).as_vec2(),
    };
    simd.vectorize(
        #[inline(always)]
        move || {
            for contour in path.contours_near(area) {
                let mut from = contour[contour.len() - 1];
                for sides in contour.chunks(u64::BITS as usize) {
                    // Most sides miss the extent, in no order that a branch could foresee.
                    let (first, mut near) = (from, 0);
                    for (index, &to) in sides.iter().enumerate() {
                        let is_near = ((from.x > area.min.x) | (to.x > area.min.x))
                            & ((from.x < area.max.x) | (to.x < area.max.x))
                            & ((from.y < area.max.y) | (to.y < area.max.y));
                        near |= u64::from(is_near) << index;
                        from = to;
                    }
                    for index in Bits(near) {
                        let from = *sides.get(index.wrapping_sub(1)).unwrap_or(&first);
                        let place = |point: Vec2| point.as_dvec2() - extent.origin;
                        deltas.add_side(simd, extent, place(from), place(sides[index]));
                    }
                }
            }
            deltas.drain(
                simd,
                tile,
                extent,
                Brush::new(simd, color),
                path.has_holes(),
            );
        },
    );
}

impl Deltas {
    /// Clips a side to the extent. A part above the extent still adds the area below it, so it is
    /// projected onto the top edge.
    #[inline(always)]
    fn add_side<S: Simd>(&mut self, simd: S, extent: Extent, from: DVec2, to: DVec2) {
        let size = extent.size();
        let (min, max) = (from.min(to), from.max(to));
        if max.x <= 0.0 || min.x >= size.x || min.y >= size.y || min.x == max.x {
            return;
        }
        let (mut left, mut right, sign) = if from.x < to.x {
            (from, to, 1.0)
        } else {
            (to, from, -1.0)
        };
        if max.y <= 0.0 {
            let (start, end) = (left.x.max(0.0), right.x.min(size.x));
            return self.add_top(simd, start as f32, end as f32, sign);
        }
        if min.x < 0.0 || min.y < 0.0 || max.x > size.x || max.y > size.y {
            // The nearer end gives the more exact line.
            let anchor = if left.length_squared() < right.length_squared() {
                left
            } else {
                right
            };
            let slope = (right.y - left.y) / (right.x - left.x);
            let at = |x: f64| DVec2::new(x, anchor.y + (x - anchor.x) * slope);
            (left, right) = (at(left.x.max(0.0)), at(right.x.min(size.x)));
            let (start, end) = (left.x, right.x);
            let onto_extent = |end_point: DVec2| {
                let y = end_point.y.max(0.0).min(size.y);
                if y == end_point.y || slope == 0.0 {
                    return DVec2::new(end_point.x, y);
                }
                let x = anchor.x + (y - anchor.y) / slope;
                DVec2::new(x.max(start).min(end), y)
            };
            let (inner_left, inner_right) = (onto_extent(left), onto_extent(right));
            if left.y < 0.0 {
                self.add_top(simd, start as f32, inner_left.x as f32, sign);
            }
            if right.y < 0.0 {
                self.add_top(simd, inner_right.x as f32, end as f32, sign);
            }
            (left, right) = (inner_left, inner_right);
        }
        self.add_segment(simd, extent.rows, left.as_vec2(), right.as_vec2(), sign);
    }

    /// The columns of blocks from `left` to `right`, in pixels.
    #[inline(always)]
    fn columns(left: f32, right: f32) -> Range<usize> {
        let column = |x: f32| x as i32 as usize / BLOCK % (2 * TILE_BLOCKS);
        column(left)..column(right.ceil() + (BLOCK - 1) as f32)
    }

    #[inline(always)]
    fn add_top<S: Simd>(&mut self, simd: S, left: f32, right: f32, sign: f32) {
        let columns = Self::columns(left, right);
        let mut x = lane_columns(simd) + f32::from((columns.start * BLOCK) as u8);
        for column in columns {
            let width = (x + 1.0).at_least(left).at_most(right) - x.at_least(left).at_most(right);
            add(&mut self.columns[column][0], width * sign);
            self.written[column] |= 1;
            x += BLOCK as f32;
        }
    }

    /// Both ends are in the extent.
    #[inline(always)]
    fn add_segment<S: Simd>(&mut self, simd: S, rows: usize, left: Vec2, right: Vec2, sign: f32) {
        let run = right.x - left.x;
        if run < TINY {
            return;
        }
        let (slope, columns) = ((right.y - left.y) / run, Self::columns(left.x, right.x));
        let (is_shallow, per_slope) = (slope.abs() < SHALLOW, -sign / slope);
        let first_x = f32::from((columns.start * BLOCK) as u8) - left.x;
        let mut x = lane_columns(simd) + first_x;
        let heights = lane_rows(simd) + (1.0 - left.y);
        let mut crossings = Crossings::new([left.y, right.y], first_x, slope, rows);
        for column in columns {
            // The piece of the segment in each column of pixels, and how high its ends lie above
            // the bottom of each pixel.
            let (start, end) = (
                x.at_least(0.0).at_most(run),
                (x + 1.0).at_least(0.0).at_most(run),
            );
            let (first, last) = crossings.next_rows();
            let heights = heights + TOPS[first];
            let (mut at_start, mut at_end) = (heights - start * slope, heights - end * slope);
            let width = (end - start) * sign;
            let mut above = f32x16::splat(simd, 0.0);
            let deltas = &mut self.columns[column];
            for delta in &mut deltas[first..last + 1] {
                let area = if is_shallow {
                    unit((at_start + at_end) * 0.5) * width
                } else {
                    (integral(at_end) - integral(at_start)) * per_slope
                };
                add(delta, area - above);
                above = area;
                at_start += BLOCK as f32;
                at_end += BLOCK as f32;
            }
            add(&mut deltas[last + 1], width - above);
            self.written[column] |= (4 << last) - (1 << first);
            x += BLOCK as f32;
        }
    }

    /// Sums each column from the top into coverage, paints that, and leaves the deltas zero. With
    /// `has_holes`, only what is wound around clockwise is inside.
    #[inline(always)]
    fn drain<S: Simd>(
        &mut self,
        simd: S,
        tile: &mut TileBuffer,
        extent: Extent,
        brush: Brush<S>,
        has_holes: bool,
    ) {
        let other_winding = if has_holes { 0.0 } else { -1.0 };
        let zero = f32x16::splat(simd, 0.0);
        // In a small extent, a wrongly guessed branch costs more than the blending it saves.
        let is_large = extent.columns * extent.rows > 64;
        for (column, deltas) in self.columns[..extent.columns].iter_mut().enumerate() {
            let written = std::mem::take(&mut self.written[column]);
            let mut rows = Bits(u64::from(written) | 1 << extent.rows);
            let mut sum = zero;
            let mut start = rows.next().unwrap_or(extent.rows);
            // Coverage stays the same from one written row down to the next.
            for end in rows {
                sum += f32x16::load_array_ref(simd, &deltas[start]);
                zero.store_array(&mut deltas[start]);
                let run = std::mem::replace(&mut start, end)..end;
                let coverage = sum.at_least(sum * other_winding).at_most(1.0);
                if is_large || run.len() > 2 {
                    if coverage.simd_lt(INVISIBLE).all_true() {
                        continue;
                    }
                    if let Some(pixels) = brush.opaque()
                        && coverage.simd_gt(1.0 - INVISIBLE).all_true()
                    {
                        for row in run {
                            tile.set(extent.block(column, row), pixels);
                        }
                        continue;
                    }
                }
                for row in run {
                    let block = extent.block(column, row);
                    tile.set(block, brush.lay(tile.get(simd, block), coverage));
                }
            }
            zero.store_array(&mut deltas[extent.rows]);
        }
    }
}

/// Follows a segment from one column of blocks to the next, in fixed point.
struct Crossings {
    entered: usize,
    /// Where its line leaves the coming column, and how that changes from each to the next.
    leaves: i64,
    step: i64,
    top: i64,
    bottom: i64,
}

impl Crossings {
    /// Bits after the point, of a height in blocks.
    const BITS: u32 = 20;

    /// `first_x` is where the first column starts, from the segment's left end.
    #[inline(always)]
    fn new([left, right]: [f32; 2], first_x: f32, slope: f32, rows: usize) -> Self {
        let fixed = |pixels: f32| (pixels * ((1 << Self::BITS) / BLOCK) as f32) as i64;
        let last = ((rows as i64) << Self::BITS) - 1;
        let [entered, ends] = [left, right].map(|y| fixed(y).clamp(0, last));
        Self {
            entered: (entered >> Self::BITS) as usize,
            leaves: fixed(left + (first_x + BLOCK as f32) * slope),
            step: fixed(BLOCK as f32 * slope),
            top: entered.min(ends),
            bottom: entered.max(ends),
        }
    }

    /// The first and the last row that it touches in the coming column.
    #[inline(always)]
    fn next_rows(&mut self) -> (usize, usize) {
        let left =
            (self.leaves.max(self.top).min(self.bottom) >> Self::BITS) as usize % TILE_BLOCKS;
        let entered = std::mem::replace(&mut self.entered, left) % TILE_BLOCKS;
        self.leaves += self.step;
        (entered.min(left), entered.max(left))
    }
}

/// The integral of [`unit`] up to `height`.
#[inline(always)]
fn integral<S: Simd>(height: f32x16<S>) -> f32x16<S> {
    let height = height.at_least(0.0);
    let within = height.at_most(1.0);
    within * (height - within * 0.5)
}

#[inline(always)]
fn add<S: Simd>(to: &mut [f32; 16], values: f32x16<S>) {
    (f32x16::load_array_ref(values.simd, to) + values).store_array(to);
}
