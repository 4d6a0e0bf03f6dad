//! Gives a shape the colours of a fill.

use glam::{DAffine2, DMat2, DVec2};

use super::basis::{Basis, Space};
use crate::graphics::{Color, Fill, Paint};
use crate::math::{Pose, vec2};
use crate::raster::draw_list::{Colors, Item, Pool, Primitive, Shader};

/// Where the coordinates of anchored fills lie on the surface.
#[derive(Clone, Copy, Debug)]
pub(super) struct FillAnchor {
    /// The coordinates that the space has now.
    basis: Basis,
    /// Where its origin is in the coordinates that it began with.
    shift: DVec2,
}

impl FillAnchor {
    /// `world_origin` is the sum of all shifts of the world's origin.
    pub(super) fn new(space: &Space, world_origin: DVec2) -> Self {
        Self {
            basis: space.basis(Pose::default().into()),
            shift: match space {
                Space::World(_) => world_origin,
                Space::Screen { .. } => DVec2::ZERO,
            },
        }
    }
}

/// `basis` is the shape's own.
pub(super) fn item(
    shape: Primitive,
    fill: &Fill,
    basis: &Basis,
    anchor: &FillAnchor,
    pool: &mut Pool,
) -> Item {
    if fill.validate().is_err() {
        return Item::new(Primitive::Nothing, Color::TRANSPARENT);
    }
    let (basis, shift) = if fill.anchored {
        (&anchor.basis, anchor.shift)
    } else {
        (basis, DVec2::ZERO)
    };
    // Each paint has a unit square: its corner and its two sides, in the fill's coordinates.
    let (colors, corner, sides) = match &fill.paint {
        Paint::Color(color) => return Item::new(shape, *color),
        Paint::Linear { from, to, stops } => {
            let along = to.as_dvec2() - from.as_dvec2();
            let sides = DMat2::from_cols(along, along.perp());
            (Colors::Linear(stops.clone()), from.as_dvec2(), sides)
        }
        Paint::Radial {
            center,
            radius,
            stops,
        } => {
            let sides = DMat2::from_diagonal(DVec2::splat(f64::from(*radius)));
            (Colors::Radial(stops.clone()), center.as_dvec2(), sides)
        }
        Paint::Image {
            image,
            size,
            sampling,
        } => {
            let replacement = image.replacement();
            let image = replacement.as_ref().unwrap_or(image);
            let (pixels, region) = (*size * basis.scale, image.whole());
            let sampling = sampling.at_scale(pixels / region.size());
            let reduced = image.reduced(region, pixels);
            let image = reduced.as_ref().unwrap_or(image).wrapped().clone();
            // An image's rows run down the screen, whichever way the space's y does.
            let down = basis.x.perp_dot(basis.y).signum();
            let sides = DMat2::from_diagonal((*size * vec2(1.0, down)).as_dvec2());
            (Colors::Pattern(image, sampling), DVec2::ZERO, sides)
        }
    };
    let axes = DMat2::from_cols(basis.x.as_dvec2(), basis.y.as_dvec2()) * f64::from(basis.scale);
    let to_screen = DAffine2::from_mat2_translation(axes, basis.origin.as_dvec2())
        * DAffine2::from_mat2_translation(sides, corner - shift);
    let to_paint = to_screen.inverse();
    Item::new(
        pool.shaded(shape, Shader { colors, to_paint }),
        Color::WHITE,
    )
}
