//! Making, driving and removing joints. A joint's id is its rapier handle.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use rapier2d::prelude as rp;

use crate::error::{Error, Result};
use crate::id::JointId;
use crate::math::Vec2;
use crate::model::{Joint, JointKind, Motor};
use crate::world::World;
use crate::world::rapier::{handle_of, slot_of};

/// So stiff that only its greatest force limits a motor.
const MOTOR_GAIN: f32 = 1e9;

#[derive(Clone, Debug)]
struct Made {
    definition: Joint,
    order: u64,
    /// The poses of the two bodies that the definition refers to.
    stance: [rp::Pose; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Joints {
    by_slot: BTreeMap<u32, Made>,
    made: u64,
    /// For each pair of body slots, how many joints forbid them to collide.
    apart: BTreeMap<(usize, usize), usize>,
}

impl Joints {
    pub(crate) fn keeps_apart(&self, a: rp::RigidBodyHandle, b: rp::RigidBodyHandle) -> bool {
        self.apart.contains_key(&pair_key(a, b))
    }

    fn add(&mut self, slot: u32, definition: Joint, stance: [rp::Pose; 2]) {
        if !definition.collide {
            let key = pair_key(handle_of(definition.a), handle_of(definition.b));
            *self.apart.entry(key).or_default() += 1;
        }
        let made = Made {
            definition,
            order: self.made,
            stance,
        };
        self.by_slot.insert(slot, made);
        self.made += 1;
    }

    fn remove(&mut self, handle: rp::ImpulseJointHandle) {
        let Some(Made { definition, .. }) = self.by_slot.remove(&handle.into_raw_parts().0) else {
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
        if let Some(motor) = joint.motor {
            self.allow_creeping([a, b], motor.speed);
        }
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
        let joint = self.joints.by_slot[&id.slot].definition;
        if joint.motor.is_some() {
            self.allow_creeping([joint.a, joint.b].map(handle_of), 0.0);
        }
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
        let made = self.joints.by_slot.get_mut(&id.slot);
        let joint = &mut made.ok_or(Error::StaleJoint(id))?.definition;
        motor.validate(joint.kind)?;
        // The same setting on every tick must not keep the bodies awake.
        if joint.motor.replace(motor) == Some(motor) {
            return Ok(());
        }
        if let Some(live) = self.rapier.impulse_joints.get_mut(handle, true) {
            drive(&mut live.data, joint.kind, motor);
        }
        let bodies = [joint.a, joint.b].map(handle_of);
        self.allow_creeping(bodies, speed);
        self.edited = true;
        Ok(())
    }

    /// To be called before a body is removed, which takes its joints with it.
    pub(in crate::world) fn forget_joints_of(&mut self, body: rp::RigidBodyHandle) {
        for (_, _, handle, _) in self.rapier.impulse_joints_with(body) {
            self.joints.remove(handle);
        }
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
            let made = &self.joints.by_slot[&handle.into_raw_parts().0];
            let ends = [live.body1(), live.body2()];
            let stance = ends.map(|body| *self.rapier.bodies[body].position());
            (made.order, restated(made, &live.data, stance))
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

    /// Keeps bodies that a slow motor moves from being taken for still and put to sleep.
    fn allow_creeping(&mut self, bodies: [rp::RigidBodyHandle; 2], speed: f32) {
        let usual = rp::RigidBodyActivation::default_normalized_linear_threshold();
        let share = if speed == 0.0 {
            1.0
        } else {
            speed.abs().min(1.0)
        };
        for handle in bodies {
            if self.rapier.bodies[handle].is_dynamic() {
                let activation = self.rapier.bodies[handle].activation_mut();
                activation.normalized_linear_threshold = usual * share;
            }
        }
    }
}

fn pair_key(a: rp::RigidBodyHandle, b: rp::RigidBodyHandle) -> (usize, usize) {
    let (a, b) = (slot_of(a), slot_of(b));
    (a.min(b), a.max(b))
}

fn free_axis(kind: JointKind) -> rp::JointAxis {
    match kind {
        JointKind::Revolute => rp::JointAxis::AngX,
        _ => rp::JointAxis::LinX,
    }
}

fn rest_length(joint: &Joint) -> f32 {
    (joint.length).unwrap_or_else(|| joint.anchor_a.distance(joint.anchor_b))
}

fn generic_joint(joint: &Joint, [a, b]: [rp::Pose; 2]) -> rp::GenericJoint {
    let locking = rp::GenericJoint::new;
    let mut along = Vec2::X;
    let mut generic = match joint.kind {
        JointKind::Revolute => locking(rp::JointAxesMask::LOCKED_REVOLUTE_AXES),
        JointKind::Weld => locking(rp::JointAxesMask::LOCKED_FIXED_AXES),
        JointKind::Prismatic { axis } => {
            along = axis.normalize();
            locking(rp::JointAxesMask::LOCKED_PRISMATIC_AXES)
        }
        JointKind::Rope => rp::RopeJoint::new(rest_length(joint)).into(),
        JointKind::Spring { stiffness, damping } => {
            rp::SpringJoint::new(rest_length(joint), stiffness, damping).into()
        }
    };
    // The two frames are parallel in the world, which makes this stance the joint's zero.
    let rotation = rp::Rotation::from_cos_sin_unchecked(along.x, along.y);
    generic.local_frame1 = a.inv_mul(&rp::Pose::from_parts(joint.anchor_a, rotation));
    generic.local_frame2 = b.inv_mul(&rp::Pose::from_parts(joint.anchor_b, rotation));
    generic.contacts_enabled = joint.collide;
    if let Some(limits) = joint.limits {
        generic.set_limits(free_axis(joint.kind), limits);
    }
    if let Some(motor) = joint.motor {
        drive(&mut generic, joint.kind, motor);
    }
    generic
}

fn drive(joint: &mut rp::GenericJoint, kind: JointKind, motor: Motor) {
    joint
        .set_motor_velocity(free_axis(kind), motor.speed, MOTOR_GAIN)
        .set_motor_max_force(free_axis(kind), motor.max_force);
}

/// The definition that makes the same joint between the bodies as they stand now.
fn restated(made: &Made, live: &rp::GenericJoint, stance: [rp::Pose; 2]) -> Joint {
    let mut joint = made.definition;
    if stance == made.stance {
        return joint;
    }
    let (a, b) = (stance[0] * live.local_frame1, stance[1] * live.local_frame2);
    let offset = a.inv_mul(&b);
    let length = rest_length(&joint);
    (joint.anchor_a, joint.anchor_b) = (b.translation, b.translation);
    let travel = match &mut joint.kind {
        JointKind::Revolute => {
            let middle = joint.limits.map_or(0.0, |[min, max]| min.midpoint(max));
            middle + (offset.rotation.angle() - middle + PI).rem_euclid(TAU) - PI
        }
        JointKind::Prismatic { axis } => {
            *axis = a.rotation * Vec2::X;
            offset.translation.x
        }
        JointKind::Weld => 0.0,
        JointKind::Rope | JointKind::Spring { .. } => {
            joint.anchor_a = a.translation;
            joint.length = Some(length);
            0.0
        }
    };
    joint.limits = joint
        .limits
        .map(|limits| limits.map(|limit| limit - travel));
    joint
}
