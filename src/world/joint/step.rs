//! The joints' stages of a step.

use super::assembly::{self, Assembly};
use super::geometry::Geometry;
use super::{energy, load, tuning};
use crate::world::World;
use crate::world::contact::event::BrokenJoint;
use crate::world::contact::points::{impulse_on, pairs_of};
use crate::world::rapier::{Rapier, joint_id_of, slot_of, undamped_velocity};

impl World {
    /// Gives rapier each joint's limits, motor and spring for a step of `dt` seconds.
    pub(in crate::world) fn tune_joints(&mut self, dt: f32) {
        let changed = std::mem::take(&mut self.joints.changed);
        if changed {
            self.find_assemblies();
        }
        let substep = dt / self.substeps() as f32;
        for assembly in &self.assemblies {
            if !(changed || assembly.is_awake(&self.rapier)) {
                continue;
            }
            ask_for_passes(&mut self.rapier, assembly, assembly.extra_passes());
            for link in assembly.links.iter().filter(|link| changed || link.varies) {
                let members = link.ends.iter().flatten();
                let springs = members
                    .map(|end| assembly.members[*end].springs)
                    .fold(1.0, f32::max);
                let now = Geometry::of(&self.rapier, &self.joints, link.handle);
                let tuned = tuning::tuned(&now, springs, dt, substep);
                // Borrowing a joint mutably makes rapier rebuild its tables.
                if tuned != now.live.data
                    && let Some(live) = self.rapier.impulse_joints.get_mut(link.handle, false)
                {
                    live.data = tuned;
                }
            }
        }
    }

    /// To be called after rapier's step, while the snapshot still shows the motions before it.
    pub(in crate::world) fn measure_joints(&mut self, dt: f32) {
        let before = self.writer.snapshot.motions();
        for assembly in &mut self.assemblies {
            if !assembly.is_awake(&self.rapier) {
                continue;
            }
            let mut touched = false;
            assembly.crowded = false;
            for member in &mut assembly.members {
                let (body, before) = (
                    &self.rapier.bodies[member.handle],
                    &before[slot_of(member.handle)],
                );
                let (velocity, spin) = undamped_velocity(body, dt);
                let weight = self.rapier.gravity * body.gravity_scale() * body.mass();
                let inertia = body.mass_properties().local_mprops.principal_inertia();
                let contacts = impulse_on(&self.rapier, member.handle);
                touched |= contacts != Default::default();
                let mut manifolds = pairs_of(&self.rapier, body).flat_map(|pair| pair.manifolds());
                assembly.crowded |= manifolds.any(|it| it.data.relative_dominance == 0);
                member.unexplained = (
                    (velocity - before.velocity) * body.mass()
                        - (weight + body.user_force()) * dt
                        - contacts.0,
                    (spin - before.spin) * inertia - body.user_torque() * dt - contacts.1,
                );
            }
            load::measure(assembly, &self.rapier, &mut self.joints, dt);
            if touched {
                for member in &assembly.members {
                    self.registry.records[slot_of(member.handle)].is_rubbing = true;
                }
            } else {
                energy::keep(assembly, &mut self.rapier, &self.joints, before);
            }
            for link in &assembly.links {
                let record = self.joints.record(link.handle);
                let (joint, (force, torque)) = (&record.definition, record.load);
                if joint.break_force.is_some_and(|most| force.length() > most)
                    || joint.break_torque.is_some_and(|most| torque.abs() > most)
                {
                    self.events.broken.push(BrokenJoint {
                        joint: joint_id_of(link.handle, joint.a.lineage),
                        a: joint.a,
                        b: joint.b,
                        point: Geometry::of(&self.rapier, &self.joints, link.handle).anchors[1],
                        force,
                        torque,
                    });
                }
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

/// One member's request holds for its whole island.
fn ask_for_passes(rapier: &mut Rapier, assembly: &Assembly, passes: usize) {
    let first = assembly.members[0].handle;
    if (rapier.bodies.get(first)).is_some_and(|body| body.additional_pgs_iterations() != passes) {
        rapier.bodies[first].set_additional_pgs_iterations(passes);
    }
}
