//! Reads contact points, normals and impulses from rapier's manifolds, and sums them for a pair of
//! bodies.

use rapier2d::parry::query;
use rapier2d::prelude as rp;

use crate::math::Vec2;
use crate::world::collider::user_data::UserData;
use crate::world::rapier::{ContactPoint, Rapier};

/// A linear impulse in newton seconds, and an angular one in newton metre seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Impulse {
    pub linear: Vec2,
    pub angular: f32,
}

impl Impulse {
    pub(crate) fn times(self, factor: f32) -> Self {
        Self {
            linear: self.linear * factor,
            angular: self.angular * factor,
        }
    }
}

/// Merges contact points into one, with their total impulse and their weighted mean position and
/// normal.
#[derive(Default)]
pub(super) struct Sum {
    total: ContactPoint,
    weights: f32,
    heaviest: f32,
}

impl Sum {
    pub(super) fn add(&mut self, found: ContactPoint) {
        // Weight points by their impulse. The small constant gives equal weights where all are 0.
        let weight = found.impulse + 1e-9;
        self.total.point += found.point * weight;
        self.total.normal += found.normal * weight;
        self.total.impulse += found.impulse;
        self.total.push += found.push;
        self.weights += weight;
        if weight > self.heaviest {
            (self.heaviest, self.total.colliders) = (weight, found.colliders);
        }
    }

    pub(super) fn mean(&self) -> Option<ContactPoint> {
        (self.weights > 0.0).then(|| ContactPoint {
            point: self.total.point / self.weights,
            normal: (self.total.normal / self.weights).normalize_or_zero(),
            ..self.total
        })
    }

    /// Adds the points of `pair`, with normals from the first of `bodies` to the second. A pair
    /// between other bodies is ignored.
    fn add_pair(
        &mut self,
        rapier: &Rapier,
        bodies: [rp::RigidBodyHandle; 2],
        pair: &rp::ContactPair,
    ) {
        match bodies_of(pair) {
            Some(found) if found == bodies => {
                contact_points(rapier, pair).for_each(|point| self.add(point))
            }
            Some([first, second]) if [second, first] == bodies => {
                contact_points(rapier, pair).for_each(|point| self.add(point.flipped()));
            }
            _ => {}
        }
    }
}

/// The two bodies of a contact pair, or `None` if the narrow phase has made no manifold for it.
pub(crate) fn bodies_of(pair: &rp::ContactPair) -> Option<[rp::RigidBodyHandle; 2]> {
    let data = &pair.manifolds().first()?.data;
    Some([data.rigid_body1?, data.rigid_body2?])
}

/// The pairs of colliders in which `body` touches something.
pub(crate) fn pairs_of<'a>(
    rapier: &'a Rapier,
    body: &'a rp::RigidBody,
) -> impl Iterator<Item = &'a rp::ContactPair> {
    let colliders = body.colliders().iter();
    let pairs = colliders.flat_map(|own| rapier.narrow_phase.contact_pairs_with(*own));
    pairs.filter(|pair| pair.has_any_active_contact())
}

/// Each point at which two colliders touched in the last step. If they bounced, the bounce's
/// impulse comes as one extra point.
pub(crate) fn contact_points<'a>(
    rapier: &'a Rapier,
    pair: &'a rp::ContactPair,
) -> impl Iterator<Item = ContactPoint> + 'a {
    let handles = [pair.collider1, pair.collider2];
    let with_body = |handle: rp::ColliderHandle| {
        let collider = rapier.colliders.get(handle)?;
        Some((collider, rapier.bodies.get(collider.parent()?)?))
    };
    let owners = with_body(handles[0]).zip(with_body(handles[1]));
    let solved = owners.into_iter().flat_map(move |(first, second)| {
        pair.manifolds().iter().flat_map(move |manifold| {
            solved_points(manifold).map(move |found| point_of(manifold, found, [first, second]))
        })
    });
    solved.chain(owners.and_then(|_| rapier.bounced.get(&handles).copied()))
}

#[inline]
pub(super) fn point_of(
    manifold: &rp::ContactManifold,
    found: &rp::Contact,
    owners: [(&rp::Collider, &rp::RigidBody); 2],
) -> ContactPoint {
    let normal = manifold.data.normal;
    // The bodies have moved since the manifold was computed, so take the point from one that is not
    // dynamic where possible: a fixed body has stayed in place.
    let ((collider, body), part, local) = if manifold.data.relative_dominance < 0 {
        (owners[1], manifold.subshape_pos2(), found.local_p2)
    } else {
        (owners[0], manifold.subshape_pos1(), found.local_p1)
    };
    // For a body that is not dynamic, rapier stores the world point in place of the lever arm.
    let arm = |kept: Vec2, dominance: i16, body: &rp::RigidBody| {
        if dominance > 0 {
            kept - body.center_of_mass()
        } else {
            kept
        }
    };
    let dominance = manifold.data.relative_dominance;
    ContactPoint {
        point: Rapier::collider_pose(body, collider) * part.map_or(local, |part| part * local),
        normal,
        impulse: found.data.impulse,
        speed: 0.0,
        push: normal * found.data.impulse + normal.perp() * found.data.tangent_impulse.x,
        arms: [
            arm(found.data.solver_dp1, dominance, owners[0].1),
            arm(found.data.solver_dp2, -dominance, owners[1].1),
        ],
        colliders: owners.map(|(collider, _)| UserData::of(collider).index),
    }
}

/// The merged contact between two bodies in the last step, and their remaining closing speed. If
/// only one pair of their colliders touches, passing it as `only` saves a search.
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
        sum.add_pair(rapier, bodies, pair);
    }
    if sum.weights == 0.0 {
        // Search from the body that is likely to have fewer pairs. A floor has many more than what
        // lands on it.
        let cost = |body: &rp::RigidBody| (body.is_fixed(), body.colliders().len());
        let searched = if cost(a) <= cost(b) { a } else { b };
        for collider in searched.colliders() {
            for pair in rapier.narrow_phase.contact_pairs_with(*collider) {
                sum.add_pair(rapier, bodies, pair);
            }
        }
        if sum.weights == 0.0 {
            sum.total.point = searched.translation();
        }
    }
    let Some(impact) = sum.mean() else {
        return (sum.total, 0.0);
    };
    let relative = a.velocity_at_point(impact.point) - b.velocity_at_point(impact.point);
    if a.is_dynamic() || b.is_dynamic() {
        (impact, relative.dot(impact.normal))
    } else {
        (impact, 0.0)
    }
}

/// The contact point of a sensor overlap. rapier makes no manifold for a sensor, so this queries
/// the colliders' closest points. The normal points away from the body `from`.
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
        colliders: [a, b].map(|collider| UserData::of(collider).index),
        ..ContactPoint::default()
    }
}

/// Adds the impulse, and the angular impulse about its centre, that `pair` gave `body` in the last step.
pub(crate) fn add_impulse(
    sum: &mut Impulse,
    rapier: &Rapier,
    pair: &rp::ContactPair,
    body: rp::RigidBodyHandle,
) {
    let is_second = bodies_of(pair).is_some_and(|[_, second]| second == body);
    for found in contact_points(rapier, pair) {
        let found = if is_second { found } else { found.flipped() };
        sum.linear += found.push;
        sum.angular += found.arms[1].perp_dot(found.push);
    }
}

/// The manifold's points that were given to the solver. The others hold stale impulses from an
/// earlier step.
pub(crate) fn solved_points(manifold: &rp::ContactManifold) -> impl Iterator<Item = &rp::Contact> {
    manifold.data.solver_contacts.iter().filter_map(|solved| {
        let index = solved.contact_id[0] & !rp::NEW_CONTACT_BIT;
        manifold.points.get(index as usize)
    })
}

/// The bodies that are joined to `body`, or touch it in a pair that `counts`. One may come twice.
pub(crate) fn neighbours(
    rapier: &Rapier,
    body: rp::RigidBodyHandle,
    counts: impl Fn(&&rp::ContactPair) -> bool,
) -> impl Iterator<Item = rp::RigidBodyHandle> {
    let touching = pairs_of(rapier, &rapier.bodies[body]).filter(counts);
    let joined = rapier.impulse_joints_with(body).map(|(a, b, ..)| [a, b]);
    let ends = touching.filter_map(bodies_of).chain(joined);
    ends.map(move |[a, b]| if a == body { b } else { a })
}

/// Whether `body` touches a moving surface, or has one.
pub(crate) fn is_conveyed(rapier: &Rapier, body: &rp::RigidBody) -> bool {
    let mut colliders = pairs_of(rapier, body).flat_map(|pair| [pair.collider1, pair.collider2]);
    colliders.any(|it| {
        (rapier.colliders.get(it)).is_some_and(|it| UserData::of(it).surface_speed != 0.0)
    })
}
