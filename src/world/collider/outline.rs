//! A collider's shape as convex pieces, and as straight sides.

use rapier2d::prelude as rp;

use crate::math::{Vec2, vec2};

/// Each convex piece with its pose on the collider. A convex shape is its own only piece.
pub(crate) fn pieces(shape: &dyn rp::Shape) -> impl Iterator<Item = (rp::Pose, &dyn rp::Shape)> {
    let parts = shape.as_compound().map(|compound| compound.shapes());
    let whole = parts.is_none().then_some((rp::Pose::IDENTITY, shape));
    let parts = parts.into_iter().flatten();
    whole
        .into_iter()
        .chain(parts.map(|(pose, piece)| (*pose, &**piece)))
}

/// Each straight side of each piece, counter-clockwise, in the collider's coordinates. A chain's
/// link has two, and a circle none.
pub(crate) fn sides(shape: &dyn rp::Shape) -> impl Iterator<Item = [Vec2; 2]> {
    pieces(shape).flat_map(|(pose, piece)| {
        let side = move |index: usize| Some(side_of(piece, index)?.map(|end| pose * end));
        (0..).map_while(side)
    })
}

/// Whether one of its [`sides`] lies between two of its pieces.
pub(crate) fn is_internal(shape: &dyn rp::Shape, [from, to]: [Vec2; 2]) -> bool {
    shape.as_compound().is_some() && sides(shape).any(|side| side == [to, from])
}

fn side_of(piece: &dyn rp::Shape, index: usize) -> Option<[Vec2; 2]> {
    let around =
        |corners: &[Vec2]| Some([*corners.get(index)?, corners[(index + 1) % corners.len()]]);
    match piece.as_typed_shape() {
        rp::TypedShape::Cuboid(cuboid) => {
            let Vec2 { x, y } = cuboid.half_extents;
            around(&[vec2(x, y), vec2(-x, y), vec2(-x, -y), vec2(x, -y)])
        }
        rp::TypedShape::ConvexPolygon(polygon) => around(polygon.points()),
        rp::TypedShape::Segment(link) => around(&[link.a, link.b]),
        rp::TypedShape::Capsule(capsule) => {
            let [from, to] = around(&[capsule.segment.a, capsule.segment.b])?;
            let outward = (from - to).normalize_or_zero().perp() * capsule.radius;
            Some([from + outward, to + outward])
        }
        _ => None,
    }
}
