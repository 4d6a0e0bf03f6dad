//! Traces the edges of strokes and of rounded shapes, in pixels.
//!
//! Every piece of a stroke winds the same way, forwards along its left edge and back along its
//! right one, so that pieces which overlap add up and never cancel.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec2;

use super::path::Path;
use crate::graphics::{LineCap, LineJoin, MITER_LIMIT, Stroke};
use crate::math::{Vec2, vec2};

/// The farthest that a chord lies from its curve, in pixels.
const TOLERANCE: f32 = 0.04;
/// Chords in a whole turn of a curve. It meets the tolerance up to a radius of 30,000 pixels.
const MOST_CHORDS: f32 = 2048.0;
/// The same for a join, of which one line may have very many.
const MOST_JOIN_CHORDS: f32 = 128.0;
/// Points that are closer than this many pixels have no direction between them to rely on.
const SAME_POINT: f32 = 1.0 / 64.0;
/// A contour is closed once it has this many points.
const CONTOUR_POINTS: usize = 24;

/// Each method adds to `path`. The widths of strokes are in pixels here, and positive.
#[derive(Debug, Default)]
pub(crate) struct Tracer {
    pub(super) path: Path,
    corners: Vec<Vec2>,
    /// The two edges of the piece of a stroke that is not yet in the path.
    left: Vec<Vec2>,
    right: Vec<Vec2>,
}

/// A straight part of a line.
#[derive(Clone, Copy)]
struct Leg {
    direction: Vec2,
    length: f32,
}

impl Leg {
    fn new(from: Vec2, to: Vec2) -> Self {
        let length = from.distance_squared(to).sqrt();
        Self {
            direction: (to - from) / length,
            length,
        }
    }
}

impl Tracer {
    /// A line through `points`, and back to the first if it is `closed`.
    pub(crate) fn polyline(
        &mut self,
        points: impl Iterator<Item = Vec2>,
        closed: bool,
        stroke: &Stroke,
    ) {
        let mut corners = std::mem::take(&mut self.corners);
        corners.clear();
        corners.extend(points);
        let is_same = |a: Vec2, b: Vec2| a.distance_squared(b) < SAME_POINT * SAME_POINT;
        corners.dedup_by(|a, b| is_same(*a, *b));
        while closed && corners.len() > 1 && is_same(corners[0], corners[corners.len() - 1]) {
            corners.pop();
        }
        match *corners {
            [] => {}
            [point] => {
                self.cap(point, Vec2::X, stroke);
                self.cap(point, Vec2::NEG_X, stroke);
            }
            _ if closed => self.closed_line(&corners, stroke),
            _ => self.open_line(&corners, stroke),
        }
        self.corners = corners;
    }

    /// The outline of a polygon, and on each further call one of its holes.
    pub(crate) fn outline_or_hole(&mut self, points: impl IntoIterator<Item = Vec2>) {
        self.path.add_outline_or_hole(points);
    }

    /// An arc from the direction `start`, through `sweep` radians from 0 to a whole turn.
    pub(crate) fn arc(&mut self, center: Vec2, radius: f32, start: Vec2, sweep: f32, pen: &Stroke) {
        let half = pen.width / 2.0;
        let (inner, outer) = ((radius - half).max(0.0), radius + half);
        let mut end = start;
        for direction in turning(start, sweep, outer, MOST_CHORDS) {
            self.left.push(center + direction * inner);
            self.right.push(center + direction * outer);
            self.close_if_long();
            end = direction;
        }
        self.close();
        if sweep < TAU {
            self.cap(center + start * radius, -start.perp(), pen);
            self.cap(center + end * radius, end.perp(), pen);
        }
    }

    /// A box with its width along the unit vector `axis`. A `hole` is cut from a larger one.
    pub(crate) fn rounded_box(
        &mut self,
        (center, axis): (Vec2, Vec2),
        half_size: Vec2,
        radius: f32,
        hole: bool,
    ) {
        if half_size.min_element() <= 0.0 {
            return;
        }
        let radius = radius.min(half_size.min_element()).max(0.0);
        // A mirror image winds the other way.
        let across = if hole { -axis.perp() } else { axis.perp() };
        let corner = |start: Vec2| {
            let middle = (start + start.perp()) * (half_size - radius);
            turning(start, FRAC_PI_2, radius, MOST_CHORDS).map(move |out| middle + out * radius)
        };
        let starts = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter();
        let place = |point: Vec2| center + axis * point.x + across * point.y;
        self.path.add(starts.flat_map(corner).map(place));
    }

    fn open_line(&mut self, corners: &[Vec2], stroke: &Stroke) {
        let (first, last) = (corners[0], corners[corners.len() - 1]);
        let mut leg = Leg::new(first, corners[1]);
        self.cap(first, -leg.direction, stroke);
        self.cross(first, leg, stroke);
        for ends in corners[1..].windows(2) {
            let next = Leg::new(ends[0], ends[1]);
            self.join(ends[0], leg, next, stroke);
            self.close_if_long();
            leg = next;
        }
        self.cross(last, leg, stroke);
        self.close();
        self.cap(last, leg.direction, stroke);
    }

    fn closed_line(&mut self, corners: &[Vec2], stroke: &Stroke) {
        let corner = |index: usize| corners[index % corners.len()];
        let mut leg = Leg::new(corner(corners.len() - 1), corner(0));
        for index in 0..=corners.len() {
            let next = Leg::new(corner(index), corner(index + 1));
            self.join(corner(index), leg, next, stroke);
            // The first join comes again at the end, and here only says where to start.
            match index {
                0 => self.keep_ends(),
                _ => self.close_if_long(),
            }
            leg = next;
        }
        self.close();
    }

    /// Takes both edges to either side of `point`.
    fn cross(&mut self, point: Vec2, leg: Leg, stroke: &Stroke) {
        let side = leg.direction.perp() * (stroke.width / 2.0);
        self.left.push(point + side);
        self.right.push(point - side);
    }

    fn join(&mut self, point: Vec2, from: Leg, to: Leg, stroke: &Stroke) {
        let half = stroke.width / 2.0;
        let cos = from.direction.dot(to.direction);
        let sin = from.direction.perp_dot(to.direction);
        let (inner, outer, turn) = if sin > 0.0 {
            (&mut self.left, &mut self.right, 1.0)
        } else {
            (&mut self.right, &mut self.left, -1.0)
        };
        let [before, after] = [from, to].map(|leg| leg.direction.perp() * -turn);
        let miter = (before + after) * (half / (1.0 + cos));

        // The inner edges meet in a point, unless that lies too far along a leg. Going round by
        // way of the corner is always right, but overlaps, which smooths less exactly.
        let needed = half * sin.abs() * (1.0 + cos).recip().max(1.0);
        if cos > -0.99 && 2.0 * needed <= from.length.min(to.length) {
            inner.push(point - miter);
        } else {
            inner.extend([point - before * half, point, point - after * half]);
        }

        let longest_miter = match stroke.join {
            LineJoin::Miter => half * MITER_LIMIT,
            LineJoin::Round | LineJoin::Bevel => half + TOLERANCE,
        };
        if 2.0 * half * half <= longest_miter * longest_miter * (1.0 + cos) {
            outer.push(point + miter);
        } else if stroke.join == LineJoin::Round {
            let sweep = vec2(cos, sin.abs()).to_angle() * turn;
            let directions = turning(before, sweep, half, MOST_JOIN_CHORDS);
            outer.extend(directions.map(|out| point + out * half));
        } else {
            outer.extend([point + before * half, point + after * half]);
        }
    }

    /// What lies beyond the end of a line that leaves `point` towards `outwards`.
    fn cap(&mut self, point: Vec2, outwards: Vec2, stroke: &Stroke) {
        let (half, side) = (stroke.width / 2.0, outwards.perp());
        let place = |offset: Vec2| point + offset * half;
        match stroke.cap {
            LineCap::Butt => {}
            LineCap::Round => (self.path).add(turning(side, -PI, half, MOST_CHORDS).map(place)),
            LineCap::Square => {
                (self.path).add([side, side + outwards, outwards - side, -side].map(place));
            }
        }
    }

    /// The next piece starts on the line where this one ends, so the two sides there cancel.
    fn close_if_long(&mut self) {
        if self.left.len() + self.right.len() >= CONTOUR_POINTS {
            self.add_piece();
            self.keep_ends();
        }
    }

    fn close(&mut self) {
        self.add_piece();
        self.left.clear();
        self.right.clear();
    }

    fn add_piece(&mut self) {
        let around = self.left.iter().chain(self.right.iter().rev());
        self.path.add(around.copied());
    }

    fn keep_ends(&mut self) {
        for edge in [&mut self.left, &mut self.right] {
            edge.drain(..edge.len() - 1);
        }
    }
}

/// Unit vectors from `start` through `sweep` radians, both ends included, close enough together for
/// a curve of `radius`.
fn turning(start: Vec2, sweep: f32, radius: f32, most: f32) -> impl Iterator<Item = Vec2> {
    let per_radian = (radius / (8.0 * TOLERANCE)).sqrt().clamp(1.0, most / TAU);
    let chords = ((sweep.abs() * per_radian).ceil() as u32).max(1);
    // In `f64`, or the rounding of many steps would add up.
    let step = DVec2::from_angle(f64::from(sweep) / f64::from(chords));
    let directions =
        std::iter::successors(Some(start.as_dvec2()), move |at| Some(step.rotate(*at)));
    directions.take(chords as usize + 1).map(|at| at.as_vec2())
}
