//! Builds rapier's colliders from ours. The shapes have been validated.
//!
//! A chain becomes one collider for each link, which knows the directions of its two neighbours.

use rapier2d::parry::shape::{Compound, CompoundFlags};
use rapier2d::prelude as rp;

use super::decompose::convex_pieces;
use super::user_data::UserData;
use crate::graphics::{Color, Figure, Look, Part};
use crate::math::polygon::too_close;
use crate::math::{Shape, Vec2, check};
use crate::model::{Collider, CombineRule};
use crate::world::rapier::{Rapier, to_rapier};

/// A chain has no area, so it weighs what a strip of this many metres' width would.
pub(crate) const CHAIN_WIDTH: f32 = 0.05;

/// Where a collider that is not in use waits, from its offset: out of the range of everything else.
const PARKING: Vec2 = Vec2::new(0.0, 4.0 * check::MAX_MAGNITUDE);

/// The size of a body's first batch of spare colliders.
const LEAST_SPARES: usize = 16;

pub(crate) fn attach(rapier: &mut Rapier, body: rp::RigidBodyHandle, colliders: &[Collider]) {
    let body_type = rapier.bodies[body].body_type();
    for_each_part(colliders, |collider, shape, user_data| {
        rapier.insert_collider(built(collider, shape, user_data, body_type), Some(body));
    });
}

/// Gives a fixed body's rapier colliders the shapes of `colliders`, and parks any that are left over.
///
/// rapier's broad phase refits its whole tree in a step after a collider was removed or given another
/// offset, but not after a new shape or an insertion. So one is used again only at its own offset. In
/// a block of tiles there are only so many of those.
pub(crate) fn reshape(rapier: &mut Rapier, body: rp::RigidBodyHandle, colliders: &[Collider]) {
    let body_type = rapier.bodies[body].body_type();
    let handles = rapier.bodies[body].colliders().iter();
    let mut spare = Vec::from_iter(handles.map(|it| (*it, Rapier::offset(&rapier.colliders[*it]))));
    for_each_part(colliders, |collider, shape, user_data| {
        let offset = to_rapier(collider.offset);
        let Some(found) = spare.iter().position(|(_, old)| *old == offset) else {
            return rapier
                .insert_collider(built(collider, shape, user_data, body_type), Some(body));
        };
        let live = &mut rapier.colliders[spare.remove(found).0];
        live.set_shape(shape);
        live.user_data = user_data.pack();
        set_material(live, collider, body_type);
    });
    for (handle, _) in spare {
        if !UserData::of(&rapier.colliders[handle]).is_parked() {
            park(&mut rapier.colliders[handle]);
        }
    }
}

/// Gives a fixed body `colliders`, of which those with a source are its old ones of that index.
/// Returns the rapier colliders that it changed.
///
/// When a body gains or loses a collider, rapier looks at all of them anew and wakes whatever touches
/// any. So one that is not needed is switched off and kept, and new ones come in batches.
pub(crate) fn splice(
    rapier: &mut Rapier,
    body: rp::RigidBodyHandle,
    colliders: &[Collider],
    sources: &[Option<usize>],
) -> Vec<rp::ColliderHandle> {
    let mut new_indices = vec![None; sources.iter().flatten().max().map_or(0, |last| last + 1)];
    for (index, source) in sources.iter().enumerate() {
        source.inspect(|source| new_indices[*source] = Some(index));
    }
    let (mut spare, mut changed) = (Vec::new(), Vec::new());
    for handle in rapier.bodies[body].colliders().to_vec() {
        let old = UserData::of(&rapier.colliders[handle]);
        match new_indices.get(old.index).copied().flatten() {
            Some(index) if index == old.index => {}
            Some(index) => rapier.colliders[handle].user_data = UserData { index, ..old }.pack(),
            None if old.is_parked() => spare.push(handle),
            None => changed.push(handle),
        }
    }
    // Those that were just given up are used first, so that their contacts go on.
    for handle in &changed {
        switch_off(&mut rapier.colliders[*handle]);
        spare.push(*handle);
    }
    for (index, collider) in colliders
        .iter()
        .enumerate()
        .filter(|(index, _)| sources[*index].is_none())
    {
        for_each_part(
            std::slice::from_ref(collider),
            |collider, shape, user_data| {
                if spare.is_empty() {
                    spare = add_spares(rapier, body);
                }
                let Some(handle) = spare.pop() else { return };
                let live = &mut rapier.colliders[handle];
                if Rapier::offset(live) != to_rapier(collider.offset) {
                    live.set_position_wrt_parent(to_rapier(collider.offset));
                }
                live.set_shape(shape);
                live.set_sensor(collider.sensor);
                live.set_enabled(true);
                live.user_data = UserData { index, ..user_data }.pack();
                set_material(live, collider, rp::RigidBodyType::Fixed);
                changed.push(handle);
            },
        );
    }
    let rapier = &mut **rapier;
    rapier.bodies[body].recompute_mass_properties_from_colliders(&rapier.colliders);
    changed
}

/// Gives a fixed body colliders that are switched off, for [`splice`] to use.
pub(crate) fn add_spares(
    rapier: &mut Rapier,
    body: rp::RigidBodyHandle,
) -> Vec<rp::ColliderHandle> {
    let (model, first) = (
        Collider::new(Shape::circle(1.0)),
        rapier.bodies[body].colliders().len(),
    );
    let mut spare = built(
        &model,
        shared_shape(&model.shape),
        UserData::PARKED,
        rp::RigidBodyType::Fixed,
    );
    switch_off(&mut spare);
    for _ in 0..LEAST_SPARES.max(first / 2) {
        rapier.insert_collider(spare.clone(), Some(body));
    }
    rapier.bodies[body].colliders()[first..].to_vec()
}

fn switch_off(live: &mut rp::Collider) {
    park(live);
    live.set_enabled(false);
}

fn park(live: &mut rp::Collider) {
    live.set_shape(rp::SharedShape::segment(PARKING, PARKING + Vec2::X / 4.0));
    live.set_density(0.0);
    live.user_data = UserData::PARKED.pack();
}

/// Calls `visit` for each of rapier's colliders that `colliders` need.
fn for_each_part(
    colliders: &[Collider],
    mut visit: impl FnMut(&Collider, rp::SharedShape, UserData),
) {
    for (index, collider) in colliders.iter().enumerate() {
        let user_data = |onward: [Vec2; 2]| UserData {
            index,
            onward,
            ..UserData::default()
        };
        let Shape::Chain { points } = &collider.shape else {
            visit(
                collider,
                shared_shape(&collider.shape),
                user_data([Vec2::ZERO; 2]),
            );
            continue;
        };
        let points = chain_corners(points);
        for (link, ends) in points.windows(2).enumerate() {
            let shape = rp::SharedShape::segment(ends[0], ends[1]);
            visit(collider, shape, user_data(onward_directions(&points, link)));
        }
    }
}

fn built(
    collider: &Collider,
    shape: rp::SharedShape,
    user_data: UserData,
    body_type: rp::RigidBodyType,
) -> rp::Collider {
    let mut built = rp::ColliderBuilder::new(shape)
        .position(to_rapier(collider.offset))
        .sensor(collider.sensor)
        .active_events(rp::ActiveEvents::COLLISION_EVENTS)
        .user_data(user_data.pack())
        .build();
    set_material(&mut built, collider, body_type);
    built
}

/// Brings a body's colliders in line with `colliders`, which have the same shapes, offsets and
/// sensors, and with its type. Its contacts go on.
pub(crate) fn update(rapier: &mut Rapier, body: rp::RigidBodyHandle, colliders: &[Collider]) {
    let rapier = &mut **rapier;
    let body = &mut rapier.bodies[body];
    for handle in body.colliders() {
        let live = &mut rapier.colliders[*handle];
        match colliders.get(UserData::of(live).index) {
            Some(collider) => set_material(live, collider, body.body_type()),
            None => continue,
        }
        // rapier keeps a contact's old material until something marks it as changed.
        live.set_shape(live.shared_shape().clone());
    }
    body.recompute_mass_properties_from_colliders(&rapier.colliders);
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

fn set_material(live: &mut rp::Collider, collider: &Collider, body_type: rp::RigidBodyType) {
    let user_data = UserData {
        one_way: collider.one_way,
        surface_speed: collider.surface_speed,
        ..UserData::of(live)
    };
    let link = live.shape().as_segment().copied();
    // A platform can come level with a floor at any time. Fixed tiles get their hook from `seams`.
    let has_seams = link.is_some() || (body_type.is_kinematic() && has_corners(live.shape()));
    let mut hooks = live.active_hooks();
    if user_data.one_way || link.is_some() {
        hooks |= rp::ActiveHooks::FILTER_CONTACT_PAIRS;
    }
    if user_data.one_way || has_seams || user_data.surface_speed != 0.0 {
        hooks |= rp::ActiveHooks::MODIFY_SOLVER_CONTACTS;
    }
    live.set_active_hooks(hooks);
    // By default a kinematic body reports only the dynamic ones that it touches.
    live.set_active_collision_types(if body_type.is_kinematic() {
        !rp::ActiveCollisionTypes::FIXED_FIXED
    } else {
        rp::ActiveCollisionTypes::default()
    });
    match link {
        Some(link) => live.set_mass_properties(link_mass(link.a, link.b, collider.density)),
        // Otherwise rapier would weigh every polygon of a ground again after each cut.
        None if body_type.is_fixed() && matches!(collider.shape, Shape::Polygon { .. }) => {
            live.set_mass_properties(live.shape().mass_properties(collider.density));
        }
        None => live.set_density(collider.density),
    }
    live.set_friction(collider.friction);
    live.set_friction_combine_rule(combine_rule(collider.friction_rule));
    live.set_restitution(collider.restitution);
    live.set_restitution_combine_rule(combine_rule(collider.restitution_rule));
    live.set_collision_groups(rp::InteractionGroups::new(
        rp::Group::from_bits_retain(collider.layers.0),
        rp::Group::from_bits_retain(collider.collides_with.0),
        rp::InteractionTestMode::And,
    ));
    live.user_data = user_data.pack();
}

fn combine_rule(rule: CombineRule) -> rp::CoefficientCombineRule {
    match rule {
        CombineRule::Average => rp::CoefficientCombineRule::Average,
        CombineRule::Min => rp::CoefficientCombineRule::Min,
        CombineRule::Multiply => rp::CoefficientCombineRule::Multiply,
        CombineRule::Max => rp::CoefficientCombineRule::Max,
    }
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
    corners.dedup_by(|a, b| too_close(*a, *b));
    corners
}

/// A chain that ends where it starts has no loose ends.
fn onward_directions(corners: &[Vec2], link: usize) -> [Vec2; 2] {
    let last = corners.len() - 1;
    let closed = too_close(corners[0], corners[last]);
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
    Look::from_parts(colliders.iter().map(|collider| {
        let figure = Figure::Shape(collider.shape.clone(), color);
        Part::new(figure, collider.offset)
    }))
}
