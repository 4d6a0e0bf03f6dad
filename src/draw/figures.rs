//! Shapes and sprites as primitives in pixels.

use std::time::Duration;

use glam::Mat2;

use super::basis::Basis;
use super::stretches;
use crate::graphics::{CHAIN_RADIUS, Color, Sampling, Sprite};
use crate::math::{Affine2, Shape, Vec2, vec2};
use crate::raster::draw_list::Primitive;

/// In pixels, so that a chain never vanishes.
const LEAST_CHAIN_RADIUS: f32 = 0.75;

pub(super) fn sooner(a: Option<Duration>, b: Option<Duration>) -> Option<Duration> {
    a.into_iter().chain(b).min()
}

/// The corners of a box of `size` around the origin, counter-clockwise where y points up.
pub(super) fn corners(size: Vec2) -> [Vec2; 4] {
    let (corner, mirrored) = (size / 2.0, size * vec2(-0.5, 0.5));
    [corner, mirrored, -corner, -mirrored]
}

#[inline]
pub(super) fn shape(
    shape: &Shape,
    basis: &Basis,
    color: Color,
    emit: &mut impl FnMut(Primitive, Color),
) {
    let (center, scale) = (basis.origin, basis.scale);
    let primitive = match shape {
        Shape::Circle { radius } => Primitive::Circle {
            center,
            radius: radius * scale,
        },
        Shape::Rect { size } => Primitive::Rect {
            center,
            half_size: *size * (scale / 2.0),
            axis: basis.x,
        },
        Shape::Capsule { height, radius } => Primitive::Capsule {
            a: basis.apply(vec2(0.0, -height / 2.0)),
            b: basis.apply(vec2(0.0, height / 2.0)),
            radius: radius * scale,
        },
        Shape::Polygon { points } => Primitive::Polygon {
            points: points.clone(),
            to_screen: Affine2::from_cols(basis.x * scale, basis.y * scale, center),
        },
        Shape::Chain { points } => return chain(points, basis, color, emit),
    };
    emit(primitive, color);
}

#[inline(never)]
fn chain(points: &[Vec2], basis: &Basis, color: Color, emit: &mut impl FnMut(Primitive, Color)) {
    let radius = chain_radius(basis);
    for stretch in stretches::near_surface(points, basis, radius + 1.0) {
        for ends in stretch.windows(2) {
            let (a, b) = (basis.apply(ends[0]), basis.apply(ends[1]));
            emit(Primitive::Capsule { a, b, radius }, color);
        }
    }
}

/// In pixels.
pub(super) fn chain_radius(basis: &Basis) -> f32 {
    (CHAIN_RADIUS * basis.scale).max(LEAST_CHAIN_RADIUS)
}

/// Returns how long it is until its animation changes.
pub(super) fn sprite(
    sprite: &Sprite,
    basis: &Basis,
    age: Duration,
    emit: &mut impl FnMut(Primitive, Color),
) -> Option<Duration> {
    let (cel, next_change) = sprite.cel_at(age);
    let picture = cel.latest();
    // The pieces of a nine-slice meet without a hairline only if their edges are hard.
    let smooth_edges = sprite.sampling != Sampling::Nearest && sprite.border.is_none();
    // An image's rows run down the screen, whichever way the space's y does.
    let axes = Mat2::from_cols(basis.x, basis.x.perp());
    sprite.for_each_piece(cel, &picture, |(region, place)| {
        let pixels = place.size() * basis.scale;
        let sampling = sprite.sampling.at_scale(pixels / region.size());
        let (region, image) = match picture.image.reduced(region, pixels) {
            Some(smaller) => (smaller.whole(), smaller),
            None => (region, picture.image.clone()),
        };
        let texels = region.size();
        let step = pixels / texels * sprite.flips();
        let (across, down) = (axes.x_axis * step.x, axes.y_axis * step.y);
        let center = basis.origin + axes * (place.center() * sprite.flips() * basis.scale);
        let corner = center - (across * texels.x + down * texels.y) / 2.0;
        let primitive = Primitive::Image {
            image,
            region,
            to_screen: Affine2::from_cols(across, down, corner),
            sampling,
            smooth_edges,
        };
        emit(primitive, sprite.tint);
    });
    next_change
}
