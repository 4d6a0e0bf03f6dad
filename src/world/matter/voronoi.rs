//! The cells into which a body shatters.

use crate::math::outline::Outline;
use crate::math::{Rect, Rng, Vec2, vec2};

/// How many random points may be tried for each site that is wanted.
const TRIES: u32 = 200;

/// Up to `count` points inside `solids`, which lie closer together near `impact`.
pub(super) fn sites(
    solids: &[Outline],
    bounds: Rect,
    impact: Vec2,
    count: u32,
    rng: &mut Rng,
) -> Vec<Vec2> {
    let area: f64 = solids.iter().map(Outline::area).sum();
    let least_gap = (area as f32 / count as f32).sqrt() / 3.0;
    let impact = impact.clamp(bounds.min, bounds.max);
    let mut sites = Vec::<Vec2>::new();
    for _ in 0..TRIES * count {
        let anywhere = bounds.min + bounds.size() * vec2(rng.range(0.0..1.0), rng.range(0.0..1.0));
        let site = impact.lerp(anywhere, rng.range(0.0..1.0));
        let is_apart = sites.iter().all(|other| other.distance(site) > least_gap);
        if is_apart && solids.iter().any(|solid| solid.contains(site)) {
            sites.push(site);
        }
        if sites.len() == count as usize {
            break;
        }
    }
    sites
}

/// For each site, the part of `bounds` that is nearer to it than to any other.
pub(super) fn cells(sites: &[Vec2], bounds: Rect) -> Vec<Outline> {
    let cell = |site: &Vec2| {
        let others = sites.iter().filter(|other| *other != site);
        let corners = others.fold(bounds.corners().to_vec(), |corners, other| {
            behind(&corners, site.midpoint(*other), *other - *site)
        });
        Outline::new(corners, true)
    };
    sites.iter().map(cell).collect()
}

/// The part of a convex polygon that is behind the line through `point` with this `normal`.
pub(super) fn behind(corners: &[Vec2], point: Vec2, normal: Vec2) -> Vec<Vec2> {
    let height = |corner: Vec2| (corner.as_dvec2() - point.as_dvec2()).dot(normal.as_dvec2());
    let mut kept = Vec::new();
    for (a, b) in crate::math::polygon::edges(corners) {
        let (from, to) = (height(a), height(b));
        kept.extend((from <= 0.0).then_some(a));
        if from * to < 0.0 {
            kept.push(
                a.as_dvec2()
                    .lerp(b.as_dvec2(), from / (from - to))
                    .as_vec2(),
            );
        }
    }
    kept
}
