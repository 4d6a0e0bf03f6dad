//! Finds the parts of a long line that are near the surface, so that the rest costs only a glance.

use super::basis::Basis;
use crate::math::polygon::bounding_box;
use crate::math::{Rect, Vec2};

/// A line is judged this many links at a time, and a shorter one not at all.
pub(super) const RUN: usize = 64;

/// The stretches of a line that may come within `margin` pixels of the surface. Each begins and
/// ends farther away than that, or at an end of the line.
pub(super) fn near_surface<'a>(
    points: &'a [Vec2],
    basis: &Basis,
    margin: f32,
) -> impl Iterator<Item = &'a [Vec2]> {
    let links = points.len().saturating_sub(1);
    let view = (links > RUN).then(|| view(basis, margin));
    let is_near = move |start: &usize| {
        view.is_none_or(|view| may_cross(&points[*start..=links.min(start + RUN)], view))
    };
    let mut starts = (0..links.max(1)).step_by(RUN);
    std::iter::from_fn(move || {
        let first = starts.find(is_near)?;
        let last = starts.find(|start| !is_near(start)).unwrap_or(links);
        points.get(first..=last)
    })
}

/// A box around the surface, in the coordinates of `basis`.
fn view(basis: &Basis, margin: f32) -> Rect {
    let corner = |share: Vec2| {
        let pixel = (basis.surface + 2.0 * margin) * share - margin - basis.origin;
        Vec2::new(pixel.dot(basis.x), pixel.dot(basis.y)) / basis.scale
    };
    let view = bounding_box([Vec2::ZERO, Vec2::ONE, Vec2::X, Vec2::Y].map(corner));
    // Far from the line's origin, rounding moves a point by more than the margin.
    let rounding = 8.0 * f32::EPSILON * view.min.abs().max(view.max.abs()).max_element();
    view.grown(rounding)
}

/// False only if all the points lie beyond one side. It has no branches, so that it vectorises.
fn may_cross(points: &[Vec2], Rect { min, max }: Rect) -> bool {
    let mut beyond = [u32::MAX; 4];
    for point in points {
        beyond[0] &= u32::from(point.x < min.x);
        beyond[1] &= u32::from(point.y < min.y);
        beyond[2] &= u32::from(point.x > max.x);
        beyond[3] &= u32::from(point.y > max.y);
    }
    beyond == [0; 4]
}
