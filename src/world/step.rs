//! One step of the physics, and everything that must happen before and after it.

use std::time::Duration;

use rapier2d::prelude as rp;

use super::contact::hooks::Hooks;
use super::{BodyRef, World};
use crate::error::{Error, Result};

/// Goes up with every change to this engine that gives some world another state after a step.
const PHYSICS_REVISION: u32 = 1;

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
        if let Some((what, problem)) = self.refused.take() {
            return Err(Error::invalid(what, problem));
        }
        self.fit_camera();
        let outcome = if dt.is_zero() {
            self.drag_while_paused();
            self.walkers.cancel_requests();
            Ok(())
        } else {
            self.advance(dt)
        };
        self.end_forces();
        self.update_debug_marks();
        outcome
    }

    /// Brings the snapshot up to date without changing any later result.
    pub(crate) fn refresh_snapshot(&mut self) {
        self.fit_camera();
        self.update_debug_marks();
    }

    /// A body's name or id, for a message.
    pub(super) fn describe(&self, handle: rp::RigidBodyHandle) -> String {
        let body = BodyRef::new(self, handle);
        body.name()
            .map_or_else(|| body.id().to_string(), |name| format!("body \"{name}\""))
    }

    fn advance(&mut self, dt: Duration) -> Result<()> {
        self.events.contacts.clear();
        self.events.lost.clear();
        let seconds = dt.as_secs_f32();
        self.rapier.integration_parameters.dt = seconds;
        self.pull_dragged(seconds);
        self.move_walkers(seconds);
        self.find_seams();

        let hooks = Hooks {
            dt: seconds,
            joints: &self.joints,
        };
        let collector = self.contacts.collector();
        self.rapier.step_with_events(&hooks, collector);
        self.writer.snapshot.globals.time = self.time().saturating_add(dt);
        self.unindexed.clear(&mut self.registry);
        self.edited = false;

        let lineage = self.lineage();
        self.contacts
            .report(&self.rapier, lineage, &mut self.events.contacts);
        self.catch_bullets();
        self.writer.follow_step(&self.rapier, |slot, motion| {
            self.fall.watch(slot, motion.position);
            self.calm.watch(motion.velocity);
        });
        self.rapier.integration_parameters.contact_recycling = self.calm.may_reuse_contacts(dt);
        self.keep_drifters_awake(dt);
        self.freeze_fallen();
        self.check_finite()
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
        let broken = self.rapier.quarantine().bodies().to_vec();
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
