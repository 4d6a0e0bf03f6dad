//! How a line is drawn.

use serde::{Deserialize, Serialize};

use super::Color;

/// The longest miter, in widths of its stroke. A sharper corner is bevelled.
pub(crate) const MITER_LIMIT: f32 = 4.0;

/// How a line is drawn. It lies half on each side of its path, and where it overlaps itself a
/// translucent one is no darker.
///
/// ```
/// use tickframe::{Color, LineJoin, Stroke};
///
/// let frame = Stroke::new(2.0, Color::BLACK).join(LineJoin::Miter);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Stroke {
    /// Metres in the world, logical pixels on the screen.
    pub width: f32,
    /// Its colour.
    pub color: Color,
    /// The shape of its corners.
    pub join: LineJoin,
    /// The shape of its ends.
    pub cap: LineCap,
}

/// The outside of a [`Stroke`]'s corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LineJoin {
    /// An arc.
    #[default]
    Round,
    /// A point. A corner sharper than 29° is bevelled instead.
    Miter,
    /// Cut off straight.
    Bevel,
}

/// The end of a [`Stroke`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LineCap {
    /// Half a disc.
    #[default]
    Round,
    /// Cut off at the last point.
    Butt,
    /// Cut off half a width beyond the last point.
    Square,
}

impl Stroke {
    /// A stroke with round corners and ends.
    pub const fn new(width: f32, color: Color) -> Self {
        Self {
            width,
            color,
            join: LineJoin::Round,
            cap: LineCap::Round,
        }
    }

    /// Changes the shape of its corners.
    pub const fn join(self, join: LineJoin) -> Self {
        Self { join, ..self }
    }

    /// Changes the shape of its ends.
    pub const fn cap(self, cap: LineCap) -> Self {
        Self { cap, ..self }
    }

    /// No part of it is farther than this from its path.
    pub(crate) fn reach(&self) -> f32 {
        let half_widths = match self.join {
            LineJoin::Miter => MITER_LIMIT,
            LineJoin::Round | LineJoin::Bevel => std::f32::consts::SQRT_2,
        };
        half_widths * self.width / 2.0
    }
}
