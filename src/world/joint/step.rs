//! The stages of a step that concern joints: tuning before the solver, and measuring and breaking
//! after it.

use rapier2d::prelude as rp;

use super::assembly::{self, Assembly};
use super::geometry::Geometry;
use super::table::{Joints, Load};
use super::{energy, load, tuning};
use crate::world::World;
use crate::world::body::registry::BodyRecord;
use crate::world::contact::event::BrokenJoint;
use crate::world::contact::points::{Impulse, add_impulse, pairs_of};
use crate::world::jacobian::Jacobian;
use crate::world::rapier::{Rapier, joint_id_of, slot_of};
use crate::world::velocity::Velocity;

impl World {
    /// Gives rapier each joint's limits, motor and spring for a step of `dt` seconds.
    pub(in crate::world) fn tune_joints(&mut self, dt: f32) {
        let changed = std::mem::take(&mut self.joints.changed);
        if changed {
            self.find_assemblies();
        }
        let substep = self.rapier.substep(dt);
        for assembly in &self.assemblies {
            if !(changed || assembly.is_awake(&self.rapier)) {
                continue;
            }
            ask_for_passes(&mut self.rapier, assembly, assembly.extra_passes());
            for joint in assembly
                .joints
                .iter()
                .filter(|joint| changed || joint.varies)
            {
                let members = joint.ends.iter().flatten();
                let springs = members
                    .map(|end| assembly.members[*end].springs)
                    .fold(1.0, f32::max);
                let now = Geometry::of(&self.rapier, &self.joints, joint.handle);
                let tuned = tuning::tuned(&now, springs, dt, substep);
                // Borrowing a joint mutably makes rapier rebuild its tables.
                if tuned != now.live.data
                    && let Some(live) = self.rapier.impulse_joints.get_mut(joint.handle, false)
                {
                    live.data = tuned;
                }
            }
        }
    }

    /// Updates each awake joint's angle and load, restores the energy of free swings, and lists
    /// overloaded joints. Call it after rapier's step, before the bodies' records are updated.
    pub(in crate::world) fn measure_joints(&mut self, dt: f32) {
        let substeps = self.substeps() as f32;
        for assembly in &mut self.assemblies {
            if !assembly.is_awake(&self.rapier) {
                continue;
            }
            let touched = weigh_members(assembly, &self.rapier, &self.registry.records, dt);
            let (mut turning, mut breakable) = ((!touched).then_some(0.0_f32), false);
            for joint in &mut assembly.joints {
                let now = Geometry::of(&self.rapier, &self.joints, joint.handle);
                load::guess(joint, &mut assembly.members, &now, substeps, dt);
                turning = turning.and_then(|fastest| Some(fastest.max(energy::free_turn(&now)?)));
                let definition = &now.record.definition;
                breakable |= definition.break_force.or(definition.break_torque).is_some();
                let angle = now.angle_near(now.record.angle + now.speed_along(Jacobian::TURN) * dt);
                self.joints.record_mut(joint.handle).angle = angle;
            }
            load::settle(assembly, dt);
            for joint in &assembly.joints {
                self.joints.record_mut(joint.handle).load = joint.bearing.load;
            }
            if touched {
                for member in &assembly.members {
                    self.registry.records[slot_of(member.handle)].is_rubbing = true;
                }
            } else {
                energy::keep(assembly, &mut self.rapier, turning, &self.registry.records);
            }
            if breakable {
                let joints = assembly.joints.iter();
                let broken =
                    joints.filter_map(|it| overload(&self.rapier, &self.joints, it.handle));
                self.events.broken.extend(broken);
            }
        }
    }

    /// Removes the joints that `measure_joints` found overloaded.
    pub(in crate::world) fn break_joints(&mut self) {
        for index in 0..self.events.broken.len() {
            // Each is listed once, and none has been removed since.
            self.unjoin(self.events.broken[index].joint).ok();
        }
    }

    fn find_assemblies(&mut self) {
        let found = assembly::find_all(&self.rapier, &self.joints);
        for old in std::mem::replace(&mut self.assemblies, found) {
            ask_for_passes(&mut self.rapier, &old, 0);
        }
    }
}

/// Sets each member's `unexplained` to the impulse that its joints gave it in the step: its change
/// in momentum, less gravity, forces and contacts. Returns whether a contact pushed any member.
fn weigh_members(assembly: &mut Assembly, rapier: &Rapier, before: &[BodyRecord], dt: f32) -> bool {
    let mut touched = false;
    assembly.crowded = false;
    for member in &mut assembly.members {
        let body = &rapier.bodies[member.handle];
        let before = &before[slot_of(member.handle)];
        let Velocity {
            linear: velocity,
            angular: spin,
        } = Velocity::undamped(body, dt);
        let weight = rapier.gravity * body.gravity_scale() * body.mass();
        let inertia = body.mass_properties().local_mprops.principal_inertia();
        let mut contacts = Impulse::default();
        for pair in pairs_of(rapier, body) {
            add_impulse(&mut contacts, rapier, pair, member.handle);
            let mut manifolds = pair.manifolds().iter();
            assembly.crowded |= manifolds.any(|it| it.data.relative_dominance == 0);
        }
        touched |= contacts != Impulse::default();
        member.turns = !body.is_rotation_locked();
        member.unexplained = Impulse {
            linear: (velocity - before.velocity.linear) * body.mass()
                - (weight + body.user_force()) * dt
                - contacts.linear,
            angular: (spin - before.velocity.angular) * inertia
                - body.user_torque() * dt
                - contacts.angular,
        };
    }
    touched
}

fn overload(
    rapier: &Rapier,
    joints: &Joints,
    handle: rp::ImpulseJointHandle,
) -> Option<BrokenJoint> {
    let record = joints.record(handle);
    let (joint, Load { force, torque }) = (&record.definition, record.load);
    let breaks = joint.break_force.is_some_and(|most| force.length() > most)
        || joint.break_torque.is_some_and(|most| torque.abs() > most);
    breaks.then(|| BrokenJoint {
        joint: joint_id_of(handle, joint.a.lineage),
        a: joint.a,
        b: joint.b,
        point: Geometry::of(rapier, joints, handle).anchors[1],
        force,
        torque,
    })
}

/// Asks rapier for extra solver passes. It applies them to the whole island, so setting them on one
/// member is enough.
fn ask_for_passes(rapier: &mut Rapier, assembly: &Assembly, passes: usize) {
    let first = assembly.members[0].handle;
    if (rapier.bodies.get(first)).is_some_and(|body| body.additional_pgs_iterations() != passes) {
        rapier.bodies[first].set_additional_pgs_iterations(passes);
    }
}
