//! A body's look as items to draw.

use std::time::Duration;

use super::basis::{Basis, Space};
use super::figures;
use super::fills::{self, FillAnchor};
use super::stretches::RUN;
use super::{snap, strokes};
use crate::graphics::{Color, Figure, LineCap, Look, Part, Stroke};
use crate::math::Shape;
use crate::raster::draw_list::{Blend, Item, Pool, Primitive, Sink};
use crate::sample::Placement;
use crate::snapshot::BodyInfo;

/// Returns by how much an animation ages until it changes.
#[inline]
pub(super) fn emit(
    info: &BodyInfo,
    placement: Placement,
    (space, anchor): (&Space, &FillAnchor),
    age: impl Fn() -> Duration,
    sink: &mut impl Sink,
) -> Option<Duration> {
    let mut next_change = None;
    let snaps_edges = info.is_fixed && snap::is_on(space);
    for part in info.look.parts() {
        let placement = placement.then(part.offset);
        let snapped = snaps_edges.then(|| as_scenery(&part.figure, space, placement));
        let (figure, basis) = match &snapped {
            Some((figure, basis)) => (figure, *basis),
            None => (&part.figure, space.basis(placement)),
        };
        let blend = blend(part, info.is_fixed);
        let mut put = |primitive, color| {
            sink.put(Item {
                primitive,
                color,
                blend,
            });
        };
        match figure {
            Figure::Shape(shape, color) => figures::shape(shape, &basis, *color, &mut put),
            Figure::Sprite(sprite) => {
                let wait = figures::sprite(sprite, &basis, age(), &mut put);
                next_change = figures::sooner(next_change, wait);
            }
            Figure::Fill(shape, fill) => {
                let shape = silhouette(shape, &basis, sink.pool());
                let item = fills::item(shape, fill, &basis, anchor, sink.pool());
                sink.put(Item { blend, ..item });
            }
            Figure::Outline(shape, stroke) => {
                let line = strokes::outline(shape, &basis, stroke, sink.pool());
                let item = Item::new(line, stroke.color);
                sink.put(Item { blend, ..item });
            }
        }
    }
    next_change
}

/// How many items it emits. A long chain emits only those near the surface, which may be more.
pub(super) fn least_room(look: &Look) -> usize {
    let counts = look.parts().iter().map(|part| match &part.figure {
        Figure::Shape(Shape::Chain { points }, _) => points.len().saturating_sub(1).min(RUN),
        Figure::Sprite(sprite) if sprite.border.is_some() => 9,
        _ => 1,
    });
    counts.sum()
}

/// The whole of `shape` as one primitive.
pub(super) fn silhouette(shape: &Shape, basis: &Basis, pool: &mut Pool) -> Primitive {
    if let Shape::Chain { points } = shape {
        let width = 2.0 * figures::chain_radius(basis) / basis.scale;
        let stroke = Stroke::new(width, Color::WHITE);
        return strokes::polyline(points, false, basis, &stroke, pool);
    }
    let mut only = Primitive::Nothing;
    figures::shape(shape, basis, Color::WHITE, &mut |whole, _| only = whole);
    only
}

/// Only what has straight edges and stays in place, or was cut, is likely to share an edge.
#[inline]
fn blend(part: &Part, is_fixed: bool) -> Blend {
    let may_abut = || match &part.figure {
        Figure::Shape(shape, _) | Figure::Fill(shape, _) => {
            matches!(shape, Shape::Rect { .. } | Shape::Polygon { .. })
        }
        Figure::Outline(_, stroke) => stroke.cap == LineCap::Butt,
        Figure::Sprite(_) => false,
    };
    if part.additive {
        Blend::Add
    } else if (is_fixed || part.is_cut) && may_abut() {
        Blend::Abut
    } else {
        Blend::Over
    }
}

/// Snaps a fixed body's figure so that it still meets its neighbours. What has no upright edges to
/// snap stays exactly where it is.
#[inline(never)]
fn as_scenery(figure: &Figure, space: &Space, placement: Placement) -> (Figure, Basis) {
    let (mut figure, mut basis) = (figure.clone(), snap::off(space).basis(placement));
    match &mut figure {
        Figure::Sprite(sprite) => basis = snap::sprite_edges(basis, sprite),
        Figure::Shape(shape, _) | Figure::Fill(shape, _) | Figure::Outline(shape, _) => match shape
        {
            Shape::Rect { size } => (basis, *size) = snap::edges(basis, *size),
            Shape::Circle { .. } | Shape::Capsule { .. } => basis = space.basis(placement),
            Shape::Polygon { .. } | Shape::Chain { .. } => {}
        },
    }
    (figure, basis)
}
