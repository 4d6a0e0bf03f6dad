//! Chooses how many substeps and solver passes each assembly gets.
//!
//! rapier solves each joint twice in a substep, starting from no impulse. So a joint gives way like
//! a spring whose stiffness is its lighter body's mass over the square of the substep, and a heavy
//! load on light links needs short substeps. More passes are no cure for that: they add energy.

use super::assembly::{Assembly, Effort};
use super::geometry::Geometry;
use super::table::Joints;
use crate::model::JointKind;
use crate::world::rapier::{Rapier, inertia_of};

/// The counts of substeps in this file are for a step of this many seconds.
const USUAL_STEP: f32 = 1.0 / 60.0;
/// rapier's default, and ours.
pub(super) const USUAL_SUBSTEPS: usize = 4;
/// Joints, limits and contacts that pull against each other need this many substeps to settle.
const SETTLING_SUBSTEPS: f32 = 16.0;
/// Above `SETTLING_SUBSTEPS`, the most substeps that an assembly gets, times its number of joints.
const SUBSTEP_BUDGET: f32 = 20_000.0;
/// How many metres the weight of a swinging assembly may open a joint, with the substeps that make it stiff.
const STRETCH: f32 = 0.01;
/// The extra passes that a motor may get in a substep, times the size of its island.
const PASS_BUDGET: usize = 512;
/// The extra passes that are allowed in an island of any size.
const LEAST_PASSES: usize = 7;

impl Effort {
    pub(super) fn of(assembly: &Assembly, rapier: &Rapier, joints: &Joints) -> Self {
        let (mass, center) = assembly.mass_and_center(rapier);
        let inertia = assembly.bodies(rapier).map(|body| {
            let own = inertia_of(body);
            own + body.mass() * body.center_of_mass().distance_squared(center)
        });
        let inertia: f32 = inertia.sum();
        let depths = assembly.members.iter().map(|member| member.depth);
        let mut effort = Self {
            mass,
            depth: depths.max().filter(|_| assembly.can_break).unwrap_or(0) as f32,
            ..Self::default()
        };
        for joint in &assembly.joints {
            let now = Geometry::of(rapier, joints, joint.handle);
            effort.passes = effort.passes.max(motor_passes(&now));
            for end in now.inverse_masses() {
                if !matches!(now.kind(), JointKind::Spring { .. }) {
                    effort.lightness = effort.lightness.max(end.linear);
                }
                if matches!(now.kind(), JointKind::Weld | JointKind::Prismatic { .. }) {
                    effort.leverage = effort.leverage.max(inertia * end.angular - 1.0);
                }
            }
        }
        effort
    }

    pub(super) fn has_rigid_joint(self) -> bool {
        self.lightness > 0.0
    }

    /// How many times its own mass a body may have to carry, with `cargo` kilograms on the assembly.
    fn burden(self, cargo: f32) -> f32 {
        ((self.mass + cargo) * self.lightness - 1.0).max(0.0)
    }

    /// The substeps with which a chain or a beam gives by about 1% of its length, as measured.
    fn stiff(self, cargo: f32) -> f32 {
        (2.0 * self.burden(cargo).sqrt()).max(0.75 * self.leverage.sqrt())
    }
}

/// rapier solves a motor as if its body turned freely about its centre of mass. The more inertia
/// the joint's lever arm adds, the more passes the motor takes to converge.
fn motor_passes(now: &Geometry<'_>) -> f32 {
    if now.record.definition.motor.is_none() {
        return 0.0;
    }
    let (free, inverse_masses) = (now.motor_jacobian(), now.inverse_masses());
    let held = free.independent_of(now.locks().jacobians(), inverse_masses);
    12.0 * (free.response(free, inverse_masses) / held.response(held, inverse_masses) - 1.0)
}

impl Assembly {
    /// How many metres its weight may open a joint, with substeps of so many seconds.
    pub(super) fn stretch(&self, substep: f32) -> f32 {
        let coarseness = self.effort.stiff(self.cargo) * substep / USUAL_STEP;
        STRETCH * coarseness * coarseness
    }

    fn substeps_needed(&self) -> f32 {
        let burden = self.effort.burden(0.0);
        let settling = (5.0 * burden.sqrt()).min(SETTLING_SUBSTEPS);
        // Joints that give also ring, with up to twice their true load. That breaks nothing once
        // the ringing is so quick that a step's mean hides it.
        let quiet = 2.0 * (burden * self.effort.depth).sqrt();
        let affordable = SUBSTEP_BUDGET / self.joints.len() as f32;
        settling.max(self.effort.stiff(self.cargo).max(quiet).min(affordable))
    }

    /// Asks rapier for the substeps and passes that it needs in a step of `dt` seconds, with at
    /// most `most` substeps.
    pub(super) fn ask_for_effort(&mut self, rapier: &mut Rapier, most: usize, dt: f32) {
        let least = rapier.integration_parameters.num_solver_iterations;
        // A game that raises its own substeps wants stiffer joints too.
        let wish = (least as f32 / USUAL_SUBSTEPS as f32).sqrt().max(1.0);
        let needed = (self.substeps_needed() * wish * dt / USUAL_STEP).round() as usize;
        let substeps = needed.min(most).max(least);
        let affordable = PASS_BUDGET / self.joints.len().max(self.island.bodies).max(1);
        let passes = (self.effort.passes as usize).min(affordable.max(LEAST_PASSES));
        let passes = passes * least / substeps;
        let first = &rapier.bodies[self.members[0].handle];
        // Borrowing a body mutably makes rapier rebuild its tables.
        if (rapier.substeps_of(first), first.additional_pgs_iterations()) != (substeps, passes) {
            self.set_extra_effort(rapier, substeps - least, passes);
        }
        if self.cargo == 0.0 || substeps > self.island.substeps {
            self.island.substeps = substeps;
        }
    }

    pub(super) fn set_extra_effort(&self, rapier: &mut Rapier, substeps: usize, passes: usize) {
        for member in &self.members {
            if let Some(body) = rapier.bodies.get_mut(member.handle) {
                body.set_additional_solver_iterations(substeps);
                body.set_additional_pgs_iterations(passes);
            }
        }
    }
}
