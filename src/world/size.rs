//! How much memory a clone of a world takes. rapier does not say, so it is worked out from counts;
//! a test compares it with the heap.

use rapier2d::prelude as rp;

use super::World;
use super::body::registry::Record;
use super::joint::table::JointRecord;
use crate::graphics::Emission;
use crate::snapshot::{BodyInfo, Motion};

/// For each body, collider, pair or joint: its entries in trees, graphs and hash tables.
const INDEXES: usize = 160;
const BODY: usize = size_of::<(rp::RigidBody, Record, Motion, BodyInfo)>() + INDEXES;
const COLLIDER: usize = size_of::<rp::Collider>() + 2 * INDEXES;
const PAIR: usize = size_of::<rp::ContactPair>() + 3 * INDEXES;
const JOINT: usize = size_of::<(rp::ImpulseJoint, JointRecord)>() + 4 * INDEXES;
/// The cells and colliders of a map's block, which an older clone may be the last to hold.
const EDITED_BLOCK: usize = 4 << 10;
/// Tables that an empty world has too.
const LEAST: usize = 16 << 10;

impl World {
    /// Shapes, looks and maps are shared between clones, and are not counted.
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
            + (self.tiles.as_ref()).map_or(0, |tiles| {
                tiles.bodies.len() * INDEXES
                    + tiles.edits.min(tiles.bodies.len() + 1) * EDITED_BLOCK
            })
            + snapshot.emissions.len() * size_of::<Emission>()
    }
}
