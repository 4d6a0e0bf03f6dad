//! rapier's physics hooks, which filter and modify contacts before they are solved. They implement
//! one-way colliders, conveyors and dynamic characters, remove ghost collisions at seams, keep
//! continuous collision detection (CCD) from stopping jointed bodies at each other, and correct the
//! contacts of fast wheels.
//!
//! Each decision depends only on the pair, so the order in which pairs are asked does not matter.

use rapier2d::prelude as rp;

use super::rolling;
use super::seam::ghost::{SeamPair, Verdict};
use super::seam::table::Seams;
use crate::math::Vec2;
use crate::world::character::gait::Gait;
use crate::world::collider::user_data::UserData;
use crate::world::joint::table::Joints;
use crate::world::rapier::{Rapier, slot_of};

/// The cosine of the steepest normal that still counts as coming from above.
pub(crate) const FROM_ABOVE: f32 = 0.5;
/// How deep in a one-way collider a body may be, in metres, and still be lifted onto it.
pub(crate) const ONE_WAY_DEPTH: f32 = 0.04;
/// A body that rises faster than this, in metres a second, has not landed on a one-way collider.
const LEAVING_SPEED: f32 = 0.1;

pub(crate) struct Hooks<'a> {
    pub dt: f32,
    /// The metres within which rapier makes a contact between bodies at rest.
    pub reach: f32,
    pub joints: &'a Joints,
    pub seams: &'a Seams,
    /// Sorted by their raw parts. The first of each pair is dynamic, and the second is not.
    pub grazes: &'a [[rp::ColliderHandle; 2]],
    /// Sorted by their bodies' slots.
    pub gaits: &'a [Gait],
}

/// A collider with its body.
#[derive(Clone, Copy)]
struct BodyCollider<'a> {
    handle: rp::ColliderHandle,
    collider: &'a rp::Collider,
    body: &'a rp::RigidBody,
}

impl rp::PhysicsHooks for Hooks<'_> {
    /// rapier's CCD calls only this hook, and stops a fast body at any pair that it accepts.
    fn filter_contact_pair(&self, context: &rp::PairFilterContext) -> Option<rp::SolverFlags> {
        let (first, second) = (context.rigid_body1?, context.rigid_body2?);
        let [a, b] =
            [(context.collider1, first), (context.collider2, second)].map(|(c, b)| BodyCollider {
                handle: c,
                collider: &context.colliders[c],
                body: &context.bodies[b],
            });
        let sensed = a.collider.is_sensor() || b.collider.is_sensor();
        // A dynamic body's next position differs from its position only after solving, so that
        // shows that the call comes from CCD.
        let glides = |own: BodyCollider<'_>, other: BodyCollider<'_>| {
            let next = other.body.next_position();
            own.body.is_fixed()
                && other.body.is_dynamic()
                && next != other.body.position()
                && (self.seam_pair(own, other, context.colliders))
                    .glides(&(next * Rapier::offset(other.collider)))
        };
        let passes = !sensed
            && (self.joints.keeps_apart(first, second)
                || self.is_graze(a, b)
                || self.drops_through(first, b)
                || self.drops_through(second, a)
                || a.is_over(b)
                || b.is_over(a)
                || glides(a, b)
                || glides(b, a));
        (!passes).then(rp::SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut rp::ContactModificationContext) {
        let (Some(first), Some(second)) = (context.rigid_body1, context.rigid_body2) else {
            return;
        };
        let (bodies, colliders) = (context.bodies, context.colliders);
        let [a, b] =
            [(context.collider1, first), (context.collider2, second)].map(|(c, b)| BodyCollider {
                handle: c,
                collider: &colliders[c],
                body: &bodies[b],
            });
        // Two kinematic bodies do not push each other, so their contacts need no care.
        let is_inert = a.body.is_kinematic()
            && b.body.is_kinematic()
            && ![a, b].iter().any(|it| UserData::of(it.collider).one_way);
        let Some(manifold) = context.rigid_mut().filter(|_| !is_inert) else {
            return;
        };
        let mut normal = *manifold.normal;
        let was_solid = *manifold.user_data != 0;
        let contacts = &mut *manifold.solver_contacts;
        // rapier adds farther points only when time passes, so `bounce` would not have seen them.
        if *manifold.restitution > 0.0 {
            contacts.retain(|contact| contact.dist < self.reach);
        }
        let pieces = [manifold.manifold.subshape1, manifold.manifold.subshape2];
        for (own, other, piece, sign) in [(a, b, pieces[1], 1.0), (b, a, pieces[0], -1.0)] {
            let on_own = |contact: &rp::SolverContact| {
                if sign > 0.0 {
                    contact.anchor1
                } else {
                    contact.anchor2
                }
            };
            match self.seam_pair(own, other, colliders).judge(
                piece,
                normal * sign,
                contacts.iter().map(on_own),
            ) {
                Verdict::Real => {}
                Verdict::Ghost => contacts.clear(),
                Verdict::OnSide { outward } => {
                    normal = outward * sign;
                    for contact in contacts.iter_mut() {
                        contact.dist = (contact.anchor2 - contact.anchor1).dot(normal);
                        if sign > 0.0 {
                            contact.anchor1 = contact.anchor2 - normal * contact.dist;
                        } else {
                            contact.anchor2 = contact.anchor1 + normal * contact.dist;
                        }
                    }
                }
                Verdict::OnSurface {
                    tip,
                    outward,
                    height,
                } => {
                    normal = outward * sign;
                    contacts.truncate(1);
                    for contact in contacts.iter_mut() {
                        let ends = [tip - outward * height, tip];
                        [contact.anchor1, contact.anchor2] =
                            if sign > 0.0 { ends } else { [ends[1], ends[0]] };
                        contact.dist = height;
                    }
                }
            }
        }
        *manifold.normal = normal;
        let holds = |own: BodyCollider<'_>, other: BodyCollider<'_>, normal: Vec2| {
            !UserData::of(own.collider).one_way
                || own.holds_up(other, normal, contacts, was_solid, self.dt)
        };
        let is_solid = !contacts.is_empty() && holds(a, b, normal) && holds(b, a, -normal);
        *manifold.user_data = is_solid.into();
        if !is_solid {
            contacts.clear();
        }
        // The two surfaces face each other, so their clockwise speeds add up.
        let mut speed =
            UserData::of(a.collider).surface_speed + UserData::of(b.collider).surface_speed;
        let walkers = [(first, -normal), (second, normal)].into_iter();
        let tractions =
            walkers.filter_map(|(body, normal)| Some(self.gait(body)?.traction(normal)));
        // Of two characters, the one that stands on the other decides.
        if let Some((friction, walking)) = tractions.max_by(|a, b| a.0.total_cmp(&b.0)) {
            *manifold.friction = friction;
            speed += walking;
        }
        for contact in contacts {
            contact.tangent_velocity = -normal.perp() * speed;
            for attached in [a, b]
                .into_iter()
                .filter(|attached| attached.body.is_dynamic())
            {
                rolling::level(
                    contact,
                    normal,
                    attached.collider,
                    attached.body.angvel(),
                    self.dt,
                );
            }
        }
    }
}

impl Hooks<'_> {
    fn gait(&self, body: rp::RigidBodyHandle) -> Option<&Gait> {
        let found = (self.gaits).binary_search_by_key(&slot_of(body), |gait| slot_of(gait.body));
        found.ok().map(|index| &self.gaits[index])
    }

    fn drops_through(&self, body: rp::RigidBodyHandle, platform: BodyCollider<'_>) -> bool {
        self.gait(body).is_some_and(Gait::drops_through) && UserData::of(platform.collider).one_way
    }

    fn is_graze(&self, a: BodyCollider<'_>, b: BodyCollider<'_>) -> bool {
        let ends = if a.body.is_dynamic() { [a, b] } else { [b, a] };
        let raw = |pair: &[rp::ColliderHandle; 2]| pair.map(|end| end.into_raw_parts());
        (self
            .grazes
            .binary_search_by_key(&raw(&ends.map(|end| end.handle)), raw))
        .is_ok()
    }

    fn seam_pair<'a>(
        &'a self,
        own: BodyCollider<'a>,
        other: BodyCollider<'a>,
        colliders: &'a rp::ColliderSet,
    ) -> SeamPair<'a> {
        SeamPair {
            own: own.collider,
            other: other.collider,
            seams: self.seams.of(own.handle),
            colliders,
        }
    }
}

impl BodyCollider<'_> {
    fn up(self) -> Vec2 {
        *self.body.rotation() * Vec2::Y
    }

    /// Whether this collider is one-way and `other` must pass through it, because the centre of
    /// `other` is inside, beside or below it.
    fn is_over(self, other: Self) -> bool {
        if !UserData::of(self.collider).one_way {
            return false;
        }
        let middle = other.collider.compute_aabb().center();
        let shape = self.collider.shape();
        let nearest = shape.project_point(self.collider.position(), middle, true);
        nearest.is_inside || (middle - nearest.point).dot(self.up()) < 1e-4
    }

    /// Whether this one-way collider supports `other`: it has landed from above, and is not passing
    /// through. `was_solid` says whether the manifold was kept the last time.
    fn holds_up(
        self,
        other: Self,
        normal: Vec2,
        contacts: &[rp::SolverContact],
        was_solid: bool,
        dt: f32,
    ) -> bool {
        let has_just_landed = |contact: &rp::SolverContact| {
            let [own, others] = [self, other].map(|s| s.body.velocity_at_point(contact.anchor1));
            let closing = (own - others).dot(normal);
            closing > -LEAVING_SPEED && -contact.dist <= ONE_WAY_DEPTH + closing * dt
        };
        normal.dot(self.up()) >= FROM_ABOVE && (was_solid || contacts.iter().all(has_just_landed))
    }
}
