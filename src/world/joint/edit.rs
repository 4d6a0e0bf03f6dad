//! Making, changing and removing joints.

use rapier2d::prelude as rp;

use super::build::{generic_joint, rest_length, restated};
use super::geometry::Geometry;
use super::tuning;
use crate::error::{Error, Result};
use crate::id::JointId;
use crate::model::{Joint, JointKind};
use crate::world::World;
use crate::world::rapier::{joint_handle_of, joint_id_of};

impl World {
    /// Joins two bodies as they stand.
    ///
    /// # Errors
    /// A body is not in this world, both are the same, or a value is out of range.
    #[track_caller]
    pub fn join(&mut self, joint: Joint) -> Result<JointId> {
        let (a, b) = (self.handle(joint.a)?, self.handle(joint.b)?);
        joint.validate()?;
        let stance = [a, b].map(|body| *self.rapier.bodies[body].position());
        let handle = (self.rapier).insert_impulse_joint(a, b, generic_joint(&joint, stance));
        self.joints.add(handle, joint, stance);
        self.count_turns_from_limits(handle);
        self.refresh_joint(handle);
        self.edited = true;
        Ok(joint_id_of(handle, self.lineage()))
    }

    /// Removes a joint.
    ///
    /// # Errors
    /// It was already removed, by itself or with one of its bodies.
    #[track_caller]
    pub fn unjoin(&mut self, id: JointId) -> Result<()> {
        let handle = self.joint_handle(id)?;
        self.store_loads();
        self.joints.remove(handle);
        self.rapier.remove_impulse_joint(handle);
        self.edited = true;
        Ok(())
    }

    /// Drives a joint as [`Joint::motor`] does. A `max_force` of 0 lets it run free.
    ///
    /// # Errors
    /// The joint was removed or can have no motor, or a value is out of range.
    #[track_caller]
    pub fn set_motor(&mut self, id: JointId, speed: f32, max_force: f32) -> Result<()> {
        self.change_joint(id, |joint| joint.motor(speed, max_force))
    }

    /// Sends a joint to `target` as [`Joint::motor_to`] does.
    ///
    /// # Errors
    /// As for [`set_motor`](Self::set_motor).
    #[track_caller]
    pub fn set_motor_to(
        &mut self,
        id: JointId,
        target: f32,
        speed: f32,
        max_force: f32,
    ) -> Result<()> {
        self.change_joint(id, |joint| joint.motor_to(target, speed, max_force))
    }

    /// Changes the [length](crate::JointRef::length) of a rope, or that at which a spring is at rest.
    ///
    /// Change it a little in every tick for a winch: the load then moves at the winch's speed. After
    /// one large change, a rope draws its load in at up to 3 metres a second. The winch pulls with at
    /// most 20 times the load's usual weight, so it stalls if that is stuck.
    ///
    /// # Errors
    /// The joint was removed or is neither a rope nor a spring, or the length is out of range.
    #[track_caller]
    pub fn set_length(&mut self, id: JointId, metres: f32) -> Result<()> {
        let handle = self.joint_handle(id)?;
        let old = self.joints.record(handle).definition;
        if !old.kind.has_length() {
            return Err(Error::invalid("a length", "needs a rope or a spring"));
        }
        if metres == rest_length(&old) {
            return Ok(());
        }
        self.store_loads();
        self.change_joint(id, |joint| joint.length(metres))?;
        if old.kind == JointKind::Rope {
            self.joints.start_winch(handle, rest_length(&old));
        }
        Ok(())
    }

    /// Gives a joint new [limits](Joint::limits) as `[min, max]`, or none.
    ///
    /// # Errors
    /// The joint was removed or can have no limits, or they are out of range.
    #[track_caller]
    pub fn set_limits(&mut self, id: JointId, limits: Option<[f32; 2]>) -> Result<()> {
        self.change_joint(id, |joint| Joint { limits, ..joint })?;
        self.count_turns_from_limits(self.joint_handle(id)?);
        Ok(())
    }

    /// Changes the [force](Joint::break_force) and the [torque](Joint::break_torque) above which a
    /// joint breaks. With `None` it never does.
    ///
    /// # Errors
    /// The joint was removed, or a value is negative or not finite.
    #[track_caller]
    pub fn set_break_load(
        &mut self,
        id: JointId,
        force: Option<f32>,
        torque: Option<f32>,
    ) -> Result<()> {
        self.change_joint(id, |joint| Joint {
            break_force: force,
            break_torque: torque,
            ..joint
        })
    }

    #[track_caller]
    fn change_joint(&mut self, id: JointId, change: impl FnOnce(Joint) -> Joint) -> Result<()> {
        let handle = self.joint_handle(id)?;
        let old = self.joints.record(handle).definition;
        let new = change(old);
        new.validate()?;
        // The same setting on every tick must not keep the bodies awake.
        if new == old {
            return Ok(());
        }
        // A game may set a motor in every tick, so assemblies are rebuilt only if the kind of motor
        // changes, or the limits, or whether it can break. The closure takes a reference: given
        // `old` by value, an optimised build passes the copy that `change` has overwritten
        // (https://github.com/rust-lang/rust/issues/155241).
        let outline = |joint: &Joint| {
            (
                joint.limits,
                joint.motor.map(|motor| motor.target.is_some()),
                joint.break_force.or(joint.break_torque).is_some(),
            )
        };
        if outline(&new) != outline(&old) {
            self.store_loads();
            self.joints.changed = true;
            self.joints.record_mut(handle).definition = new;
            self.refresh_joint(handle);
        }
        self.joints.record_mut(handle).definition = new;
        let now = Geometry::of(&self.rapier, &self.joints, handle);
        let mut data = now.live.data;
        tuning::drive(&mut data, &now, self.rate.period().as_secs_f32());
        if let Some(live) = self.rapier.impulse_joints.get_mut(handle, true) {
            live.data = data;
        }
        self.edited = true;
        Ok(())
    }

    /// rapier enforces a hinge's limits modulo whole turns. If the tracked angle is far outside
    /// them, this moves it by whole turns to the value nearest their midpoint.
    fn count_turns_from_limits(&mut self, handle: rp::ImpulseJointHandle) {
        let now = Geometry::of(&self.rapier, &self.joints, handle);
        if let (JointKind::Revolute, Some([min, max])) = (now.kind(), now.record.definition.limits)
            && !(min - 1.0..=max + 1.0).contains(&now.angle())
        {
            self.joints.record_mut(handle).angle = now.angle_near(min.midpoint(max));
        }
    }

    /// To be called when a body is lost or brought back, or has another type or new colliders.
    pub(in crate::world) fn refresh_joints_of(&mut self, body: rp::RigidBodyHandle) {
        let attached = self.rapier.impulse_joints_with(body);
        let handles: Vec<_> = attached.map(|(_, _, handle, _)| handle).collect();
        self.joints.changed |= !handles.is_empty();
        for handle in handles {
            self.refresh_joint(handle);
        }
    }

    pub(in crate::world) fn joint_definitions(&self) -> Vec<Joint> {
        let joints = self.joints.handles();
        joints
            .map(|joint| restated(&Geometry::of(&self.rapier, &self.joints, joint)))
            .collect()
    }

    #[track_caller]
    pub(super) fn joint_handle(&self, id: JointId) -> Result<rp::ImpulseJointHandle> {
        let handle = joint_handle_of(id);
        if id.lineage == self.lineage() && self.rapier.impulse_joints.contains(handle) {
            Ok(handle)
        } else {
            Err(Error::stale_joint(id))
        }
    }

    /// Enables the joint only if both bodies are enabled, and turns on the contact hooks that their
    /// colliders need because of it.
    fn refresh_joint(&mut self, handle: rp::ImpulseJointHandle) {
        let rapier = &mut *self.rapier;
        let Some(joint) = rapier.impulse_joints.get_mut(handle, true) else {
            return;
        };
        let ends = [joint.body1(), joint.body2()].map(|body| &rapier.bodies[body]);
        // rapier would re-enable a joint as soon as either of its bodies is re-enabled.
        joint
            .data
            .set_enabled(ends.iter().all(|body| body.is_enabled()));
        let definition = &self.joints.record(handle).definition;
        if definition.motor.is_some() || matches!(definition.kind, JointKind::Wheel { .. }) {
            // A ball on this joint may be a wheel, and `contact::rolling` must then see its
            // contacts.
            for collider in ends
                .iter()
                .filter(|body| body.is_dynamic())
                .flat_map(|body| body.colliders())
            {
                if rapier.colliders[*collider].shape().as_ball().is_some() {
                    let collider = &mut rapier.colliders[*collider];
                    collider.set_active_hooks(
                        collider.active_hooks() | rp::ActiveHooks::MODIFY_SOLVER_CONTACTS,
                    );
                }
            }
        }
        if joint.data.contacts_enabled {
            return;
        }
        let swept = |body: &&rp::RigidBody| body.is_fixed() || body.is_ccd_enabled();
        let needs_hook = ends.iter().any(swept);
        let cost = |body: &&rp::RigidBody| (body.is_fixed(), body.colliders().len());
        for collider in std::cmp::min_by_key(ends[0], ends[1], cost).colliders() {
            let collider = &mut rapier.colliders[*collider];
            // rapier keeps a contact from before the joint existed until a collider is marked as
            // changed. Setting the same shape again marks it.
            collider.set_shape(collider.shared_shape().clone());
            if needs_hook {
                let hooks = collider.active_hooks() | rp::ActiveHooks::FILTER_CONTACT_PAIRS;
                collider.set_active_hooks(hooks);
            }
        }
    }
}
