//! Turns rapier's events, which are between colliders, into contacts between bodies.
//!
//! Every reported beginning gets exactly one end. The order depends only on the bodies' ids.

use rapier2d::prelude as rp;
use rustc_hash::FxHashMap;

use super::collector::Collector;
use super::points::{sensor_contact, solid_contact};
use crate::id::Lineage;
use crate::math::Vec2;
use crate::world::Contact;
use crate::world::rapier::{ContactPoint, Rapier, id_of};

/// rapier reports a speculative contact up to 2 cm before the bodies touch. While they close faster
/// than this, in metres a second, the impact is still to come and the report waits for it.
const CLOSING_SPEED: f32 = 0.1;

/// A handle's index and generation, which unlike the handle can be ordered.
type Raw = (u32, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Pair {
    a: Raw,
    b: Raw,
    sensor: bool,
}

#[derive(Clone, Copy, Debug)]
struct Touching {
    /// How many pairs of their colliders touch.
    count: u32,
    /// Whether the game has been told that the contact began.
    reported: bool,
    impact: ContactPoint,
}

/// Two colliders began or ceased to touch.
#[derive(Clone, Copy, Debug)]
struct Change {
    pair: Pair,
    started: bool,
    colliders: [rp::ColliderHandle; 2],
}

/// A removed collider, and the body that it belonged to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DepartedCollider {
    collider: Raw,
    body: Raw,
}

#[derive(Clone, Default)]
pub(crate) struct ContactTracker {
    collector: Collector,
    touching: FxHashMap<Pair, Touching>,
    /// Contacts whose beginning is not yet reported, each with the colliders that began it.
    waiting: Vec<(Pair, [rp::ColliderHandle; 2])>,
    /// The pairs that had not pushed each other before the last step, in order.
    fresh: Vec<Pair>,
    /// Colliders removed since the last step, with their bodies.
    departed: Vec<DepartedCollider>,
    /// Scratch space: one step's events.
    changes: Vec<Change>,
}

impl ContactTracker {
    pub(in crate::world) fn collector(&self) -> &Collector {
        &self.collector
    }

    /// Call this before removing a body's colliders. rapier reports the end of their contacts in
    /// the next step, when it no longer knows their body.
    pub(crate) fn note_departure(&mut self, rapier: &Rapier, body: rp::RigidBodyHandle) {
        let colliders = rapier.bodies[body].colliders().iter();
        let owned = colliders.map(|collider| DepartedCollider {
            collider: collider.into_raw_parts(),
            body: body.into_raw_parts(),
        });
        self.departed.extend(owned);
    }

    pub(crate) fn shift(&mut self, by: Vec2) {
        (self.touching.values_mut()).for_each(|touch| touch.impact.point += by);
    }

    /// Adds the contacts of the step that has just run to `out`.
    pub(crate) fn report(&mut self, rapier: &Rapier, lineage: Lineage, out: &mut Vec<Contact>) {
        self.gather();
        for group in self.changes.chunk_by(|a, b| a.pair == b.pair) {
            let Change {
                pair, colliders, ..
            } = group[0];
            let starts = group.iter().filter(|change| change.started).count() as u32;
            let touch = self.touching.entry(pair).or_insert_with(|| {
                let mut impact = ContactPoint::default();
                if pair.sensor {
                    // A fast body can cross a sensor within one step, so this cannot wait.
                    impact = sensor_contact(rapier, pair.handles()[0], colliders);
                    out.push(pair.contact(true, impact, lineage));
                } else {
                    self.waiting.push((pair, colliders));
                }
                Touching {
                    count: 0,
                    reported: pair.sensor,
                    impact,
                }
            });
            touch.count = (touch.count + starts).saturating_sub(group.len() as u32 - starts);
            if touch.count == 0 {
                if !touch.reported && touch.impact.impulse > 0.0 {
                    touch.reported = true;
                    out.push(pair.contact(true, touch.impact, lineage));
                }
                if touch.reported {
                    out.push(pair.contact(false, touch.impact, lineage));
                }
                self.touching.remove(&pair);
            }
        }
        self.fresh.clear();
        self.waiting.retain(|(pair, colliders)| {
            let Some(touch) = self.touching.get_mut(pair) else {
                return false;
            };
            let earlier = touch.impact.impulse;
            self.fresh.extend((earlier == 0.0).then_some(*pair));
            let only = (touch.count == 1).then(|| rapier.contact_pair(*colliders));
            let (impact, closing) = solid_contact(rapier, pair.handles(), only.flatten());
            touch.impact = impact;
            touch.impact.impulse += earlier;
            // If the last step already gave an impulse, this one completed the impact, so wait no
            // longer.
            touch.reported = earlier > 0.0 || closing < CLOSING_SPEED;
            if touch.reported {
                out.push(pair.contact(true, touch.impact, lineage));
            }
            !touch.reported
        });
        self.fresh.sort_unstable();
    }

    /// Whether the last step was the first in which the two can have pushed each other.
    pub(super) fn is_fresh(&self, bodies: [rp::RigidBodyHandle; 2]) -> bool {
        let [a, b] = bodies.map(rp::RigidBodyHandle::into_raw_parts);
        let pair = Pair {
            a: a.min(b),
            b: a.max(b),
            sensor: false,
        };
        self.fresh.binary_search(&pair).is_ok()
    }

    /// Fills `changes` with the collected events, sorted by their pair of bodies.
    fn gather(&mut self) {
        self.departed.sort_unstable();
        let owner = |collider: rp::ColliderHandle, known: Option<rp::RigidBodyHandle>| match known {
            Some(body) => Some(body.into_raw_parts()),
            None => (self.departed)
                .binary_search_by_key(&collider.into_raw_parts(), |it| it.collider)
                .ok()
                .map(|index| self.departed[index].body),
        };
        self.changes.clear();
        self.changes
            .extend(self.collector.drain().filter_map(|found| {
                let first = owner(found.event.collider1(), found.owners[0])?;
                let second = owner(found.event.collider2(), found.owners[1])?;
                let pair = Pair {
                    a: first.min(second),
                    b: first.max(second),
                    sensor: found.event.sensor(),
                };
                Some(Change {
                    pair,
                    started: found.event.started(),
                    colliders: [found.event.collider1(), found.event.collider2()],
                })
            }));
        let rank = |Change {
                        pair, colliders, ..
                    }: &Change| {
            let slots = (pair.a.0, pair.b.0);
            (slots, *pair, colliders.map(|it| it.into_raw_parts()))
        };
        self.changes.sort_unstable_by_key(rank);
        self.departed.clear();
    }
}

impl Pair {
    fn handles(self) -> [rp::RigidBodyHandle; 2] {
        [self.a, self.b]
            .map(|(slot, generation)| rp::RigidBodyHandle::from_raw_parts(slot, generation))
    }

    fn contact(self, began: bool, impact: ContactPoint, lineage: Lineage) -> Contact {
        let [a, b] = self.handles().map(|handle| id_of(handle, lineage));
        Contact {
            began,
            a,
            b,
            point: impact.point,
            normal: impact.normal.normalize_or(Vec2::Y),
            impulse: if began { impact.impulse } else { 0.0 },
            sensor: self.sensor,
            collider_a: impact.colliders[0],
            collider_b: impact.colliders[1],
        }
    }
}
