//! The shadows that colliders cast, at their interpolated poses. A map's solid tiles are colliders too.
//!
//! A fixed collider's shadow starts at its near side, so that walls look the same however they are cut
//! into pieces. That of any other starts at its far side, so that the body itself is lit.

use std::f32::consts::PI;
use std::sync::Arc;

use super::figures;
use super::light::Light;
use crate::math::{Pose, Shape, Vec2, polygon, vec2};
use crate::model::{Collider, Layers};
use crate::sample::{Interpolation, Placement};

/// The sides of half a circle, for each square root of its radius over the light's, and at most.
const ROUND_SIDES: (f32, u8) = (48.0, 48);
/// A shadow's far corners lie this many radii from the lamp. Two that are a quarter turn apart then
/// still have the line between them beyond the light.
const FAR: f32 = 1.5;

/// The colliders that are near a lamp.
#[derive(Debug, Default)]
pub(super) struct Casters {
    /// By slot.
    bounds: Vec<BoundingCircles>,
    near: Vec<Caster>,
}

/// Circles around a body's colliders, in its own coordinates. They are kept while those are.
#[derive(Debug, Default)]
struct BoundingCircles {
    colliders: Arc<[Collider]>,
    /// From the body's origin.
    reach: f32,
    /// For each collider, from its own.
    reaches: Vec<f32>,
}

#[derive(Debug)]
struct Caster {
    shape: Shape,
    placement: Placement,
    reach: f32,
    layers: Layers,
    is_fixed: bool,
}

impl Casters {
    /// Finds those that any of `lights` reaches.
    pub(super) fn gather(&mut self, interpolation: &Interpolation<'_>, lights: &[Light]) {
        self.near.clear();
        let lights = lights.iter().filter(|light| light.shadows != Layers::NONE);
        if lights.clone().next().is_none() {
            return;
        }
        let is_lit = |at: Vec2, reach: f32| lights.clone().any(|light| reaches(light, at, reach));
        (self.bounds).resize_with(interpolation.after.infos().len(), BoundingCircles::default);
        for (slot, info) in interpolation.infos() {
            let (bounds, body) = (&mut self.bounds[slot], interpolation.placement(slot));
            bounds.follow(&info.colliders);
            if !is_lit(body.position, bounds.reach) {
                continue;
            }
            for (collider, &reach) in info.colliders.iter().zip(&bounds.reaches) {
                if !collider.sensor && is_lit(body.apply(collider.offset.position), reach) {
                    self.near.push(Caster {
                        shape: collider.shape.clone(),
                        placement: body.then(collider.offset),
                        reach,
                        layers: collider.layers,
                        is_fixed: info.is_fixed,
                    });
                }
            }
        }
    }

    /// Calls `visit` with polygons in the world that together are what `light` does not reach.
    pub(super) fn for_each_shadow(&self, light: &Light, mut visit: impl FnMut([Vec2; 5])) {
        for caster in &self.near {
            let Placement { position, rotation } = caster.placement;
            if caster.layers & light.shadows == Layers::NONE
                || !reaches(light, position, caster.reach)
            {
                continue;
            }
            let lamp = vec2(rotation.x, -rotation.y).rotate(light.pose.position - position);
            caster.for_each_side(lamp, light.radius, |a, b| {
                if let Some(shadow) = behind(a - lamp, b - lamp, light.radius) {
                    visit(shadow.map(|point| light.pose.position + rotation.rotate(point)));
                }
            });
        }
    }
}

fn reaches(light: &Light, at: Vec2, reach: f32) -> bool {
    light.pose.position.distance_squared(at) < (light.radius + reach).powi(2)
}

impl BoundingCircles {
    fn follow(&mut self, colliders: &Arc<[Collider]>) {
        if Arc::ptr_eq(&self.colliders, colliders) {
            return;
        }
        self.colliders = Arc::clone(colliders);
        self.reaches.clear();
        (self.reaches).extend(colliders.iter().map(|collider| collider.shape.reach()));
        let offsets = colliders.iter().map(
            |Collider {
                 offset: Pose { position, .. },
                 ..
             }| position.length(),
        );
        self.reach = offsets
            .zip(&self.reaches)
            .map(|(offset, reach)| offset + reach)
            .fold(0.0, f32::max);
    }
}

impl Caster {
    /// The sides from which its shadow starts. `lamp` and they are in its own coordinates.
    fn for_each_side(&self, lamp: Vec2, light_radius: f32, mut visit: impl FnMut(Vec2, Vec2)) {
        if self.shape.covers(lamp, -1.0) {
            return;
        }
        // For a side that has the inside on its left.
        let if_chosen = |(a, b): (Vec2, Vec2)| {
            if ((b - a).perp_dot(lamp - a) < 0.0) == self.is_fixed {
                visit(a, b);
            }
        };
        match &self.shape {
            Shape::Circle { radius } => rounded(0.0, *radius, light_radius, if_chosen),
            Shape::Capsule { height, radius } => rounded(*height, *radius, light_radius, if_chosen),
            Shape::Rect { size } => polygon::edges(&figures::corners(*size)).for_each(if_chosen),
            Shape::Polygon { points } => {
                let area = polygon::signed_area(points);
                let turned = |(a, b)| if area > 0.0 { (a, b) } else { (b, a) };
                polygon::edges(points).map(turned).for_each(if_chosen);
            }
            Shape::Chain { points } => points.windows(2).for_each(|ends| visit(ends[0], ends[1])),
        }
    }
}

/// The sides of an upright capsule, counter-clockwise.
fn rounded(height: f32, radius: f32, light_radius: f32, mut visit: impl FnMut((Vec2, Vec2))) {
    let (per_root, most) = ROUND_SIDES;
    let sides = ((per_root * (radius / light_radius).sqrt()) as u8).clamp(3, most);
    let (top, step) = (
        vec2(0.0, height / 2.0),
        Vec2::from_angle(PI / f32::from(sides)),
    );
    let first = Vec2::X * radius;
    for half in [1.0, -1.0] {
        let mut from = first;
        for side in 1..=sides {
            let to = if side == sides {
                -first
            } else {
                step.rotate(from)
            };
            visit(((top + from) * half, (top + to) * half));
            from = to;
        }
        visit(((top - first) * half, (-top - first) * half));
    }
}

/// What a side hides from a lamp at the origin, within `radius`.
fn behind(a: Vec2, b: Vec2, radius: f32) -> Option<[Vec2; 5]> {
    let (along, length) = (b - a).normalize_and_length();
    let (nearest, sideways) = (-a.dot(along), a.perp_dot(along));
    let half_chord = (radius * radius - sideways * sideways).sqrt();
    let (start, end) = (
        (nearest - half_chord).max(0.0),
        (nearest + half_chord).min(length),
    );
    // A side that points at the lamp hides nothing.
    if sideways.abs() >= radius || start >= end || sideways == 0.0 {
        return None;
    }
    let a_inside = a + along * start;
    let b_inside = if end < length { a + along * end } else { b };
    let [to_a, to_b] = [a_inside, b_inside].map(Vec2::try_normalize);
    let (to_a, to_b) = (to_a?, to_b?);
    // Halfway round from one to the other, by whichever of two ways does not cancel.
    let between = if to_a.dot(to_b) > 0.0 {
        (to_a + to_b).normalize()
    } else {
        (to_a - to_b).perp().normalize() * sideways.signum()
    };
    let [far_a, far_between, far_b] = [to_a, between, to_b].map(|way| way * (FAR * radius));
    Some([a_inside, b_inside, far_b, far_between, far_a])
}
