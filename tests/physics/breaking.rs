//! A joint breaks when its load is too great, not before, and takes no more than it could bear.

use tickframe::Filter;
use tickframe::prelude::*;

use crate::linkages::*;
use crate::rig::*;
use crate::support::*;

/// Each kind of joint, such that it resists motion of `b` from the origin towards +x.
const KINDS: [fn(BodyId, BodyId) -> Joint; 7] = [
    |a, b| Joint::weld(a, b, Vec2::ZERO),
    |a, b| Joint::revolute(a, b, Vec2::ZERO),
    |a, b| Joint::prismatic(a, b, Vec2::ZERO, Vec2::Y),
    |a, b| Joint::prismatic(a, b, Vec2::ZERO, Vec2::X).limits(-1.0, 0.0),
    |a, b| Joint::wheel(a, b, Vec2::ZERO, Vec2::Y, 100.0, 1.0),
    |a, b| Joint::rope(a, b, Vec2::NEG_X, Vec2::ZERO),
    |a, b| Joint::spring(a, b, Vec2::NEG_X, Vec2::ZERO, 1e6, 100.0),
];

fn broken(rig: &Rig) -> usize {
    rig.0.game().broken.len()
}

#[test]
fn a_joint_of_any_kind_takes_only_the_momentum_that_it_can_bear() {
    for (index, kind) in KINDS.into_iter().enumerate() {
        for strength in [0.0, 10.0, 600.0] {
            let mut rig = Rig::weightless();
            let (post, body) = (post(&mut rig), rig.spawn(block().velocity(20.0, 0.0)));
            rig.join(kind(post, body).break_force(strength));
            rig.run(10);
            assert_eq!(broken(&rig), 1, "kind {index}");
            assert_at(
                rig.body(body).velocity(),
                vec2(20.0 - strength * DT, 0.0),
                0.01,
            );
        }
    }
}

#[test]
fn a_weld_takes_only_the_spin_that_it_can_bear() {
    let mut rig = Rig::weightless();
    let (post, body) = (post(&mut rig), rig.spawn(block().spin(20.0)));
    rig.join(Joint::weld(post, body, Vec2::ZERO).break_torque(10.0));
    rig.run(10);
    assert_near(
        rig.body(body).spin(),
        20.0 - 10.0 * DT / rig.body(body).inertia(),
        0.01,
    );
}

#[test]
fn a_heavy_ball_goes_through_a_pane_as_if_it_stood_free() {
    for_seeds(60, |rng| {
        let mut rig = Rig::weightless();
        let hz = any_rate(&mut rig, rng);
        let (restitution, speed) = (pick(rng, &[0.0, 0.5, 1.0]), rng.range(3.0..15.0));
        let post = post(&mut rig);
        let pane = rig.spawn(Body::dynamic(Shape::rect(0.1, 1.0)).restitution(restitution));
        rig.join(Joint::weld(post, pane, Vec2::ZERO).break_force(1.0));
        let ball = ball().at(-rng.range(1.0..1.5), 0.0).velocity(speed, 0.0);
        let ball = rig.spawn(ball.restitution(restitution));
        rig.edit(ball).set_mass(10.0);
        rig.run(hz);
        let share = (1.0 + restitution) * speed / 10.1;
        let found = [ball, pane].map(|body| rig.body(body).velocity().x);
        let is_right = (found[0] - (speed - 0.1 * share)).abs() < 0.02 && found[1] < 10.2 * share;
        require(is_right, || {
            format!("{speed} m/s, restitution {restitution}, {hz} Hz: {found:?}")
        })
    });
}

#[test]
fn a_piece_that_a_blast_frees_flies_as_a_loose_one_does() {
    let mut rig = Rig::weightless();
    let (post, [held, loose]) = (
        post(&mut rig),
        [-2.0, 2.0].map(|x| rig.spawn(block().at(x, 0.0))),
    );
    rig.join(Joint::weld(post, held, vec2(-2.0, 0.0)).break_force(6.0));
    rig.world()
        .explode(Vec2::ZERO, 6.0, 20.0, Filter::ALL)
        .unwrap();
    rig.run(30);
    assert_near(-rig.at(held).x, rig.at(loose).x, 0.1);
}

#[test]
fn the_weakest_link_of_a_jerked_chain_spares_the_others() {
    let mut rig = Rig::weightless();
    let (mut last, mut joints) = (post(&mut rig), Vec::new());
    for (x, strength) in [(1.0, 60.0), (2.0, 10.0), (3.0, 600.0)] {
        let link = rig.spawn(Body::dynamic(Shape::circle(0.1)).at(x, 0.0));
        joints
            .push(rig.join(Joint::revolute(last, link, vec2(x - 0.5, 0.0)).break_force(strength)));
        last = link;
    }
    rig.edit(last).set_mass(3.0).set_velocity(vec2(20.0, 0.0));
    rig.run(10);
    let lost: Vec<JointId> = rig.0.game().broken.iter().map(|it| it.joint).collect();
    assert_eq!(lost, [joints[1]]);
}

#[test]
fn a_chain_that_hangs_at_rest_breaks_only_a_hinge_that_cannot_bear_it() {
    for count in [2, 10, 30] {
        for (margin, holds) in [(1.4, true), (0.95, false)] {
            let mut rig = Rig::new();
            let (top, last) = hung_links(&mut rig, count, vec2(0.0, -0.5), Joint::revolute);
            let weight = rig.body(last).mass() * G * f32::from(count);
            rig.world()
                .set_break_load(top, Some(margin * weight), None)
                .unwrap();
            rig.run(60);
            assert_eq!(broken(&rig) == 0, holds, "{count} links");
        }
    }
}

#[test]
fn a_break_leaves_the_rest_of_the_world_on_its_way() {
    let end = |breaks: bool| {
        let mut rig = Rig::new();
        let lift = rig.spawn(Body::kinematic(Shape::rect(2.0, 0.2)).at(9.0, 0.0));
        let belt = rig.spawn(
            Body::kinematic(Shape::rect(2.0, 0.2))
                .at(-9.0, 0.0)
                .velocity(1.0, 0.0),
        );
        let stone = rig.spawn(ball().at(5.0, 0.0).velocity(1.0, 3.0).spin(2.0));
        let (post, piece) = (post(&mut rig), rig.spawn(block()));
        rig.join(Joint::weld(post, piece, Vec2::ZERO).break_force(if breaks { 1.0 } else { 99.0 }));
        rig.edit(lift).move_to(vec2(9.0, 0.1));
        rig.edit(stone).apply_force(vec2(30.0, 0.0));
        rig.run(3);
        assert_eq!(broken(&rig), usize::from(breaks));
        [lift, belt, stone].map(|body| (rig.body(body).pose(), rig.body(body).velocity()))
    };
    assert_eq!(end(true), end(false));
}

/// The hanging body's change of momentum tells what its only joint bore, whatever that reports.
#[test]
fn no_joint_outlives_a_load_that_it_cannot_bear() {
    for_seeds(120, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        let count = 1 + rng.below(8) as u16;
        let step = Vec2::from_angle(rng.range(-1.5..0.5)) * 0.5;
        let join = pick::<MakeJoint>(rng, &[Joint::revolute, Joint::weld]);
        let (_, last) = hung_links(&mut rig, count, step, join);
        let end = step * f32::from(count);
        let weight = ball().pose(end).layers(Layers::NONE, Layers::NONE);
        let weight = rig.spawn(weight.velocity(rng.range(-5.0..5.0), rng.range(-5.0..5.0)));
        let mass = rig.body(last).mass() * pick(rng, &[1.0, 30.0, 1000.0]);
        rig.edit(weight).set_mass(mass);
        let strength = mass * G * rng.range(0.5..8.0);
        rig.join(Joint::revolute(last, weight, end).break_force(strength));
        for _ in 0..3 * hz {
            let before = rig.body(weight).velocity();
            rig.run(1);
            let change = (rig.body(weight).velocity() - before) * hz as f32;
            let borne = mass * (change + vec2(0.0, G)).length() / strength;
            require(borne < 1.03, || {
                format!("{count} links, {hz} Hz: it bore {borne} times its strength")
            })?;
        }
        Ok(())
    });
}
