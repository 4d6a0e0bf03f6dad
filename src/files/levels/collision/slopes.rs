//! Covers each slope of several tiles with a skin: one thin collider along its whole length.
//!
//! The corners of the square tiles under a slope lie in its surface, and a sliding box would hit
//! their upright sides. The skin keeps it just clear of them.

use glam::{I64Vec2, IVec2};

use crate::math::{Shape, Vec2};
use crate::model::Collider;

/// In metres. The physics acts on contacts up to 0.02 apart, and a resting body sinks by 0.005.
const THICKNESS: f32 = 0.03;
/// The length over which a skin thins out at each end, in metres.
const TAPER: f32 = 0.5;

/// An edge of a polygon in whole units with y down, going clockwise as the map is seen.
pub(super) type Edge = [IVec2; 2];

/// A skin for each run of sloping edges that continue one another.
pub(super) fn skins(edges: &[Edge], to_meters: Vec2) -> Vec<Collider> {
    let mut sloping: Vec<Edge> = edges.to_vec();
    sloping.retain(|[start, end]| start.cmpne(*end).all());
    // By the line that an edge lies on, and then along it, so that a slope's edges are adjacent.
    sloping.sort_by_cached_key(|edge| {
        let [start, end] = edge.map(|point| point.as_i64vec2());
        let step = direction(*edge);
        let line = (step.x, step.y, step.perp_dot(start));
        (line, step.dot(start), step.dot(end))
    });
    sloping.dedup();
    let runs = sloping.chunk_by(|a, b| a[1] == b[0] && direction(*a) == direction(*b));
    let slopes = runs.filter(|run| run.len() > 1);
    slopes
        .filter_map(|run| skin([run[0][0], run[run.len() - 1][1]], to_meters))
        .collect()
}

/// `None` if the slope is too short for one.
fn skin([start, end]: Edge, to_meters: Vec2) -> Option<Collider> {
    let span = (end - start).as_vec2() * to_meters;
    let along = span.normalize() * TAPER.min(span.length() / 4.0);
    let out = along.perp() * (THICKNESS / TAPER);
    let shape = Shape::polygon([Vec2::ZERO, along + out, span - along + out, span]);
    shape.validate().ok()?;
    let origin = start.as_vec2() * to_meters;
    Some(Collider::new(shape).at(origin.x, origin.y))
}

/// The shortest whole step along `edge`.
fn direction([start, end]: Edge) -> I64Vec2 {
    let step = (end - start).as_i64vec2();
    let (mut divisor, mut rest) = (step.x.abs(), step.y.abs());
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    step / divisor
}
