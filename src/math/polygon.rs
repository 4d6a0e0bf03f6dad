//! Geometry of outlines and chains.

use glam::DVec2;

use super::{Rect, Vec2, check};
use crate::error::{Error, Result};

/// Bounds the test for crossing sides, whose cost is quadratic.
const MAX_POLYGON_POINTS: usize = 1024;
const MAX_CHAIN_POINTS: usize = 100_000;

/// Each edge of a closed outline.
pub(crate) fn edges(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> + Clone + '_ {
    let next = points.iter().cycle().skip(1);
    points.iter().copied().zip(next.copied())
}

/// Positive for a counter-clockwise outline.
pub(crate) fn signed_area(points: &[Vec2]) -> f64 {
    let twice: f64 = edges(points)
        .map(|(a, b)| a.as_dvec2().perp_dot(b.as_dvec2()))
        .sum();
    twice / 2.0
}

pub(crate) fn contains(points: &[Vec2], point: Vec2) -> bool {
    let crossings = edges(points).filter(|(a, b)| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    });
    crossings.count() % 2 == 1
}

pub(crate) fn distance_to_segment(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    let along = (point - a).dot(b - a) / a.distance_squared(b).max(f32::MIN_POSITIVE);
    point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
}

pub(crate) fn validate_chain(points: &[Vec2]) -> Result<()> {
    check::within("chain point count", points.len(), 2..=MAX_CHAIN_POINTS)?;
    for point in points {
        check::vector("chain point", *point)?;
    }
    if points.iter().all(|point| too_close(*point, points[0])) {
        return Err(Error::invalid("chain", "is degenerate: it has no length"));
    }
    Ok(())
}

pub(crate) fn validate_outline(points: &[Vec2]) -> Result<()> {
    check::within("polygon point count", points.len(), 3..=MAX_POLYGON_POINTS)?;
    for point in points {
        check::vector("polygon point", *point)?;
    }
    let corners = distinct_corners(points);
    let sides: Vec<(Vec2, Vec2)> = edges(&corners).collect();
    let perimeter: f32 = sides.iter().map(|(a, b)| a.distance(*b)).sum();
    let least_area = f64::from(perimeter * check::MIN_POSITIVE / 4.0);
    let flat = || Error::invalid("polygon", "is degenerate: it encloses no area");
    // A bow tie's two halves cancel, so its area alone would call it flat.
    let spread: f64 = sides
        .iter()
        .map(|(a, b)| turn(corners[0], *a, *b).abs() / 2.0)
        .sum();
    if spread <= least_area {
        return Err(flat());
    }
    for (index, first) in sides.iter().enumerate() {
        // Neighbours share a corner, and the last side is the first one's neighbour.
        let end = sides.len() - usize::from(index == 0);
        let mut others = sides[..end].iter().skip(index + 2);
        if let Some(second) = others.find(|second| segments_meet(*first, **second)) {
            return Err(Error::invalid(
                "polygon",
                format!(
                    "crosses itself: the edge from {} to {} meets the edge from {} to {}",
                    first.0, first.1, second.0, second.1
                ),
            ));
        }
    }
    if signed_area(&corners).abs() <= least_area {
        return Err(flat());
    }
    Ok(())
}

/// The outline without repeated points, such as a first point that is typed again to close it.
pub(crate) fn distinct_corners(points: &[Vec2]) -> Vec<Vec2> {
    let mut corners = points.to_vec();
    corners.dedup_by(|a, b| too_close(*a, *b));
    while corners.len() > 1 && too_close(corners[0], corners[corners.len() - 1]) {
        corners.pop();
    }
    corners
}

pub(crate) fn bounding_box(points: impl IntoIterator<Item = Vec2>) -> Rect {
    let dots = points.into_iter().map(|point| Rect::new(point, point));
    dots.reduce(Rect::union).unwrap_or_default()
}

pub(crate) fn too_close(a: Vec2, b: Vec2) -> bool {
    a.distance(b) < check::MIN_POSITIVE
}

/// Positive where `a`, `b`, `c` turn left.
pub(crate) fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let [a, b, c]: [DVec2; 3] = [a, b, c].map(|point| point.as_dvec2());
    (b - a).perp_dot(c - a)
}

fn segments_meet((a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)) -> bool {
    let boxes_meet = Rect::new(a, b).meets(Rect::new(c, d));
    boxes_meet && turn(a, b, c) * turn(a, b, d) <= 0.0 && turn(c, d, a) * turn(c, d, b) <= 0.0
}
