//! The bodies that moved far in the last step.

use rapier2d::prelude as rp;

use crate::math::Vec2;

/// A collider of such a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mover {
    pub collider: rp::ColliderHandle,
    /// Around its whole path.
    pub bounds: rp::Aabb,
}

/// Two bodies that should have met, and did not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Miss {
    /// The share of the step after which they touched.
    pub time: f32,
    /// If they already touched and that did not stop them, the direction out of the second.
    pub unheld: Option<Vec2>,
    /// The first is the one to put back.
    pub bodies: [rp::RigidBodyHandle; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sweeps {
    /// The slots of the kinematic bodies that moved at all.
    pub platforms: Vec<u32>,
    /// The rest is scratch space.
    pub(super) fast: Vec<rp::RigidBodyHandle>,
    pub(super) movers: Vec<Mover>,
    pub(super) misses: Vec<Miss>,
    pub(super) crossings: Vec<[rp::ColliderHandle; 2]>,
    pub(super) put_back: Vec<rp::RigidBodyHandle>,
}
