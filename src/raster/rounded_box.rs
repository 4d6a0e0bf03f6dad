//! An upright box with round corners, and the line along its edge, in closed form. Panels, buttons and
//! frames are these, and they cost a fraction of a traced path.

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::DVec2;

use super::bounds::Bounds;
use super::coverage::{BLOCK_RADIUS, BlockOverlap, Coverage, Dot, Points, Ring, unit};
use crate::math::Vec2;

/// Beyond this radius `f32` is too coarse for the formula.
const MOST_RADIUS: f32 = 1024.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RoundedBox {
    pub(super) center: Vec2,
    pub(super) half_size: Vec2,
    pub(super) radius: f32,
    /// The width of the line inside its edge, if only that is drawn.
    pub(super) border: Option<f32>,
}

impl RoundedBox {
    /// `None` if the formula does not suit it, so that it has to be traced.
    pub(crate) fn new(
        center: Vec2,
        half_size: Vec2,
        radius: f32,
        border: Option<f32>,
    ) -> Option<Self> {
        let suits = |inset: f32| {
            let radius = radius - inset;
            let is_round = (Dot::MIN_RADIUS..=MOST_RADIUS).contains(&radius);
            (radius <= 0.0 || is_round) && (half_size - inset).cmpge(Vec2::ONE).all()
        };
        let is_finite = center.is_finite() && half_size.is_finite();
        (is_finite && suits(0.0) && border.is_none_or(suits)).then_some(Self {
            center,
            half_size,
            radius,
            border,
        })
    }

    /// Whether all of a box that reaches `half_size` from `center` is inside it.
    pub(super) fn contains(&self, center: DVec2, half_size: DVec2) -> bool {
        let farthest = (center - self.center.as_dvec2()).abs() + half_size;
        let beyond = (farthest - (self.half_size - self.radius).as_dvec2()).max(DVec2::ZERO);
        self.border.is_none() && beyond.length_squared() <= f64::from(self.radius).powi(2)
    }

    /// Relative to `origin`. With no border, its hole is far away.
    pub(super) fn placed(&self, origin: DVec2) -> Ring<Corners> {
        let inset_by = |inset: f32| {
            let (center, half_size) = (self.center.as_dvec2() - origin, self.half_size.as_dvec2());
            Corners {
                min: (center - half_size + f64::from(inset)).as_vec2(),
                max: (center + half_size - f64::from(inset)).as_vec2(),
                radius: (self.radius - inset).max(0.0),
            }
        };
        let nowhere = Corners {
            min: Vec2::splat(-2.0 * MOST_RADIUS),
            max: Vec2::splat(-MOST_RADIUS),
            radius: 0.0,
        };
        Ring {
            outer: inset_by(0.0),
            hole: self.border.map_or(nowhere, inset_by),
        }
    }
}

pub(super) struct Corners {
    min: Vec2,
    max: Vec2,
    radius: f32,
}

impl Corners {
    /// How far inside the nearer side each point is, along each axis.
    #[inline(always)]
    fn depths<S: Simd>(&self, Points { x, y }: Points<S>) -> Points<S> {
        Points {
            x: (x - self.min.x).at_most(-x + self.max.x),
            y: (y - self.min.y).at_most(-y + self.max.y),
        }
    }
}

impl Coverage for Corners {
    #[inline(always)]
    fn overlap<S: Simd>(&self, centers: Points<S>) -> BlockOverlap<S> {
        let (Points { x, y }, margin) = (self.depths(centers), BLOCK_RADIUS + 0.75);
        // Rounding a corner that is sharper than the margin only takes away from the box.
        let (radius, wider) = (self.radius, self.radius.max(margin));
        BlockOverlap {
            touched: (beyond(-x + radius) + beyond(-y + radius))
                .simd_lt((radius + margin) * (radius + margin)),
            covered: (beyond(-x + wider) + beyond(-y + wider))
                .simd_le((wider - margin) * (wider - margin)),
        }
    }

    #[inline(always)]
    fn coverage<S: Simd>(&self, centers: Points<S>) -> f32x16<S> {
        let Points { x, y } = self.depths(centers);
        let sharp = unit(x + 0.5) * unit(y + 0.5);
        let is_corner = x.at_least(y).simd_lt(self.radius);
        if self.radius == 0.0 || !is_corner.any_true() {
            return sharp;
        }
        // As for a `Dot`, the mean of a disc's coverage over the quarters of each pixel.
        let radius = 2.0 * self.radius;
        let (middle, fall) = (0.5 + 0.5 * radius, -0.5 / radius);
        let (x, y) = (x * -2.0 + radius, y * -2.0 + radius);
        let (left, right) = (
            beyond(x - 0.5) * fall + middle,
            beyond(x + 0.5) * fall + middle,
        );
        let (top, bottom) = (beyond(y - 0.5) * fall, beyond(y + 0.5) * fall);
        let sum = unit(left + top) + unit(right + top) + unit(left + bottom) + unit(right + bottom);
        is_corner.select(sum * 0.25, sharp)
    }
}

/// The square of how far each point lies past the centre of a corner's circle, along one axis.
#[inline(always)]
fn beyond<S: Simd>(offsets: f32x16<S>) -> f32x16<S> {
    offsets.at_least(0.0) * offsets
}
