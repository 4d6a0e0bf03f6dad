//! The data that the world keeps for each joint in addition to rapier's. A joint's id is its rapier
//! handle.

use std::collections::BTreeMap;

use rapier2d::prelude as rp;

use crate::math::Vec2;
use crate::model::Joint;
use crate::world::rapier::{Rapier, handle_of, slot_of};

#[derive(Clone, Debug)]
pub(crate) struct JointRecord {
    pub definition: Joint,
    /// Its rank in the order of creation.
    pub order: u64,
    /// The poses of the two bodies when they were joined. The definition's anchors and axis are
    /// world coordinates for those poses.
    pub stance: [rp::Pose; 2],
    /// The rotation of `b` relative to `a` at which the joint's angle is 0.
    pub zero: rp::Rotation,
    /// Its angle when that was last noted, which tells how many whole turns it has made.
    pub angle: f32,
    /// Its [strain](super::closing) before the last step.
    pub strain: f32,
    /// The index of its assembly, and its own index there.
    pub place: Option<[usize; 2]>,
    /// Its load in the last step in which it was awake, unless its assembly has a newer one.
    pub load: Load,
    /// Whether it breaks in this step, in which it bears `load` and no more.
    pub is_breaking: bool,
    /// `None` unless it is a rope that is being wound in or out.
    pub winch: Option<Winch>,
}

/// How a rope stood in the last step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Winch {
    pub length: f32,
    /// How fast it was wound in, in metres a second.
    pub speed: f32,
    /// How far apart its ends may be: more than its length while the load lags behind.
    pub reach: f32,
}

/// The force that a joint applies to `b` at its anchor, and the torque about that anchor.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Load {
    pub force: Vec2,
    pub torque: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Joints {
    by_slot: Vec<Option<JointRecord>>,
    by_age: BTreeMap<u64, rp::ImpulseJointHandle>,
    made: u64,
    /// For each pair of body slots, how many joints forbid them to collide.
    apart: BTreeMap<(usize, usize), usize>,
    /// Whether a joint, or the type or mass of a jointed body, has changed since the last step.
    pub changed: bool,
    /// The ropes that have a winch, and some that have been removed since the last step.
    pub(super) winding: Vec<rp::ImpulseJointHandle>,
}

impl Joints {
    pub(crate) fn keeps_apart(&self, a: rp::RigidBodyHandle, b: rp::RigidBodyHandle) -> bool {
        self.apart.contains_key(&pair_key(a, b))
    }

    /// The joint must exist.
    pub(crate) fn record(&self, handle: rp::ImpulseJointHandle) -> &JointRecord {
        let record = self.by_slot[handle.into_raw_parts().0 as usize].as_ref();
        record.expect("every living joint has a record")
    }

    /// The joint must exist.
    pub(crate) fn record_mut(&mut self, handle: rp::ImpulseJointHandle) -> &mut JointRecord {
        let record = self.by_slot[handle.into_raw_parts().0 as usize].as_mut();
        record.expect("every living joint has a record")
    }

    /// The number of slots: the most joints that have existed at once.
    pub(crate) fn slots(&self) -> usize {
        self.by_slot.len()
    }

    /// To be called when a rope that was `length` metres long gets another length.
    pub(super) fn start_winch(&mut self, handle: rp::ImpulseJointHandle, length: f32) {
        if self.record(handle).winch.is_none() {
            self.record_mut(handle).winch = Some(Winch {
                length,
                speed: 0.0,
                reach: length,
            });
            self.winding.push(handle);
        }
    }

    pub(super) fn forget_places(&mut self) {
        for record in self.by_slot.iter_mut().flatten() {
            record.place = None;
        }
    }

    /// Oldest first.
    pub(crate) fn handles(&self) -> impl Iterator<Item = rp::ImpulseJointHandle> {
        self.by_age.values().copied()
    }

    pub(super) fn add(
        &mut self,
        handle: rp::ImpulseJointHandle,
        definition: Joint,
        stance: [rp::Pose; 2],
    ) {
        self.keep_apart(&definition);
        let slot = handle.into_raw_parts().0 as usize;
        if slot >= self.by_slot.len() {
            self.by_slot.resize(slot + 1, None);
        }
        self.by_slot[slot] = Some(JointRecord {
            definition,
            order: self.made,
            stance,
            zero: stance[0].rotation.inverse() * stance[1].rotation,
            angle: 0.0,
            strain: 0.0,
            place: None,
            load: Load::default(),
            is_breaking: false,
            winch: None,
        });
        self.by_age.insert(self.made, handle);
        self.made += 1;
        self.changed = true;
    }

    /// To be called before a body is removed, which takes its joints with it.
    pub(crate) fn remove_all_of(&mut self, rapier: &Rapier, body: rp::RigidBodyHandle) {
        for (_, _, handle, _) in rapier.impulse_joints_with(body) {
            self.remove(handle);
        }
    }

    pub(super) fn remove(&mut self, handle: rp::ImpulseJointHandle) {
        let Some(record) = self.by_slot[handle.into_raw_parts().0 as usize].take() else {
            return;
        };
        self.by_age.remove(&record.order);
        self.changed = true;
        self.let_meet(&record.definition);
    }

    /// Gives a joint a definition with other bodies.
    pub(super) fn redefine(&mut self, handle: rp::ImpulseJointHandle, definition: Joint) {
        let old = std::mem::replace(&mut self.record_mut(handle).definition, definition);
        self.let_meet(&old);
        self.keep_apart(&definition);
        self.changed = true;
    }

    fn keep_apart(&mut self, joint: &Joint) {
        if !joint.collide {
            let key = pair_key(handle_of(joint.a), handle_of(joint.b));
            *self.apart.entry(key).or_default() += 1;
        }
    }

    fn let_meet(&mut self, joint: &Joint) {
        let key = pair_key(handle_of(joint.a), handle_of(joint.b));
        if let Some(count) = self.apart.get_mut(&key).filter(|_| !joint.collide) {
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
