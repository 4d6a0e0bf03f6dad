//! Queries for the current contacts and the last step's impacts. Both are computed on demand from
//! rapier's manifolds.

use rapier2d::prelude as rp;
use serde::{Deserialize, Serialize};

use super::points::{Sum, bodies_of, contact_points, pairs_of, sensor_contact};
use crate::id::BodyId;
use crate::math::Vec2;
use crate::world::jacobian::{InverseMass, Jacobian};
use crate::world::rapier::{ContactPoint, slot_of};
use crate::world::{BodyRef, World};

/// One of a body's colliders touches another body's. [`BodyRef::touches`] lists them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Touch {
    /// The other body.
    pub other: BodyId,
    /// The index of the touching collider among this body's [colliders](BodyRef::colliders).
    pub collider: usize,
    /// The index of the touching collider among the other body's.
    pub other_collider: usize,
    /// Where they touch, in the world.
    pub point: Vec2,
    /// The unit normal, pointing out of the other body.
    pub normal: Vec2,
    /// The force on this body, with friction, in newtons: the mean over the last step in which it
    /// was awake.
    pub force: Vec2,
    /// Whether it is an overlap with a sensor, which pushes nothing.
    pub sensor: bool,
}

/// Two colliders ran into each other, whether or not their bodies were touching already.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// One of the bodies.
    pub a: BodyId,
    /// The other.
    pub b: BodyId,
    /// The index of the collider that was hit, among [the colliders](BodyRef::colliders) of `a`.
    pub collider_a: usize,
    /// The same for `b`.
    pub collider_b: usize,
    /// The point of impact, in world coordinates.
    pub point: Vec2,
    /// The unit normal, from `a` to `b`.
    pub normal: Vec2,
    /// How fast they were closing there, in metres a second.
    pub speed: f32,
    /// The normal impulse, in newton seconds.
    pub impulse: f32,
}

/// How fast a contact point closed on either side of a step, in metres a second.
struct Closing {
    before: f32,
    after: f32,
}

impl Closing {
    /// Whether the step took a tenth of the speed. rapier can take a little ahead of the true impact.
    fn is_checked(&self) -> bool {
        self.after < 0.9 * self.before
    }
}

impl Impact {
    /// The body that `body` hit, or `None` if `body` is neither `a` nor `b`.
    pub fn other(&self, body: BodyId) -> Option<BodyId> {
        if body == self.a {
            Some(self.b)
        } else {
            (body == self.b).then_some(self.a)
        }
    }
}

impl<'a> BodyRef<'a> {
    /// What this body touched or overlapped in the last step, within about 2 cm, in no set order.
    /// Each link of a chain is a separate touch.
    ///
    /// ```
    /// use tickframe::prelude::*;
    ///
    /// let mut world = World::new();
    /// let scale = world.spawn(Body::fixed(Shape::rect(4.0, 1.0)))?;
    /// world.spawn(Body::dynamic(Shape::rect(1.0, 1.0)).at(0.0, 1.0).density(2.0))?;
    /// let mut simulation = Simulation::new(world, ());
    /// (0..60).try_for_each(|_| simulation.step(&[]))?;
    /// let load: Vec2 = simulation.world().body(scale)?.touches().map(|touch| touch.force).sum();
    /// assert!((load.y + 2.0 * 9.81).abs() < 0.1);
    /// # Ok::<(), tickframe::Error>(())
    /// ```
    pub fn touches(&self) -> impl Iterator<Item = Touch> + use<'a> {
        let (world, own, rapier) = (self.world, self.handle, &self.world.rapier);
        let touch = move |other: rp::RigidBodyHandle, found: ContactPoint, sensor: bool| Touch {
            other: world.id(other),
            collider: found.colliders[0],
            other_collider: found.colliders[1],
            point: found.point,
            normal: (-found.normal).normalize_or(Vec2::Y),
            force: -found.push / rapier.integration_parameters.dt,
            sensor,
        };
        let solid = pairs_of(rapier, self.rigid).filter_map(move |pair| {
            let mut sum = Sum::default();
            contact_points(rapier, pair).for_each(|found| sum.add(found));
            Some(match (bodies_of(pair)?, sum.mean()?) {
                ([first, other], found) if first == own => touch(other, found, false),
                ([other, _], found) => touch(other, found.flipped(), false),
            })
        });
        let colliders = self.rigid.colliders().iter();
        let overlaps =
            colliders.flat_map(move |own| rapier.narrow_phase.intersection_pairs_with(*own));
        solid.chain(overlaps.filter_map(move |(first, second, overlapping)| {
            let [a, b] = [first, second].map(|collider| rapier.colliders.get(collider)?.parent());
            let other = if a? == own { b? } else { a? };
            overlapping.then(|| touch(other, sensor_contact(rapier, own, [first, second]), true))
        }))
    }
}

impl World {
    /// The impacts of the last step with a closing speed of at least `least_speed` metres a second;
    /// 1 suits most games. One that takes more than a step is listed in the first. In a tick, use
    /// [`Tick::impacts`](crate::Tick::impacts).
    ///
    /// This visits every contact of every awake body, so call it once a tick.
    pub fn impacts(&self, least_speed: f32) -> impl Iterator<Item = Impact> {
        let (rapier, awake) = (&self.rapier, self.snapshot().awake());
        let is_mover = move |body: rp::RigidBodyHandle| awake.contains(slot_of(body));
        let movers = awake
            .iter()
            .filter_map(|slot| rapier.bodies.get_unknown_gen(slot as u32));
        let pairs = movers
            .flat_map(|(body, handle)| pairs_of(rapier, body).map(move |pair| (handle, pair)));
        pairs.filter_map(move |(own, pair)| {
            // If both bodies are awake the pair is visited twice, so report it only from the first.
            let bodies = bodies_of(pair).filter(|[first, _]| *first == own || !is_mover(*first))?;
            let changes = bodies.map(|body| self.registry.records[slot_of(body)].changes);
            let masses =
                [rapier.bodies.get(bodies[0])?, rapier.bodies.get(bodies[1])?].map(InverseMass::of);
            let (mut sum, mut speed, mut rest) = (Sum::default(), 0.0_f32, 0.0_f32);
            for found in contact_points(rapier, pair).filter(|found| found.impulse > 0.0) {
                let jacobian = Jacobian::along(found.normal, found.arms);
                let [earlier, last] = [0, 1].map(|step| Closing {
                    before: -jacobian.speed(changes.map(|it| it[step].before)),
                    after: -jacobian.speed(changes.map(|it| it[step].after)),
                });
                let goes_on =
                    earlier.is_checked() && earlier.after > 0.0 && !self.contacts.is_fresh(bodies);
                let is_new = found.speed > 0.0 || (last.is_checked() && !goes_on);
                let closing = found.speed.max(last.before);
                if is_new && closing >= least_speed {
                    speed = speed.max(closing);
                    sum.add(found);
                    // What still closes will be stopped by the next step.
                    if found.speed == 0.0 {
                        rest = rest.max(last.after / jacobian.response(jacobian, masses));
                    }
                }
            }
            sum.mean().map(|found| Impact {
                a: self.id(bodies[0]),
                b: self.id(bodies[1]),
                collider_a: found.colliders[0],
                collider_b: found.colliders[1],
                point: found.point,
                normal: found.normal,
                speed,
                impulse: found.impulse + rest,
            })
        })
    }
}
