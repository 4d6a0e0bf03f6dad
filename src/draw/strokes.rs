//! Outlines, polylines, arcs and rounded rectangles, each as one primitive.

use std::f32::consts::TAU;
use std::ops::Range;

use super::basis::Basis;
use super::{figures, stretches};
use crate::graphics::{LineJoin, Stroke};
use crate::math::{Shape, Vec2, vec2};
use crate::raster::draw_list::{LEAST_RING_RADIUS, Pool, Primitive, RoundedBox};

pub(super) fn outline(shape: &Shape, basis: &Basis, stroke: &Stroke, pool: &mut Pool) -> Primitive {
    match shape {
        Shape::Circle { radius } => arc(*radius, 0.0..TAU, basis, stroke, pool),
        Shape::Rect { size } => {
            if let Some(upright) = upright_frame(*size, basis, stroke) {
                return upright;
            }
            polyline(&figures::corners(*size), true, basis, stroke, pool)
        }
        Shape::Capsule { height, radius } => {
            let size = vec2(0.0, height.abs()) + 2.0 * radius;
            rounded_outline(size, *radius, basis, stroke, pool)
        }
        Shape::Polygon { points } => polyline(points, true, basis, stroke, pool),
        Shape::Chain { points } => polyline(points, false, basis, stroke, pool),
    }
}

pub(super) fn polyline(
    points: &[Vec2],
    closed: bool,
    basis: &Basis,
    stroke: &Stroke,
    pool: &mut Pool,
) -> Primitive {
    let Some(stroke) = in_pixels(stroke, basis) else {
        return Primitive::Nothing;
    };
    let place = |point: &Vec2| basis.apply(*point);
    pool.path(|tracer| {
        if closed {
            return tracer.polyline(points.iter().map(place), true, &stroke);
        }
        for stretch in stretches::near_surface(points, basis, stroke.reach() + 1.0) {
            tracer.polyline(stretch.iter().map(place), false, &stroke);
        }
    })
}

/// Around the origin of `basis`.
pub(super) fn arc(
    radius: f32,
    angles: Range<f32>,
    basis: &Basis,
    stroke: &Stroke,
    pool: &mut Pool,
) -> Primitive {
    let (center, radius) = (basis.origin, radius * basis.scale);
    let sweep = angles.end - angles.start;
    let Some(stroke) = in_pixels(stroke, basis).filter(|_| radius > 0.0 && sweep.is_finite())
    else {
        return Primitive::Nothing;
    };
    let (inner, outer) = (radius - stroke.width / 2.0, radius + stroke.width / 2.0);
    if sweep.abs() >= TAU && inner >= LEAST_RING_RADIUS {
        return Primitive::Ring {
            center,
            inner,
            outer,
        };
    }
    // It is traced from whichever end makes it turn from the screen's x towards its y.
    let start = if (sweep > 0.0) == (basis.x.perp_dot(basis.y) > 0.0) {
        Vec2::from_angle(angles.start)
    } else {
        Vec2::from_angle(angles.end)
    };
    let start = basis.x * start.x + basis.y * start.y;
    pool.path(|tracer| tracer.arc(center, radius, start, sweep.abs().min(TAU), &stroke))
}

/// Centred on the origin of `basis`.
pub(super) fn rounded_rect(size: Vec2, radius: f32, basis: &Basis, pool: &mut Pool) -> Primitive {
    let Some((half_size, radius)) = box_in_pixels(size, radius, basis) else {
        return Primitive::Nothing;
    };
    upright(basis, half_size, radius, None).unwrap_or_else(|| {
        pool.path(|tracer| tracer.rounded_box((basis.origin, basis.x), half_size, radius, false))
    })
}

/// The outline of a [`rounded_rect`].
pub(super) fn rounded_outline(
    size: Vec2,
    radius: f32,
    basis: &Basis,
    stroke: &Stroke,
    pool: &mut Pool,
) -> Primitive {
    let (Some((half_size, radius)), Some(pen)) =
        (box_in_pixels(size, radius, basis), in_pixels(stroke, basis))
    else {
        return Primitive::Nothing;
    };
    if radius == 0.0 {
        return outline(&Shape::rect(size.x, size.y), basis, stroke, pool);
    }
    let (place, half) = ((basis.origin, basis.x), pen.width / 2.0);
    if let Some(upright) = upright(basis, half_size + half, radius + half, Some(pen.width)) {
        return upright;
    }
    pool.path(|tracer| {
        tracer.rounded_box(place, half_size + half, radius + half, false);
        tracer.rounded_box(place, half_size - half, radius - half, true);
    })
}

/// The outline of a box with sharp corners, if that has a closed form.
fn upright_frame(size: Vec2, basis: &Basis, stroke: &Stroke) -> Option<Primitive> {
    let ((half_size, _), pen) = (box_in_pixels(size, 0.0, basis)?, in_pixels(stroke, basis)?);
    let radius = match pen.join {
        LineJoin::Round => pen.width / 2.0,
        LineJoin::Miter => 0.0,
        LineJoin::Bevel => return None,
    };
    upright(basis, half_size + pen.width / 2.0, radius, Some(pen.width))
}

/// A rounded box of so many pixels, or the `border` inside its edge, if that has a closed form.
fn upright(basis: &Basis, half_size: Vec2, radius: f32, border: Option<f32>) -> Option<Primitive> {
    let shape = RoundedBox::new(basis.origin, half_size, radius, border);
    shape
        .filter(|_| basis.x.y == 0.0)
        .map(Primitive::RoundedBox)
}

/// `None` if it cannot be drawn.
fn in_pixels(stroke: &Stroke, basis: &Basis) -> Option<Stroke> {
    let width = stroke.width * basis.scale;
    (width > 0.0 && width.is_finite()).then_some(Stroke { width, ..*stroke })
}

/// Its half size, and a radius that fits in it. `None` if it cannot be drawn.
fn box_in_pixels(size: Vec2, radius: f32, basis: &Basis) -> Option<(Vec2, f32)> {
    let half_size = size * (basis.scale / 2.0);
    let is_valid = half_size.is_finite() && half_size.min_element() >= 0.0 && !radius.is_nan();
    is_valid.then(|| {
        let radius = (radius * basis.scale).clamp(0.0, half_size.min_element());
        (half_size, radius)
    })
}
