//! Whether anything holds a slow body, or it is in free flight.
//!
//! Bodies that push each other or are joined fly as one group, which is held if it reaches a body that is not
//! dynamic, or one that is in a fluid or a wind.

use rapier2d::prelude as rp;

use crate::world::contact::points::{neighbours, solved_points};
use crate::world::rapier::{Rapier, slot_of};
use crate::world::zone::effect::ZoneEffect;

/// In metres or radians a second. Less is the solver's rounding, not motion.
pub(super) const NOISE: f32 = 1e-4;
/// In metres a second. rapier counts nothing this fast as slow, with room to spare.
const NEVER_SLOW: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Support {
    Unknown,
    /// As far as the search has gone.
    Free,
    Held,
}

/// What one check has found out, so that it visits each body at most once.
#[derive(Clone, Debug, Default)]
pub(super) struct Groups {
    by_slot: Vec<Support>,
    visited: Vec<rp::RigidBodyHandle>,
}

impl Groups {
    pub(super) fn reset(&mut self, slots: usize) {
        for handle in self.visited.drain(..) {
            self.by_slot[slot_of(handle)] = Support::Unknown;
        }
        self.by_slot.resize(slots, Support::Unknown);
    }

    /// Whether `body` would keep moving, yet stay slow, and nothing holds its group.
    pub(super) fn is_drifting(&mut self, rapier: &Rapier, body: rp::RigidBodyHandle) -> bool {
        would_go_on(rapier, &rapier.bodies[body]) && self.support(rapier, body) == Support::Free
    }

    fn support(&mut self, rapier: &Rapier, body: rp::RigidBodyHandle) -> Support {
        let first = self.visited.len();
        let mut held = self.visit(rapier, body) == Support::Held;
        let mut next = first;
        while !held && let Some(&member) = self.visited.get(next) {
            held = neighbours(rapier, member, pushes)
                .any(|it| self.visit(rapier, it) == Support::Held);
            next += 1;
        }
        if held {
            for member in &self.visited[first..] {
                self.by_slot[slot_of(*member)] = Support::Held;
            }
        }
        self.by_slot[slot_of(body)]
    }

    fn visit(&mut self, rapier: &Rapier, body: rp::RigidBodyHandle) -> Support {
        let support = &mut self.by_slot[slot_of(body)];
        if *support == Support::Unknown {
            self.visited.push(body);
            let body = &rapier.bodies[body];
            let is_immersed = ZoneEffect::of(body).is_some_and(|effect| effect.is_immersed);
            *support = if body.is_dynamic() && !is_immersed {
                Support::Free
            } else {
                Support::Held
            };
        }
        *support
    }
}

/// A contact that gave no impulse holds nothing, as when a body drifts past a wall or away from it.
fn pushes(pair: &&rp::ContactPair) -> bool {
    let mut points = pair.manifolds().iter().flat_map(solved_points);
    points.any(|point| point.data.impulse > 0.0)
}

/// Whether it would keep moving, yet stay slow, if nothing held it.
fn would_go_on(rapier: &Rapier, body: &rp::RigidBody) -> bool {
    let pull = rapier.gravity_on(body).length();
    if pull > 0.0 {
        // Under ordinary gravity only what is held stays slow, so a pile is never searched.
        let falls_for = body.activation().time_until_sleep;
        return pull * falls_for.min(body.linear_damping().recip()) < NEVER_SLOW;
    }
    // With damping it is coming to rest anyway.
    (body.linvel().length() > NOISE && body.linear_damping() == 0.0)
        || (body.angvel().abs() > NOISE && body.angular_damping() == 0.0)
}
