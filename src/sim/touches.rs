//! Turns rapier's events, which are between colliders, into contacts between bodies.
//!
//! Every reported beginning gets exactly one end. The order depends only on the bodies' ids.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::sync::{Mutex, PoisonError};

use rapier2d::parry::query;
use rapier2d::prelude as rp;

use super::Contact;
use super::physics::{Physics, id_of};
use crate::id::Lineage;
use crate::math::Vec2;

/// rapier announces a contact up to 2 cm early. While the bodies close faster than this, in metres
/// a second, the blow is still to come and the report waits for it.
const CLOSING_SPEED: f32 = 0.1;

/// A handle's index and generation, which unlike the handle can be ordered.
type Raw = (u32, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    a: Raw,
    b: Raw,
    sensor: bool,
}

#[derive(Clone, Copy, Debug)]
struct Touch {
    /// How many pairs of colliders meet.
    count: usize,
    reported: bool,
    blow: Blow,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Blow {
    pub point: Vec2,
    pub normal: Vec2,
    impulse: f32,
}

#[derive(Clone, Default)]
pub(super) struct Touches {
    collector: Collector,
    touching: HashMap<Pair, Touch, BuildHasherDefault<PairHasher>>,
    /// Touches whose beginning is not yet reported.
    waiting: Vec<Pair>,
    /// Colliders removed since the last step, with their bodies.
    departed: Vec<(Raw, Raw)>,
    /// Scratch space: one step's events.
    changes: Vec<(Pair, rp::CollisionEvent)>,
}

impl Touches {
    pub(super) fn collector(&self) -> &dyn rp::EventHandler {
        &self.collector
    }

    /// To be called before a body's colliders are removed: their last events come later.
    pub(super) fn note_departure(&mut self, physics: &Physics, body: rp::RigidBodyHandle) {
        let colliders = physics.bodies[body].colliders().iter();
        let owned = colliders.map(|collider| (collider.into_raw_parts(), body.into_raw_parts()));
        self.departed.extend(owned);
    }

    /// Adds the contacts of the step that has just run to `contacts`.
    pub(super) fn report(&mut self, physics: &Physics, lineage: Lineage, out: &mut Vec<Contact>) {
        self.gather(physics);
        for group in self.changes.chunk_by(|a, b| a.0 == b.0) {
            let (pair, event) = group[0];
            let starts = group.iter().filter(|(_, event)| event.started()).count();
            let touch = self.touching.entry(pair).or_insert_with(|| {
                let mut blow = Blow::default();
                if pair.sensor {
                    // A fast body can cross a sensor within one step, so this cannot wait.
                    blow = sensor_blow(physics, pair, event);
                    out.push(pair.contact(true, blow, lineage));
                } else {
                    self.waiting.push(pair);
                }
                Touch {
                    count: 0,
                    reported: pair.sensor,
                    blow,
                }
            });
            touch.count = (touch.count + starts).saturating_sub(group.len() - starts);
            if touch.count == 0 {
                if !touch.reported && touch.blow.impulse > 0.0 {
                    touch.reported = true;
                    out.push(pair.contact(true, touch.blow, lineage));
                }
                if touch.reported {
                    out.push(pair.contact(false, touch.blow, lineage));
                }
                self.touching.remove(&pair);
            }
        }
        self.waiting.retain(|pair| {
            let Some(touch) = self.touching.get_mut(pair) else {
                return false;
            };
            let earlier = touch.blow.impulse;
            let (blow, closing) = solid_blow(physics, *pair);
            touch.blow = blow;
            touch.blow.impulse += earlier;
            // A blow that starts at the end of one step is over in the next.
            touch.reported = earlier > 0.0 || closing < CLOSING_SPEED;
            if touch.reported {
                out.push(pair.contact(true, touch.blow, lineage));
            }
            !touch.reported
        });
    }

    /// Fills `changes` with the collected events, sorted by their pair of bodies.
    fn gather(&mut self, physics: &Physics) {
        self.departed.sort_unstable();
        let owner = |collider: rp::ColliderHandle| match physics.colliders.get(collider) {
            Some(collider) => collider.parent().map(|body| body.into_raw_parts()),
            None => (self.departed)
                .binary_search_by_key(&collider.into_raw_parts(), |(collider, _)| *collider)
                .ok()
                .map(|index| self.departed[index].1),
        };
        let events = self.collector.0.get_mut();
        let events = events.unwrap_or_else(PoisonError::into_inner).drain(..);
        self.changes.clear();
        self.changes.extend(events.filter_map(|event| {
            let (first, second) = (owner(event.collider1())?, owner(event.collider2())?);
            let pair = Pair {
                a: first.min(second),
                b: first.max(second),
                sensor: event.sensor(),
            };
            Some((pair, event))
        }));
        self.changes.sort_unstable_by_key(|(pair, event)| {
            let colliders = [event.collider1(), event.collider2()];
            (*pair, colliders.map(|collider| collider.into_raw_parts()))
        });
        self.departed.clear();
    }
}

impl Pair {
    fn handles(self) -> [rp::RigidBodyHandle; 2] {
        [self.a, self.b]
            .map(|(slot, generation)| rp::RigidBodyHandle::from_raw_parts(slot, generation))
    }

    fn contact(self, began: bool, blow: Blow, lineage: Lineage) -> Contact {
        let [a, b] = self.handles().map(|handle| id_of(handle, lineage));
        Contact {
            began,
            a,
            b,
            point: blow.point,
            normal: blow.normal.normalize_or(Vec2::Y),
            impulse: if began { blow.impulse } else { 0.0 },
            sensor: self.sensor,
        }
    }
}

/// Each point at which two colliders touch, with the normal from the first to the second.
pub(super) fn contact_points<'a>(
    physics: &'a Physics,
    pair: &'a rp::ContactPair,
) -> impl Iterator<Item = Blow> + 'a {
    pair.manifolds().iter().flat_map(move |manifold| {
        let data = &manifold.data;
        // The bodies have moved since the points were found; a fixed one has not.
        let on_second = data.relative_dominance < 0;
        let (collider, part) = match on_second {
            true => (pair.collider2, manifold.subshape_pos2()),
            false => (pair.collider1, manifold.subshape_pos1()),
        };
        data.solver_contacts.iter().filter_map(move |solved| {
            let index = solved.contact_id[0] & !rp::NEW_CONTACT_BIT;
            let found = manifold.points.get(index as usize)?;
            let local = if on_second {
                found.local_p2
            } else {
                found.local_p1
            };
            let local = part.map_or(local, |part| part * local);
            Some(Blow {
                point: physics.colliders.get(collider)?.position() * local,
                normal: data.normal,
                impulse: found.data.impulse,
            })
        })
    })
}

/// The sum of what passed between two bodies in the last step, and how fast they still close.
fn solid_blow(physics: &Physics, pair: Pair) -> (Blow, f32) {
    let handles = pair.handles();
    let [Some(a), Some(b)] = handles.map(|handle| physics.bodies.get(handle)) else {
        return (Blow::default(), 0.0);
    };
    // A floor has many more neighbours to look through than what lands on it.
    let cost = |body: &rp::RigidBody| (body.is_fixed(), body.colliders().len());
    let (searched, other) = if cost(a) <= cost(b) { (a, b) } else { (b, a) };
    let (mut sum, mut weights) = (Blow::default(), 0.0);
    let mut add = |contacts: &rp::ContactPair| {
        let Some(manifold) = contacts.manifolds().first() else {
            return;
        };
        let sign = match [manifold.data.rigid_body1, manifold.data.rigid_body2] {
            [Some(first), Some(second)] if [first, second] == handles => 1.0,
            [Some(first), Some(second)] if [second, first] == handles => -1.0,
            _ => return,
        };
        for found in contact_points(physics, contacts) {
            // Points count by their impulse, and equally where there is none.
            let weight = found.impulse + 1e-9;
            sum.point += found.point * weight;
            sum.normal += found.normal * (sign * weight);
            sum.impulse += found.impulse;
            weights += weight;
        }
    };
    let narrow_phase = &physics.narrow_phase;
    if let ([own], [others]) = (searched.colliders(), other.colliders()) {
        // The usual case, in which no neighbour's manifolds need be fetched from memory.
        if let Some(contacts) = narrow_phase.contact_pair(*own, *others) {
            add(contacts);
        }
    } else {
        for collider in searched.colliders() {
            narrow_phase
                .contact_pairs_with(*collider)
                .for_each(&mut add);
        }
    }
    if weights == 0.0 {
        sum.point = searched.translation();
        return (sum, 0.0);
    }
    sum.point /= weights;
    sum.normal = (sum.normal / weights).normalize_or_zero();
    let relative = a.velocity_at_point(sum.point) - b.velocity_at_point(sum.point);
    let yields = a.is_dynamic() || b.is_dynamic();
    (
        sum,
        if yields {
            relative.dot(sum.normal)
        } else {
            0.0
        },
    )
}

/// rapier finds no geometry for a sensor, so this asks for the two colliders' nearest points.
fn sensor_blow(physics: &Physics, pair: Pair, event: rp::CollisionEvent) -> Blow {
    let handles = [event.collider1(), event.collider2()];
    let [Some(mut a), Some(mut b)] = handles.map(|handle| physics.colliders.get(handle)) else {
        return Blow::default();
    };
    if a.parent() != Some(pair.handles()[0]) {
        (a, b) = (b, a);
    }
    let nearest = query::contact(a.position(), a.shape(), b.position(), b.shape(), f32::MAX);
    let (on_a, on_b, normal) = match nearest {
        Ok(Some(found)) => (found.point1, found.point2, found.normal1),
        _ => (a.translation(), b.translation(), Vec2::Y),
    };
    Blow {
        point: if a.is_sensor() { on_a } else { on_b },
        normal,
        impulse: 0.0,
    }
}

/// Empty except during a step.
#[derive(Default)]
struct Collector(Mutex<Vec<rp::CollisionEvent>>);

impl Clone for Collector {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl rp::EventHandler for Collector {
    fn handle_collision_event(
        &self,
        _: &rp::RigidBodySet,
        _: &rp::ColliderSet,
        event: rp::CollisionEvent,
        _: Option<&rp::ContactPair>,
    ) {
        let mut events = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        events.push(event);
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &rp::RigidBodySet,
        _: &rp::ColliderSet,
        _: &rp::ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &rp::SoftBodySet, _: &rp::SoftBodyTearEvent) {}
}

impl Hash for Pair {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(u64::from(self.a.0) << 32 | u64::from(self.b.0));
    }
}

/// One multiplication. The keys are our own slot numbers, so nobody can choose them to collide.
#[derive(Default)]
struct PairHasher(u64);

impl Hasher for PairHasher {
    fn write(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.write_u64(u64::from(*byte));
        }
    }

    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
