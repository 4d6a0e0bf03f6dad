//! Detects ghost collisions: contacts, or hits in rapier's continuous collision detection (CCD),
//! with a corner that a seam hides.

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude as rp;

use super::table::{FLUSH, Seam};
use crate::math::Vec2;
use crate::world::collider::build::has_corners;
use crate::world::collider::outline::pieces;
use crate::world::collider::user_data::UserData;

/// The sine of the tilt up to which a normal is that of a side, and not of a corner.
const SIDE_TILT: f32 = 0.005;
/// The sine of the tilt up to which a face may be lying on the surface.
const LYING_TILT: f32 = 0.2;
/// A point within this many metres of a side is on it.
const ON_SIDE: f32 = 0.002;

/// What to do with a contact manifold. All vectors are in world coordinates.
pub(crate) enum Verdict {
    /// Keep it as it is.
    Real,
    /// Drop it: the neighbouring collider has the true contact.
    Ghost,
    /// Keep its points, but replace its normal with `outward`, the normal of the side.
    OnSide { outward: Vec2 },
    /// Replace it with one point: `tip`, the other collider's deepest point, against the surface
    /// whose normal is `outward`. `height` is their separation, negative for penetration.
    OnSurface {
        tip: Vec2,
        outward: Vec2,
        height: f32,
    },
}

/// A collider that may have seams (`own`), and the collider that touches it (`other`).
#[derive(Clone, Copy)]
pub(crate) struct SeamPair<'a> {
    pub own: &'a rp::Collider,
    pub other: &'a rp::Collider,
    pub seams: &'a [Seam],
    pub colliders: &'a rp::ColliderSet,
}

impl SeamPair<'_> {
    /// Classifies a manifold. `normal` points out of `own` and `points` lie on it, both in world
    /// coordinates. `piece` is the index of the convex piece of `other` that produced the manifold.
    pub(crate) fn judge(
        self,
        piece: u32,
        normal: Vec2,
        points: impl Iterator<Item = Vec2> + Clone,
    ) -> Verdict {
        if points.clone().next().is_none() {
            return Verdict::Real;
        }
        if let Some(verdict) = self.reversed(piece, normal, points.clone()) {
            return verdict;
        }
        // A side that continues in one neighbour may still be covered by another, as in two rows.
        let side = self.side_under(normal, points.clone());
        let Some((corner, outward)) = self.hidden_corner(side.unwrap_or(normal), points.clone())
        else {
            return match side {
                Some(outward) => Verdict::OnSide { outward },
                None if self.is_on_cut(normal, points) => Verdict::Ghost,
                None => Verdict::Real,
            };
        };
        let (corner, outward) = (self.own.position() * corner, self.own.rotation() * outward);
        let tip = lowest_point(self.other, self.other.position(), outward);
        let (height, sideways) = (
            (tip - corner).dot(outward),
            (tip - corner).perp_dot(outward),
        );
        // A corner that lands exactly on the seam is a ghost for both colliders. Dropping both
        // contacts would leave nothing to hold it up.
        if has_corners(self.other.shape()) && sideways.abs() <= FLUSH.max(-2.0 * height) {
            Verdict::OnSurface {
                tip,
                outward,
                height,
            }
        } else {
            Verdict::Ghost
        }
    }

    /// The corrected contact, if `normal` points out of the wrong face of a chain's link. parry can
    /// return such a normal for a piece that touches the link exactly, and the solver would then
    /// pull the piece through.
    fn reversed(
        self,
        piece: u32,
        normal: Vec2,
        mut points: impl Iterator<Item = Vec2>,
    ) -> Option<Verdict> {
        let link = self.own.shape().as_segment()?;
        let [a, b] = [link.a, link.b].map(|end| self.own.position() * end);
        let along = (b - a).normalize_or_zero();
        if !points.all(|point| (point - a).dot(along).min((b - point).dot(along)) > FLUSH) {
            return None;
        }
        let (offset, piece) = pieces(self.other.shape()).nth(piece as usize)?;
        let (pose, piece) = (self.other.position() * offset, piece.as_support_map()?);
        let outward = along.perp() * -along.perp_dot(normal).signum();
        let [tip, top] = [-outward, outward].map(|towards| piece.support_point(&pose, towards));
        let height = (tip - a).dot(outward);
        ((top - a).dot(outward) > -height).then_some(Verdict::OnSurface {
            tip,
            outward,
            height,
        })
    }

    /// The normal of the side that the contact points lie on, if `normal` tilts away from it
    /// towards a seam.
    ///
    /// That has two causes. A face that lies across a seam contributes its own normal, which acts
    /// as a ramp for a fast body. And parry derives a normal from two nearly coincident points, so
    /// on a long or closely touched side it can be degrees out. Either contact may be the body's
    /// only support, so it is corrected and not dropped.
    fn side_under(self, normal: Vec2, points: impl Iterator<Item = Vec2> + Clone) -> Option<Vec2> {
        // A ball's normal is worked out exactly.
        if self.other.shape().as_ball().is_some() {
            return None;
        }
        let pose = self.own.position();
        let normal = pose.inverse_transform_vector(normal);
        let points = points.map(|point| pose.inverse_transform_point(point));
        let holds = |corner: Vec2, along: Vec2, length: f32, onward: Vec2| {
            let lean = normal.dot(along);
            let is_on_side = |point: Vec2| {
                (point - corner).perp_dot(along).abs() <= ON_SIDE
                    && (corner - point).dot(along) <= length + ON_SIDE
            };
            let is_lying =
                || lean < LYING_TILT && normal.dot(onward) > 0.0 && points.clone().count() > 1;
            let is_clear = |point: Vec2| (corner - point).dot(along) > FLUSH;
            lean > 0.0
                && points.clone().all(is_on_side)
                && (is_lying() || points.clone().all(is_clear))
        };
        if let Some(link) = self.own.shape().as_segment() {
            let (along, length) = (link.b - link.a).normalize_and_length();
            let [before, after] = UserData::of(self.own).onward;
            if holds(link.a, -along, length, before) || holds(link.b, along, length, after) {
                return Some(pose.rotation * along.perp() * along.perp_dot(normal).signum());
            }
        }
        let found = self.seams.iter().find(|seam| {
            normal.dot(seam.outward) > 0.0
                && holds(seam.corner, seam.along, seam.length, seam.onward)
                && self.neighbour(seam).is_some()
        })?;
        Some(pose.rotation * found.outward)
    }

    /// Whether the contact is with an internal edge between two convex pieces of `own`. Where such
    /// an edge ends at a seam, parry reports it to a ball that is still on the neighbour.
    fn is_on_cut(self, normal: Vec2, mut points: impl Iterator<Item = Vec2>) -> bool {
        let (shape, pose) = (self.own.shape(), self.own.position());
        !self.seams.is_empty()
            && shape.as_compound().is_some()
            && points.all(|point| shape.contains_point(pose, point + normal * ON_SIDE))
    }

    /// If the contact is with a corner that a seam hides: that corner and the surface's normal
    /// there, in the coordinates of `own`.
    fn hidden_corner(
        self,
        normal: Vec2,
        points: impl Iterator<Item = Vec2> + Clone,
    ) -> Option<(Vec2, Vec2)> {
        let pose = self.own.position();
        let normal = pose.inverse_transform_vector(normal);
        // A chain's link is two-sided, so choose the normal that faces `other`.
        let facing = |corner: Vec2, outward: Vec2| {
            let middle = pose.inverse_transform_point(self.other.compute_aabb().center());
            outward * (middle - corner).dot(outward).signum()
        };
        if let Some(link) = self.own.shape().as_segment() {
            let along = (link.b - link.a).normalize_or_zero();
            let [before, after] = UserData::of(self.own).onward;
            for (corner, along, onward) in [(link.a, -along, before), (link.b, along, after)] {
                if self.leans_over(normal, along, onward) {
                    return Some((corner, facing(corner, along.perp())));
                }
            }
        }
        let found = self.seams.iter().find(|seam| {
            if !self.leans_over(normal, seam.along, seam.onward) {
                return false;
            }
            // A small body must not fall between two tiles that each hold half of it.
            let size = 2.0 * self.other.shape().ccd_thickness();
            let reach = if size > 0.0 {
                FLUSH.min(size / 8.0)
            } else {
                FLUSH
            };
            let Some(neighbour) = self.neighbour(seam).filter(|_| seam.gap <= reach) else {
                return false;
            };
            points.clone().any(|point| {
                let distance = point.distance(pose * seam.corner);
                // A body that lands hard penetrates, and can hit the side that the neighbour
                // covers.
                let beyond = point + pose.rotation * normal * (seam.gap + reach / 8.0);
                let is_covered = || {
                    neighbour
                        .shape()
                        .contains_point(neighbour.position(), beyond)
                };
                distance <= reach || (distance <= size / 4.0 && is_covered())
            })
        })?;
        Some(match self.own.shape().as_segment() {
            Some(_) => (found.corner, facing(found.corner, found.outward)),
            None => (found.corner, found.outward),
        })
    }

    /// Whether `other` stays on or above the surface of `own` as it moves to `next`. rapier's CCD
    /// would still stop it at the hidden corner, and it would lose the rest of the step's motion.
    pub(crate) fn glides(self, next: &rp::Pose) -> bool {
        let pose = self.own.position();
        let stays_above = |point: Vec2, outward: Vec2| {
            let (point, outward) = (pose * point, pose.rotation * outward);
            let depth = FLUSH.min(self.other.shape().ccd_thickness() / 2.0);
            [self.other.position(), next]
                .into_iter()
                .all(|at| (point - lowest_point(self.other, at, outward)).dot(outward) < depth)
        };
        if let Some(link) = self.own.shape().as_segment() {
            let outward = (link.b - link.a).normalize_or_zero().perp();
            return stays_above(link.a, outward) || stays_above(link.a, -outward);
        }
        // A concave shape may rise above the seam elsewhere, so only the pieces in the way count.
        let [from, to] = [self.other.position(), next]
            .map(|at| self.other.shape().compute_aabb(&pose.inv_mul(at)));
        let is_below = |seam: &Seam| {
            let mut in_the_way = pieces(self.own.shape())
                .filter(|(at, piece)| piece.compute_aabb(at).intersects(&from.merged(&to)));
            in_the_way.all(|(at, piece)| {
                let highest = piece
                    .as_support_map()
                    .map(|map| map.support_point(&at, seam.outward));
                highest.is_some_and(|highest| (highest - seam.corner).dot(seam.outward) < FLUSH)
            })
        };
        (self.seams.iter()).any(|seam| stays_above(seam.corner, seam.outward) && is_below(seam))
    }

    /// Whether `normal` tilts past the end of a side with direction `along`, over the next surface,
    /// whose direction is `onward`. That next surface then has the true contact.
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

    /// The seam's neighbour, if it is still in place and would collide with `other`.
    fn neighbour(&self, seam: &Seam) -> Option<&rp::Collider> {
        let neighbour = seam.neighbour(self.own.position(), self.colliders)?;
        let holds = neighbour
            .collision_groups()
            .test(self.other.collision_groups())
            && (UserData::of(self.own).one_way
                || !UserData::of(neighbour).one_way
                || (self.own.rotation() * seam.outward).dot(neighbour.rotation() * Vec2::Y) > 0.5);
        holds.then_some(neighbour)
    }
}

/// The support point of `collider` at `pose` in the direction opposite to `up`.
fn lowest_point(collider: &rp::Collider, pose: &rp::Pose, up: Vec2) -> Vec2 {
    let points = pieces(collider.shape()).filter_map(|(offset, piece)| {
        Some(piece.as_support_map()?.support_point(&(pose * offset), -up))
    });
    points
        .min_by(|a, b| a.dot(up).total_cmp(&b.dot(up)))
        .unwrap_or(pose.translation)
}
