//! Shapes as polygons, and clipping a polygon to a half-plane (Sutherland and Hodgman's method).

use std::f32::consts::TAU;
use std::sync::LazyLock;

use crate::math::{Shape, Vec2, portable, vec2};

/// The sides of a polygon that stands for a circle. Its outline strays by 0.02% of the radius.
const ROUND_SIDES: usize = 128;

/// A polygon with the area of the unit circle. Its upper half comes first.
static UNIT_CIRCLE: LazyLock<[Vec2; ROUND_SIDES]> = LazyLock::new(|| {
    let step = TAU / ROUND_SIDES as f32;
    let radius = (step / portable::sin(step)).sqrt();
    std::array::from_fn(|index| {
        let angle = (index as f32 + 0.5) * step;
        vec2(portable::cos(angle), portable::sin(angle)) * radius
    })
});

#[derive(Clone, Copy, Debug)]
pub(super) struct HalfPlane {
    /// On its edge.
    pub point: Vec2,
    pub outward: Vec2,
}

impl HalfPlane {
    /// What is to the left of the line through two points, unless they coincide.
    pub(super) fn left_of(from: Vec2, to: Vec2) -> Option<Self> {
        Some(Self {
            point: from,
            outward: (from - to).try_normalize()?.perp(),
        })
    }

    pub(super) fn flipped(self) -> Self {
        Self {
            outward: -self.outward,
            ..self
        }
    }

    /// How far `point` is inside it.
    #[inline]
    pub(super) fn depth(self, point: Vec2) -> f32 {
        (self.point - point).dot(self.outward)
    }

    /// Sets `inside` to the part of a polygon that is in it. The parts of a concave one stay joined
    /// along the edge, by strips that have no area.
    #[inline]
    pub(super) fn clip(self, corners: &[Vec2], inside: &mut Vec<Vec2>) {
        inside.clear();
        let Some(mut from) = corners.last().copied() else {
            return;
        };
        let mut from_depth = self.depth(from);
        for &to in corners {
            let to_depth = self.depth(to);
            if (from_depth > 0.0) != (to_depth > 0.0) {
                inside.push(from + (to - from) * (from_depth / (from_depth - to_depth)));
            }
            if to_depth > 0.0 {
                inside.push(to);
            }
            (from, from_depth) = (to, to_depth);
        }
    }
}

/// Sets `corners` to a shape's outline, with each corner put where `place` says. Only that of a polygon
/// may be concave or clockwise. A chain has none.
#[inline]
pub(super) fn trace(shape: &Shape, place: impl Fn(Vec2) -> Vec2, corners: &mut Vec<Vec2>) {
    corners.clear();
    match shape {
        Shape::Circle { radius } => {
            corners.extend(UNIT_CIRCLE.iter().map(|unit| place(*unit * *radius)));
        }
        Shape::Rect { size } => {
            let Vec2 { x, y } = *size / 2.0;
            corners.extend([vec2(x, y), vec2(-x, y), vec2(-x, -y), vec2(x, -y)].map(place));
        }
        Shape::Capsule { height, radius } => {
            let end = |unit: &Vec2| vec2(0.0, (height / 2.0).copysign(unit.y));
            corners.extend((UNIT_CIRCLE.iter()).map(|unit| place(end(unit) + *unit * *radius)));
        }
        Shape::Polygon { points } => corners.extend(points.iter().copied().map(place)),
        Shape::Chain { .. } => {}
    }
}
