//! One picture of a map.

use serde::{Deserialize, Serialize};

use super::Sprite;
use crate::math::{Affine2, Rect, Vec2};

/// A picture in its place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Decal {
    /// Its pictures, tint and sampling. Its size and flips are not used.
    pub sprite: Sprite,
    /// From the picture as a unit square, whose top left is the origin, to pixels.
    pub place: Affine2,
}

impl Decal {
    /// The upright rectangle around it.
    pub(crate) fn bounds(&self) -> Rect {
        let (across, down) = (self.place.x_axis, self.place.y_axis);
        let corner = self.place.translation;
        Rect {
            min: corner + across.min(Vec2::ZERO) + down.min(Vec2::ZERO),
            max: corner + across.max(Vec2::ZERO) + down.max(Vec2::ZERO),
        }
    }

    pub(crate) fn is_upright(&self) -> bool {
        let (across, down) = (self.place.x_axis, self.place.y_axis);
        (across.y == 0.0 && down.x == 0.0) || (across.x == 0.0 && down.y == 0.0)
    }
}
