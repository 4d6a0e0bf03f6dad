//! The contacts that rapier finds and we do not want: from under a one-way collider, at the seams
//! of chains and tiles, and between jointed bodies in a sweep.
//!
//! Each decision depends only on the pair, so the order in which pairs are asked does not matter.

use rapier2d::prelude as rp;

use crate::math::Vec2;
use crate::world::collider::build::has_corners;
use crate::world::collider::traits::Traits;
use crate::world::joint::table::Joints;

/// The cosine of the steepest normal that still counts as coming from above.
pub(crate) const FROM_ABOVE: f32 = 0.5;
/// How deep in a one-way collider a body may be, in metres, and still be lifted onto it.
pub(crate) const ONE_WAY_DEPTH: f32 = 0.04;
/// A body that rises faster than this, in metres a second, has not landed on a one-way collider.
const LEAVING_SPEED: f32 = 0.1;
/// Corners that overlap by less than this many metres slide past. A resting body sinks less.
pub(crate) const GRAZE: f32 = 0.015;
/// The sine of the tilt up to which a normal is that of a side, and not of a corner.
const SIDE_TILT: f32 = 0.01;

pub(crate) struct Hooks<'a> {
    pub dt: f32,
    pub joints: &'a Joints,
}

/// A collider with its body.
#[derive(Clone, Copy)]
struct Party<'a> {
    collider: &'a rp::Collider,
    body: &'a rp::RigidBody,
}

impl rp::PhysicsHooks for Hooks<'_> {
    /// The sweep of a fast body asks only this, and stops the body at whatever passes.
    fn filter_contact_pair(&self, context: &rp::PairFilterContext) -> Option<rp::SolverFlags> {
        let (first, second) = (context.rigid_body1?, context.rigid_body2?);
        let [a, b] =
            [(context.collider1, first), (context.collider2, second)].map(|(c, b)| Party {
                collider: &context.colliders[c],
                body: &context.bodies[b],
            });
        let sensed = a.collider.is_sensor() || b.collider.is_sensor();
        let passes =
            !sensed && (self.joints.keeps_apart(first, second) || a.is_over(b) || b.is_over(a));
        (!passes).then(rp::SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut rp::ContactModificationContext) {
        let (Some(first), Some(second)) = (context.rigid_body1, context.rigid_body2) else {
            return;
        };
        let (bodies, colliders) = (context.bodies, context.colliders);
        let [a, b] =
            [(context.collider1, first), (context.collider2, second)].map(|(c, b)| Party {
                collider: &colliders[c],
                body: &bodies[b],
            });
        let Some(manifold) = context.rigid_mut() else {
            return;
        };
        let normal = *manifold.normal;
        let was_solid = *manifold.user_data != 0;
        let contacts = &mut *manifold.solver_contacts;
        let is_solid = !contacts.is_empty()
            && !a.corner_grazes(b, normal)
            && [(a, b, normal), (b, a, -normal)]
                .into_iter()
                .all(|(own, other, normal)| {
                    !own.leaves_to_neighbour(other, normal)
                        && (!Traits::of(own.collider).one_way
                            || own.holds_up(other, normal, contacts, was_solid, self.dt))
                });
        *manifold.user_data = is_solid.into();
        if !is_solid {
            contacts.clear();
        }
    }
}

impl Party<'_> {
    fn up(self) -> Vec2 {
        *self.body.rotation() * Vec2::Y
    }

    /// Whether this is one-way, and the middle of `other` is in, beside or below it.
    fn is_over(self, other: Self) -> bool {
        if !Traits::of(self.collider).one_way {
            return false;
        }
        let middle = other.collider.compute_aabb().center();
        let shape = self.collider.shape();
        let nearest = shape.project_point(self.collider.position(), middle, true);
        nearest.is_inside || (middle - nearest.point).dot(self.up()) < 1e-4
    }

    /// Whether `other` has come down onto this one-way collider, and is not on its way through.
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

    /// Whether this is a chain's link, and `normal` leans from one of its ends over the next link.
    fn leaves_to_neighbour(self, other: Self, normal: Vec2) -> bool {
        let Some(link) = self.collider.shape().as_segment() else {
            return false;
        };
        let normal = self.collider.position().inverse_transform_vector(normal);
        let along = (link.b - link.a).normalize_or_zero();
        let lean = normal.dot(along);
        let onward = Traits::of(self.collider).onward[usize::from(lean > 0.0)];
        let outward = normal - along * lean;
        // A corner that is wedged in a hollow needs both links to hold it.
        let is_wedged = has_corners(other.collider.shape())
            && outward.length() > lean.abs()
            && outward.dot(onward) > SIDE_TILT;
        lean.abs() > SIDE_TILT && normal.dot(onward) > SIDE_TILT && !is_wedged
    }

    /// Whether the two only clip each other's corner, as a box does that of the next floor tile.
    fn corner_grazes(self, other: Self, normal: Vec2) -> bool {
        if !has_corners(self.collider.shape()) || !has_corners(other.collider.shape()) {
            return false;
        }
        let (Some(own), Some(others)) = (self.side(normal), other.side(-normal)) else {
            return false;
        };
        // The normal may be slightly slanted, so overlap is measured along the longer side.
        let longer = if own.length_squared() > others.length_squared() {
            own
        } else {
            others
        };
        let Some(across) = longer.try_normalize() else {
            // Two corners that face each other are still apart.
            return true;
        };
        let (Some(own), Some(others)) = (self.span(across), other.span(across)) else {
            return false;
        };
        let overlap = (own[1] - others[0]).min(others[1] - own[0]);
        // A small body must not fall between two tiles that each hold half of it.
        let smallest = [(self, own), (other, others)]
            .into_iter()
            .filter(|(party, _)| party.body.is_dynamic())
            .map(|(_, [least, most])| most - least)
            .fold(f32::MAX, f32::min);
        overlap < GRAZE.min(smallest / 8.0)
    }

    /// The side of a convex collider that faces `direction`, from end to end, or zero at a corner.
    fn side(self, direction: Vec2) -> Option<Vec2> {
        let shape = self.collider.shape().as_support_map()?;
        let rotation = self.collider.position().rotation;
        let local = rotation.inverse() * direction;
        let aside = local.perp() * SIDE_TILT;
        let [from, to] = [local - aside, local + aside].map(|end| shape.local_support_point(end));
        Some(rotation * (to - from))
    }

    /// The least and the greatest extent along `axis`, of a convex collider.
    fn span(self, axis: Vec2) -> Option<[f32; 2]> {
        let shape = self.collider.shape().as_support_map()?;
        let pose = self.collider.position();
        Some([-axis, axis].map(|towards| shape.support_point(pose, towards).dot(axis)))
    }
}
