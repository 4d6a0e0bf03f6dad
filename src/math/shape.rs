//! The shapes that collide and are drawn.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Vec2, check, polygon, vec2};
use crate::error::Result;
use crate::memory::Census;

/// A shape around the origin. It is checked when a body is spawned with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// A disc.
    #[non_exhaustive]
    Circle {
        /// Its radius.
        radius: f32,
    },
    /// A rectangle.
    #[non_exhaustive]
    Rect {
        /// Its whole width and height.
        size: Vec2,
    },
    /// An upright rectangle with round ends.
    #[non_exhaustive]
    Capsule {
        /// The distance between the centres of the ends.
        height: f32,
        /// The radius of the ends.
        radius: f32,
    },
    /// A filled outline that does not cross itself.
    #[non_exhaustive]
    Polygon {
        /// Its corners, in either winding.
        points: Arc<[Vec2]>,
    },
    /// An open line that is solid on both sides.
    #[non_exhaustive]
    Chain {
        /// Its corners.
        points: Arc<[Vec2]>,
    },
}

impl Shape {
    /// A disc.
    pub fn circle(radius: f32) -> Self {
        Self::Circle { radius }
    }

    /// A rectangle of this whole width and height.
    pub fn rect(width: f32, height: f32) -> Self {
        let size = vec2(width, height);
        Self::Rect { size }
    }

    /// An upright capsule; `height` lies between the centres of its round ends.
    pub fn capsule(height: f32, radius: f32) -> Self {
        Self::Capsule { height, radius }
    }

    /// A filled outline in either winding. It may be concave, but must not cross itself.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        let points = points.into_iter().collect();
        Self::Polygon { points }
    }

    /// An open line through `points`, solid on both sides. It is drawn 5 cm thick.
    pub fn chain(points: impl IntoIterator<Item = Vec2>) -> Self {
        let points = points.into_iter().collect();
        Self::Chain { points }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        match self {
            Self::Circle { radius } => check::positive("circle radius", *radius).map(drop),
            Self::Rect { size } => {
                check::positive("rect width", size.x)?;
                check::positive("rect height", size.y).map(drop)
            }
            Self::Capsule { height, radius } => {
                check::positive("capsule height", *height)?;
                check::positive("capsule radius", *radius).map(drop)
            }
            Self::Polygon { points } => polygon::validate_outline(points),
            Self::Chain { points } => polygon::validate_chain(points),
        }
    }

    /// The distance from the origin to its farthest point.
    pub(crate) fn reach(&self) -> f32 {
        match self {
            Self::Circle { radius } => *radius,
            Self::Rect { size } => size.length() / 2.0,
            Self::Capsule { height, radius } => height / 2.0 + radius,
            Self::Polygon { points } | Self::Chain { points } => {
                let squares = points.iter().map(|point| point.length_squared());
                squares.fold(0.0, f32::max).sqrt()
            }
        }
    }

    /// How far `point` is from its outline, on either side.
    pub(crate) fn distance_to_edge(&self, point: Vec2) -> f32 {
        let distance = |(a, b): (Vec2, Vec2)| polygon::distance_to_segment(point, a, b);
        match self {
            Self::Circle { radius } => (point.length() - radius).abs(),
            Self::Rect { size } => {
                let beyond = point.abs() - *size / 2.0;
                beyond.max(Vec2::ZERO).length() - beyond.max_element().min(0.0)
            }
            Self::Capsule { height, radius } => {
                let end = vec2(0.0, height / 2.0);
                (distance((-end, end)) - radius).abs()
            }
            Self::Polygon { points } => {
                (polygon::edges(points).map(distance)).fold(f32::INFINITY, f32::min)
            }
            Self::Chain { points } => (points.windows(2))
                .map(|ends| distance((ends[0], ends[1])))
                .fold(f32::INFINITY, f32::min),
        }
    }

    /// Whether it covers `point`. A chain covers what lies within `chain_radius` of it.
    pub(crate) fn covers(&self, point: Vec2, chain_radius: f32) -> bool {
        match self {
            Self::Circle { radius } => point.length() <= *radius,
            Self::Rect { size } => point.abs().cmple(*size / 2.0).all(),
            Self::Capsule { height, radius } => {
                let end = vec2(0.0, height / 2.0);
                polygon::distance_to_segment(point, -end, end) <= *radius
            }
            Self::Polygon { points } => polygon::contains(points, point),
            Self::Chain { .. } => self.distance_to_edge(point) <= chain_radius,
        }
    }

    /// The corners of a polygon or a chain, which its clones share.
    pub(crate) fn shared_points(&self) -> Option<&Arc<[Vec2]>> {
        match self {
            Self::Polygon { points } | Self::Chain { points } => Some(points),
            Self::Circle { .. } | Self::Rect { .. } | Self::Capsule { .. } => None,
        }
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        if let Some(points) = self.shared_points() {
            census.add(points);
        }
    }
}
