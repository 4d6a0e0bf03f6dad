//! The area of a figure, and its first and second moments about the origin.

use std::f32::consts::PI;
use std::ops::{AddAssign, Mul};

use crate::math::{Vec2, portable};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub area: f32,
    /// The area times its centroid.
    pub first: Vec2,
    /// The integral of the squared distance from the origin.
    pub second: f32,
}

impl Moments {
    /// `corners` may wind either way, and may be concave.
    #[inline]
    pub(super) fn of_polygon(corners: &[Vec2]) -> Self {
        let [apex, next, rest @ ..] = corners else {
            return Self::default();
        };
        // A fan from one of its own corners keeps the precision of a sliver far from the origin.
        let (mut sum, mut a) = (Self::default(), *next - *apex);
        for corner in rest {
            let b = *corner - *apex;
            let doubled = a.perp_dot(b);
            sum.area += doubled;
            sum.first += (a + b) * doubled;
            sum.second += (a.dot(a + b) + b.dot(b)) * doubled;
            a = b;
        }
        let half = 0.5_f32.copysign(sum.area);
        let about_apex = Self {
            area: sum.area * half,
            first: sum.first * (half / 3.0),
            second: sum.second * (half / 6.0),
        };
        about_apex.moved(*apex)
    }

    pub(super) fn of_disc(radius: f32) -> Self {
        let area = PI * radius * radius;
        Self {
            area,
            first: Vec2::ZERO,
            second: area * radius * radius / 2.0,
        }
    }

    /// The part of a disc that is under a line. The line is `height` from its centre along `up`, and
    /// must cross it.
    pub(super) fn of_segment(radius: f32, up: Vec2, height: f32) -> Self {
        let half_chord = ((radius - height) * (radius + height)).sqrt();
        let cubed = half_chord * half_chord * half_chord;
        let half_angle = portable::acos(-height / radius);
        let area = (radius * radius * half_angle + height * half_chord).max(0.0);
        Self {
            area,
            first: up * (-2.0 / 3.0 * cubed),
            second: (area * radius * radius / 2.0 - height * cubed / 3.0).max(0.0),
        }
    }

    #[inline]
    pub(super) fn moved(self, by: Vec2) -> Self {
        Self {
            area: self.area,
            first: self.first + by * self.area,
            second: self.second + by.dot(2.0 * self.first + by * self.area),
        }
    }
}

impl AddAssign for Moments {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.area += other.area;
        self.first += other.first;
        self.second += other.second;
    }
}

impl Mul<f32> for Moments {
    type Output = Self;

    #[inline]
    fn mul(self, weight: f32) -> Self {
        Self {
            area: self.area * weight,
            first: self.first * weight,
            second: self.second * weight,
        }
    }
}
