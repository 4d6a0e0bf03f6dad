//! The blocks that an item may touch.
//!
//! This is where bad numbers stop: an item that is invisible, off the picture or not finite
//! reaches nothing, so no kernel sees it.

use glam::{DVec2, Vec4};

use super::extent::Extent;
use super::item::{Clip, Clipped, Item, LEAST_RING_RADIUS, Primitive, Shaded};
use super::tiling::{BLOCK, TILE, TILE_BLOCKS, Tiling};
use crate::math::{Affine2, Rect, Vec2, vec2};

/// Covers the rounding of a few `f32` operations, as a share of their operands.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A rectangle of the picture's blocks, with its last row and column included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reach {
    left: u16,
    top: u16,
    right: u16,
    bottom: u16,
}

impl Reach {
    pub(super) const NOTHING: Self = Self {
        left: u16::MAX,
        top: u16::MAX,
        right: 0,
        bottom: 0,
    };

    /// `window` is of whole pixels. The ends of a group reach nothing by themselves.
    #[inline]
    pub(super) fn of(item: &Item, window: Rect) -> Self {
        let Some((min, max)) = bounds(&item.primitive) else {
            return Self::NOTHING;
        };
        let seen = (min.x < window.max.x)
            & (min.y < window.max.y)
            & (max.x > window.min.x)
            & (max.y > window.min.y);
        if !seen || item.color.a == 0 {
            return Self::NOTHING;
        }
        let (first, last) = (window.min, window.max - 1.0);
        let pixels = Vec4::from((min.max(first), max)).min(Vec4::from((last, last)));
        let blocks = pixels / BLOCK as f32;
        Self {
            left: blocks.x as u16,
            top: blocks.y as u16,
            right: blocks.z as u16,
            bottom: blocks.w as u16,
        }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// Whether it is as wide and as high as a tile.
    #[inline]
    pub(super) fn is_large(self) -> bool {
        let span = TILE_BLOCKS as u16 - 1;
        (self.right.saturating_sub(self.left) >= span)
            & (self.bottom.saturating_sub(self.top) >= span)
    }

    /// Whether it is [large](Self::is_large), and has every block of `tile`.
    #[inline]
    pub(super) fn spans(self, tile: Extent) -> bool {
        let first = tile.origin.as_uvec2() / BLOCK as u32;
        self.is_large()
            && u32::from(self.left) <= first.x
            && u32::from(self.top) <= first.y
            && u32::from(self.right) + 1 >= first.x + tile.columns as u32
            && u32::from(self.bottom) + 1 >= first.y + tile.rows as u32
    }

    /// Its first and last column, then its first and last row, of tiles.
    #[inline]
    fn tiles(self) -> [usize; 4] {
        let tile = |block: u16| usize::from(block) / TILE_BLOCKS;
        [
            tile(self.left),
            tile(self.right),
            tile(self.top),
            tile(self.bottom),
        ]
    }

    pub(super) fn has_same_tiles(self, other: Self) -> bool {
        self.tiles() == other.tiles()
    }

    #[inline]
    pub(super) fn for_each_tile(self, tiling: Tiling, mut visit: impl FnMut(usize)) {
        let [left, right, top, bottom] = self.tiles();
        let columns = tiling.columns();
        if (left == right) & (top == bottom) {
            return visit(top * columns + left);
        }
        for row in top..bottom + 1 {
            for column in left..right + 1 {
                visit(row * columns + column);
            }
        }
    }

    /// The tile must be one that it reaches.
    #[inline(always)]
    pub(super) fn extent(self, column: usize, row: usize) -> Extent {
        let clip = |first: u16, last: u16, tile: usize| {
            let start = usize::from(first).saturating_sub(tile * TILE_BLOCKS);
            let end = (usize::from(last) + 1 - tile * TILE_BLOCKS).min(TILE_BLOCKS);
            (start, end - start)
        };
        let (left, columns) = clip(self.left, self.right, column);
        let (top, rows) = clip(self.top, self.bottom, row);
        let pixel = |tile: usize, block: usize| f64::from((tile * TILE + block * BLOCK) as i32);
        Extent {
            origin: DVec2::new(pixel(column, left), pixel(row, top)),
            first: top * TILE_BLOCKS + left,
            columns,
            rows,
        }
    }
}

/// The least and greatest corner of a box around it, which may be infinite.
#[inline(always)]
fn bounds(primitive: &Primitive) -> Option<(Vec2, Vec2)> {
    match *primitive {
        Primitive::Nothing | Primitive::BeginGroup | Primitive::EndGroup => None,
        Primitive::Circle { center, radius } => {
            let valid = center.is_finite() & radius.is_finite() & (radius > 0.0);
            valid.then_some((center - radius, center + radius))
        }
        Primitive::Rect {
            center,
            half_size,
            axis,
        } => {
            let valid = center.is_finite()
                & half_size.is_finite()
                & (half_size.x != 0.0)
                & (half_size.y != 0.0)
                & ((axis.length_squared() - 1.0).abs() < 0.1);
            let half = (axis * half_size.x).abs() + (axis.perp() * half_size.y).abs();
            let half = half * (1.0 + ROUNDING);
            valid.then_some((center - half, center + half))
        }
        Primitive::Capsule { a, b, radius } => {
            let valid = a.is_finite() & b.is_finite() & radius.is_finite() & (radius > 0.0);
            // A thin one is drawn with square ends, whose corners stick out.
            let half = radius + 0.3 * radius.min(1.0);
            valid.then_some((a.min(b) - half, a.max(b) + half))
        }
        Primitive::Polygon {
            ref points,
            to_screen,
        } => outline_bounds(points, to_screen),
        Primitive::Image {
            region, to_screen, ..
        } => {
            let (width, height) = (f32::from(region.width), f32::from(region.height));
            let corners = [
                Vec2::ZERO,
                vec2(width, 0.0),
                vec2(0.0, height),
                vec2(width, height),
            ];
            let has_area =
                width * height > 0.0 && to_screen.matrix2.as_dmat2().determinant() != 0.0;
            outline_bounds(&corners, to_screen).filter(|_| has_area)
        }
        Primitive::Ring {
            center,
            inner,
            outer,
        } => {
            let valid = center.is_finite() & outer.is_finite();
            let has_area = (LEAST_RING_RADIUS..outer).contains(&inner);
            (valid & has_area).then_some((center - outer, center + outer))
        }
        Primitive::RoundedBox(it) => Some((it.center - it.half_size, it.center + it.half_size)),
        Primitive::Path(ref path) => path.bounds().map(|bounds| (bounds.min, bounds.max)),
        Primitive::Shaded(ref shaded) => shaded_bounds(shaded),
        Primitive::Clipped(ref clipped) => clipped_bounds(clipped),
    }
}

// These two are out of line, so that `bounds` is not recursive and can be inlined.
#[inline(never)]
fn shaded_bounds(Shaded { shape, shader }: &Shaded) -> Option<(Vec2, Vec2)> {
    let is_valid = shader.as_ref()?.to_paint.is_finite();
    bounds(shape).filter(|_| is_valid)
}

#[inline(never)]
fn clipped_bounds(Clipped { inner, clip }: &Clipped) -> Option<(Vec2, Vec2)> {
    let Clip {
        center,
        half_size,
        axis,
    } = *clip;
    let window = bounds(&Primitive::Rect {
        center,
        half_size,
        axis,
    })?;
    let inner = bounds(inner)?;
    let (min, max) = (inner.0.max(window.0), inner.1.min(window.1));
    min.cmple(max).all().then_some((min, max))
}

#[inline]
fn outline_bounds(points: &[Vec2], to_screen: Affine2) -> Option<(Vec2, Vec2)> {
    let to_screen = to_screen.as_daffine2();
    let (mut min, mut max) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
    let mut sum = DVec2::ZERO;
    for point in points {
        let point = to_screen.transform_point2(point.as_dvec2());
        (min, max) = (min.min(point), max.max(point));
        sum += point;
    }
    // Finite `f32` numbers cannot overflow here, so the sum is finite exactly when they all are.
    (points.len() >= 3 && sum.is_finite()).then(|| (min.as_vec2(), max.as_vec2()))
}
