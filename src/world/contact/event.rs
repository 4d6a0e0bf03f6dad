//! The events that a step reports to the game: contacts, broken joints and lost bodies.

use crate::id::{BodyId, JointId};
use crate::math::Vec2;

/// Two bodies began or ceased to touch.
///
/// A pair of bodies has one contact however many of their colliders touch, and one more for sensor
/// overlaps. Every contact that begins also ends, even when a body is removed, so an id here may be
/// stale. Solid bodies count as touching while they are within about 2 cm.
///
/// ```
/// use tickframe::prelude::*;
///
/// let mut world = World::new();
/// let ball = world.spawn(Body::dynamic(Shape::circle(0.5)))?;
/// world.spawn(Body::fixed(Shape::circle(0.2)).at(0.0, -2.0).sensor(true))?;
///
/// let mut simulation = Simulation::from_fn(world, move |tick| {
///     for contact in tick.contacts.iter().filter(|contact| contact.began) {
///         if let Some(coin) = contact.other(ball) {
///             tick.world.remove(coin)?;
///         }
///     }
///     Ok(())
/// });
/// for _ in 0..60 {
///     simulation.step(&[])?;
/// }
/// assert_eq!(simulation.world().body_count(), 1);
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// True when the contact began, and false when it ended.
    pub began: bool,
    /// One of the bodies.
    pub a: BodyId,
    /// The other.
    pub b: BodyId,
    /// Where the contact began, in the world.
    pub point: Vec2,
    /// The unit normal from `a` to `b`, where the contact began.
    pub normal: Vec2,
    /// The normal impulse, in newton seconds. It is 0 when a contact ends, and for a sensor.
    pub impulse: f32,
    /// Whether it is an overlap with a sensor, which pushes nothing.
    pub sensor: bool,
    /// The index of the collider that was hit hardest, among [the
    /// colliders](crate::BodyRef::colliders) of `a`.
    pub collider_a: usize,
    /// The same for `b`.
    pub collider_b: usize,
}

impl Contact {
    /// The body that `body` touched, or `None` if `body` is neither `a` nor `b`.
    pub fn other(&self, body: BodyId) -> Option<BodyId> {
        if body == self.a {
            Some(self.b)
        } else {
            (body == self.b).then_some(self.a)
        }
    }
}

/// A joint that was removed for bearing more than its [breaking load](crate::Joint::break_force).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BrokenJoint {
    /// Its id, which is stale now.
    pub joint: JointId,
    /// Its first body.
    pub a: BodyId,
    /// Its second body.
    pub b: BodyId,
    /// Its anchor on `b`, in world coordinates.
    pub point: Vec2,
    /// The [force](crate::JointRef::force) that it would have had to bear.
    pub force: Vec2,
    /// The [torque](crate::JointRef::torque) that it would have had to bear.
    pub torque: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Events {
    pub broken: Vec<BrokenJoint>,
    pub contacts: Vec<Contact>,
    /// Bodies that fell past the fall limit, oldest first.
    pub lost: Vec<BodyId>,
}

impl Events {
    pub(crate) fn clear(&mut self) {
        self.contacts.clear();
        self.lost.clear();
        self.broken.clear();
    }

    pub(crate) fn shift(&mut self, by: Vec2) {
        (self.contacts.iter_mut()).for_each(|contact| contact.point += by);
        self.broken.iter_mut().for_each(|joint| joint.point += by);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.contacts.is_empty() && self.lost.is_empty() && self.broken.is_empty()
    }

    /// Appends the events of `other`, reusing this one's capacity.
    pub(crate) fn extend_from(&mut self, other: &Self) {
        self.contacts.extend_from_slice(&other.contacts);
        self.lost.extend_from_slice(&other.lost);
        self.broken.extend_from_slice(&other.broken);
    }
}
