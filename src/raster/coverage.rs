//! How much of a pixel a convex shape covers, in closed form.
//!
//! Each shape is set up in `f64` relative to an extent, and evaluated in `f32` at points inside it.

use fearless_simd::{Simd, f32x16, mask32x16, prelude::*};
use glam::DVec2;

use super::bounds::Bounds;
use super::extent::Extent;
use super::tile_buffer::{lane_columns, lane_rows};
use super::tiling::BLOCK;
use crate::math::{Vec2, vec2};

/// From the centre of a block to the centre of its farthest pixel, rounded up.
pub(super) const BLOCK_RADIUS: f32 = 2.13;

/// Clamps to the range of coverage.
#[inline(always)]
pub(super) fn unit<S: Simd>(values: f32x16<S>) -> f32x16<S> {
    values.at_least(0.0).at_most(1.0)
}

/// Sixteen points in an extent.
#[derive(Clone, Copy)]
pub(super) struct Points<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
}

impl<S: Simd> Points<S> {
    /// The centres of the pixels of a block, counted from the extent's first.
    #[inline(always)]
    pub(super) fn of_block(simd: S, column: usize, row: usize) -> Self {
        let center = |blocks: usize| f32::from((blocks * BLOCK) as u8) + 0.5;
        Self {
            x: lane_columns(simd) + center(column),
            y: lane_rows(simd) + center(row),
        }
    }
}

/// Which of sixteen blocks a shape may touch, and which it surely covers.
#[derive(Clone, Copy)]
pub(super) struct BlockOverlap<S: Simd> {
    pub touched: mask32x16<S>,
    pub covered: mask32x16<S>,
}

impl<S: Simd> BlockOverlap<S> {
    #[inline(always)]
    fn intersection(self, other: Self) -> Self {
        Self {
            touched: self.touched & other.touched,
            covered: self.covered & other.covered,
        }
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self {
            touched: self.touched | other.touched,
            covered: self.covered | other.covered,
        }
    }
}

pub(super) trait Coverage {
    /// How the shape overlaps the blocks with these centres.
    fn overlap<S: Simd>(&self, centers: Points<S>) -> BlockOverlap<S>;

    /// How much it covers of the pixels with these centres, from 0 to 1.
    fn coverage<S: Simd>(&self, centers: Points<S>) -> f32x16<S>;
}

/// The band between two parallel lines. Its coverage is the exact area.
///
/// A point's *depth* is how far it lies on the band's side of a line, measured along whichever
/// axis is nearer to the normal. Coverage is linear in depth while the line cuts opposite sides of
/// a pixel, and quadratic while it cuts off a corner.
#[derive(Clone, Copy)]
pub(super) struct Band {
    normal: [f32; 2],
    /// How deep the extent's origin is behind each of the two lines.
    depths: [f32; 2],
    /// The depth at which a pixel is wholly behind a line.
    outer: f32,
    /// The depth up to which the line cuts two opposite sides of the pixel.
    inner: f32,
    /// Scales the corner that it cuts off between those depths.
    bend: f32,
}

impl Band {
    /// The points `p` with `low <= gradient.dot(p) <= high`.
    #[inline(always)]
    pub(super) fn new(gradient: DVec2, low: f64, high: f64) -> Self {
        let scale = 1.0 / gradient.abs().max_element();
        let normal = (gradient * scale).as_vec2();
        let slope = normal.abs().min_element();
        Self {
            normal: normal.into(),
            depths: [(-low * scale) as f32, (high * scale) as f32],
            outer: 0.5 + 0.5 * slope,
            inner: 0.5 - 0.5 * slope,
            bend: 0.5 / (slope + 1e-6),
        }
    }

    /// Within `half_width` of `center` along the unit vector `normal`.
    #[inline(always)]
    pub(super) fn around(center: DVec2, normal: DVec2, half_width: f64) -> Self {
        let middle = normal.dot(center);
        Self::new(normal, middle - half_width, middle + half_width)
    }

    /// Whether both lines can cross one pixel.
    #[inline(always)]
    pub(super) fn is_thin(&self) -> bool {
        self.depths[0] + self.depths[1] < 2.0 * self.outer
    }

    /// Whether it lies outside the extent, as a long slanted line does in most tiles of its box.
    #[inline(always)]
    pub(super) fn misses(&self, extent: Extent) -> bool {
        let blocks = vec2(
            f32::from(extent.columns as u8),
            f32::from(extent.rows as u8),
        );
        let across = Vec2::from(self.normal) * blocks * BLOCK as f32;
        let deepest = |across: Vec2| across.max(Vec2::ZERO).element_sum();
        (self.depths[0] + deepest(across)).min(self.depths[1] + deepest(-across)) < -1.0
    }

    /// How deep each point is behind each line.
    #[inline(always)]
    pub(super) fn depths<S: Simd>(&self, points: Points<S>) -> [f32x16<S>; 2] {
        let along = points.x * self.normal[0] + points.y * self.normal[1];
        [along + self.depths[0], -along + self.depths[1]]
    }

    /// The share of a pixel behind one line. `depth` is half a pixel more than its centre's.
    #[inline(always)]
    fn behind<S: Simd>(&self, depth: f32x16<S>) -> f32x16<S> {
        let depth = depth.at_least(0.5 - self.outer).at_most(0.5 + self.outer);
        let corner = depth - depth.at_least(0.5 - self.inner).at_most(0.5 + self.inner);
        depth - corner * self.bend * corner.abs()
    }

    #[inline(always)]
    fn overlap<S: Simd>(&self, centers: Points<S>) -> BlockOverlap<S> {
        let [first, second] = self.depths(centers);
        let (depth, margin) = (first.at_most(second), 4.0 * self.outer);
        BlockOverlap {
            touched: depth.simd_gt(-margin),
            covered: depth.simd_ge(margin),
        }
    }

    /// `THIN` may be false only if the band is not [thin](Self::is_thin).
    #[inline(always)]
    fn coverage<S: Simd, const THIN: bool>(&self, centers: Points<S>) -> f32x16<S> {
        let widened = Self {
            depths: [self.depths[0] + 0.5, self.depths[1] + 0.5],
            ..*self
        };
        let [first, second] = widened.depths(centers);
        if THIN {
            self.behind(first) + self.behind(second) - 1.0
        } else {
            self.behind(first.at_most(second))
        }
    }
}

/// Where two bands cross. Exact along its sides, and close to it in the pixels at its corners.
pub(super) struct Parallelogram<const THIN: bool>(pub [Band; 2]);

impl<const THIN: bool> Coverage for Parallelogram<THIN> {
    #[inline(always)]
    fn overlap<S: Simd>(&self, centers: Points<S>) -> BlockOverlap<S> {
        let [first, second] = &self.0;
        first.overlap(centers).intersection(second.overlap(centers))
    }

    #[inline(always)]
    fn coverage<S: Simd>(&self, centers: Points<S>) -> f32x16<S> {
        let [first, second] = &self.0;
        first.coverage::<S, THIN>(centers) * second.coverage::<S, THIN>(centers)
    }
}

/// A circle.
///
/// Coverage falls linearly with the square of the distance. That takes no square root, and its
/// integral is exactly the circle's area.
pub(super) struct Disc {
    /// The coverage at the extent's origin, before clamping.
    constant: f32,
    linear: [f32; 2],
    quadratic: f32,
}

impl Disc {
    /// Below this, its area drawn would vary visibly with its place among the pixels.
    pub(super) const MIN_RADIUS: f32 = 2.0;

    #[inline(always)]
    pub(super) fn new(center: DVec2, radius: f64) -> Self {
        let scale = 0.5 / radius;
        Self {
            constant: (0.5 + (radius * radius - center.length_squared()) * scale) as f32,
            linear: (center * (2.0 * scale)).as_vec2().into(),
            quadratic: -scale as f32,
        }
    }

    /// With [`Self::down`], adds up to the coverage before clamping.
    #[inline(always)]
    fn across<S: Simd>(&self, x: f32x16<S>) -> f32x16<S> {
        (x * self.quadratic + self.linear[0]) * x
    }

    #[inline(always)]
    fn down<S: Simd>(&self, y: f32x16<S>) -> f32x16<S> {
        (y * self.quadratic + self.linear[1]) * y + self.constant
    }

    /// The coverage before clamping, at `distance` outside the circle.
    #[inline(always)]
    fn value_outside(&self, distance: f32) -> f32 {
        0.5 - distance + distance * distance * self.quadratic
    }
}

impl Coverage for Disc {
    #[inline(always)]
    fn overlap<S: Simd>(&self, centers: Points<S>) -> BlockOverlap<S> {
        let value = self.across(centers.x) + self.down(centers.y);
        BlockOverlap {
            touched: value.simd_gt(self.value_outside(BLOCK_RADIUS + 0.5)),
            covered: value.simd_ge(1.0 + BLOCK_RADIUS),
        }
    }

    #[inline(always)]
    fn coverage<S: Simd>(&self, centers: Points<S>) -> f32x16<S> {
        unit(self.across(centers.x) + self.down(centers.y))
    }
}

/// A shape with a hole that lies inside it.
pub(super) struct Ring<Shape> {
    pub outer: Shape,
    pub hole: Shape,
}

impl<Shape: Coverage> Coverage for Ring<Shape> {
    #[inline(always)]
    fn overlap<S: Simd>(&self, centers: Points<S>) -> BlockOverlap<S> {
        let (outer, hole) = (self.outer.overlap(centers), self.hole.overlap(centers));
        BlockOverlap {
            touched: outer.touched & !hole.covered,
            covered: outer.covered & !hole.touched,
        }
    }

    #[inline(always)]
    fn coverage<S: Simd>(&self, centers: Points<S>) -> f32x16<S> {
        (self.outer.coverage(centers) - self.hole.coverage(centers)).at_least(0.0)
    }
}

/// A small circle: a [`Disc`] at twice the resolution, averaged over the quarters of each pixel.
pub(super) struct Dot(Disc);

impl Dot {
    /// Below this it is hardly round. A [`Band`] of twice this width is never thin.
    pub(super) const MIN_RADIUS: f32 = 0.71;

    #[inline(always)]
    pub(super) fn new(center: DVec2, radius: f64) -> Self {
        Self(Disc::new(center * 2.0, radius * 2.0))
    }
}

impl Coverage for Dot {
    #[inline(always)]
    fn overlap<S: Simd>(&self, Points { x, y }: Points<S>) -> BlockOverlap<S> {
        let value = self.0.across(x + x) + self.0.down(y + y);
        BlockOverlap {
            touched: value.simd_gt(self.0.value_outside(2.0 * BLOCK_RADIUS + 1.5)),
            covered: mask32x16::splat(x.simd, false),
        }
    }

    #[inline(always)]
    fn coverage<S: Simd>(&self, Points { x, y }: Points<S>) -> f32x16<S> {
        let (left, right) = (self.0.across(x + x - 0.5), self.0.across(x + x + 0.5));
        let (top, bottom) = (self.0.down(y + y - 0.5), self.0.down(y + y + 0.5));
        let upper = unit(left + top) + unit(right + top);
        let lower = unit(left + bottom) + unit(right + bottom);
        (upper + lower) * 0.25
    }
}

/// A capsule that is not [thin](Band::is_thin).
pub(super) struct Capsule<Cap> {
    /// Between the centres of the caps.
    pub length: Band,
    pub width: Band,
    /// Beyond the first and the second line of `length`.
    pub caps: [Cap; 2],
}

impl<Cap: Coverage> Coverage for Capsule<Cap> {
    #[inline(always)]
    fn overlap<S: Simd>(&self, centers: Points<S>) -> BlockOverlap<S> {
        let middle = Parallelogram::<false>([self.length, self.width]).overlap(centers);
        let [first, second] = &self.caps;
        middle.union(first.overlap(centers).union(second.overlap(centers)))
    }

    #[inline(always)]
    fn coverage<S: Simd>(&self, centers: Points<S>) -> f32x16<S> {
        let [first, second] = self.length.depths(centers);
        let side = self.width.coverage::<S, false>(centers);
        let rest = (second.simd_lt(0.0)).select(self.caps[1].coverage(centers), side);
        (first.simd_lt(0.0)).select(self.caps[0].coverage(centers), rest)
    }
}
