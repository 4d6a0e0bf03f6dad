//! A character that is a dynamic body. Before the solver it jumps or steers in the air, and afterwards
//! it finds its ground. On the ground its [`Gait`] moves it.

use rapier2d::prelude as rp;

use super::gait::Gait;
use super::obstacle::Obstacle;
use super::surroundings::{SKIN, belt_speed, gather};
use crate::math::{Vec2, vec2};
use crate::world::collider::user_data::UserData;
use crate::world::contact::points::{bodies_of, contact_points, pairs_of};
use crate::world::rapier::{handle_of, slot_of};
use crate::world::{BodyMut, BodyRef, Character, Hit, Stride, World};

/// In metres a second squared. Under weaker gravity a character's grip grows no further.
const LEAST_GRAVITY: f32 = 1.0;
/// In metres a second. A character that leaves its ground faster than this was lifted off it.
const LIFT_OFF: f32 = 0.01;
/// In metres a second. One that is this much faster than it wants to be was thrown.
const THROWN: f32 = 1.0;

impl World {
    /// Prepares a dynamic body to walk through a step of `dt` seconds.
    pub(super) fn start_gait(
        &mut self,
        handle: rp::RigidBodyHandle,
        character: Character,
        wanted: Vec2,
        dt: f32,
    ) {
        self.hook_contacts(handle);
        let body = BodyRef::new(self, handle);
        let stride = body.stride();
        let ground = stride.ground.filter(|ground| self.contains(ground.body));
        let gravity = self.rapier.gravity_at(body.rigid);
        let gait = Gait {
            body: handle,
            character,
            speed: wanted.x,
            grip: character.acceleration / (gravity * body.gravity_scale()).max(LEAST_GRAVITY),
            jumps: ground.is_some() && wanted.y > 0.0,
        };
        self.gaits.push(gait);
        match ground {
            Some(ground) if gait.jumps => self.jump(handle, ground, wanted.y),
            Some(_) => {}
            None => self.steer(gait, stride.obstacle, dt),
        }
        if wanted.x != 0.0 || character.drop_through {
            BodyMut::new(self, handle).change(|body| body.wake_up(true));
        }
    }

    /// Works out each dynamic character's stride. Call it once the step has moved the bodies.
    pub(in crate::world) fn end_gaits(&mut self, dt: f32) {
        let mut obstacles = std::mem::take(&mut self.obstacles);
        for index in 0..self.gaits.len() {
            let gait = self.gaits[index];
            let mut stride = self.touched_by(gait);
            if stride.ground.is_none() {
                stride.ground = self.follow_ground(gait, dt, &mut obstacles);
            }
            stride.velocity = self.rapier.bodies[gait.body].linvel();
            if let Some(ground) = stride.ground {
                stride.velocity = vec2(stride.velocity.x - self.velocity_of(ground).x, 0.0);
            }
            if let Some(walker) = &mut self.registry.records[slot_of(gait.body)].walker {
                walker.stride = stride;
            }
        }
        self.gaits.clear();
        self.obstacles = obstacles;
    }

    fn hook_contacts(&mut self, handle: rp::RigidBodyHandle) {
        let (rapier, hook) = (&mut *self.rapier, rp::ActiveHooks::MODIFY_SOLVER_CONTACTS);
        for collider in rapier.bodies[handle].colliders() {
            let hooks = rapier.colliders[*collider].active_hooks();
            if !hooks.contains(hook) {
                rapier.colliders[*collider].set_active_hooks(hooks | hook);
            }
        }
    }

    fn jump(&mut self, handle: rp::RigidBodyHandle, ground: Hit, speed: f32) {
        let (body, under) = (&self.rapier.bodies[handle], handle_of(ground.body));
        let gain = (self.velocity_of(ground).y + speed - body.linvel().y).max(0.0);
        // By the lighter of the two masses, so that a pebble underfoot is not shot away.
        let recoil = gain * body.mass().min(self.rapier.bodies[under].mass());
        let velocity = body.linvel() + Vec2::Y * gain;
        BodyMut::new(self, handle).set_velocity(velocity);
        if self.rapier.bodies[under].is_dynamic() {
            BodyMut::new(self, under).apply_impulse_at(Vec2::NEG_Y * recoil, ground.point);
        }
    }

    fn steer(&mut self, gait: Gait, obstacle: Option<Hit>, dt: f32) {
        // Pressing against a steep slope must not climb it.
        let climbs = |slope: Hit| slope.normal.y > 0.05 && slope.normal.x * gait.speed < 0.0;
        if gait.speed == 0.0 || obstacle.is_some_and(climbs) {
            return;
        }
        let (velocity, way) = (self.rapier.bodies[gait.body].linvel(), gait.speed.signum());
        let gain =
            ((gait.speed - velocity.x) * way).clamp(0.0, gait.character.air_acceleration * dt);
        BodyMut::new(self, gait.body).set_velocity(velocity + Vec2::X * (gain * way));
    }

    /// The ground and the obstacle that pushed a character hardest in the step.
    fn touched_by(&self, gait: Gait) -> Stride {
        let mut stride = Stride::default();
        let (mut on_ground, mut on_obstacle) = (0.0, 0.0);
        let mut sides = [None; 2];
        for pair in pairs_of(&self.rapier, &self.rapier.bodies[gait.body]) {
            let Some([first, second]) = bodies_of(pair) else {
                continue;
            };
            for found in contact_points(&self.rapier, pair).filter(|it| it.impulse > 0.0) {
                let (other, found) = if second == gait.body {
                    (first, found)
                } else {
                    (second, found.flipped())
                };
                let hit = Hit {
                    body: self.id(other),
                    collider: found.colliders[0],
                    point: found.point,
                    normal: found.normal,
                    distance: 0.0,
                };
                let (hardest, kept) = if hit.normal.y >= gait.character.level_enough() {
                    (&mut on_ground, &mut stride.ground)
                } else {
                    (&mut on_obstacle, &mut stride.obstacle)
                };
                if found.impulse > *hardest {
                    (*hardest, *kept) = (found.impulse, Some(hit));
                }
                if hit.normal.y > -0.05 {
                    sides[usize::from(hit.normal.x > 0.0)] = Some(hit);
                }
            }
        }
        // Wedged between two steep slopes, it must be able to jump out.
        if let (None, [Some(right), Some(left)]) = (stride.ground, sides)
            && right.normal.y + left.normal.y > 0.05
        {
            let normal = Vec2::Y;
            stride.ground = Some(Hit { normal, ..left });
        }
        stride
    }

    /// Turns a character that has walked over a crest down towards the ground beyond, and returns that.
    fn follow_ground(&mut self, gait: Gait, dt: f32, obstacles: &mut Vec<Obstacle>) -> Option<Hit> {
        let body = BodyRef::new(self, gait.body);
        let left = body.stride().ground.filter(|it| self.contains(it.body))?;
        let relative = body.velocity() - self.velocity_of(left);
        if gait.jumps
            || relative.dot(left.normal) > LIFT_OFF
            || relative.x.abs() > gait.speed.abs() + THROWN
        {
            return None;
        }
        let ground = self.ground_below(gait, dt, obstacles)?;
        let relative = body.velocity() - self.velocity_of(ground);
        let closing = (ground.distance * ground.normal.y / dt).min(relative.x.abs());
        let excess = (relative.dot(ground.normal) + closing).max(0.0);
        let velocity = body.velocity() - Vec2::Y * (excess / ground.normal.y);
        BodyMut::new(self, gait.body).set_velocity(velocity);
        Some(ground)
    }

    /// What a character could stand on within its snap distance, unless its middle is past a ledge.
    fn ground_below(&self, gait: Gait, dt: f32, obstacles: &mut Vec<Obstacle>) -> Option<Hit> {
        let colliders = self.rapier.bodies[gait.body].colliders().iter();
        let own =
            (colliders.filter_map(|it| self.candidate(*it))).find(|it| !it.collider.is_sensor())?;
        let (bounds, character) = (own.bounds(), gait.character);
        let reach = character.snap_distance + bounds.extents().x;
        gather(self, own, character, reach, dt, obstacles);
        let ray = rp::Ray::new(vec2(bounds.center().x, bounds.mins.y + SKIN), Vec2::NEG_Y);
        let near = obstacles
            .iter()
            .filter_map(|it| self.candidate(it.collider));
        let under = near
            .clone()
            .filter_map(|it| Some((it, it.placed().cast_ray(&ray, reach)?)));
        let (found, surface) = under.min_by(|(_, a), (_, b)| a.distance.total_cmp(&b.distance))?;
        let drops = near.filter_map(|it| {
            (it.placed()).cast(own.placed(), Vec2::NEG_Y, character.snap_distance, true)
        });
        let distance = drops.map(|it| it.distance).min_by(f32::total_cmp)?;
        (surface.normal.y >= character.level_enough()).then(|| Hit {
            body: self.id(found.owner),
            collider: UserData::of(found.collider).index,
            point: surface.point,
            normal: surface.normal,
            distance,
        })
    }

    /// How fast the surface moves on which a character stands.
    fn velocity_of(&self, ground: Hit) -> Vec2 {
        let body = BodyRef::new(self, handle_of(ground.body));
        body.velocity_at(ground.point) - ground.normal.perp() * belt_speed(self, ground)
    }
}
