//! What a character finds around it: its obstacles, and the motion of its ground.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude as rp;

use super::obstacle::Obstacle;
use crate::math::{Vec2, vec2};
use crate::world::collider::user_data::UserData;
use crate::world::contact::hooks::ONE_WAY_DEPTH;
use crate::world::query::candidates::Candidate;
use crate::world::rapier::{Rapier, handle_of};
use crate::world::{Character, Hit, World};

/// The gap that a character keeps, in metres. Contacts are still reported across it.
pub(super) const SKIN: f32 = 0.01;
/// The farthest that a platform can come in one step, in metres, and be seen coming.
const PLATFORM_REACH: f32 = 1.0;

/// The move along a surface that goes `x` metres sideways.
pub(super) fn along(normal: Vec2, x: f32) -> Vec2 {
    vec2(x, -x * normal.x / normal.y)
}

/// Where the step will leave a kinematic body. Any other is taken to stay.
fn destination(body: &rp::RigidBody, dt: f32) -> rp::Pose {
    match body.body_type() {
        rp::RigidBodyType::KinematicPositionBased => *body.next_position(),
        rp::RigidBodyType::KinematicVelocityBased if body.is_moving() => {
            body.predict_position_using_velocity(dt)
        }
        _ => *body.position(),
    }
}

/// How far the ground takes what stands on it in this step.
pub(super) fn carry(world: &World, ground: Hit, dt: f32) -> Vec2 {
    let body = &world.rapier.bodies[handle_of(ground.body)];
    let destination = destination(body, dt);
    if body.is_dynamic() {
        along(ground.normal, body.velocity_at_point(ground.point).x * dt)
    } else if destination == *body.position() {
        Vec2::ZERO
    } else {
        destination * body.position().inverse_transform_point(ground.point) - ground.point
    }
}

/// How fast the ground's surface runs clockwise.
pub(super) fn belt_speed(world: &World, ground: Hit) -> f32 {
    let colliders = &world.writer.info(ground.body.slot as usize).colliders;
    (colliders.get(ground.collider)).map_or(0.0, |collider| collider.surface_speed)
}

/// Lists what `own` could meet within `reach` metres, in an order that no query affects.
pub(super) fn gather(
    world: &World,
    own: Candidate<'_>,
    character: Character,
    reach: f32,
    dt: f32,
    obstacles: &mut Vec<Obstacle>,
) {
    let region = own.bounds().loosened(reach + 8.0 * SKIN);
    let wider = region.loosened(PLATFORM_REACH);
    let layers = own.collider.collision_groups();
    obstacles.clear();
    let consider = |found: Candidate<'_>| {
        let other = found.collider;
        if found.owner == own.owner || other.is_sensor() || !layers.test(other.collision_groups()) {
            return;
        }
        let destination = destination(found.body, dt);
        let pose = destination * Rapier::offset(other);
        if !other.shape().compute_aabb(&pose).intersects(&region) {
            return;
        }
        let one_way = UserData::of(other).one_way;
        let placed = found.placed();
        let is_passing_through = || {
            let overlap = placed.gap(own.placed(), 0.0);
            overlap.is_some_and(|overlap| overlap.distance < -ONE_WAY_DEPTH)
        };
        if one_way && (character.drop_through || is_passing_through()) {
            return;
        }
        obstacles.push(Obstacle {
            collider: found.handle,
            owner: found.owner,
            pose,
            firm: !found.body.is_dynamic() && destination == *found.body.position(),
            exact: placed.exact,
            solid_side: one_way.then(|| *found.body.rotation() * Vec2::Y),
        });
    };
    world.for_each_candidate(|bounds| bounds.intersects(&wider), consider);
    obstacles.sort_unstable_by_key(|obstacle| obstacle.collider.into_raw_parts());
    obstacles.dedup_by_key(|obstacle| obstacle.collider);
}
