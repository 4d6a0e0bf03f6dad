//! One step of one character: ride the ground, get out of overlaps, slide, and find the ground.
//!
//! Kinematic obstacles stand where this step will leave them. The character keeps a thin gap to
//! everything, so that moving along a floor never meets the floor, nor a seam in it.

use std::cmp::Ordering;

use rapier2d::prelude as rp;

use super::obstacle::Obstacle;
use super::surroundings::{SKIN, along, belt_speed, carry, gather};
use crate::id::BodyId;
use crate::math::{Vec2, vec2};
use crate::world::collider::user_data::UserData;
use crate::world::query::pair::Placed;
use crate::world::rapier::handle_of;
use crate::world::{Character, Hit, Stride, World};

/// An error in the gap that is left alone, so that a standing character is exactly still.
const SLACK: f32 = 0.002;
/// The sine of the angle below which a move runs along a surface, and not into it.
const GRAZE: f32 = 1e-3;
const MAX_SLIDES: usize = 5;
/// The sine of the narrowest angle between two surfaces that squeezes a character out sideways.
const LEAST_WEDGE: f32 = 0.3;

pub(super) struct Outcome {
    pub pose: rp::Pose,
    pub stride: Stride,
    pub push: Option<Push>,
}

/// The impulse that a character gives to a body that it walks into.
#[derive(Clone, Copy)]
pub(super) struct Push {
    pub body: rp::RigidBodyHandle,
    pub impulse: Vec2,
}

pub(super) struct Walk<'a> {
    world: &'a World,
    character: Character,
    dt: f32,
    /// Its pose is the collider's, not the body's.
    outline: Placed<'a>,
    start: Vec2,
    /// How far from `start` it has been.
    farthest: f32,
    obstacles: &'a [Obstacle],
    /// The least y of a normal that can be stood on.
    level_enough: f32,
    stride: Stride,
    push: Option<Push>,
}

impl Walk<'_> {
    pub(super) fn run(
        world: &World,
        id: BodyId,
        character: Character,
        velocity: Vec2,
        dt: f32,
        obstacles: &mut Vec<Obstacle>,
    ) -> Outcome {
        let body = &world.rapier.bodies[handle_of(id)];
        let stride = Stride {
            velocity,
            ..Stride::default()
        };
        let mut colliders = body.colliders().iter().filter_map(|c| world.candidate(*c));
        let Some(own) = colliders.find(|own| !own.collider.is_sensor()) else {
            let pose = body.position().append_translation(velocity * dt);
            let push = None;
            return Outcome { pose, stride, push };
        };
        let stood = world.registry.records[id.slot as usize].walker.as_ref();
        let stood = stood.and_then(|walker| walker.stride.ground);
        let stood = stood.filter(|ground| world.contains(ground.body));
        let carry = stood.map_or(Vec2::ZERO, |ground| carry(world, ground, dt));
        let belt = stood.map_or(0.0, |ground| {
            belt_speed(world, ground) * ground.normal.y * dt
        });
        // A slope can turn a stride into a much longer climb.
        let mut reach = 4.0 * ((velocity * dt).length() + belt.abs())
            + carry.length()
            + character.step_height.max(character.snap_distance);

        let walk = loop {
            gather(world, own, character, reach, dt, obstacles);
            let mut walk = Walk {
                world,
                character,
                dt,
                outline: own.placed(),
                start: own.pose.translation,
                farthest: 0.0,
                obstacles,
                level_enough: character.level_enough(),
                stride,
                push: None,
            };
            walk.go(stood, carry, belt);
            // A lift can shove it beyond the obstacles that were gathered.
            if walk.farthest <= reach + 4.0 * SKIN {
                break walk;
            }
            reach = 2.0 * walk.farthest;
        };
        let moved = walk.outline.pose.translation - own.pose.translation;
        Outcome {
            pose: body.position().append_translation(moved),
            stride: walk.stride,
            push: walk.push,
        }
    }

    fn go(&mut self, stood: Option<Hit>, carry: Vec2, belt: f32) {
        let rising = self.stride.velocity.y > 0.0;
        if let Some(ground) = stood {
            self.ride(ground, carry);
        }
        self.leave_overlaps();
        let footing = stood.filter(|_| !rising);
        self.slide(footing, belt);
        if !rising {
            self.find_ground(footing.is_some());
        }
    }

    fn ride(&mut self, ground: Hit, mut carry: Vec2) {
        let platform = handle_of(ground.body);
        for _ in 0..2 {
            let Some(hit) = self.advance(&mut carry, |other| other.owner != platform) else {
                return;
            };
            carry = carry.reject_from_normalized(hit.normal);
        }
    }

    /// Steps straight out of each overlap in turn. Where that fails, or leads into something firm,
    /// it starts again and gives way only as far as there is room.
    fn leave_overlaps(&mut self) {
        let start = self.outline;
        for _ in 0..MAX_SLIDES {
            let Some(out) = self.way_out() else { break };
            self.shift(out);
        }
        if self.outline.pose == start.pose && self.way_out().is_none() {
            return;
        }
        // One that the game placed inside the ground has to pass through it to get out.
        let is_buried = self.is_inside(start, rp::RigidBody::is_fixed, SLACK)
            && !self.is_inside(start, rp::RigidBody::is_kinematic, SLACK);
        if is_buried || self.came_clear(start) {
            return;
        }
        self.outline = start.exactly();
        for _ in 0..MAX_SLIDES {
            let Some(out) = self.way_out() else { break };
            self.give_way(out);
        }
        self.stride.crushed = self.is_inside(self.outline, rp::RigidBody::is_kinematic, SKIN);
    }

    /// The move that restores the gap to what it is deepest in.
    fn way_out(&self) -> Option<Vec2> {
        let near = self.obstacles.iter().filter_map(|obstacle| {
            let found = self.placed(obstacle).gap(self.outline, SKIN)?;
            // A loose body is pushed out by the physics; it does not shove the character.
            let yields = self.world.rapier.bodies[obstacle.owner].is_dynamic()
                && found.normal.y < self.level_enough;
            let counts = found.distance < SKIN / 2.0 && obstacle.blocks(found.normal) && !yields;
            counts.then_some(found)
        });
        let deepest = near.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        Some(deepest.normal * (SKIN - deepest.distance))
    }

    /// Whether it is now out of everything, and crossed nothing firm on its way from `start`.
    fn came_clear(&self, start: Placed<'_>) -> bool {
        let moved = self.outline.pose.translation - start.pose.translation;
        let (direction, length) = moved.normalize_and_length();
        let crosses = |o: &Obstacle| o.firm && self.runs_into(o, start, direction, length);
        !(self.obstacles.iter().any(crosses)
            || self.is_inside(self.outline, rp::RigidBody::is_fixed, 0.0)
            || self.is_inside(self.outline, rp::RigidBody::is_kinematic, SKIN))
    }

    /// Whether `outline` is more than `depth` into a body of some kind that is solid on all sides.
    fn is_inside(&self, outline: Placed<'_>, kind: fn(&rp::RigidBody) -> bool, depth: f32) -> bool {
        self.obstacles.iter().any(|obstacle| {
            let overlap = || self.placed(obstacle).exactly().gap(outline, 0.0);
            obstacle.solid_side.is_none()
                && kind(&self.world.rapier.bodies[obstacle.owner])
                && overlap().is_some_and(|overlap| overlap.distance < -depth)
        })
    }

    /// Moves by `out`, or as far in that direction as sliding along what is firm can take it.
    fn give_way(&mut self, mut out: Vec2) {
        let away = out.normalize_or_zero();
        let Some(hit) = self.advance(&mut out, |other| other.firm) else {
            return;
        };
        let sideways = hit.normal.perp();
        let gain = sideways.dot(away);
        if gain.abs() >= LEAST_WEDGE {
            self.advance(&mut (sideways * out.length() / gain), |other| other.firm);
        }
    }

    /// Moves by the velocity and by a conveyor's `belt` metres sideways, along whatever is met.
    fn slide(&mut self, mut footing: Option<Hit>, belt: f32) {
        let mut left = self.stride.velocity * self.dt;
        left.x += belt;
        let rising = left.y > 0.0;
        if let Some(ground) = footing {
            left = along(ground.normal, left.x);
        }

        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(&mut left, |_| true) else {
                break;
            };
            if hit.normal.y >= self.level_enough {
                left = along(hit.normal, left.x);
                footing = (!rising).then_some(hit);
            } else if footing.is_some_and(|ground| self.step_up(ground, left.x)) {
                break;
            } else if footing.is_some() {
                self.bump(hit, vec2(-left.x.signum(), 0.0));
                break;
            } else {
                // Running at a steep slope must not climb it.
                let climbs = left.reject_from_normalized(hit.normal).y > left.y.max(0.0) + 1e-6;
                let normal = if climbs {
                    vec2(hit.normal.x.signum(), 0.0)
                } else {
                    hit.normal
                };
                self.bump(hit, normal);
                left = left.reject_from_normalized(normal);
            }
        }
    }

    /// Pushes what was hit if it is loose, and loses the speed that it does not give way to.
    fn bump(&mut self, hit: Hit, normal: Vec2) {
        self.stride.obstacle = Some(hit);
        let handle = handle_of(hit.body);
        let body = &self.world.rapier.bodies[handle];
        let speed = -self.stride.velocity.dot(normal);
        let mut kept = 0.0;
        if body.is_dynamic() && body.mass() > 0.0 {
            let fleeing = -body.linvel().dot(normal);
            let most = self.character.push_force * self.dt;
            let impulse = ((speed - fleeing) * body.mass()).clamp(0.0, most);
            self.push = Some(Push {
                body: handle,
                impulse: -normal * impulse,
            });
            kept = (fleeing + impulse / body.mass()).max(0.0);
        }
        self.stride.velocity += normal * (speed - kept).max(0.0);
    }

    /// Tries to go up, `forward` and down again, onto something that is low and level enough.
    fn step_up(&mut self, ground: Hit, forward: f32) -> bool {
        let start = self.outline.pose;
        let highest = self.feet().max(ground.point.y + SKIN) + self.character.step_height;
        self.advance(&mut vec2(0.0, highest - self.feet()), |_| true);
        // Less than this would not get an edge past the gap.
        let forward = forward.abs().max(2.0 * SKIN).copysign(forward);
        self.advance(&mut vec2(forward, 0.0), |_| true);
        let gained = self.outline.pose.translation - start.translation;
        let top = self.advance(&mut vec2(0.0, -gained.y - SKIN), |_| true);
        let stands = top.and_then(|top| self.as_ground(top));
        let climbed = gained.x.abs() > SKIN && stands.is_some_and(|top| top.point.y <= highest);
        if !climbed {
            self.outline.pose = start;
        }
        climbed
    }

    fn find_ground(&mut self, was_grounded: bool) {
        let snap = if was_grounded {
            self.character.snap_distance
        } else {
            0.0
        };
        let below = || self.hits(self.outline, Vec2::NEG_Y, snap + SLACK, |_| true);
        let room = below().map(|hit| hit.distance).fold(f32::MAX, f32::min);
        // At the foot of a steep slope, the slope may be a little nearer than the floor.
        let near = below().filter(|hit| hit.distance <= room + 2.0 * SKIN);
        let level = near.filter_map(|hit| self.as_ground(hit)).min_by(nearer);
        let Some(ground) = level.or_else(|| self.as_wedge(below().min_by(nearer)?)) else {
            return;
        };
        if room > SLACK {
            self.shift(vec2(0.0, -room));
        }
        self.stride.ground = Some(ground);
        self.stride.velocity.y = 0.0;
    }

    /// `hit` if it can be stood on. A round foot on the edge of a step feels a steep normal, so
    /// there the step's own surface decides.
    fn as_ground(&self, hit: Hit) -> Option<Hit> {
        if hit.normal.y >= self.level_enough {
            return Some(hit);
        }
        if hit.point.y - self.feet() > self.character.step_height {
            return None;
        }
        let above = hit.point + vec2(-hit.normal.x.signum(), 2.0) * SKIN;
        let ray = rp::Ray::new(above, Vec2::NEG_Y);
        let own = |obstacle: &&Obstacle| obstacle.owner == handle_of(hit.body);
        self.obstacles.iter().filter(own).find_map(|obstacle| {
            let top = self.placed(obstacle).cast_ray(&ray, 4.0 * SKIN)?;
            let normal = top.normal;
            (top.distance > 0.0 && normal.y >= self.level_enough).then_some(Hit { normal, ..hit })
        })
    }

    /// The steep `slope` below as level ground, if something opposite keeps it from sliding down.
    fn as_wedge(&self, slope: Hit) -> Option<Hit> {
        let mut landed = self.outline;
        landed.pose.translation.y -= slope.distance;
        let downhill = Vec2::NEG_Y.reject_from_normalized(slope.normal);
        let mut stops = self.hits(landed, downhill.try_normalize()?, SKIN, |_| true);
        let normal = Vec2::Y;
        stops
            .any(|stop| stop.normal.x * slope.normal.x < 0.0 && stop.normal.y < self.level_enough)
            .then_some(Hit { normal, ..slope })
    }

    /// Moves by as much of `left` as is free, and takes that off it.
    fn advance(&mut self, left: &mut Vec2, counts: impl Fn(&Obstacle) -> bool) -> Option<Hit> {
        let length = left.length();
        if length < 1e-6 {
            return None;
        }
        let hit = self
            .hits(self.outline, *left / length, length, counts)
            .min_by(nearer);
        let travel = hit.map_or(*left, |hit| *left * (hit.distance / length));
        self.shift(travel);
        *left -= travel;
        hit
    }

    fn shift(&mut self, by: Vec2) {
        self.outline.pose.translation += by;
        self.farthest = (self.farthest).max(self.outline.pose.translation.distance(self.start));
    }

    /// What `outline` would meet within `length`. A hit's distance is what leaves the gap to it.
    fn hits(
        &self,
        outline: Placed<'_>,
        direction: Vec2,
        length: f32,
        counts: impl Fn(&Obstacle) -> bool,
    ) -> impl Iterator<Item = Hit> {
        let others = self.obstacles.iter().filter(move |other| counts(other));
        others.filter_map(move |obstacle| {
            let hit = self.hit(obstacle, outline, direction, length);
            // Now and then parry's cast misses altogether. Its answer stands if it does no harm.
            let free = hit.map_or(length, |hit| hit.distance);
            let is_loose = self.world.rapier.bodies[obstacle.owner].is_dynamic();
            let is_sure = obstacle.exact || outline.exact || is_loose || free == 0.0;
            if is_sure || !self.runs_into(obstacle, outline, direction, free) {
                hit
            } else {
                self.hit(obstacle, outline.exactly(), direction, length)
            }
        })
    }

    fn hit(
        &self,
        obstacle: &Obstacle,
        outline: Placed<'_>,
        direction: Vec2,
        length: f32,
    ) -> Option<Hit> {
        let other = self.placed(obstacle);
        let hit = other.cast(outline, direction, length + 4.0 * SKIN, true)?;
        let normal = if other.exact || outline.exact {
            hit.normal
        } else {
            sharpen(other.shape, &other.pose, hit.point, hit.normal)
        };
        let closing = -direction.dot(normal);
        // The gap to a grazed surface is put right later, and does not stop the move early.
        let distance = (hit.distance - SKIN / closing.max(0.25)).max(0.0);
        let blocks = closing > GRAZE && distance < length && obstacle.blocks(normal);
        blocks.then(|| Hit {
            body: self.world.id(obstacle.owner),
            collider: UserData::of(&self.world.rapier.colliders[obstacle.collider]).index,
            point: hit.point,
            normal,
            distance,
        })
    }

    /// Whether that move would take `outline` right up to `obstacle`, with no gap left.
    fn runs_into(
        &self,
        obstacle: &Obstacle,
        outline: Placed<'_>,
        direction: Vec2,
        length: f32,
    ) -> bool {
        let hit = (self.placed(obstacle).exactly()).cast(outline, direction, length, true);
        hit.is_some_and(|hit| -direction.dot(hit.normal) > GRAZE && obstacle.blocks(hit.normal))
    }

    fn feet(&self) -> f32 {
        self.outline.bounds().mins.y
    }

    fn placed(&self, obstacle: &Obstacle) -> Placed<'_> {
        obstacle.placed(&self.world.rapier.colliders)
    }
}

/// Of two hits at the same distance, the more level one counts as the nearer.
fn nearer(a: &Hit, b: &Hit) -> Ordering {
    let by_distance = a.distance.total_cmp(&b.distance);
    by_distance.then(b.normal.y.total_cmp(&a.normal.y))
}

/// A cast's normal is iterated, and on a long floor it is off by enough to walk into the floor.
/// Projecting a point onto the shape gives the side's own normal.
fn sharpen(shape: &dyn rp::Shape, pose: &rp::Pose, point: Vec2, normal: Vec2) -> Vec2 {
    let outside = point + normal * 10.0 * SKIN;
    let exact = (outside - shape.project_point(pose, outside, true).point).normalize_or_zero();
    if exact.dot(normal) > 0.99 {
        exact
    } else {
        normal
    }
}
