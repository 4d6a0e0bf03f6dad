//! The sweeps' data: the fast bodies of the last step, and the collisions that they missed.

use rapier2d::prelude as rp;
use rustc_hash::FxHashSet;

use crate::math::Vec2;

/// A collision that rapier missed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Miss {
    /// The time of impact, as a fraction of the step.
    pub time: f32,
    /// The second body's surface normal, if the two were already in contact and that failed to stop
    /// them.
    pub unheld: Option<Vec2>,
    /// The first is the body to move back.
    pub bodies: [rp::RigidBodyHandle; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sweeps {
    /// The slots of the kinematic bodies that moved at all, in rising order.
    pub platforms: Vec<u32>,
    /// This field and those below are scratch space.
    pub(super) fast: Vec<rp::RigidBodyHandle>,
    pub(super) at_fixed: FxHashSet<rp::RigidBodyHandle>,
    pub(super) misses: Vec<Miss>,
    pub(super) crossings: Vec<[rp::ColliderHandle; 2]>,
    pub(super) put_back: FxHashSet<rp::RigidBodyHandle>,
    /// The pairs of colliders that pass each other in this step, and must make no contact.
    pub grazes: Vec<[rp::ColliderHandle; 2]>,
    /// The colliders that were given a filter hook for that.
    pub(super) hooked: Vec<rp::ColliderHandle>,
}
