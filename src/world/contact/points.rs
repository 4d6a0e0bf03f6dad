//! Where two bodies met, in which direction, and how hard.

use rapier2d::parry::query;
use rapier2d::prelude as rp;

use crate::math::Vec2;
use crate::world::rapier::Rapier;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactPoint {
    pub point: Vec2,
    pub normal: Vec2,
    pub impulse: f32,
}

/// The contact points between two bodies, added up.
#[derive(Default)]
struct Sum {
    impact: ContactPoint,
    weights: f32,
}

impl Sum {
    /// Leaves out a pair of colliders that is not between `bodies`.
    fn add(&mut self, rapier: &Rapier, bodies: [rp::RigidBodyHandle; 2], pair: &rp::ContactPair) {
        let Some(manifold) = pair.manifolds().first() else {
            return;
        };
        let sign = match [manifold.data.rigid_body1, manifold.data.rigid_body2] {
            [Some(first), Some(second)] if [first, second] == bodies => 1.0,
            [Some(first), Some(second)] if [second, first] == bodies => -1.0,
            _ => return,
        };
        contact_points(rapier, pair).for_each(|found| {
            // Points count by their impulse, and equally where there is none.
            let weight = found.impulse + 1e-9;
            self.impact.point += found.point * weight;
            self.impact.normal += found.normal * (sign * weight);
            self.impact.impulse += found.impulse;
            self.weights += weight;
        });
    }
}

/// Each point at which two colliders touch, with the normal from the first to the second.
pub(crate) fn contact_points<'a>(
    rapier: &'a Rapier,
    pair: &'a rp::ContactPair,
) -> impl Iterator<Item = ContactPoint> + 'a {
    pair.manifolds().iter().flat_map(move |manifold| {
        let data = &manifold.data;
        // The bodies have moved since the points were found; a fixed one has not.
        let on_second = data.relative_dominance < 0;
        let (collider, part) = match on_second {
            true => (pair.collider2, manifold.subshape_pos2()),
            false => (pair.collider1, manifold.subshape_pos1()),
        };
        solved_points(manifold).filter_map(move |found| {
            let local = if on_second {
                found.local_p2
            } else {
                found.local_p1
            };
            let local = part.map_or(local, |part| part * local);
            Some(ContactPoint {
                point: rapier.colliders.get(collider)?.position() * local,
                normal: data.normal,
                impulse: found.data.impulse,
            })
        })
    })
}

/// The sum of what passed between two bodies in the last step, and how fast they still close.
/// If just one pair of their colliders touches, `only` may be that, which saves the search.
pub(crate) fn solid_contact(
    rapier: &Rapier,
    bodies: [rp::RigidBodyHandle; 2],
    only: Option<&rp::ContactPair>,
) -> (ContactPoint, f32) {
    let [Some(a), Some(b)] = bodies.map(|handle| rapier.bodies.get(handle)) else {
        return (ContactPoint::default(), 0.0);
    };
    let mut sum = Sum::default();
    if let Some(pair) = only {
        sum.add(rapier, bodies, pair);
    }
    if sum.weights == 0.0 {
        // A floor has many more neighbours to look through than what lands on it.
        let cost = |body: &rp::RigidBody| (body.is_fixed(), body.colliders().len());
        let searched = if cost(a) <= cost(b) { a } else { b };
        for collider in searched.colliders() {
            for pair in rapier.narrow_phase.contact_pairs_with(*collider) {
                sum.add(rapier, bodies, pair);
            }
        }
        if sum.weights == 0.0 {
            sum.impact.point = searched.translation();
            return (sum.impact, 0.0);
        }
    }
    let impact = ContactPoint {
        point: sum.impact.point / sum.weights,
        normal: (sum.impact.normal / sum.weights).normalize_or_zero(),
        ..sum.impact
    };
    let relative = a.velocity_at_point(impact.point) - b.velocity_at_point(impact.point);
    match a.is_dynamic() || b.is_dynamic() {
        true => (impact, relative.dot(impact.normal)),
        false => (impact, 0.0),
    }
}

/// rapier finds no geometry for a sensor, so this asks for the two colliders' nearest points.
/// The normal points away from the body `from`.
pub(crate) fn sensor_contact(
    rapier: &Rapier,
    from: rp::RigidBodyHandle,
    colliders: [rp::ColliderHandle; 2],
) -> ContactPoint {
    let [Some(mut a), Some(mut b)] = colliders.map(|handle| rapier.colliders.get(handle)) else {
        return ContactPoint::default();
    };
    if a.parent() != Some(from) {
        (a, b) = (b, a);
    }
    let nearest = query::contact(a.position(), a.shape(), b.position(), b.shape(), f32::MAX);
    let (on_a, on_b, normal) = match nearest {
        Ok(Some(found)) => (found.point1, found.point2, found.normal1),
        _ => (a.translation(), b.translation(), Vec2::Y),
    };
    ContactPoint {
        point: if a.is_sensor() { on_a } else { on_b },
        normal,
        impulse: 0.0,
    }
}

/// The impulse, and the angular impulse about its centre, that contacts gave `body` in the last step.
pub(crate) fn impulse_on(rapier: &Rapier, body: rp::RigidBodyHandle) -> (Vec2, f32) {
    let colliders = rapier.bodies[body].colliders().iter();
    let pairs = colliders.flat_map(|own| rapier.narrow_phase.contact_pairs_with(*own));
    let mut sum = (Vec2::ZERO, 0.0);
    for manifold in pairs.flat_map(|pair| pair.manifolds()) {
        for point in solved_points(manifold) {
            let on_second = impulse_at(manifold, point);
            let (impulse, arm) = match manifold.data.rigid_body2 == Some(body) {
                true => (on_second, point.data.solver_dp2),
                false => (-on_second, point.data.solver_dp1),
            };
            sum = (sum.0 + impulse, sum.1 + arm.perp_dot(impulse));
        }
    }
    sum
}

/// The points that the solver was given. The others keep the impulses of an earlier step.
pub(crate) fn solved_points(manifold: &rp::ContactManifold) -> impl Iterator<Item = &rp::Contact> {
    manifold.data.solver_contacts.iter().filter_map(|solved| {
        let index = solved.contact_id[0] & !rp::NEW_CONTACT_BIT;
        manifold.points.get(index as usize)
    })
}

/// What the second body got at a point, with friction.
pub(crate) fn impulse_at(manifold: &rp::ContactManifold, point: &rp::Contact) -> Vec2 {
    let normal = manifold.data.normal;
    normal * point.data.impulse + normal.perp() * point.data.tangent_impulse.x
}
