//! Boolean operations on polygons. They are done in whole numbers, so every platform gets the same
//! corners.
//!
//! A result is a list of polygons that a [`Shape`](super::Shape) can hold: none has a hole or is a
//! sliver. Each also has few corners, so that the next cut costs no more than this one.

use glam::{IVec2, Vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay};
pub(crate) use i_overlay::core::overlay_rule::OverlayRule as Operation;
use i_overlay::i_float::int::point::IntPoint;

use super::{Rect, polygon};

const MOST_CORNERS: usize = 24;
/// A polygon that is thinner than this many metres on average is a sliver.
const LEAST_THICKNESS: f32 = 0.001;
/// Near a cut, a polygon is halved until it is this many metres long, or four times the cut.
const LONGEST_SIDE: f32 = 16.0;
/// With no cut, every polygon is halved until it is this many metres long, or a 32nd of the whole.
const LONGEST_UNCUT_SIDE: f32 = 64.0;

type Ring = Vec<IntPoint<i32>>;
/// An outline, and then its holes.
type Region = Vec<Ring>;

/// Both lists hold outlines in either winding, which may overlap.
pub(crate) fn clip(
    subject: &[&[Vec2]],
    operation: Operation,
    cutter: &[&[Vec2]],
) -> Vec<Vec<Vec2>> {
    let corners = |outlines: &[&[Vec2]]| polygon::bounding_box(outlines.concat());
    let cut = corners(cutter);
    let whole = corners(subject);
    let lattice = Lattice::over(whole.union(cut));
    let [subject, clip] = [subject, cutter].map(|outlines| lattice.rings(outlines));
    let mut pending = overlay(&subject, operation, &clip);

    let longest = LONGEST_SIDE.max(4.0 * cut.size().max_element());
    let mut polygons = Vec::new();
    while let Some(region) = pending.pop() {
        let outline = Vec::from_iter(region[0].iter().map(|point| lattice.to_metres(*point)));
        if is_sliver(&outline) {
            continue;
        }
        let bounds = polygon::bounding_box(outline.iter().copied());
        let side = bounds.size().max_element();
        let is_long = match cutter {
            [] => side > LONGEST_UNCUT_SIDE.max(whole.size().max_element() / 32.0),
            _ => side > longest && bounds.meets(cut),
        };
        let line = match &region[1..] {
            [hole, ..] => Line::through_middle(hole),
            [] if outline.len() > MOST_CORNERS => Line::between_corners(&region[0]),
            [] if is_long => Line::through_middle(&region[0]),
            // Corners that all but touch can pass for a crossing. Halving parts them, or ends in slivers.
            [] if polygon::validate_outline(&outline).is_err() => Line::through_middle(&region[0]),
            [] => {
                polygons.push(outline);
                continue;
            }
        };
        match line {
            Some(line) => pending.extend(line.split(&region)),
            // A hole of one unit is not worth keeping.
            None if region.len() > 1 => pending.push([&region[..1], &region[2..]].concat()),
            None => {}
        }
    }
    polygons
}

fn is_sliver(outline: &[Vec2]) -> bool {
    let perimeter: f32 = polygon::edges(outline).map(|(a, b)| a.distance(b)).sum();
    2.0 * polygon::signed_area(outline).abs() < f64::from(LEAST_THICKNESS * perimeter)
}

/// The regions and their corners come in an order that follows from the geometry alone.
fn overlay(subject: &[Ring], operation: Operation, clip: &[Ring]) -> Vec<Region> {
    let options = IntOverlayOptions::ogc();
    let mut overlay =
        Overlay::from_subj_and_clip_custom(subject, clip, options, Default::default());
    let mut regions = overlay.overlay(operation, FillRule::NonZero);
    for region in &mut regions {
        for ring in region.iter_mut() {
            let first = (0..ring.len()).min_by_key(|index| ring[*index]);
            ring.rotate_left(first.unwrap_or(0));
        }
        region[1..].sort();
    }
    regions.sort();
    regions
}

/// Whole-number coordinates. Their unit is the least power of two at which every point of some area
/// is still an `f32`.
struct Lattice {
    unit: f32,
}

impl Lattice {
    fn over(area: Rect) -> Self {
        let farthest = area.min.abs().max(area.max.abs()).max_element();
        let side = (farthest.ceil() as u32).next_power_of_two();
        Self {
            unit: side as f32 / (1 << f32::MANTISSA_DIGITS) as f32,
        }
    }

    /// Counter-clockwise, so that overlaps add up.
    fn rings(&self, outlines: &[&[Vec2]]) -> Vec<Ring> {
        let ring = |outline: &&[Vec2]| {
            let points = outline
                .iter()
                .map(|it| (*it / self.unit).round().as_ivec2());
            let mut ring = Vec::from_iter(points.map(|it| IntPoint::new(it.x, it.y)));
            if polygon::signed_area(outline) < 0.0 {
                ring.reverse();
            }
            ring
        };
        outlines.iter().map(ring).collect()
    }

    fn to_metres(&self, point: IntPoint<i32>) -> Vec2 {
        vector(&point).as_vec2() * self.unit
    }
}

/// The points whose coordinate on `axis` is `at`.
struct Line {
    axis: usize,
    at: i32,
}

impl Line {
    /// Across the longer side of the ring's box.
    fn through_middle(ring: &Ring) -> Option<Self> {
        let [min, max] = bounds(ring);
        let axis = (max - min).max_position();
        let at = min[axis].midpoint(max[axis]);
        (max[axis] - min[axis] > 1).then_some(Self { axis, at })
    }

    /// With about half of the corners on each side, and as far from any as it can be.
    fn between_corners(ring: &Ring) -> Option<Self> {
        let widest_gap = |axis: usize| {
            let mut places = Vec::from_iter(ring.iter().map(|point| vector(point)[axis]));
            places.sort_unstable();
            let middle = &places[places.len() / 3..places.len() * 2 / 3];
            let gaps = middle
                .windows(2)
                .map(|pair| (pair[1] - pair[0], axis, pair[0]));
            gaps.max()
        };
        match widest_gap(0).max(widest_gap(1))? {
            (0 | 1, ..) => Self::through_middle(ring),
            (gap, axis, start) => Some(Self {
                axis,
                at: start + gap / 2,
            }),
        }
    }

    fn split(&self, region: &Region) -> impl Iterator<Item = Region> {
        let [min, mut max] = bounds(&region[0]);
        max += 1;
        max[self.axis] = self.at;
        let corners = [
            (min.x - 1, min.y - 1),
            (max.x, min.y - 1),
            (max.x, max.y),
            (min.x - 1, max.y),
        ];
        let side = [corners.map(|(x, y)| IntPoint::new(x, y)).to_vec()];
        let halves = [Operation::Intersect, Operation::Difference];
        halves
            .map(|half| overlay(region, half, &side))
            .into_iter()
            .flatten()
    }
}

fn vector(point: &IntPoint<i32>) -> IVec2 {
    IVec2::new(point.x, point.y)
}

fn bounds(ring: &Ring) -> [IVec2; 2] {
    let widen = |[min, max]: [IVec2; 2], point: IVec2| [min.min(point), max.max(point)];
    ring.iter()
        .map(vector)
        .fold([IVec2::MAX, IVec2::MIN], widen)
}
