//! Lets a body pass a corner that it only just clears.
//!
//! rapier makes a contact at up to 2 cm, and takes both surfaces for flat for as long as it keeps
//! that. So it sees a collision that the body's true path does not have, and knocks the body aside.

use rapier2d::prelude as rp;

use super::path::SLOP;
use crate::world::World;
use crate::world::contact::approach::Approach;

const FILTER: rp::ActiveHooks = rp::ActiveHooks::FILTER_CONTACT_PAIRS;
/// In metres a second. A slower body is not visibly knocked.
const LEAST_SPEED: f32 = 0.25;
/// The sine of the flattest approach that can knock a body aside.
const LEAST_SLANT: f32 = 0.02;

impl World {
    /// Lists the pairs that graze in a step of `dt` seconds, for the filter hook to reject.
    pub(in crate::world) fn find_grazes(&mut self, dt: f32) {
        let mut grazes = std::mem::take(&mut self.sweeps.grazes);
        let reach = self.rapier.integration_parameters.prediction_distance();
        let obstacles = &self.registry.obstacles;
        // A moving platform can pass a body that is all but still.
        let least_speed = if self.sweeps.platforms.is_empty() {
            LEAST_SPEED / 2.0
        } else {
            0.0
        };
        let is_mover =
            |body: &rp::RigidBody| body.is_dynamic() && body.linvel().length() >= least_speed;
        for body in self.fewer_of(obstacles, is_mover) {
            self.for_each_approach(body, obstacles, (reach, dt), |approach| {
                if self.is_graze(&approach, reach, dt) {
                    grazes.push(approach.ends.map(|end| end.handle));
                }
            });
        }
        grazes.sort_unstable_by_key(|pair| pair.map(|end| end.into_raw_parts()));
        // A hook stops rapier from reusing a collider's contacts, so it stays for this step only.
        for [own, _] in &grazes {
            let hooks = self.rapier.colliders[*own].active_hooks();
            if !hooks.contains(FILTER) {
                self.rapier.colliders[*own].set_active_hooks(hooks | FILTER);
                self.sweeps.hooked.push(*own);
            }
        }
        self.sweeps.grazes = grazes;
    }

    pub(in crate::world) fn end_grazes(&mut self) {
        self.sweeps.grazes.clear();
        for handle in self.sweeps.hooked.drain(..) {
            let collider = &mut self.rapier.colliders[handle];
            collider.set_active_hooks(collider.active_hooks() - FILTER);
        }
    }

    /// Whether rapier would take the two for colliding, although they pass each other.
    fn is_graze(&self, approach: &Approach<'_>, reach: f32, dt: f32) -> bool {
        let [own, other] = approach.ends;
        let velocity = approach.velocity() + self.rapier.gravity_on(own.body) * dt / 2.0;
        let (direction, speed) = velocity.normalize_and_length();
        // The path of a corner that turns is left to rapier, which follows it in each substep.
        if speed < LEAST_SPEED || approach.spin_speed() * dt > SLOP {
            return false;
        }
        approach.gap(reach).is_some_and(|gap| {
            let slant = -direction.dot(gap.normal);
            // Twice as far as it would go to meet a flat surface, and well past the end of the step.
            let length = 2.0 * (gap.distance / slant).max(speed * dt);
            let hit = || other.placed().cast(own.placed(), direction, length, false);
            gap.distance > SLOP && slant > LEAST_SLANT && hit().is_none()
        })
    }
}
