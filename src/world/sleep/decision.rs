//! The one place that keeps a slow body awake, or lets a shaking one sleep.
//!
//! rapier puts to sleep whatever has moved at under 0.1 m/s for half a second. Every tenth of a
//! second, each body that is about to be is checked, and one with a reason to go on gets its half
//! second again. The reasons are read from the world as it is, so nothing is left to undo when a
//! joint or a neighbour goes.
//!
//! A jointed body that only shakes on the spot is counted as slow for long enough, so that its
//! island sleeps in the next step in which all of it happens to be slow.

use std::time::Duration;

use rapier2d::prelude as rp;

use super::calm::Calm;
use super::support::{Groups, NOISE};
use crate::snapshot::Snapshot;
use crate::world::body::registry::Registry;
use crate::world::contact::points::{is_conveyed, pairs_of};
use crate::world::joint::assembly::Assembly;
use crate::world::joint::geometry::Geometry;
use crate::world::joint::table::Joints;
use crate::world::joint::tuning::{has_friction, motor_speed};
use crate::world::rapier::Rapier;

const CHECK_EVERY: Duration = Duration::from_millis(100);

#[derive(Clone, Default)]
pub(crate) struct Sleep {
    pub calm: Calm,
    /// Whether the game has switched sleep off for the whole world.
    pub(super) forbidden: bool,
    groups: Groups,
    /// The world's time at the last check.
    checked: Duration,
}

impl Sleep {
    /// To be called after a step of `dt`, once `snapshot` shows it.
    pub(crate) fn review(
        &mut self,
        rapier: &mut Rapier,
        registry: &mut Registry,
        joints: &Joints,
        assemblies: &[Assembly],
        snapshot: &Snapshot,
        dt: Duration,
    ) {
        rapier.integration_parameters.contact_recycling = self.calm.may_reuse_contacts(dt);
        let now = snapshot.globals.time;
        let checks_by = |time: Duration| time.as_nanos() / CHECK_EVERY.as_nanos();
        if checks_by(now) == checks_by(self.checked) {
            return;
        }
        let seconds = (now - std::mem::replace(&mut self.checked, now)).as_secs_f32();
        let until_next_check = (CHECK_EVERY + 2 * dt).as_secs_f32();
        self.groups.reset(snapshot.infos().len());
        for slot in snapshot.awake().iter() {
            let record = &mut registry.records[slot];
            let recent = &mut record.recent_motion;
            recent.extend(&snapshot.motions()[slot], seconds);
            let Some((body, handle)) = rapier.bodies.get_unknown_gen(slot as u32) else {
                continue;
            };
            let is_lying = record.assembly.is_some_and(|it| assemblies[it].touched);
            if is_lying
                && recent.has_settled(body, may_rub(rapier, joints, handle), seconds)
                && body.activation().time_until_sleep.is_finite()
                && !(is_driven(rapier, joints, handle) || is_conveyed(rapier, body))
            {
                let activation = rapier.bodies[handle].activation_mut();
                activation.time_since_can_sleep = activation.time_until_sleep;
                continue;
            }
            let slow_for = body.activation().time_since_can_sleep;
            let time_left = body.activation().time_until_sleep - slow_for;
            if slow_for == 0.0 || time_left > until_next_check {
                continue;
            }
            // A body past its sleep time is already known to be supported, and is awake only for
            // its neighbours' sake. Not asking again keeps a large pile cheap.
            let stays_awake = (rapier.is_jointed(handle)
                && body.is_dynamic()
                && (recent.is_moving(body) || is_driven(rapier, joints, handle)))
                || recent.is_carried(rapier, handle)
                || (time_left > 0.0
                    && (recent.is_tipping(rapier, body, seconds)
                        || (recent.is_moving(body) && is_conveyed(rapier, body))
                        || self.groups.is_drifting(rapier, handle)));
            if stays_awake {
                rapier.bodies[handle].wake_up(true);
            }
        }
    }
}

/// Whether `body` has a contact or a joint in which friction may act.
fn may_rub(rapier: &Rapier, joints: &Joints, body: rp::RigidBodyHandle) -> bool {
    let mut attached = rapier.impulse_joints_with(body);
    pairs_of(rapier, &rapier.bodies[body]).next().is_some()
        || attached.any(|(_, _, joint, _)| has_friction(&joints.record(joint).definition))
}

/// Whether a motor on `body` is getting anywhere, however slowly. A stalled one is not.
fn is_driven(rapier: &Rapier, joints: &Joints, body: rp::RigidBodyHandle) -> bool {
    rapier.impulse_joints_with(body).any(|(_, _, handle, _)| {
        let now = Geometry::of(rapier, joints, handle);
        now.record.definition.motor.is_some_and(|motor| {
            let wanted = motor_speed(&now, motor, rapier.integration_parameters.dt);
            let progress = now.speed_along(now.motor_jacobian()) * wanted.signum();
            wanted != 0.0 && progress > NOISE.min(wanted.abs() / 2.0)
        })
    })
}
