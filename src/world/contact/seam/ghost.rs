//! Whether a contact, or a hit in rapier's sweep, is with a corner that a seam hides.

use rapier2d::prelude as rp;

use super::table::{GRAZE, Seam};
use crate::math::Vec2;
use crate::world::collider::build::has_corners;
use crate::world::collider::outline::pieces;
use crate::world::collider::traits::Traits;

/// The sine of the tilt up to which a normal is that of a side, and not of a corner.
const SIDE_TILT: f32 = 0.01;

/// A collider that may have seams, and the one that meets it.
#[derive(Clone, Copy)]
pub(crate) struct Meeting<'a> {
    pub own: &'a rp::Collider,
    pub other: &'a rp::Collider,
    pub seams: &'a [Seam],
    pub colliders: &'a rp::ColliderSet,
}

impl Meeting<'_> {
    /// `normal` leads out of `own` and `points` are on it, both in the world.
    pub(crate) fn is_ghost(self, normal: Vec2, points: impl Iterator<Item = Vec2> + Clone) -> bool {
        let pose = self.own.position();
        let normal = pose.inverse_transform_vector(normal);
        if let Some(link) = self.own.shape().as_segment() {
            let along = (link.b - link.a).normalize_or_zero();
            let [before, after] = Traits::of(self.own).onward;
            if self.leans_over(normal, -along, before) || self.leans_over(normal, along, after) {
                return true;
            }
        }
        self.seams.iter().any(|seam| {
            if !self.leans_over(normal, seam.along, seam.onward) {
                return false;
            }
            // A small body must not fall between two tiles that each hold half of it.
            let size = 2.0 * self.other.shape().ccd_thickness();
            let reach = if size > 0.0 {
                GRAZE.min(size / 8.0)
            } else {
                GRAZE
            };
            let Some(neighbour) = self.neighbour(seam).filter(|_| seam.gap <= reach) else {
                return false;
            };
            points.clone().all(|point| {
                let distance = point.distance(pose * seam.corner);
                // A body that lands hard sinks in, and meets the side that the neighbour covers.
                let beyond = point + pose.rotation * normal * (seam.gap + reach / 8.0);
                let is_covered = || {
                    neighbour
                        .shape()
                        .contains_point(neighbour.position(), beyond)
                };
                distance <= reach || (distance <= size / 4.0 && is_covered())
            })
        })
    }

    /// Whether `other` stays on the surface of `own`, or above it, as it moves to `next`. rapier's
    /// sweep would stop it at the corner all the same, and it would lose the rest of its step.
    pub(crate) fn glides(self, next: &rp::Pose) -> bool {
        let pose = self.own.position();
        let stays_above = |point: Vec2, outward: Vec2| {
            let (point, outward) = (pose * point, pose.rotation * outward);
            let depth = GRAZE.min(self.other.shape().ccd_thickness() / 2.0);
            [self.other.position(), next].into_iter().all(|at| {
                pieces(self.other.shape()).all(|(offset, piece)| {
                    let lowest = piece
                        .as_support_map()
                        .map(|map| map.support_point(&(at * offset), -outward));
                    lowest.is_some_and(|lowest| (point - lowest).dot(outward) < depth)
                })
            })
        };
        if let Some(link) = self.own.shape().as_segment() {
            let outward = (link.b - link.a).normalize_or_zero().perp();
            return stays_above(link.a, outward) || stays_above(link.a, -outward);
        }
        // Only of a convex shape is all on one side of each of its sides.
        self.own.shape().is_convex()
            && self
                .seams
                .iter()
                .any(|seam| stays_above(seam.corner, seam.outward))
    }

    /// Whether `normal` leans off the end of a side that runs `along`, over the surface that goes
    /// `onward` from there. That surface then has the true contact.
    fn leans_over(self, normal: Vec2, along: Vec2, onward: Vec2) -> bool {
        let lean = normal.dot(along);
        let outward = normal - along * lean;
        // A corner that is wedged in a hollow needs both sides to hold it.
        let is_wedged = || {
            outward.length() > lean
                && outward.dot(onward) > SIDE_TILT
                && has_corners(self.other.shape())
        };
        lean > SIDE_TILT && normal.dot(onward) > SIDE_TILT && !is_wedged()
    }

    /// The seam's neighbour, if it is still there and would hold `other`.
    fn neighbour(&self, seam: &Seam) -> Option<&rp::Collider> {
        let neighbour = seam.neighbour(self.own.position(), self.colliders)?;
        let holds = neighbour
            .collision_groups()
            .test(self.other.collision_groups())
            && (Traits::of(self.own).one_way
                || !Traits::of(neighbour).one_way
                || (self.own.rotation() * seam.outward).dot(neighbour.rotation() * Vec2::Y) > 0.5);
        holds.then_some(neighbour)
    }
}
