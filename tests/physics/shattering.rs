//! Slicing and shattering lose nothing.

use tickframe::prelude::*;

use crate::carving::has_no_sliver;
use crate::rig::*;
use crate::support::{any_shape, for_seeds, post, require};

/// The mass, the two parts of the momentum, and the angular momentum about the origin.
fn conserved(rig: &Rig) -> [f32; 4] {
    let each = rig.0.world().bodies().map(|body| {
        let momentum = body.velocity() * body.mass();
        let turn = body.inertia() * body.spin() + body.center_of_mass().perp_dot(momentum);
        [body.mass(), momentum.x, momentum.y, turn]
    });
    each.fold([0.0; 4], |sum, one| {
        std::array::from_fn(|at| sum[at] + one[at])
    })
}

#[test]
fn mass_and_momentum_are_conserved_through_any_slices_and_shatters() {
    for_seeds(60, |rng| {
        let mut rig = Rig::weightless();
        let radius = rng.range(0.5..3.0);
        let head = Collider::new(any_shape(rng, radius / 2.0))
            .at(radius / 2.0, 0.0)
            .angle(1.0)
            .density(5.0);
        let body = Body::dynamic(any_shape(rng, radius))
            .with(head)
            .at(1.0, 2.0)
            .angle(rng.range(-3.0..3.0));
        let mut pieces = vec![rig.spawn(body.velocity(3.0, -2.0).spin(rng.range(-4.0..4.0)))];
        let before = conserved(&rig);
        for _ in 0..4 {
            let id = pieces.swap_remove(rng.below(pieces.len() as u32) as usize);
            let [a, b] = [(); 2].map(|()| {
                rig.body(id).center_of_mass() + vec2(rng.range(-0.3..0.3), rng.range(-0.3..0.3))
            });
            let new = if rng.chance(0.5) {
                rig.world().slice(id, a, b)
            } else {
                rig.world().shatter(id, a, 2 + rng.below(20))
            };
            pieces.extend(new.unwrap());
        }
        let after = conserved(&rig);
        let is_same = before
            .iter()
            .zip(after)
            .all(|(was, is)| (was - is).abs() < 0.001 * (before[0] + was.abs()));
        require(is_same, || format!("{before:?} became {after:?}"))?;
        require(pieces.len() == rig.0.world().body_count(), || {
            "a piece is not listed".into()
        })?;
        rig.0.world().bodies().try_for_each(has_no_sliver)
    });
}

#[test]
fn a_line_through_both_arms_of_a_u_makes_three_pieces_and_one_that_misses_makes_none() {
    let mut rig = Rig::new();
    let u = [
        (0, 0),
        (5, 0),
        (5, 4),
        (3, 4),
        (3, 1),
        (1, 1),
        (1, 4),
        (0, 4),
    ];
    let u = Shape::polygon(u.map(|(x, y)| vec2(x as f32, y as f32)));
    let id = rig.spawn(Body::fixed(u).tag(7));
    assert_eq!(
        rig.world()
            .slice(id, vec2(0.0, 4.0), vec2(1.0, 4.0))
            .unwrap(),
        [id]
    );
    let pieces = rig
        .world()
        .slice(id, vec2(-1.0, 2.0), vec2(0.0, 2.0))
        .unwrap();
    rig.run(1);
    let found = pieces
        .iter()
        .map(|id| rig.body(*id))
        .map(|it| (it.mass().round(), it.body_type(), it.tag()));
    let expected = [
        (8.0, BodyType::Fixed, 7),
        (4.0, BodyType::Dynamic, 7),
        (2.0, BodyType::Dynamic, 7),
    ];
    assert_eq!((pieces[0], Vec::from_iter(found)), (id, expected.to_vec()));
}

#[test]
fn each_joint_stays_with_the_piece_that_holds_its_anchor() {
    let mut rig = Rig::new();
    let (wall, beam) = (
        post(&mut rig),
        rig.spawn(Body::dynamic(Shape::rect(6.0, 0.4)).at(0.0, -2.0)),
    );
    let hinge = rig.join(Joint::revolute(wall, beam, vec2(-2.8, -2.0)).limits(-0.5, 0.5));
    let rope = rig.join(Joint::rope(beam, wall, vec2(2.8, -2.0), vec2(2.8, 0.0)));
    rig.run(30);
    let pieces = rig
        .world()
        .slice(beam, vec2(-1.0, 0.0), vec2(-1.0, -1.0))
        .unwrap();
    let joint = |rig: &Rig, id| {
        rig.0
            .world()
            .joint(id)
            .map(|it| (it.bodies(), it.anchors(), it.position()))
            .unwrap()
    };
    assert_eq!(
        (joint(&rig, hinge).0, joint(&rig, rope).0),
        ([wall, pieces[1]], [beam, wall])
    );
    rig.run(300);
    let (_, [on_wall, on_piece], angle) = joint(&rig, hinge);
    assert_at(on_piece, vec2(-2.8, -2.0), 0.01);
    assert_at(on_wall, on_piece, 0.01);
    assert_near(angle, -0.5, 0.02);
    assert_near(
        rig.0.world().joint(hinge).unwrap().force().y,
        0.8 * 9.81,
        0.1,
    );
    assert!(joint(&rig, rope).2 < 2.01);

    // A saved scene has the joint where it now is.
    let copy = World::from_json(rig.world().to_json()).unwrap();
    assert_at(copy.joints().next().unwrap().anchors()[1], on_piece, 0.001);
}

#[test]
fn shards_are_smaller_near_the_impact_and_do_not_burst_apart() {
    let mut rig = Rig::weightless();
    let pane = rig.spawn(Body::fixed(Shape::rect(8.0, 4.0)));
    let shards = rig.world().shatter(pane, vec2(-3.0, 0.0), 60).unwrap();
    let mean_area = |is_near: bool| {
        let bodies = shards.iter().map(|id| rig.body(*id));
        let chosen =
            bodies.filter(|it| (it.center_of_mass().distance(vec2(-3.0, 0.0)) < 2.0) == is_near);
        let areas = Vec::from_iter(chosen.map(|it| it.area()));
        areas.iter().sum::<f32>() / areas.len() as f32
    };
    assert_eq!(shards.len(), 60);
    let (near, far) = (mean_area(true), mean_area(false));
    assert!(1.5 * near < far, "{near} and {far}");
    rig.run(30);
    assert!(
        shards
            .iter()
            .all(|id| rig.body(*id).velocity().length() < 0.01)
    );
}
