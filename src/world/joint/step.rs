//! The stages of a step that concern joints: tuning before the solver, and measuring after it.

use rapier2d::prelude as rp;

use super::assembly::{self, Assembly};
use super::geometry::Geometry;
use super::island::IslandSearch;
use super::substeps::USUAL_SUBSTEPS;
use super::table::Joints;
use super::{closing, energy, tuning};
use crate::world::World;
use crate::world::rapier::{Rapier, slot_of};

/// The angles of plain joints are noted before they can have turned by more radians than this.
const MOST_TURN: f32 = 1.0;

impl World {
    /// Gives rapier each assembly's substeps, and each joint's limits, motor and spring, for a step
    /// of `dt` seconds.
    pub(in crate::world) fn tune_joints(&mut self, dt: f32) {
        let changed = std::mem::take(&mut self.joints.changed);
        if changed {
            self.find_assemblies();
        }
        for slot in self.unindexed.slots() {
            if let Some(index) = self.registry.records[*slot as usize].assembly {
                self.assemblies[index].displaced = true;
            }
        }
        for assembly in &mut self.assemblies {
            if changed || assembly.is_awake(&self.rapier) {
                assembly.loads.clear();
                assembly.ask_for_effort(&mut self.rapier, self.max_substeps as usize, dt);
                assembly.tune(&mut self.rapier, &mut self.joints, dt);
            }
        }
    }

    /// Notes what the awake assemblies bore and did. Call it after rapier's step, before the bodies'
    /// records are updated.
    pub(in crate::world) fn weigh_joints(&mut self, dt: f32) {
        let mut can_break = false;
        for assembly in &mut self.assemblies {
            if assembly.is_awake(&self.rapier) {
                assembly.weigh(&self.rapier, &self.registry.records, dt);
                can_break |= assembly.can_break;
            }
        }
        // Loads depend on the island's substeps, and a joint that can break needs them now.
        if can_break {
            self.for_each_island(|_, _| {});
        }
    }

    /// Follows the awake joints' angles, and corrects their energy. Call it once the step will not be
    /// run again, before the bodies' records are updated.
    pub(in crate::world) fn follow_joints(&mut self, dt: f32) {
        self.for_each_island(Self::cap_energy);
        for assembly in &mut self.assemblies {
            if !assembly.is_awake(&self.rapier) {
                continue;
            }
            let fastest = assembly.fastest_spin;
            assembly.turned += 2.0 * fastest * dt;
            let is_due = assembly.turned > MOST_TURN;
            if is_due {
                assembly.turned = 0.0;
            }
            let is_free = !assembly.touched && self.events.broken.is_empty();
            let is_mixed = assembly.effort.has_rigid_joint();
            let mut turning = is_free.then_some(fastest);
            for joint in assembly.joints.iter().filter(|it| is_due || !it.is_plain) {
                let now = Geometry::of(&self.rapier, &self.joints, joint.handle);
                turning = turning
                    .and_then(|fastest| Some(fastest.max(energy::free_turn(&now, is_mixed)?)));
                let angle = now.angle_near(tuning::likely_angle(&now, dt));
                self.joints.record_mut(joint.handle).angle = angle;
            }
            energy::keep(assembly, &mut self.rapier, turning);
        }
    }

    /// Calls `visit` for each island of the last step that has an awake assembly, once those know it.
    fn for_each_island(&mut self, mut visit: impl FnMut(&mut Self, &IslandSearch)) {
        let mut search = std::mem::take(&mut self.island_search);
        search.seen.clear();
        for index in 0..self.assemblies.len() {
            let assembly = &self.assemblies[index];
            if assembly.is_awake(&self.rapier) && search.seen.insert(assembly.members[0].handle) {
                let island = search.around(
                    index,
                    &self.assemblies,
                    &self.rapier,
                    &self.registry.records,
                );
                for index in &search.assemblies {
                    self.assemblies[*index].island = island;
                }
                visit(self, &search);
            }
        }
        self.island_search = search;
    }

    fn find_assemblies(&mut self) {
        self.store_loads();
        self.joints.forget_places();
        let mut found = assembly::find_all(&self.rapier, &self.joints);
        for assembly in &mut found {
            let first = &self.registry.records[slot_of(assembly.members[0].handle)];
            if let Some(index) = first.assembly {
                assembly.inherit(&self.assemblies[index]);
            }
        }
        for old in std::mem::replace(&mut self.assemblies, found) {
            old.set_extra_effort(&mut self.rapier, 0, 0);
            for member in &old.members {
                self.registry.records[slot_of(member.handle)].assembly = None;
            }
        }
        for (index, assembly) in self.assemblies.iter().enumerate() {
            for member in &assembly.members {
                self.registry.records[slot_of(member.handle)].assembly = Some(index);
            }
            for (own, joint) in assembly.joints.iter().enumerate() {
                self.joints.record_mut(joint.handle).place = Some([index, own]);
            }
        }
    }
}

impl Assembly {
    /// An edit to any joint rebuilds every assembly, which must not make one forget its surroundings.
    fn inherit(&mut self, old: &Self) {
        (self.touched, self.cargo, self.island) = (old.touched, old.cargo, old.island);
        self.turned = MOST_TURN;
        if self.members.len() == old.members.len() {
            (self.lost, self.debt) = (old.lost, old.debt);
        }
    }

    fn tune(&mut self, rapier: &mut Rapier, joints: &mut Joints, dt: f32) {
        let substep = dt / self.island.substeps as f32;
        let is_lying = self.touched && !self.anchored;
        let gravity = if is_lying {
            rapier.gravity_at(&rapier.bodies[self.members[0].handle])
        } else {
            0.0
        };
        let is_stale = std::mem::take(&mut self.needs_tuning);
        // With no more substeps than usual, an open joint closes slowly enough as it is.
        let may_be_open = (self.displaced || is_stale) && self.island.substeps > USUAL_SUBSTEPS;
        for joint in &self.joints {
            if !(joint.varies || is_stale || may_be_open || (is_lying && !joint.is_plain)) {
                continue;
            }
            let members = joint.ends.iter().flatten();
            let springs = members.map(|end| self.members[*end].springs);
            let now = Geometry::of(rapier, joints, joint.handle);
            let mut tuned = tuning::tuned(&now, springs.fold(1.0, f32::max), dt, substep);
            tuning::set_friction(&mut tuned, &now, gravity);
            let stretch = self.stretch(substep);
            let softness = closing::softness(&now, substep, stretch).filter(|_| may_be_open);
            tuned.softness = softness.unwrap_or(rp::SpringCoefficients::joint_defaults());
            self.needs_tuning |= is_lying || softness.is_some();
            let strain = closing::strain(&now);
            // Borrowing a joint mutably makes rapier rebuild its tables.
            if tuned != now.live.data
                && let Some(live) = rapier.impulse_joints.get_mut(joint.handle, false)
            {
                live.data = tuned;
            }
            joints.record_mut(joint.handle).strain = strain;
        }
    }
}
