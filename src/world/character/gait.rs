//! How a dynamic character's contacts are solved in one step.
//!
//! Its feet are a conveyor with a firm grip, and the rest of it is slippery. So the solver itself holds it
//! on a slope, carries it with a platform, and pushes back on a raft.

use rapier2d::prelude as rp;

use super::stride::Character;
use crate::math::Vec2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Gait {
    pub body: rp::RigidBodyHandle,
    pub(super) character: Character,
    /// The speed that it makes for along the x axis, relative to its ground.
    pub(super) speed: f32,
    /// The coefficient of friction that gives it its acceleration on level ground.
    pub(super) grip: f32,
    pub(super) jumps: bool,
}

impl Gait {
    pub(crate) fn is_walking(&self) -> bool {
        self.speed != 0.0
    }

    pub(crate) fn drops_through(&self) -> bool {
        self.character.drop_through
    }

    /// The friction and the surface speed of a contact whose `normal` points at the character.
    pub(crate) fn traction(&self, normal: Vec2) -> (f32, f32) {
        if normal.y < self.character.level_enough() {
            return (0.0, 0.0);
        }
        let friction = (self.grip + normal.x.abs()) / normal.y;
        (friction, self.speed / normal.y)
    }
}
