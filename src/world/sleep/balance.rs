//! Whether a slow body is at rest, or only passing through a slow part of its motion.
//!
//! It is judged by where the body went between checks, since velocities carry the solver's jitter.

use rapier2d::prelude as rp;

use crate::math::Vec2;
use crate::snapshot::Motion;
use crate::world::contact::points::pairs_of;
use crate::world::rapier::Rapier;
use crate::world::velocity::Velocity;

/// In metres a second. A pendulum of 1 m is this slow only within 0.04 degrees of hanging straight.
const STILL_SPEED: f32 = 0.002;
/// In metres a second squared: the pull of a slope of 0.06 degrees.
const STILL_ACCELERATION: f32 = 0.01;
/// In metres. Joints and contacts that pull against each other shake a body by less, without end.
const SHAKE: f32 = 0.002;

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
    /// How often it has turned back while within `SHAKE` of that pose.
    turns: u8,
}

impl RecentMotion {
    pub(crate) fn shift(&mut self, by: Vec2) {
        self.position += by;
        self.spot_position += by;
    }

    pub(super) fn extend(&mut self, now: &Motion, seconds: f32) {
        let linear = (now.position - self.position) / seconds;
        let angular = self.rotation.perp_dot(now.rotation) / seconds;
        (self.position, self.rotation) = (now.position, now.rotation);
        self.velocities = [self.velocities[1], Velocity { linear, angular }];
    }

    /// Follows the stretch that `extend` added, and says whether the body only shakes on the spot.
    /// A swing turns back once in one place, and a fall never.
    pub(super) fn watch_shaking(&mut self, body: &rp::RigidBody) -> bool {
        let radius = gyration_radius(body);
        let [earlier, later] = self.velocities;
        let strayed = self.position.distance(self.spot_position)
            + self.rotation.distance(self.spot_rotation) * radius;
        if strayed > SHAKE {
            (self.spot_position, self.spot_rotation) = (self.position, self.rotation);
            self.turns = 0;
        } else if earlier.linear.dot(later.linear)
            + earlier.angular * later.angular * radius * radius
            < 0.0
        {
            self.turns = self.turns.saturating_add(1);
        }
        self.turns > 1
    }

    /// Whether it is still on its way, for a body that no friction is bringing to a stop. Of two
    /// stretches, only one can hide a turning point.
    pub(super) fn is_moving(&self, body: &rp::RigidBody) -> bool {
        let radius = gyration_radius(body);
        let mut velocities = self.velocities.iter();
        velocities.any(|it| it.linear.length() + it.angular.abs() * radius > STILL_SPEED)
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
