//! Breaks the joints that were overloaded in a step.
//!
//! rapier's joints bear any load, so a step in which one was overloaded has already stopped what
//! should have broken through. That step is run again, with the joint as a brake that bears its
//! break load and no more.

use rapier2d::prelude as rp;

use super::geometry::Geometry;
use super::table::{JointRecord, Load};
use super::tuning::brake;
use crate::math::Vec2;
use crate::world::World;
use crate::world::contact::event::BrokenJoint;
use crate::world::rapier::{joint_handle_of, joint_id_of};

/// The most times that a step is run again. A joint that is still overloaded then just breaks.
pub(in crate::world) const MOST_RERUNS: usize = 6;

impl World {
    /// Lists the joints that break after so many `reruns` of this step, and says whether any do.
    ///
    /// A joint that breaks relieves the others. So at first only the worst of each assembly goes,
    /// then those that are nearly as bad, and after that all.
    pub(in crate::world) fn find_overloads(&mut self, reruns: usize) -> bool {
        let known = self.events.broken.len();
        for assembly in &mut self.assemblies {
            if !(assembly.can_break && assembly.is_awake(&self.rapier)) {
                continue;
            }
            assembly.store_loads(&self.rapier, &mut self.joints);
            let handles = assembly.joints.iter().map(|joint| joint.handle);
            let overloads = handles.clone().map(|it| overload(self.joints.record(it)));
            let worst = overloads.fold(0.0, f32::max);
            let least = [worst, worst.sqrt()].get(reruns).copied().unwrap_or(1.0);
            for handle in handles {
                let ratio = overload(self.joints.record(handle));
                if ratio > 1.0 && ratio >= least {
                    let now = Geometry::of(&self.rapier, &self.joints, handle);
                    let (joint, Load { force, torque }) = (&now.record.definition, now.record.load);
                    self.events.broken.push(BrokenJoint {
                        joint: joint_id_of(handle, joint.a.lineage),
                        a: joint.a,
                        b: joint.b,
                        point: now.anchors[1],
                        force,
                        torque,
                    });
                }
            }
        }
        self.events.broken.len() > known
    }

    /// Turns each newly listed joint into a brake. The bodies must be as before the step.
    pub(in crate::world) fn weaken_overloaded(&mut self) {
        for index in 0..self.events.broken.len() {
            let id = self.events.broken[index].joint;
            let handle = joint_handle_of(id);
            let record = self.joints.record_mut(handle);
            if record.is_breaking {
                continue;
            }
            let ratio = overload(record);
            record.load.force /= ratio;
            record.load.torque /= ratio;
            record.is_breaking = true;
            let data = as_brake(&Geometry::of(&self.rapier, &self.joints, handle));
            if let Some(live) = self.rapier.impulse_joints.get_mut(handle, false) {
                live.data = data;
            }
        }
    }

    /// Removes the joints that were listed.
    pub(in crate::world) fn break_joints(&mut self) {
        for index in 0..self.events.broken.len() {
            // Each is listed once, and none has been removed since.
            self.unjoin(self.events.broken[index].joint).ok();
        }
    }
}

/// A joint's load over what it can bear, or 0 if it cannot break or is breaking already.
fn overload(record: &JointRecord) -> f32 {
    let (joint, Load { force, torque }) = (&record.definition, record.load);
    let by_force = joint.break_force.map_or(0.0, |most| force.length() / most);
    let by_torque = joint.break_torque.map_or(0.0, |most| torque.abs() / most);
    if record.is_breaking {
        0.0
    } else {
        by_force.max(by_torque)
    }
}

/// A joint that resists motion with the load in its record. Unlike a force, that adds no energy.
fn as_brake(now: &Geometry<'_>) -> rp::GenericJoint {
    let Load { force, torque } = now.record.load;
    let along = force.normalize_or(Vec2::X);
    let rotation = rp::Rotation::from_cos_sin_unchecked(along.x, along.y);
    let frame = rp::Pose::from_parts(now.anchors[1], rotation);
    let mut data = rp::GenericJoint::new(rp::JointAxesMask::empty());
    [data.local_frame1, data.local_frame2] = now.bodies.map(|it| it.position().inv_mul(&frame));
    data.contacts_enabled = now.live.data.contacts_enabled;
    brake(&mut data, rp::JointAxis::LinX, force.length());
    brake(&mut data, rp::JointAxis::AngX, torque.abs());
    data
}
