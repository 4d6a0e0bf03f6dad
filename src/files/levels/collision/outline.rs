//! An object's shape in pixels, and the collider that it becomes under a transform.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crate::math::polygon::bounding_box;
use crate::math::{Affine2, Rect, Shape, Vec2, polygon, vec2};
use crate::model::Collider;

/// The sides of a polygon that stands for an ellipse.
const ROUND_SIDES: u8 = 24;

/// A shape in its object's own pixels. The first three fill a box from the origin.
#[derive(Clone, Debug)]
pub(crate) enum Outline {
    Rect(Vec2),
    Ellipse(Vec2),
    Capsule(Vec2),
    Polygon(Vec<Vec2>),
    Polyline(Vec<Vec2>),
    Point,
}

impl Outline {
    pub(crate) fn bounds(&self) -> Rect {
        match self {
            Self::Rect(size) | Self::Ellipse(size) | Self::Capsule(size) => {
                Rect::new(Vec2::ZERO, *size)
            }
            Self::Polygon(points) | Self::Polyline(points) => bounding_box(points.iter().copied()),
            Self::Point => Rect::default(),
        }
    }

    /// Also a shape of no size, which a stray click in Tiled leaves.
    pub(crate) fn is_point(&self) -> bool {
        self.bounds().size() == Vec2::ZERO
    }

    /// The corners of a polygon or a polyline, as they were drawn.
    pub(crate) fn drawn_points(&self) -> &[Vec2] {
        match self {
            Self::Polygon(points) | Self::Polyline(points) => points,
            _ => &[],
        }
    }

    /// Its corners under `transform`, with curves cut into straight pieces.
    pub(crate) fn corners(&self, transform: Affine2) -> Vec<Vec2> {
        let bounds = self.bounds();
        let (center, half) = (bounds.center(), bounds.size() / 2.0);
        // Offset by half a side, so that each direction points to one quarter of a capsule.
        let directions = (0..ROUND_SIDES)
            .map(|side| Vec2::from_angle((f32::from(side) + 0.5) * TAU / f32::from(ROUND_SIDES)));
        let corners = match self {
            Self::Rect(size) => vec![Vec2::ZERO, vec2(size.x, 0.0), *size, vec2(0.0, size.y)],
            Self::Ellipse(_) => directions.map(|unit| center + unit * half).collect(),
            Self::Capsule(_) => {
                let radius = half.min_element();
                let corner = |unit: Vec2| center + unit.signum() * (half - radius) + unit * radius;
                directions.map(corner).collect()
            }
            Self::Polygon(points) | Self::Polyline(points) => points.clone(),
            Self::Point => vec![Vec2::ZERO],
        };
        let corners = corners.into_iter();
        corners
            .map(|corner| transform.transform_point2(corner))
            .collect()
    }

    /// A line that follows it, and returns to its start if it is closed.
    pub(crate) fn path(&self, transform: Affine2) -> Vec<Vec2> {
        let mut path = self.corners(transform);
        if !matches!(self, Self::Polyline(_) | Self::Point) {
            path.extend(path.first().copied());
        }
        path
    }

    /// The upright rectangle that it is under `transform`, if it is one.
    pub(crate) fn upright_rect(&self, transform: Affine2) -> Option<Rect> {
        if !matches!(self, Self::Rect(_) | Self::Polygon(_)) {
            return None;
        }
        let corners = polygon::distinct_corners(&self.corners(transform));
        let is_upright = polygon::edges(&corners).all(|(a, b)| a.x == b.x || a.y == b.y);
        let has_area = polygon::signed_area(&corners) != 0.0;
        (corners.len() == 4 && is_upright && has_area).then(|| bounding_box(corners))
    }

    /// Its collider, which may still be invalid. `to_body` takes its pixels to the body's metres.
    ///
    /// A rectangle, circle or capsule that the transform skews or stretches out of shape becomes a
    /// polygon.
    pub(crate) fn collider(&self, to_body: Affine2) -> Collider {
        let (across, down) = (to_body.x_axis, to_body.y_axis);
        let bounds = self.bounds();
        let size = bounds.size() * vec2(across.length(), down.length());
        let is_close = |a: f32, b: f32| (a - b).abs() <= 1e-3 * a.max(b);
        let is_right_angled = across.dot(down).abs() <= 1e-4 * across.length() * down.length();
        let is_uniform_scale = is_right_angled && is_close(across.length(), down.length());
        let is_round = is_right_angled && is_close(size.x, size.y);

        let center = to_body.transform_point2(bounds.center());
        let placed = |shape: Shape, turn: f32| {
            // These shapes are the same after half a turn, and a flip should leave an exact zero.
            let angle = if across.y == 0.0 {
                0.0
            } else {
                across.to_angle() % PI
            };
            Collider::new(shape)
                .at(center.x, center.y)
                .angle(angle + turn)
        };
        match self {
            Self::Rect(_) if is_right_angled => placed(Shape::rect(size.x, size.y), 0.0),
            Self::Ellipse(_) if is_round => placed(Shape::circle(size.x / 2.0), 0.0),
            Self::Capsule(_) if is_round && is_uniform_scale => {
                placed(Shape::circle(size.x / 2.0), 0.0)
            }
            Self::Capsule(_) if is_uniform_scale => {
                let (short, long) = (size.min_element(), size.max_element());
                let turn = if size.x > size.y { FRAC_PI_2 } else { 0.0 };
                placed(Shape::capsule(long - short, short / 2.0), turn)
            }
            Self::Polyline(_) => Shape::chain(self.corners(to_body)).into(),
            _ => Shape::polygon(self.corners(to_body)).into(),
        }
    }
}

/// From the own pixels of an object at `position`, turned clockwise, to those of its layer.
pub(crate) fn placement(position: Vec2, degrees: f32) -> Affine2 {
    let axis = unit_vector(degrees);
    Affine2::from_cols(axis, axis.perp(), position)
}

/// The unit vector at `degrees`, exact at the quarters so that turned tiles still meet.
fn unit_vector(degrees: f32) -> Vec2 {
    match degrees.rem_euclid(360.0) {
        0.0 => Vec2::X,
        90.0 => Vec2::Y,
        180.0 => Vec2::NEG_X,
        270.0 => Vec2::NEG_Y,
        other => Vec2::from_angle(other.to_radians()),
    }
}
