//! How much memory a clone of a world takes. rapier does not say, so it is worked out from counts;
//! a test compares it with the heap.

use rapier2d::prelude as rp;

use super::World;
use super::body::registry::BodyRecord;
use super::joint::table::JointRecord;
use crate::graphics::{Emission, Part};
use crate::model::Collider;
use crate::snapshot::{BodyInfo, Motion};

/// For each body, collider, pair or joint: its entries in trees, graphs and hash tables.
const INDEXES: usize = 160;
/// The most parts in the look of a simple body: a shape, and an outline or a mark on it.
pub(super) const SIMPLE_PARTS: usize = 2;
/// The `Arc`s of a simple body's look, collider list and name. Clones share them, but they are too
/// small to be worth tracking, so each clone is charged for them.
const SIMPLE_BODY: usize = size_of::<([Part; SIMPLE_PARTS], Collider)>() + 64;
/// Likewise the `Arc` of a ball, a cuboid, a capsule or one segment of a chain.
const SIMPLE_SHAPE: usize = 40;
const BODY: usize =
    size_of::<(rp::RigidBody, BodyRecord, Motion, BodyInfo)>() + INDEXES + SIMPLE_BODY;
const COLLIDER: usize = size_of::<rp::Collider>() + 2 * INDEXES + SIMPLE_SHAPE;
const PAIR: usize = size_of::<rp::ContactPair>() + 3 * INDEXES;
const JOINT: usize = size_of::<(rp::ImpulseJoint, JointRecord)>() + 4 * INDEXES;
/// Tables that an empty world has too.
const LEAST: usize = 16 << 10;

impl World {
    /// It leaves out the shapes, looks and maps that [`Self::count_shared`] reports.
    pub(crate) fn clone_bytes(&self) -> usize {
        let (rapier, snapshot) = (&self.rapier, self.snapshot());
        let manifolds = |pair: &rp::ContactPair| size_of_val(pair.manifolds()) * 9 / 8;
        let pairs = rapier.narrow_phase.contact_pairs();
        LEAST
            + snapshot.infos().len() * BODY
            + rapier.most_colliders * COLLIDER
            + pairs.map(|pair| PAIR + manifolds(pair)).sum::<usize>()
            + rapier.narrow_phase.intersection_pairs().count() * INDEXES
            + self.joints.slots() * JOINT
            + self.seams.bytes()
            + (self.tiles.as_ref()).map_or(0, |tiles| tiles.bodies.len() * INDEXES)
            + snapshot.emissions.len() * size_of::<Emission>()
    }
}
