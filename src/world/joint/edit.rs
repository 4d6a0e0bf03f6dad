//! Making, driving and removing joints. A joint's id is its rapier handle.

use std::collections::BTreeMap;

use rapier2d::prelude as rp;

use super::build::{drive, generic_joint, restated};
use crate::error::{Error, Result};
use crate::id::JointId;
use crate::model::{Joint, Motor};
use crate::world::World;

impl World {
    /// Joins two bodies as they stand.
    ///
    /// # Errors
    /// A body is not in this world, both are the same, or a value is out of range.
    pub fn join(&mut self, joint: Joint) -> Result<JointId> {
        let (a, b) = (self.handle(joint.a)?, self.handle(joint.b)?);
        joint.validate()?;
        let stance = [a, b].map(|body| *self.rapier.bodies[body].position());
        let handle = (self.rapier).insert_impulse_joint(a, b, generic_joint(&joint, stance));
        let (slot, generation) = handle.into_raw_parts();
        self.joints.add(slot, joint, stance);
        self.refresh_joint(handle);
        self.edited = true;
        Ok(JointId {
            slot,
            generation,
            lineage: self.lineage(),
        })
    }

    /// Removes a joint.
    ///
    /// # Errors
    /// It was already removed, by itself or with one of its bodies.
    pub fn unjoin(&mut self, id: JointId) -> Result<()> {
        let handle = self.joint_handle(id)?;
        self.joints.remove(handle);
        self.rapier.remove_impulse_joint(handle);
        self.edited = true;
        Ok(())
    }

    /// Drives a hinge or a rail as [`Joint::motor`] does. A `max_force` of 0 lets it run free.
    ///
    /// # Errors
    /// The joint was removed or is of another kind, or a value is out of range.
    pub fn set_motor(&mut self, id: JointId, speed: f32, max_force: f32) -> Result<()> {
        let handle = self.joint_handle(id)?;
        let motor = Motor { speed, max_force };
        let record = self.joints.by_slot.get_mut(&id.slot);
        let joint = &mut record.ok_or(Error::StaleJoint(id))?.definition;
        motor.validate(joint.kind)?;
        // The same setting on every tick must not keep the bodies awake.
        if joint.motor.replace(motor) == Some(motor) {
            return Ok(());
        }
        if let Some(live) = self.rapier.impulse_joints.get_mut(handle, true) {
            drive(&mut live.data, joint.kind, motor);
        }
        self.edited = true;
        Ok(())
    }

    /// To be called when a body is lost or found, or has new colliders.
    pub(in crate::world) fn refresh_joints_of(&mut self, body: rp::RigidBodyHandle) {
        let attached = self.rapier.impulse_joints_with(body);
        let handles: Vec<_> = attached.map(|(_, _, handle, _)| handle).collect();
        for handle in handles {
            self.refresh_joint(handle);
        }
    }

    pub(in crate::world) fn joint_definitions(&self) -> Vec<Joint> {
        let joints = self.rapier.impulse_joints().map(|(handle, live)| {
            let record = self.joints.record(handle);
            let ends = [live.body1(), live.body2()];
            let stance = ends.map(|body| *self.rapier.bodies[body].position());
            (record.order, restated(record, &live.data, stance))
        });
        let by_age: BTreeMap<u64, Joint> = joints.collect();
        by_age.into_values().collect()
    }

    fn joint_handle(&self, id: JointId) -> Result<rp::ImpulseJointHandle> {
        let handle = rp::ImpulseJointHandle::from_raw_parts(id.slot, id.generation);
        if id.lineage == self.lineage() && self.rapier.impulse_joints.contains(handle) {
            Ok(handle)
        } else {
            Err(Error::StaleJoint(id))
        }
    }

    fn refresh_joint(&mut self, handle: rp::ImpulseJointHandle) {
        let rapier = &mut *self.rapier;
        let Some(joint) = rapier.impulse_joints.get_mut(handle, true) else {
            return;
        };
        let ends = [joint.body1(), joint.body2()].map(|body| &rapier.bodies[body]);
        // rapier would switch a joint back on as soon as either of its bodies is found.
        joint
            .data
            .set_enabled(ends.iter().all(|body| body.is_enabled()));
        if joint.data.contacts_enabled {
            return;
        }
        let swept = |body: &&rp::RigidBody| body.is_fixed() || body.is_ccd_enabled();
        let needs_hook = ends.iter().any(swept);
        let cost = |body: &&rp::RigidBody| (body.is_fixed(), body.colliders().len());
        for collider in std::cmp::min_by_key(ends[0], ends[1], cost).colliders() {
            let collider = &mut rapier.colliders[*collider];
            // rapier keeps a contact from before the joint until something marks it as changed.
            collider.set_shape(collider.shared_shape().clone());
            if needs_hook {
                let hooks = collider.active_hooks() | rp::ActiveHooks::FILTER_CONTACT_PAIRS;
                collider.set_active_hooks(hooks);
            }
        }
    }
}
