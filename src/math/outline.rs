//! A shape as straight edges, to cut it and to tell what it touches.

use std::f32::consts::{PI, TAU};

use super::clip::{Operation, clip};
use super::{Pose, Rect, Shape, Vec2, polygon, portable, vec2};

/// How far the polygon that stands for a circle strays from it, in metres, within [`CIRCLE_SIDES`].
const ROUNDNESS: f32 = 0.005;
const CIRCLE_SIDES: [f32; 2] = [16.0, 96.0];

/// Outlines that are no farther apart than this many metres touch.
pub(crate) const TOUCHING: f32 = 0.0005;

#[derive(Clone, Debug)]
pub(crate) struct Outline {
    pub points: Vec<Vec2>,
    /// Whether it has an inside. A chain has none.
    pub is_closed: bool,
    pub bounds: Rect,
}

impl Outline {
    /// The polygon for a round shape has the same area as that.
    pub(crate) fn of(shape: &Shape, pose: Pose) -> Self {
        let points = match shape {
            Shape::Circle { radius } => rounded(*radius, 0.0),
            Shape::Capsule { height, radius } => rounded(*radius, height / 2.0),
            Shape::Rect { size } => Rect::centered(Vec2::ZERO, *size).corners().to_vec(),
            Shape::Polygon { points } | Shape::Chain { points } => points.to_vec(),
        };
        let turn = Vec2::from_angle(pose.angle);
        let placed = points
            .into_iter()
            .map(|point| pose.position + turn.rotate(point));
        Self::new(placed.collect(), !matches!(shape, Shape::Chain { .. }))
    }

    pub(crate) fn new(points: Vec<Vec2>, is_closed: bool) -> Self {
        Self {
            bounds: polygon::bounding_box(points.iter().copied()),
            points,
            is_closed,
        }
    }

    /// The same outline in the coordinates of `pose`.
    pub(crate) fn seen_from(&self, pose: Pose) -> Self {
        let turn = Vec2::from_angle(-pose.angle);
        let points = self
            .points
            .iter()
            .map(|point| turn.rotate(*point - pose.position));
        Self::new(points.collect(), self.is_closed)
    }

    /// Its edge alone, as a chain that ends where it starts.
    pub(crate) fn opened(mut self) -> Self {
        if std::mem::take(&mut self.is_closed) {
            self.points.push(self.points[0]);
        }
        self
    }

    pub(crate) fn area(&self) -> f64 {
        if self.is_closed {
            polygon::signed_area(&self.points).abs()
        } else {
            0.0
        }
    }

    pub(crate) fn contains(&self, point: Vec2) -> bool {
        self.is_closed && self.bounds.contains(point) && polygon::contains(&self.points, point)
    }

    /// Zero for a point inside it.
    pub(crate) fn distance_to(&self, point: Vec2) -> f32 {
        if self.contains(point) {
            return 0.0;
        }
        let distances = self
            .edges()
            .map(|(a, b)| polygon::distance_to_segment(point, a, b));
        distances.fold(f32::INFINITY, f32::min)
    }

    /// Zero where they touch or overlap.
    pub(crate) fn distance(&self, other: &Self) -> f32 {
        if self.touches(other) {
            return 0.0;
        }
        let to_other = self.points.iter().map(|point| other.distance_to(*point));
        let to_self = other.points.iter().map(|point| self.distance_to(*point));
        to_other.chain(to_self).fold(f32::INFINITY, f32::min)
    }

    pub(crate) fn touches(&self, other: &Self) -> bool {
        self.bounds.grown(TOUCHING).meets(other.bounds)
            && (self.contains(other.points[0])
                || other.contains(self.points[0])
                || self.edges_meet(other))
    }

    /// The shapes that are left of it, or `None` if that is all of it. `cutter` must be closed, and
    /// `operation` an intersection or a difference.
    pub(crate) fn cut(&self, operation: Operation, cutter: &Self) -> Option<Vec<Shape>> {
        let keeps_inside = operation == Operation::Intersect;
        if !self.edges_meet(cutter) && !self.contains(cutter.points[0]) {
            return (cutter.contains(self.points[0]) != keeps_inside).then(Vec::new);
        }
        if !self.is_closed {
            return Some(self.stretches(|point| cutter.contains(point) == keeps_inside, cutter));
        }
        let polygons = clip(&[&self.points], operation, &[&cutter.points]);
        let is_same = matches!(&polygons[..], [only] if *only == self.points);
        (!is_same).then(|| polygons.into_iter().map(Shape::polygon).collect())
    }

    /// The chains that are kept when each edge is divided where it crosses `cutter`.
    fn stretches(&self, is_kept: impl Fn(Vec2) -> bool, cutter: &Self) -> Vec<Shape> {
        let mut chains = vec![Vec::new()];
        for (a, b) in self.edges() {
            let crossings = cutter
                .edges_near(Rect::new(a, b))
                .filter_map(|edge| crossing((a, b), edge));
            let mut shares = Vec::from_iter(crossings.chain([0.0, 1.0]));
            shares.sort_by(f32::total_cmp);
            for span in shares.windows(2) {
                let (from, to) = (a.lerp(b, span[0]), a.lerp(b, span[1]));
                match chains.last_mut() {
                    Some(chain) if is_kept(from.midpoint(to)) => {
                        chain.extend(chain.is_empty().then_some(from));
                        chain.push(to);
                    }
                    _ => chains.push(Vec::new()),
                }
            }
        }
        let chains = chains
            .into_iter()
            .filter(|chain| chain.len() > 1)
            .map(Shape::chain);
        chains.filter(|chain| chain.validate().is_ok()).collect()
    }

    fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> + Clone {
        polygon::edges(&self.points).take(self.points.len() - usize::from(!self.is_closed))
    }

    fn edges_near(&self, area: Rect) -> impl Iterator<Item = (Vec2, Vec2)> {
        let area = area.grown(TOUCHING);
        self.edges()
            .filter(move |(a, b)| Rect::new(*a, *b).meets(area))
    }

    fn edges_meet(&self, other: &Self) -> bool {
        let is_on = |point: Vec2, (a, b): (Vec2, Vec2)| {
            polygon::distance_to_segment(point, a, b) <= TOUCHING
        };
        self.edges_near(other.bounds).any(|own| {
            other.edges_near(Rect::new(own.0, own.1)).any(|edge| {
                let ends = [(own.0, edge), (own.1, edge), (edge.0, own), (edge.1, own)];
                crossing(own, edge).is_some()
                    || ends.into_iter().any(|(end, edge)| is_on(end, edge))
            })
        })
    }
}

impl Shape {
    /// An upright box around it at `pose`, which is quick to find and may be too large.
    pub(crate) fn rough_bounds(&self, pose: Pose) -> Rect {
        let own = match self {
            Self::Polygon { points } | Self::Chain { points } => {
                polygon::bounding_box(points.iter().copied())
            }
            Self::Rect { size } => Rect::centered(Vec2::ZERO, *size),
            // The corners of the polygon for a round shape stick out a little.
            _ => Rect::centered(Vec2::ZERO, Vec2::splat(2.1 * self.reach())),
        };
        if pose.angle == 0.0 {
            return Rect::new(own.min + pose.position, own.max + pose.position);
        }
        polygon::bounding_box(own.corners().map(|corner| pose.to_world(corner)))
    }
}

/// The share of the way along the first edge at which the second crosses it.
fn crossing((a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)) -> Option<f32> {
    let [before, after] = [a, b].map(|end| polygon::turn(c, d, end));
    let crosses = before * after < 0.0 && polygon::turn(a, b, c) * polygon::turn(a, b, d) <= 0.0;
    crosses.then(|| (before / (before - after)) as f32)
}

/// Two half circles, whose centres are `half_height` above and below the origin.
fn rounded(radius: f32, half_height: f32) -> Vec<Vec2> {
    let sides = (PI * (radius / (2.0 * ROUNDNESS)).sqrt()).clamp(CIRCLE_SIDES[0], CIRCLE_SIDES[1]);
    let half = (sides / 2.0).ceil() as u32;
    let step = TAU / (2 * half) as f32;
    // The reach at which the polygon has the shape's area. It solves a quadratic.
    let (square, linear) = (half as f32 * portable::sin(step), 4.0 * half_height);
    let area = PI * radius * radius + linear * radius;
    let reach = 2.0 * area / (linear + (linear * linear + 4.0 * square * area).sqrt());
    let corners = 0..half + u32::from(half_height > 0.0);
    let upper =
        corners.map(|index| Vec2::from_angle(step * index as f32) * reach + vec2(0.0, half_height));
    upper.clone().chain(upper.map(|point| -point)).collect()
}
