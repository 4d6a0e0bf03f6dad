//! One step of the physics, and everything that must happen before and after it.

use std::time::Duration;

use super::World;
use super::contact::hooks::Hooks;
use super::joint::breaking::MOST_RERUNS;
use super::rapier::slot_of;
use super::state::Refusal;
use super::velocity::{Velocity, VelocityChange};
use crate::error::{Error, Result};

/// Goes up with every change to this engine that gives some world another state after a step.
const PHYSICS_REVISION: u32 = 4;

/// Names the code that computes a step. A recording stores it, to explain a divergence.
pub(crate) fn physics_version() -> String {
    let rapier = rapier2d::VERSION;
    format!("rapier2d {rapier}, revision {PHYSICS_REVISION}")
}

impl World {
    /// Advances by `dt`. A zero `dt` is an edit during a pause, which rapier does not see until
    /// time passes again.
    ///
    /// Fails with the first value that a setter refused, or if a body stops being finite.
    pub(crate) fn step(&mut self, dt: Duration) -> Result<()> {
        if let Some(Refusal { what, problem }) = self.refused.take() {
            return Err(Error::invalid(what, problem));
        }
        self.fit_camera();
        self.carry_camera();
        let outcome = if dt.is_zero() {
            self.drag_while_paused();
            self.move_characters(0.0);
            Ok(())
        } else {
            self.advance(dt)
        };
        self.advance_camera(dt);
        self.advance_particles(dt);
        self.end_forces();
        self.update_debug_marks();
        outcome
    }

    /// Brings the snapshot up to date without changing any later result.
    pub(crate) fn refresh_snapshot(&mut self) {
        self.fit_camera();
        self.carry_camera();
        self.update_debug_marks();
    }

    /// Makes later steps faster, if it can. Call it between steps, when no frame waits for one.
    pub(crate) fn pack_contacts(&mut self) {
        let awake = self.snapshot().awake().len();
        self.packing.pack_if_due(&mut self.rapier, awake);
    }

    /// The stages of a step in which time passes.
    fn advance(&mut self, dt: Duration) -> Result<()> {
        let seconds = dt.as_secs_f32();
        self.events.clear();

        // A dragged platform gets its target first, so that a character can ride it.
        self.pull_dragged(seconds);
        self.move_characters(seconds);
        self.follow_zones();
        // These three need the list of newly placed bodies, which solving empties.
        self.find_seams();
        self.wake_intruded(seconds);
        self.tune_joints(seconds);
        self.wind_ropes(seconds);
        // Joints are tuned by the true masses, to which this may add until `end_zones`.
        self.apply_zones(seconds);
        self.find_grazes(seconds);
        // A rerun goes by the same answer, since rapier's tree is then a step ahead of the bodies.
        let may_bounce = self.may_bounce(seconds);
        self.solve(seconds, may_bounce, false);
        let mut reruns = 0;
        while self.find_overloads(reruns)
            && reruns < MOST_RERUNS
            && self.rapier.quarantined.is_empty()
        {
            self.undo_motion();
            self.contacts.collector().forget_crossings();
            self.weaken_overloaded();
            self.solve(seconds, may_bounce, true);
            reruns += 1;
        }
        self.end_grazes();
        self.end_edits(dt);
        // These two compare the bodies with their records, which still hold the state before the
        // step. The joints come first, since a sweep moves bodies with no force to explain it.
        self.follow_joints(seconds);
        self.sweep();
        // A sweep adds the sensors that were crossed.
        self.report_contacts();
        self.copy_moved_bodies();
        // These work from what that pass saw of each awake body.
        self.review_sleep(dt);
        self.end_gaits(seconds);
        self.end_zones();
        self.break_joints();
        self.freeze_fallen();
        self.check_finite()
    }

    /// Finds the contacts, and moves the bodies through a step of `dt` seconds.
    fn solve(&mut self, dt: f32, may_bounce: bool, is_rerun: bool) {
        self.rapier.bounced.clear();
        self.bounces.launches.clear();
        if may_bounce {
            self.bounce(dt, is_rerun);
        }
        self.run_rapier(dt, dt);
        self.weigh_joints(dt);
    }

    /// Puts every awake body back as its record has it, so that the step can be run again.
    fn undo_motion(&mut self) {
        let rapier = &mut *self.rapier;
        for handle in rapier.islands.active_bodies() {
            let (body, before) = (
                &mut rapier.bodies[handle],
                &self.registry.records[slot_of(handle)],
            );
            let reached = *body.position();
            body.set_position(before.pose, false);
            body.set_linvel(before.velocity.linear, false);
            body.set_angvel(before.velocity.angular, false);
            // This has an effect only on a kinematic body.
            body.set_next_kinematic_position(reached);
        }
    }

    /// Lets `seconds` pass in rapier, as part of a step of `dt` seconds.
    pub(super) fn run_rapier(&mut self, seconds: f32, dt: f32) {
        self.rapier.integration_parameters.dt = seconds;
        let hooks = Hooks {
            dt,
            reach: self.rapier.integration_parameters.prediction_distance(),
            joints: &self.joints,
            seams: &self.seams,
            grazes: &self.sweeps.grazes,
            gaits: &self.gaits,
        };
        (self.rapier).step_with_events(&hooks, self.contacts.collector());
    }

    /// Moves the clock on, and notes that rapier has seen every edit.
    fn end_edits(&mut self, dt: Duration) {
        self.writer.snapshot.globals.time = self.time().saturating_add(dt);
        self.unindexed.clear(&mut self.registry);
        self.edited = false;
    }

    fn report_contacts(&mut self) {
        let lineage = self.lineage();
        (self.contacts).report(&self.rapier, lineage, &mut self.events.contacts);
        self.packing.note_step(self.events.contacts.len());
    }

    fn copy_moved_bodies(&mut self) {
        self.writer
            .follow_step(&self.rapier, |slot, body, is_awake| {
                let record = &mut self.registry.records[slot];
                if is_awake {
                    let (before, after) = (record.velocity, Velocity::of(body));
                    record.changes = [record.changes[1], VelocityChange { before, after }];
                    self.fall.watch(slot, record.start, body.translation());
                    self.sleep.calm.watch(body.linvel());
                } else {
                    record.recent_motion.unsettle();
                    record.changes = Default::default();
                }
                record.copy_motion(body);
            });
    }

    fn review_sleep(&mut self, dt: Duration) {
        let (rapier, registry) = (&mut self.rapier, &mut self.registry);
        (self.sleep).review(
            rapier,
            registry,
            &self.joints,
            &self.assemblies,
            &self.writer.snapshot,
            dt,
        );
    }

    fn end_forces(&mut self) {
        for handle in self.forced.drain(..) {
            if let Some(body) = self.rapier.bodies.get_mut(handle) {
                body.reset_forces(false);
                body.reset_torques(false);
            }
        }
    }

    fn check_finite(&mut self) -> Result<()> {
        let broken = std::mem::take(&mut self.rapier.quarantined);
        for handle in &broken {
            self.freeze(*handle);
        }
        broken.first().map_or(Ok(()), |handle| {
            Err(Error::invalid(
                self.describe(*handle),
                "no longer has a finite position or velocity; look for a huge force or impulse",
            ))
        })
    }
}
