//! Winds a rope whose length the game changes.
//!
//! rapier draws in a rope that is too long by moving its ends, at up to 3 m/s and without giving them
//! that velocity, so a swing would not speed up. A rope gets a motor instead until it has its length.

use rapier2d::prelude as rp;

use super::build::{TAUT, rest_length};
use super::geometry::Geometry;
use super::table::Winch;
use super::tuning::MOTOR_GAIN;
use crate::world::World;
use crate::world::rapier::Rapier;

/// A load that lags behind the winch catches up at this multiple of its speed.
const CATCH_UP: f32 = 1.25;
/// In metres a second: how fast a rope is drawn in after one large change.
const CLOSING_SPEED: f32 = 3.0;
/// In metres a second squared: how it then slows down. This is less than gravity, so that the load
/// does not hop.
const BRAKING: f32 = 4.0;
/// The most that a winch accelerates its load, in metres a second squared. It stalls on a load that is
/// stuck, which a stronger one would pull through the wall.
const STRENGTH: f32 = 200.0;

impl World {
    /// Gives rapier the length and the motor of each rope that is being wound, for a step of `dt`
    /// seconds.
    pub(in crate::world) fn wind_ropes(&mut self, dt: f32) {
        let mut winding = std::mem::take(&mut self.joints.winding);
        winding.retain(|handle| {
            self.rapier.impulse_joints.contains(*handle) && self.wind(*handle, dt)
        });
        self.joints.winding = winding;
    }

    /// Says whether the rope is still being wound.
    fn wind(&mut self, handle: rp::ImpulseJointHandle, dt: f32) -> bool {
        let now = Geometry::of(&self.rapier, &self.joints, handle);
        let Some(before) = now.record.winch else {
            return false;
        };
        let length = rest_length(&now.record.definition);
        let speed = (before.length - length) / dt;
        let reach = before.reach.min(now.position()).max(length);
        let goes_on = speed != 0.0 || reach > length + TAUT;
        let mut data = now.live.data;
        data.motor_axes.remove(rp::JointAxesMask::LIN_X);
        data.motors[0] = rp::JointMotor::default();
        // Until the winch stops, the limit is a ratchet that only keeps the ends from parting again.
        let limit = if goes_on { reach + TAUT } else { length };
        data.set_limits(rp::JointAxis::LinX, [0.0, limit]);
        let steady = speed.min(before.speed).max(0.0);
        if goes_on && let Some(target) = motor_speed(&self.rapier, &now, steady, dt) {
            data.set_motor_velocity(rp::JointAxis::LinX, target, MOTOR_GAIN)
                .set_motor_max_force(rp::JointAxis::LinX, STRENGTH * self.hauled_mass(&now));
        }
        if data != now.live.data
            && let Some(live) = self.rapier.impulse_joints.get_mut(handle, false)
        {
            live.data = data;
        }
        self.joints.record_mut(handle).winch = goes_on.then_some(Winch {
            length,
            speed,
            reach,
        });
        goes_on
    }

    /// The kilograms at the rope's lighter end, with whatever may hang from that or lie on it.
    fn hauled_mass(&self, now: &Geometry<'_>) -> f32 {
        let Some([assembly, _]) = now.record.place else {
            return 0.0;
        };
        let assembly = &self.assemblies[assembly];
        let ends = [now.live.body1(), now.live.body2()].into_iter();
        let masses = ends
            .filter(|end| self.rapier.bodies[*end].is_dynamic())
            .map(|end| {
                if self.rapier.impulse_joints_with(end).count() > 1 {
                    assembly.effort.mass
                } else {
                    self.rapier.bodies[end].mass()
                }
            });
        masses.reduce(f32::min).unwrap_or(0.0) + assembly.cargo
    }
}

/// How fast the rope's ends must part in this step, or `None` if it needs no motor. The winch has taken in
/// rope at no less than the speed `steady` for two steps.
fn motor_speed(rapier: &Rapier, now: &Geometry<'_>, steady: f32, dt: f32) -> Option<f32> {
    let needed = (rest_length(&now.record.definition) - now.position()) / dt;
    let gentle = (2.0 * BRAKING * (-needed * dt).max(0.0))
        .sqrt()
        .min(CLOSING_SPEED);
    let target = needed.max(-gentle.max(CATCH_UP * steady));
    // A motor can push as well, so it is left off if the rope would go slack by itself.
    let [on_a, on_b] = now.bodies.map(|body| rapier.gravity_on(body));
    let unheld = now.speed_along(now.free_jacobian()) + (on_b - on_a).dot(now.axis()) * dt;
    let pulls = unheld > target - 0.01 * steady;
    pulls.then_some(target)
}
