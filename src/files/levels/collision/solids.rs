//! Gathers the solid parts of all tile layers, and makes fixed bodies of them.
//!
//! Rectangles of one material are merged, across layers too, and slopes get a thin skin, so that
//! a sliding body meets few seams. The world's contacts deal with those that are left.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{IVec2, ivec2};

use super::merge::{self, Slab};
use super::slopes::{self, Edge};
use crate::files::levels::limits::{Budget, MAX_PIXEL};
use crate::files::levels::properties::MapMaterial;
use crate::graphics::Look;
use crate::math::{Rect, Shape, Vec2, check, polygon, vec2};
use crate::model::{Body, BodyType, Collider};

/// The name of the body of the solid tiles.
const NAME: &str = "tiles";

/// Merging works in eighths of a pixel.
const UNITS_PER_PIXEL: f32 = 8.0;

/// One solid part of a tile, placed from the top left of its cell.
#[derive(Debug)]
pub(crate) struct Piece {
    material: MapMaterial,
    shape: PieceShape,
}

#[derive(Debug)]
enum PieceShape {
    Rect(IVec2, IVec2),
    /// With the edges of a polygon.
    Other(Collider, Vec<Edge>),
}

impl Piece {
    /// `tile` is the bounds of the whole tile, in the same pixels as `rect`.
    pub(crate) fn rect(material: MapMaterial, rect: Rect, tile: Rect) -> Self {
        let snapped = [rect.min, rect.max].map(|corner| units(snap(corner, tile)));
        // Snapping would flatten a very thin rectangle at the tile's edge.
        let [min, max] = if snapped[0].cmplt(snapped[1]).all() {
            snapped
        } else {
            [rect.min, rect.max].map(units)
        };
        let shape = PieceShape::Rect(min, max.max(min + 1));
        Self { material, shape }
    }

    /// `corners` are those of a polygon, in pixels. A round shape or a line has none.
    pub(crate) fn other(
        material: MapMaterial,
        collider: Collider,
        corners: &[Vec2],
        tile: Rect,
    ) -> Self {
        let is_reversed = polygon::signed_area(corners) < 0.0;
        let edges = polygon::edges(corners).map(|(a, b)| {
            let [a, b] = [a, b].map(|corner| units(snap(corner, tile)));
            if is_reversed { [b, a] } else { [a, b] }
        });
        let shape = PieceShape::Other(collider, edges.collect());
        Self { material, shape }
    }
}

/// Pieces that may merge: those of one material, and for sensors those of one layer too.
struct Group {
    material: MapMaterial,
    sensor_layer: Option<Arc<str>>,
    rects: Vec<Slab>,
    others: Vec<Collider>,
    edges: Vec<Edge>,
}

/// The bits of a friction and a restitution, whether it is one-way, and a sensor's layer.
type GroupKey = ([u32; 2], bool, Option<Arc<str>>);

pub(crate) struct Solids {
    pixels_per_meter: f32,
    groups: Vec<Group>,
    indices: HashMap<GroupKey, usize>,
}

impl Solids {
    pub(crate) fn new(pixels_per_meter: f32) -> Self {
        Self {
            pixels_per_meter,
            groups: Vec::new(),
            indices: HashMap::new(),
        }
    }

    /// What takes pixels to metres.
    fn to_meters(&self) -> Vec2 {
        vec2(1.0, -1.0) / self.pixels_per_meter
    }

    /// The index of the group for `piece` in this layer.
    pub(crate) fn group(&mut self, piece: &Piece, layer: &Arc<str>) -> usize {
        let material = piece.material;
        let sensor_layer = material.sensor.then(|| Arc::clone(layer));
        let surface = [material.friction, material.restitution].map(f32::to_bits);
        let key = (surface, material.one_way, sensor_layer.clone());
        *self.indices.entry(key).or_insert_with(|| {
            self.groups.push(Group {
                material,
                sensor_layer,
                rects: Vec::new(),
                others: Vec::new(),
                edges: Vec::new(),
            });
            self.groups.len() - 1
        })
    }

    /// Adds `pieces`, each to its group, in the cell whose top left is `corner`, in the map's pixels.
    pub(crate) fn place<'a>(
        &mut self,
        pieces: impl IntoIterator<Item = (usize, &'a Piece)>,
        corner: Vec2,
        budget: &mut Budget,
    ) -> Result<(), String> {
        let (shift, meters) = (units(corner), corner * self.to_meters());
        for (group, piece) in pieces {
            budget.merge_steps.add(1)?;
            let group = &mut self.groups[group];
            match &piece.shape {
                PieceShape::Rect(min, max) => {
                    let (min, max) = (*min + shift, *max + shift);
                    let rect = Slab {
                        top: min.y,
                        bottom: max.y,
                        left: min.x,
                        right: max.x,
                    };
                    let last = group.rects.last_mut();
                    if !last.is_some_and(|last| merge::absorb(last, rect)) {
                        budget.pieces.add(1)?;
                        group.rects.push(rect);
                    }
                }
                PieceShape::Other(collider, edges) => {
                    budget.colliders.add(1)?;
                    if let Some(points) = collider.shape.shared_points() {
                        budget.points.add(points.len() as u64)?;
                    }
                    let mut collider = group.material.apply(collider.clone());
                    collider.offset.position += meters;
                    group.others.push(collider);
                    let moved = edges.iter().map(|edge| edge.map(|end| end + shift));
                    group.edges.extend(moved);
                }
            }
        }
        Ok(())
    }

    /// One body for what is solid, and one for each layer's sensors, which has that layer's name.
    pub(crate) fn into_bodies(self, budget: &mut Budget) -> Result<Vec<Body>, String> {
        let to_meters = self.to_meters() / UNITS_PER_PIXEL;
        let mut bodies = vec![body(NAME)];
        let mut sensor_bodies = HashMap::new();
        for mut group in self.groups {
            let material = group.material;
            let slabs = if material.one_way {
                merge::rows(group.rects, budget)?
            } else {
                merge::union(group.rects, budget)?
            };
            let skins = if material.sensor {
                Vec::new()
            } else {
                slopes::skins(&group.edges, to_meters)
            };
            budget.colliders.add(skins.len() as u64)?;
            let index = group.sensor_layer.map_or(0, |layer| {
                *sensor_bodies.entry(layer).or_insert_with_key(|layer| {
                    bodies.push(body(layer));
                    bodies.len() - 1
                })
            });
            let colliders = &mut bodies[index].colliders;
            let rects = slabs.into_iter().map(|slab| collider(slab, to_meters));
            colliders.extend(rects.chain(skins).map(|collider| material.apply(collider)));
            colliders.append(&mut group.others);
        }
        bodies.retain(|body| !body.colliders.is_empty());
        Ok(bodies)
    }
}

fn body(name: &str) -> Body {
    let body = Body::empty(BodyType::Fixed);
    body.name(name).look(Look::default())
}

fn collider(slab: Slab, to_meters: Vec2) -> Collider {
    let (min, max) = (ivec2(slab.left, slab.top), ivec2(slab.right, slab.bottom));
    let center = (min + max).as_vec2() / 2.0 * to_meters;
    let size = ((max - min).as_vec2() * to_meters).abs();
    let size = size.max(Vec2::splat(check::MIN_POSITIVE));
    Collider::new(Shape::rect(size.x, size.y)).at(center.x, center.y)
}

/// Pixels as whole units, clamped so that the sum of four cannot overflow.
fn units(pixels: Vec2) -> IVec2 {
    let limit = Vec2::splat(2.0 * MAX_PIXEL);
    (pixels.clamp(-limit, limit) * UNITS_PER_PIXEL)
        .round()
        .as_ivec2()
}

/// Moves a point within half a pixel of the tile's edge onto it. A shape drawn by hand is seldom
/// exactly there, and would not meet its neighbour.
fn snap(point: Vec2, tile: Rect) -> Vec2 {
    let toward = |point: Vec2, edge: Vec2| {
        Vec2::select((point - edge).abs().cmple(Vec2::splat(0.5)), edge, point)
    };
    toward(toward(point, tile.min), tile.max)
}
