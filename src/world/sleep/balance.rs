//! Whether a slow body is at rest, or only passing through a slow part of its motion.
//!
//! It is judged by where the body went between checks, since velocities carry the solver's jitter.

use rapier2d::prelude as rp;

use super::support::NOISE;
use crate::math::Vec2;
use crate::snapshot::Motion;
use crate::world::contact::points::pairs_of;
use crate::world::rapier::Rapier;
use crate::world::velocity::Velocity;
use crate::world::zone::effect::ZoneEffect;

/// In metres a second. A pendulum of 1 m is this slow only within 0.04 degrees of hanging straight.
const STILL_SPEED: f32 = 0.002;
/// In metres a second squared: the pull of a slope of 0.06 degrees.
const STILL_ACCELERATION: f32 = 0.01;
/// In metres. Joints, limits and contacts that pull against each other shake a body for ever, and
/// make it crawl. It has settled once it stays this near a spot for `SETTLING_TIME`.
const SHAKE: f32 = 0.02;
/// The same for a body on which no friction acts, whose slightest swing is real.
const FREE_SHAKE: f32 = 0.003;
/// In seconds.
const SETTLING_TIME: f32 = 1.0;

/// A body's recent path.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RecentMotion {
    position: Vec2,
    rotation: Vec2,
    /// Its mean velocities between the last three checks, the earlier first.
    velocities: [Velocity; 2],
    /// The pose about which it may be shaking.
    spot_position: Vec2,
    spot_rotation: Vec2,
    /// For how many seconds it has stayed near that pose.
    stayed: f32,
}

impl RecentMotion {
    pub(crate) fn shift(&mut self, by: Vec2) {
        self.position += by;
        self.spot_position += by;
    }

    /// To be called when it falls asleep, so that whatever wakes it has time to move it.
    pub(crate) fn unsettle(&mut self) {
        self.stayed = 0.0;
    }

    pub(super) fn extend(&mut self, now: &Motion, seconds: f32) {
        let linear = (now.position - self.position) / seconds;
        let angular = self.rotation.perp_dot(now.rotation) / seconds;
        (self.position, self.rotation) = (now.position, now.rotation);
        self.velocities = [self.velocities[1], Velocity { linear, angular }];
    }

    /// Follows the `seconds` that `extend` added, and says whether the body only shakes on the spot.
    pub(super) fn has_settled(&mut self, body: &rp::RigidBody, rubs: bool, seconds: f32) -> bool {
        let strayed = self.position.distance(self.spot_position)
            + self.rotation.distance(self.spot_rotation) * gyration_radius(body);
        if strayed > if rubs { SHAKE } else { FREE_SHAKE } {
            (self.spot_position, self.spot_rotation) = (self.position, self.rotation);
            self.stayed = 0.0;
        } else {
            // A body that gathers speed is setting out, however slowly.
            let [earlier, later] = self.speeds(body);
            if later - earlier < STILL_ACCELERATION * seconds / 2.0 {
                self.stayed += seconds;
            }
            // The spot follows a crawl. If each body of a heap left its spot in its own time, they
            // would never all be settled at once.
            let share = (seconds / SETTLING_TIME).min(1.0);
            self.spot_position = self.spot_position.lerp(self.position, share);
            self.spot_rotation = self.spot_rotation.lerp(self.rotation, share);
        }
        self.stayed >= SETTLING_TIME
    }

    /// Whether it is still on its way, for a body that no friction is bringing to a stop. Of two
    /// stretches, only one can hide a turning point.
    pub(super) fn is_moving(&self, body: &rp::RigidBody) -> bool {
        self.speeds(body).iter().any(|speed| *speed > STILL_SPEED)
    }

    /// Whether a body in a fluid or a wind is still rising, sinking, bobbing or drifting.
    pub(super) fn is_carried(&self, rapier: &Rapier, handle: rp::RigidBodyHandle) -> bool {
        let body = &rapier.bodies[handle];
        let Some(effect) = ZoneEffect::of(body).filter(|effect| effect.is_immersed) else {
            return false;
        };
        // Contacts and joints shake a body by more than the least motion of a free one.
        let is_free = || !rapier.is_jointed(handle) && points_of_support(rapier, body) == 0;
        self.is_moving(body)
            || (effect.is_adrift && self.speeds(body).iter().any(|it| *it > NOISE) && is_free())
    }

    fn speeds(&self, body: &rp::RigidBody) -> [f32; 2] {
        let radius = gyration_radius(body);
        (self.velocities).map(|it| it.linear.length() + it.angular.abs() * radius)
    }

    /// Whether a body that stands on one point is being rolled or tipped. One that rolls evenly is
    /// in balance, and one with damping comes to rest anyway.
    pub(super) fn is_tipping(&self, rapier: &Rapier, body: &rp::RigidBody, seconds: f32) -> bool {
        let [earlier, later] = self.velocities;
        let change = earlier.linear.distance(later.linear)
            + (later.angular - earlier.angular).abs() * gyration_radius(body);
        let rounding = 4.0 * f32::EPSILON * self.position.abs().max_element() / seconds;
        change > STILL_ACCELERATION * seconds + rounding
            && body.linear_damping() + body.angular_damping() == 0.0
            && points_of_support(rapier, body) == 1
    }
}

/// Turns a spin into a speed.
fn gyration_radius(body: &rp::RigidBody) -> f32 {
    let mass = body.mass_properties().local_mprops;
    (mass.principal_inertia() * mass.inv_mass).sqrt()
}

fn points_of_support(rapier: &Rapier, body: &rp::RigidBody) -> usize {
    let manifolds = pairs_of(rapier, body).flat_map(|pair| pair.manifolds());
    let points = manifolds.flat_map(|manifold| &manifold.points);
    points.filter(|point| point.data.impulse > 0.0).count()
}
