//! Builds rapier's colliders from ours. The shapes have been validated.
//!
//! A chain becomes one collider for each link, which knows the directions of its two neighbours.

use rapier2d::parry::shape::{Compound, CompoundFlags};
use rapier2d::prelude as rp;

use super::decompose::convex_pieces;
use crate::graphics::{Color, Figure, Look, Part};
use crate::math::{Shape, Vec2, check};
use crate::model::Collider;
use crate::world::rapier::{Rapier, to_rapier};

/// A chain has no area, so it weighs what a strip of this many metres' width would.
const CHAIN_WIDTH: f32 = 0.05;

/// What the hooks need to know of a collider, packed into its user data.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Traits {
    pub one_way: bool,
    /// Of a chain's link: the direction in which the chain goes on from each end, or zero.
    pub onward: [Vec2; 2],
}

impl Traits {
    const UNIT: f32 = i16::MAX as f32;

    pub(crate) fn of(collider: &rp::Collider) -> Self {
        let bits = collider.user_data;
        let field = |index: u32| f32::from((bits >> (16 * index)) as i16) / Self::UNIT;
        Self {
            one_way: bits >> 64 != 0,
            onward: [Vec2::new(field(0), field(1)), Vec2::new(field(2), field(3))],
        }
    }

    fn pack(self) -> u128 {
        let [before, after] = self.onward;
        let fields = [after.y, after.x, before.y, before.x].into_iter();
        fields.fold(u128::from(self.one_way), |bits, field| {
            bits << 16 | u128::from((field * Self::UNIT).round() as i16 as u16)
        })
    }
}

pub(crate) fn attach(rapier: &mut Rapier, body: rp::RigidBodyHandle, colliders: &[Collider]) {
    let body_type = rapier.bodies[body].body_type();
    for collider in colliders {
        let mut insert = |shape: rp::SharedShape, onward, mass| {
            let mut built = build(collider, shape, body_type, onward);
            if let Some(mass) = mass {
                built = built.mass_properties(mass);
            }
            rapier.insert_collider(built, Some(body));
        };
        let Shape::Chain { points } = &collider.shape else {
            insert(shared_shape(&collider.shape), [Vec2::ZERO; 2], None);
            continue;
        };
        let points = chain_corners(points);
        for (index, ends) in points.windows(2).enumerate() {
            let onward = onward_directions(&points, index);
            let mass = link_mass(ends[0], ends[1], collider.density);
            insert(
                rp::SharedShape::segment(ends[0], ends[1]),
                onward,
                Some(mass),
            );
        }
    }
}

pub(crate) fn replace(rapier: &mut Rapier, body: rp::RigidBodyHandle, colliders: &[Collider]) {
    while let Some(old) = rapier.bodies[body].colliders().first().copied() {
        rapier.remove_collider(old);
    }
    attach(rapier, body, colliders);
    // rapier would keep the old mass until the next step.
    let rapier = &mut **rapier;
    rapier.bodies[body].recompute_mass_properties_from_colliders(&rapier.colliders);
}

/// Lends `shape` as rapier's. Only polygons and chains allocate.
pub(crate) fn with_shape<T>(shape: &Shape, lend: impl FnOnce(&dyn rp::Shape) -> T) -> T {
    match shape {
        Shape::Circle { radius } => lend(&rp::Ball::new(*radius)),
        Shape::Rect { size } => lend(&rp::Cuboid::new(*size / 2.0)),
        Shape::Capsule { height, radius } => lend(&rp::Capsule::new_y(height / 2.0, *radius)),
        Shape::Polygon { .. } | Shape::Chain { .. } => lend(&*shared_shape(shape)),
    }
}

fn build(
    collider: &Collider,
    shape: rp::SharedShape,
    body_type: rp::RigidBodyType,
    onward: [Vec2; 2],
) -> rp::ColliderBuilder {
    let one_way = collider.one_way;
    let is_link = shape.as_segment().is_some();
    // A platform can come level with a floor at any time. For fixed tiles, see `seams`.
    let may_be_a_tile = body_type.is_kinematic() && has_corners(&*shape);
    let mut hooks = rp::ActiveHooks::empty();
    hooks.set(rp::ActiveHooks::FILTER_CONTACT_PAIRS, one_way);
    hooks.set(
        rp::ActiveHooks::MODIFY_SOLVER_CONTACTS,
        one_way || is_link || may_be_a_tile,
    );
    // By default a kinematic body reports only the dynamic ones that it touches.
    let meets = match body_type.is_kinematic() {
        true => !rp::ActiveCollisionTypes::FIXED_FIXED,
        false => rp::ActiveCollisionTypes::default(),
    };
    rp::ColliderBuilder::new(shape)
        .position(to_rapier(collider.offset))
        .density(collider.density)
        .friction(collider.friction)
        .restitution(collider.restitution)
        .sensor(collider.sensor)
        .collision_groups(rp::InteractionGroups::new(
            rp::Group::from_bits_retain(collider.layers.0),
            rp::Group::from_bits_retain(collider.collides_with.0),
            rp::InteractionTestMode::And,
        ))
        .active_events(rp::ActiveEvents::COLLISION_EVENTS)
        .active_collision_types(meets)
        .active_hooks(hooks)
        .user_data(Traits { one_way, onward }.pack())
}

pub(crate) fn has_corners(shape: &dyn rp::Shape) -> bool {
    !matches!(
        shape.shape_type(),
        rp::ShapeType::Ball | rp::ShapeType::Capsule
    )
}

fn shared_shape(shape: &Shape) -> rp::SharedShape {
    match shape {
        Shape::Circle { radius } => rp::SharedShape::ball(*radius),
        Shape::Rect { size } => rp::SharedShape::cuboid(size.x / 2.0, size.y / 2.0),
        Shape::Capsule { height, radius } => rp::SharedShape::capsule_y(height / 2.0, *radius),
        Shape::Polygon { points } => polygon(points),
        Shape::Chain { points } => rp::SharedShape::polyline(chain_corners(points), None),
    }
}

fn polygon(points: &[Vec2]) -> rp::SharedShape {
    // The other constructor drops corners of under 1.5 degrees.
    let pieces = convex_pieces(points).into_iter();
    let pieces = pieces.filter_map(rp::SharedShape::convex_polyline_unmodified);
    let mut pieces: Vec<_> = pieces.map(|piece| (rp::Pose::IDENTITY, piece)).collect();
    match pieces.len() {
        // An empty compound panics. Only an outline at the very limit of precision gets here.
        0 => rp::SharedShape::polyline(points.to_vec(), None),
        1 => pieces.remove(0).1,
        _ => rp::SharedShape::new(Compound::with_flags(
            pieces,
            CompoundFlags::FIX_INTERNAL_EDGES,
            None,
        )),
    }
}

fn chain_corners(points: &[Vec2]) -> Vec<Vec2> {
    let mut corners = points.to_vec();
    corners.dedup_by(|a, b| a.distance(*b) < check::MIN_POSITIVE);
    corners
}

/// A chain that ends where it starts has no loose ends.
fn onward_directions(corners: &[Vec2], link: usize) -> [Vec2; 2] {
    let last = corners.len() - 1;
    let closed = corners[0].distance(corners[last]) < check::MIN_POSITIVE;
    let before = link.checked_sub(1).or(closed.then_some(last - 1));
    let after = (link + 2 <= last)
        .then_some(link + 2)
        .or(closed.then_some(1));
    [(link, before), (link + 1, after)].map(|(end, next)| {
        next.map_or(Vec2::ZERO, |next| {
            (corners[next] - corners[end]).normalize_or_zero()
        })
    })
}

fn link_mass(a: Vec2, b: Vec2, density: f32) -> rp::MassProperties {
    let length = a.distance(b);
    let mass = density * length * CHAIN_WIDTH;
    let inertia = mass * (length * length + CHAIN_WIDTH * CHAIN_WIDTH) / 12.0;
    rp::MassProperties::new(a.midpoint(b), mass, inertia)
}

/// The colliders' own shapes, in one colour.
pub(crate) fn plain_look(colliders: &[Collider], color: Color) -> Look {
    Look::from_parts(colliders.iter().map(|collider| Part {
        figure: Figure::Shape(collider.shape.clone(), color),
        offset: collider.offset,
    }))
}
