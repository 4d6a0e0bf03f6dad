//! A position with an angle.

use serde::{Deserialize, Serialize};

use super::Vec2;

/// Where something is and how it is turned. A [`Vec2`] converts to one with no turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// The position.
    pub position: Vec2,
    /// Radians, from the x axis towards the y axis.
    pub angle: f32,
}

impl Pose {
    /// A pose at `position`, turned by `angle` radians.
    pub const fn new(position: Vec2, angle: f32) -> Self {
        Self { position, angle }
    }

    /// Takes a point from this pose's own coordinates to the world's.
    pub fn to_world(self, local: Vec2) -> Vec2 {
        self.position + Vec2::from_angle(self.angle).rotate(local)
    }

    /// Takes a point from the world's coordinates to this pose's own.
    pub fn to_local(self, world: Vec2) -> Vec2 {
        Vec2::from_angle(-self.angle).rotate(world - self.position)
    }
}

impl From<Vec2> for Pose {
    fn from(position: Vec2) -> Self {
        Self::new(position, 0.0)
    }
}
