//! A collider that a character may run into.

use rapier2d::prelude as rp;

use crate::math::Vec2;
use crate::world::contact::hooks::FROM_ABOVE;
use crate::world::query::pair::Placed;

#[derive(Clone)]
pub(crate) struct Obstacle {
    pub collider: rp::ColliderHandle,
    pub owner: rp::RigidBodyHandle,
    /// Where this step will leave it.
    pub pose: rp::Pose,
    /// Whether it is fixed, or kinematic and still in this step.
    pub firm: bool,
    /// See [`Placed::exact`].
    pub exact: bool,
    /// Of a one-way collider: the side on which it is solid.
    pub solid_side: Option<Vec2>,
}

impl Obstacle {
    pub(super) fn placed<'a>(&self, colliders: &'a rp::ColliderSet) -> Placed<'a> {
        Placed {
            shape: colliders[self.collider].shape(),
            pose: self.pose,
            exact: self.exact,
        }
    }

    pub(super) fn blocks(&self, normal: Vec2) -> bool {
        self.solid_side
            .is_none_or(|up| normal.dot(up) >= FROM_ABOVE)
    }
}
