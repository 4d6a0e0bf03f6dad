//! Polygons, convex or not, and paths, by exact area.
//!
//! Each side adds the area below it if it runs to the right, and takes it away if it runs to the
//! left. What remains is the inside, with no triangles and so no seams.

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::DVec2;

use super::blend::Brush;
use super::coverage::unit;
use super::path::Path;
use super::reach::Extent;
use super::tile_buffer::{TileBuffer, lane_columns, lane_rows};
use super::tiling::{BLOCK, TILE_BLOCKS};
use crate::graphics::Color;
use crate::math::bits::Bits;
use crate::math::{Affine2, Rect, Vec2};

/// Coverage this close to none or all rounds to it.
const INVISIBLE: f32 = 1.0 / 1024.0;
/// A length in pixels that is safe to divide by, and too short to see.
const TINY: f32 = 1e-6;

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
                        let is_near = (from.x.max(to.x) > area.min.x)
                            & (from.x.min(to.x) < area.max.x)
                            & (from.y.min(to.y) < area.max.y);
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
    fn columns(left: f32, right: f32) -> std::ops::Range<usize> {
        let column = |x: f32| usize::from(x as u8) / BLOCK;
        column(left)..column(right.ceil() + (BLOCK - 1) as f32)
    }

    #[inline(always)]
    fn add_top<S: Simd>(&mut self, simd: S, left: f32, right: f32, sign: f32) {
        for column in Self::columns(left, right) {
            let x = lane_columns(simd) + f32::from((column * BLOCK) as u8);
            let width = (x + 1.0).max(left).min(right) - x.max(left).min(right);
            add(&mut self.columns[column][0], width * sign);
            self.written[column] |= 1;
        }
    }

    /// Both ends are in the extent.
    #[inline(always)]
    fn add_segment<S: Simd>(&mut self, simd: S, rows: usize, left: Vec2, right: Vec2, sign: f32) {
        if right.x - left.x < TINY {
            return;
        }
        let slope = (right.y - left.y) / (right.x - left.x);
        let row_at = |x: f32| {
            let y = left.y + (x.max(left.x).min(right.x) - left.x) * slope;
            (usize::from(y as u8) / BLOCK).min(rows - 1)
        };
        let mut entered = row_at(left.x);
        for column in Self::columns(left.x, right.x) {
            // The piece of the segment in each column of pixels.
            let block_x = f32::from((column * BLOCK) as u8);
            let x = lane_columns(simd) + block_x;
            let start = x.max(left.x).min(right.x) - left.x;
            let end = (x + 1.0).max(left.x).min(right.x) - left.x;
            let width = (end - start) * sign;
            let top = (start * slope).min(end * slope) + left.y;
            let height = ((end - start) * slope.abs()).max(TINY);
            let per_height = height.recip();

            let other = row_at(block_x + BLOCK as f32);
            let one = std::mem::replace(&mut entered, other);
            let (first, last) = (one.min(other), one.max(other));
            let mut top = top - (lane_rows(simd) + f32::from((first * BLOCK) as u8));
            let mut above = f32x16::splat(simd, 0.0);
            for delta in &mut self.columns[column][first..last + 1] {
                // The shares of the piece that are above the pixel's top and above its bottom.
                let over = unit(-top * per_height);
                let reached = unit((-top + 1.0) * per_height);
                let mean_y = (unit(top) + unit(top + height)) * 0.5;
                let area = (reached - (reached - over) * mean_y) * width;
                add(delta, area - above);
                above = area;
                top -= BLOCK as f32;
            }
            add(&mut self.columns[column][last + 1], width - above);
            self.written[column] |= (4 << last) - (1 << first);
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
                let coverage = sum.max(sum * other_winding).min(1.0);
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

#[inline(always)]
fn add<S: Simd>(to: &mut [f32; 16], values: f32x16<S>) {
    (f32x16::load_array_ref(values.simd, to) + values).store_array(to);
}
