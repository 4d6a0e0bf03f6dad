//! Whether a shape covers all of an extent, or none of it. Most tiles of a large shape are one or the
//! other, and then need no coverage.

use glam::DVec2;

use super::extent::Extent;
use super::item::Primitive;
use crate::math::{Affine2, Rect, Vec2};

/// Smoothing reaches less far from an edge than this many pixels.
const MARGIN: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Overlap {
    None,
    /// Also the answer when it is not sure.
    Part,
    Whole,
}

/// An extent with its margin.
#[derive(Clone, Copy)]
struct Area {
    center: DVec2,
    half_size: DVec2,
}

pub(super) fn of(shape: &Primitive, extent: Extent) -> Overlap {
    let area = Area {
        center: extent.origin + extent.size() / 2.0,
        half_size: extent.size() / 2.0 + MARGIN,
    };
    match *shape {
        Primitive::Circle { center, radius } => area.of_capsule(center, center, radius),
        Primitive::Capsule { a, b, radius } => area.of_capsule(a, b, radius),
        Primitive::Rect {
            center,
            half_size,
            axis,
        } => {
            let (offset, axis) = (area.center - center.as_dvec2(), axis.as_dvec2());
            let farthest = |axis: DVec2| axis.dot(offset).abs() + axis.abs().dot(area.half_size);
            let farthest = DVec2::new(farthest(axis), farthest(axis.perp()));
            whole_if(farthest.cmple(half_size.abs().as_dvec2()).all())
        }
        Primitive::Image {
            region, to_screen, ..
        } => {
            let to_texels = to_screen.as_daffine2().inverse();
            let size = DVec2::new(region.width.into(), region.height.into());
            let texels = area.corners().map(|it| to_texels.transform_point2(it));
            let is_inside = |texel: &DVec2| texel.min(size - *texel).cmpge(DVec2::ZERO).all();
            whole_if(texels.iter().all(is_inside))
        }
        Primitive::Polygon {
            ref points,
            to_screen,
        } => match area.winding(points, to_screen) {
            Some(0) => Overlap::None,
            Some(_) => Overlap::Whole,
            None => Overlap::Part,
        },
        Primitive::RoundedBox(shape) => whole_if(shape.contains(area.center, area.half_size)),
        Primitive::Path(ref path) => {
            let near = Rect::centered(area.center.as_vec2(), 2.0 * area.half_size.as_vec2());
            let contours = path.contours_near(near);
            let winding = contours.map(|points| area.winding(points, Affine2::IDENTITY));
            match winding.sum::<Option<i32>>() {
                Some(0) => Overlap::None,
                Some(..0) if path.has_holes() => Overlap::None,
                Some(_) => Overlap::Whole,
                None => Overlap::Part,
            }
        }
        _ => Overlap::Part,
    }
}

fn whole_if(is_covered: bool) -> Overlap {
    if is_covered {
        Overlap::Whole
    } else {
        Overlap::Part
    }
}

impl Area {
    fn corners(self) -> [DVec2; 4] {
        let mirrored = self.half_size * DVec2::new(-1.0, 1.0);
        [self.half_size, mirrored, -self.half_size, -mirrored].map(|it| self.center + it)
    }

    fn of_capsule(self, a: Vec2, b: Vec2, radius: f32) -> Overlap {
        let (a, along) = (a.as_dvec2(), b.as_dvec2() - a.as_dvec2());
        let per_length = along.length_squared().max(f64::MIN_POSITIVE).recip();
        let is_inside = |corner: &DVec2| {
            let share = (along.dot(corner - a) * per_length).clamp(0.0, 1.0);
            corner.distance_squared(a + along * share) <= f64::from(radius).powi(2)
        };
        whole_if(self.corners().iter().all(is_inside))
    }

    /// How often a contour winds around it, clockwise on the screen. `None` if it crosses it.
    fn winding(self, points: &[Vec2], to_screen: Affine2) -> Option<i32> {
        let mut to_area = to_screen.as_daffine2();
        to_area.translation -= self.center;
        let mut from = to_area.transform_point2(points.last()?.as_dvec2());
        let mut winding = 0;
        for point in points {
            let to = to_area.transform_point2(point.as_dvec2());
            let (min, max) = (from.min(to), from.max(to));
            if min.x < self.half_size.x && max.x > -self.half_size.x {
                // How far the centre lies from the side's line, times the side's length.
                let (along, sideways) = (to - from, from.perp_dot(to));
                let is_level = min.y < self.half_size.y && max.y > -self.half_size.y;
                if is_level && sideways.abs() <= along.perp().abs().dot(self.half_size) {
                    return None;
                }
                // Count the sides that pass above the centre.
                winding += i32::from(from.x <= 0.0 && to.x > 0.0 && sideways > 0.0);
                winding -= i32::from(to.x <= 0.0 && from.x > 0.0 && sideways < 0.0);
            }
            from = to;
        }
        Some(winding)
    }
}
