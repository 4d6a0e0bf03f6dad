//! The world's zones where they stand, in the form that a step reads.
//!
//! Fluids and winds are cut into convex cells. Cells of fluids on the same layers never overlap, and no
//! wind blows inside them. It is all worked out from the bodies, and again when one of those changes.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use rapier2d::prelude as rp;

use super::convex::{HalfPlane, trace};
use super::moments::Moments;
use crate::math::polygon::{bounding_box, edges};
use crate::math::{Rect, Shape, Vec2};
use crate::model::{Collider, Field, Layers};
use crate::world::collider::outline::pieces;
use crate::world::collider::user_data::UserData;
use crate::world::rapier::Rapier;
use crate::world::velocity::Velocity;

/// In metres. An overlap or a remainder that is thinner than this is only rounding.
const SLIVER: f32 = 1e-5;

/// A body with a zone, as it was when the table was made.
#[derive(Clone, Debug)]
pub(super) struct Source {
    pub handle: rp::RigidBodyHandle,
    /// Its rank in the order of creation.
    pub order: u64,
    pub pose: rp::Pose,
    pub colliders: Arc<[Collider]>,
    /// The box around its zones.
    pub bounds: Rect,
    pub center: Vec2,
    /// Its velocity in the coming step.
    pub velocity: Velocity,
}

/// Whose a zone is, and which colliders it acts on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scope {
    /// The index of its source.
    pub source: usize,
    layers: [Layers; 2],
}

/// A fluid, or a wind: a fluid that drags but weighs nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Medium {
    pub density: f32,
    /// The drag on a square metre at one metre a second, in newtons.
    pub resistance: f32,
    pub flow: Vec2,
    pub scope: Scope,
}

/// A convex part of a medium.
#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub medium: Medium,
    pub bounds: Rect,
    /// Its range in the list of sides.
    pub sides: Range<usize>,
}

/// A field of gravity, or an attractor.
#[derive(Clone, Debug)]
pub(super) struct Well {
    pub field: Field,
    pub scope: Scope,
    pub collider: rp::ColliderHandle,
    pub pose: rp::Pose,
    pub bounds: Rect,
    pub center: Vec2,
}

/// Scratch space for polygons.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub outline: Vec<Vec2>,
    pub kept: Vec<Vec2>,
    pub spare: Vec<Vec2>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ZoneTable {
    /// Oldest first.
    pub sources: Vec<Source>,
    pub cells: Vec<Cell>,
    /// Counter-clockwise around each cell. Each one's point is a corner.
    pub sides: Vec<HalfPlane>,
    /// Oldest first.
    pub wells: Vec<Well>,
    /// Scratch space for the cells as they were before overlaps were removed, and their parts.
    whole: Vec<Cell>,
    parts: Vec<Cell>,
}

#[derive(Debug, Default)]
pub(crate) struct Zones {
    pub(super) table: ZoneTable,
    /// The bodies that have been given extra mass for this step, and how many kilograms.
    pub(super) weighted: Vec<(rp::RigidBodyHandle, f32)>,
    /// This field and those below are scratch space.
    pub(super) scratch: Mutex<Scratch>,
    pub(super) bodies: Vec<rp::RigidBodyHandle>,
    pub(super) disturbed: Vec<Rect>,
}

impl Clone for Zones {
    fn clone(&self) -> Self {
        Self {
            table: self.table.clone(),
            ..Self::default()
        }
    }
}

impl Scope {
    #[inline]
    pub(super) fn meets(self, collider: &Collider) -> bool {
        let [on, collides_with] = self.layers;
        on & collider.collides_with != Layers::NONE
            && collides_with & collider.layers != Layers::NONE
    }
}

impl Cell {
    fn may_overlap(&self, other: &Self) -> bool {
        self.bounds.max.cmpgt(other.bounds.min).all()
            && other.bounds.max.cmpgt(self.bounds.min).all()
    }
}

impl ZoneTable {
    /// Works out everything else from the sources.
    pub(super) fn rebuild(&mut self, rapier: &Rapier, scratch: &mut Scratch) {
        self.sources.sort_unstable_by_key(|source| source.order);
        self.cells.clear();
        self.sides.clear();
        self.wells.clear();
        self.whole.clear();
        for source in 0..self.sources.len() {
            self.add_source(source, rapier, &mut scratch.outline);
        }
        self.whole.sort_unstable_by(|a, b| {
            let by_density = b.medium.density.total_cmp(&a.medium.density);
            by_density.then(a.sides.start.cmp(&b.sides.start))
        });
        for index in 0..self.whole.len() {
            self.add_uncovered(index, scratch);
        }
    }

    fn add_source(&mut self, source: usize, rapier: &Rapier, corners: &mut Vec<Vec2>) {
        let body = &rapier.bodies[self.sources[source].handle];
        let colliders = Arc::clone(&self.sources[source].colliders);
        let mut around = None;
        for handle in body.colliders() {
            let live = &rapier.colliders[*handle];
            let Some(collider) = colliders
                .get(UserData::of(live).index)
                .filter(|it| it.is_zone())
            else {
                continue;
            };
            let pose = Rapier::collider_pose(body, live);
            let bounds = live.shape().compute_aabb(&pose);
            let bounds = Rect::new(bounds.mins, bounds.maxs);
            around = Some(bounds.union(around.unwrap_or(bounds)));
            let layers = [collider.layers, collider.collides_with];
            let scope = Scope { source, layers };
            for medium in media(collider, scope) {
                for (_, piece) in pieces(live.shape()) {
                    if let Shape::Polygon { .. } = collider.shape {
                        let points = piece.as_convex_polygon().map_or(&[][..], |it| it.points());
                        corners.clear();
                        corners.extend(points.iter().map(|corner| pose * *corner));
                    } else {
                        trace(&collider.shape, |corner| pose * corner, corners);
                    }
                    self.whole.extend(cell(medium, corners, &mut self.sides));
                }
            }
            if let Some(field @ (Field::Gravity { .. } | Field::Attractor { .. })) = collider.field
            {
                self.wells.push(Well {
                    field,
                    scope,
                    collider: *handle,
                    pose,
                    bounds,
                    center: pose * live.shape().compute_local_aabb().center(),
                });
            }
        }
        self.sources[source].bounds = around.unwrap_or_default();
    }

    /// Adds what the fluids that come before it leave of a whole cell.
    fn add_uncovered(&mut self, index: usize, scratch: &mut Scratch) {
        let (own, first) = (&self.whole[index], self.cells.len());
        self.cells.push(own.clone());
        let covers = |other: &&Cell| {
            other.medium.density > 0.0
                && other.medium.scope.layers == own.medium.scope.layers
                && other.may_overlap(own)
        };
        for cover in self.whole[..index].iter().filter(covers) {
            for part in self.cells.drain(first..) {
                subtract(part, cover, &mut self.sides, scratch, &mut self.parts);
            }
            self.cells.append(&mut self.parts);
        }
    }
}

fn media(collider: &Collider, scope: Scope) -> impl Iterator<Item = Medium> {
    let fluid = collider.fluid.map(|fluid| Medium {
        density: fluid.density,
        resistance: fluid.density * fluid.drag,
        flow: fluid.flow,
        scope,
    });
    let wind = match collider.field {
        Some(Field::Wind { velocity, drag }) if drag > 0.0 => Some(Medium {
            density: 0.0,
            resistance: drag,
            flow: velocity,
            scope,
        }),
        _ => None,
    };
    fluid.into_iter().chain(wind)
}

/// The cell with these counter-clockwise corners, unless it is a sliver.
fn cell(medium: Medium, corners: &[Vec2], sides: &mut Vec<HalfPlane>) -> Option<Cell> {
    if is_sliver(corners) {
        return None;
    }
    let first = sides.len();
    // Rounding decides the direction of a very short side, which could then cut across the cell.
    let least = (64.0 * f32::EPSILON * corners[0].abs().max_element()).max(SLIVER);
    let long = edges(corners).filter(|(from, to)| from.distance(*to) > least);
    sides.extend(long.filter_map(|(from, to)| HalfPlane::left_of(from, to)));
    (sides.len() >= first + 3).then(|| Cell {
        medium,
        bounds: bounding_box(corners.iter().copied()),
        sides: first..sides.len(),
    })
}

fn is_sliver(corners: &[Vec2]) -> bool {
    corners.len() < 3
        || Moments::of_polygon(corners).area
            <= SLIVER * bounding_box(corners.iter().copied()).size().max_element()
}

/// Adds to `parts` the convex parts of `own` that are outside `cover`.
fn subtract(
    own: Cell,
    cover: &Cell,
    sides: &mut Vec<HalfPlane>,
    Scratch { kept, spare, .. }: &mut Scratch,
    parts: &mut Vec<Cell>,
) {
    if !own.may_overlap(cover) {
        return parts.push(own);
    }
    let (first_side, first_part) = (sides.len(), parts.len());
    kept.clear();
    kept.extend(sides[own.sides.clone()].iter().map(|side| side.point));
    let shuts_out = |side: &HalfPlane| kept.iter().all(|corner| side.depth(*corner) <= 0.0);
    if sides[cover.sides.clone()].iter().any(shuts_out) {
        return parts.push(own);
    }
    for index in cover.sides.clone() {
        let side = sides[index];
        if kept.iter().all(|corner| side.depth(*corner) >= 0.0) {
            continue;
        }
        side.flipped().clip(kept, spare);
        parts.extend(cell(own.medium, spare, sides));
        side.clip(kept, spare);
        std::mem::swap(kept, spare);
    }
    // What is left is their overlap. If there is none, the cell is better kept in one piece.
    if is_sliver(kept) {
        sides.truncate(first_side);
        parts.truncate(first_part);
        parts.push(own);
    }
}
