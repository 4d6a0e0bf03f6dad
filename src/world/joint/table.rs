//! What the world knows of its joints beyond rapier.

use std::collections::BTreeMap;

use rapier2d::prelude as rp;

use crate::model::Joint;
use crate::world::rapier::{Rapier, handle_of, slot_of};

#[derive(Clone, Debug)]
pub(crate) struct JointRecord {
    pub definition: Joint,
    /// Its rank in the order of creation.
    pub order: u64,
    /// The poses of the two bodies that the definition refers to.
    pub stance: [rp::Pose; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Joints {
    pub(super) by_slot: BTreeMap<u32, JointRecord>,
    made: u64,
    /// For each pair of body slots, how many joints forbid them to collide.
    apart: BTreeMap<(usize, usize), usize>,
}

impl Joints {
    pub(crate) fn keeps_apart(&self, a: rp::RigidBodyHandle, b: rp::RigidBodyHandle) -> bool {
        self.apart.contains_key(&pair_key(a, b))
    }

    /// The joint must exist.
    pub(crate) fn record(&self, handle: rp::ImpulseJointHandle) -> &JointRecord {
        &self.by_slot[&handle.into_raw_parts().0]
    }

    pub(super) fn add(&mut self, slot: u32, definition: Joint, stance: [rp::Pose; 2]) {
        if !definition.collide {
            let key = pair_key(handle_of(definition.a), handle_of(definition.b));
            *self.apart.entry(key).or_default() += 1;
        }
        let record = JointRecord {
            definition,
            order: self.made,
            stance,
        };
        self.by_slot.insert(slot, record);
        self.made += 1;
    }

    /// To be called before a body is removed, which takes its joints with it.
    pub(crate) fn remove_all_of(&mut self, rapier: &Rapier, body: rp::RigidBodyHandle) {
        for (_, _, handle, _) in rapier.impulse_joints_with(body) {
            self.remove(handle);
        }
    }

    pub(super) fn remove(&mut self, handle: rp::ImpulseJointHandle) {
        let Some(JointRecord { definition, .. }) = self.by_slot.remove(&handle.into_raw_parts().0)
        else {
            return;
        };
        let key = pair_key(handle_of(definition.a), handle_of(definition.b));
        if let Some(count) = self.apart.get_mut(&key).filter(|_| !definition.collide) {
            *count -= 1;
            if *count == 0 {
                self.apart.remove(&key);
            }
        }
    }
}

fn pair_key(a: rp::RigidBodyHandle, b: rp::RigidBodyHandle) -> (usize, usize) {
    let (a, b) = (slot_of(a), slot_of(b));
    (a.min(b), a.max(b))
}
