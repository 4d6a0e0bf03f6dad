//! How much of a body is in fluids and winds, and where.

use rapier2d::prelude as rp;

use super::convex::{HalfPlane, trace};
use super::moments::Moments;
use super::table::{Cell, Scratch, ZoneTable};
use crate::math::{Shape, Vec2};
use crate::model::Collider;
use crate::world::collider::build::CHAIN_WIDTH;
use crate::world::rapier::to_rapier;

/// A body at some pose.
#[derive(Clone, Copy)]
pub(super) struct Hull<'a> {
    pub handle: rp::RigidBodyHandle,
    pub colliders: &'a [Collider],
    /// Its centre of mass in the world, and on itself.
    pub center: Vec2,
    pub local_center: Vec2,
    pub rotation: rp::Rotation,
    /// For how many seconds the zones go on at their speed before it is measured against them.
    pub lead: f32,
}

/// Sums over the immersed parts of a body. Moments are about its centre of mass.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Immersion {
    /// The square metres that are in a fluid.
    pub area: f32,
    /// Weighted by density, so its area is the displaced mass.
    pub displaced: Moments,
    /// Weighted by the media's resistance.
    pub resistance: Moments,
    /// The drag that it would feel if it were still.
    pub push: Vec2,
    pub twist: f32,
    /// The greatest density that it is in.
    pub density: f32,
    /// How far from the centre of mass an immersed collider reaches.
    pub reach: f32,
    /// Whether the edge of a cell passes through it.
    pub is_cut: bool,
}

/// One figure of a hull, relative to the centre of mass. It lies within `radius` of `center`.
#[derive(Clone, Copy)]
struct HullPart<'a> {
    collider: &'a Collider,
    center: Vec2,
    radius: f32,
}

/// The colliders that give a body its area: the solid ones, or all if none is solid.
#[inline]
pub(super) fn bulk(colliders: &[Collider]) -> impl Iterator<Item = &Collider> {
    let has_solid = colliders.iter().any(|it| !it.sensor);
    colliders.iter().filter(move |it| it.sensor != has_solid)
}

impl ZoneTable {
    pub(super) fn immersion(&self, hull: &Hull<'_>, scratch: &mut Scratch) -> Immersion {
        let mut sum = Immersion::default();
        for collider in bulk(hull.colliders) {
            let mut pose = rp::Pose::from_parts(
                hull.rotation * (collider.offset.position - hull.local_center),
                hull.rotation,
            );
            if collider.offset.angle != 0.0 {
                pose.rotation *= to_rapier(collider.offset).rotation;
            }
            let Shape::Chain { points } = &collider.shape else {
                let part = HullPart {
                    collider,
                    center: pose.translation,
                    radius: collider.shape.reach(),
                };
                let outline = |corners: &mut _| trace(&collider.shape, |it| pose * it, corners);
                self.immerse(hull, part, outline, scratch, &mut sum);
                continue;
            };
            for link in points.windows(2) {
                let (from, to) = (pose * link[0], pose * link[1]);
                let side = (to - from).normalize_or_zero().perp() * (CHAIN_WIDTH / 2.0);
                let part = HullPart {
                    collider,
                    center: from.midpoint(to),
                    radius: (from.distance(to) + CHAIN_WIDTH) / 2.0,
                };
                let outline = |corners: &mut Vec<Vec2>| {
                    corners.clear();
                    corners.extend([from - side, to - side, to + side, from + side]);
                };
                self.immerse(hull, part, outline, scratch, &mut sum);
            }
        }
        sum
    }

    /// Adds one part to `sum`. Its `outline` is traced only if it is needed.
    #[inline]
    fn immerse(
        &self,
        hull: &Hull<'_>,
        part: HullPart<'_>,
        outline: impl Fn(&mut Vec<Vec2>),
        scratch: &mut Scratch,
        sum: &mut Immersion,
    ) {
        let mut is_traced = false;
        for cell in &self.cells {
            let source = &self.sources[cell.medium.scope.source];
            let carried = source.velocity.linear
                + (hull.center - source.center).perp() * source.velocity.angular;
            let origin = hull.center - carried * hull.lead;
            let middle = origin + part.center;
            if !(middle.cmpgt(cell.bounds.min - part.radius).all()
                && middle.cmplt(cell.bounds.max + part.radius).all()
                && cell.medium.scope.meets(part.collider)
                && source.handle != hull.handle)
            {
                continue;
            }
            let mut cuts = self.cuts(cell, origin, part);
            let first_cuts = [cuts.next(), cuts.next()];
            let is_disc = matches!(part.collider.shape, Shape::Circle { .. });
            let inside = match first_cuts {
                [Some(cut), _] | [_, Some(cut)] if cut.depth(part.center) <= -part.radius => {
                    continue;
                }
                [None, _] if is_disc => Moments::of_disc(part.radius).moved(part.center),
                [Some(cut), None] if is_disc => {
                    let height = cut.depth(part.center);
                    Moments::of_segment(part.radius, cut.outward, height).moved(part.center)
                }
                _ => {
                    if !std::mem::replace(&mut is_traced, true) {
                        outline(&mut scratch.outline);
                    }
                    clipped(first_cuts.into_iter().flatten().chain(cuts), scratch)
                }
            };
            if inside.area > 0.0 {
                sum.add(
                    inside,
                    cell,
                    cell.medium.flow + carried,
                    source.velocity.angular,
                );
                sum.reach = sum.reach.max(part.center.length() + part.radius);
                sum.is_cut |= first_cuts[0].is_some();
            }
        }
    }

    /// The sides of `cell` that `part` may reach beyond, relative to `origin`.
    #[inline]
    fn cuts(
        &self,
        cell: &Cell,
        origin: Vec2,
        part: HullPart<'_>,
    ) -> impl Iterator<Item = HalfPlane> {
        self.sides[cell.sides.clone()]
            .iter()
            .filter_map(move |side| {
                let (outward, depth) = (side.outward, side.depth(origin));
                let point = outward * depth;
                let side = HalfPlane { point, outward };
                (side.depth(part.center) < part.radius).then_some(side)
            })
    }
}

/// The moments of what `cuts` leave of the outline in `scratch`.
#[inline]
fn clipped(mut cuts: impl Iterator<Item = HalfPlane>, scratch: &mut Scratch) -> Moments {
    let Some(first) = cuts.next() else {
        return Moments::of_polygon(&scratch.outline);
    };
    first.clip(&scratch.outline, &mut scratch.kept);
    for cut in cuts {
        cut.clip(&scratch.kept, &mut scratch.spare);
        std::mem::swap(&mut scratch.kept, &mut scratch.spare);
    }
    Moments::of_polygon(&scratch.kept)
}

impl Immersion {
    /// The medium moves at `flow` at the centre of mass, and turns at `spin`.
    #[inline]
    fn add(&mut self, inside: Moments, cell: &Cell, flow: Vec2, spin: f32) {
        let resistance = inside * cell.medium.resistance;
        self.resistance += resistance;
        self.push += flow * resistance.area + resistance.first.perp() * spin;
        self.twist += resistance.first.perp_dot(flow) + resistance.second * spin;
        if cell.medium.density > 0.0 {
            self.area += inside.area;
            self.displaced += inside * cell.medium.density;
            self.density = self.density.max(cell.medium.density);
        }
    }
}
