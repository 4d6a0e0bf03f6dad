//! Dynamic bodies against seams, one-way platforms, thin walls and flippers.

use crate::rig::*;
use tickframe::Rng;
use tickframe::prelude::*;

/// Slides `body` without friction over a floor at y = 0, which must not disturb it.
#[track_caller]
fn assert_glides(floor: &[Body], body: Body) {
    for speed in (-6..=12).map(|step| step as f32 + 0.37) {
        let mut rig = Rig::new();
        for part in floor {
            rig.spawn(part.clone().friction(0.0));
        }
        let body = rig.spawn(body.clone().at(0.1, 0.5).friction(0.0));
        rig.run(20);
        rig.edit(body).set_velocity(vec2(speed, 0.0));
        for _ in 0..150 {
            rig.run(1);
            assert_at(rig.body(body).velocity(), vec2(speed, 0.0), 0.15);
            assert_near(rig.at(body).y, 0.5, 0.01);
        }
        assert_near(rig.at(body).x, 0.1 + speed * 2.5, 0.05);
    }
}

#[test]
fn a_box_slides_along_a_floor_of_tiles() {
    let tile = |x| Body::fixed(Shape::rect(1.0, 1.0)).at(x as f32, -0.5);
    let tiles: Vec<Body> = (-20..35).map(tile).collect();
    assert_glides(&tiles, block());
    assert_glides(&tiles, block().lock_rotation(true));
}

#[test]
fn nothing_catches_on_the_joins_of_a_chain() {
    let points = || (-40..70).map(|x| vec2(x as f32 * 0.5, 0.0));
    for chain in [Shape::chain(points()), Shape::chain(points().rev())] {
        let floor = [Body::fixed(chain)];
        assert_glides(&floor, block());
        assert_glides(&floor, ball());
        assert_glides(
            &floor,
            Body::dynamic(Shape::capsule(0.4, 0.3)).lock_rotation(true),
        );
    }
}

#[test]
fn a_tiny_box_does_not_fall_into_a_seam() {
    let mut rig = Rig::new();
    for x in [-0.5, 0.5] {
        rig.spawn(Body::fixed(Shape::rect(1.0, 1.0)).at(x, -0.5));
    }
    let crumb = rig.spawn(Body::dynamic(Shape::rect(0.02, 0.02)).at(0.0, 0.02));
    rig.run(60);
    assert_near(rig.at(crumb).y, 0.01, 0.006);
}

#[test]
fn a_chain_holds_from_both_sides_and_on_its_corners() {
    let zigzag = || (-9..=9).map(|x: i32| vec2(x as f32 * 0.4, (x % 2).abs() as f32 * -0.3));
    let mut rng = Rng::new(4);
    for round in 0..200 {
        let side = if round % 2 == 0 { 1.0 } else { -1.0 };
        let mut rig = Rig::new();
        rig.spawn(Body::fixed(Shape::chain(zigzag())));
        let body = if round % 4 < 2 { ball() } else { block() };
        let body = body
            .at(rng.range(-0.5..0.5), 2.0 * side)
            .angle(rng.range(0.0..3.0));
        let body = rig.spawn(
            body.gravity_scale(side)
                .velocity(0.0, -side * rng.range(0.0..9.0)),
        );
        rig.run(150);
        assert_near((rig.at(body).y + 0.15) * side, 0.65, 0.2);
    }
}

#[test]
fn a_dynamic_chain_has_weight_and_lands() {
    let mut rig = Rig::new();
    rig.floor();
    let cup = [
        vec2(-1.0, 1.0),
        vec2(-1.0, 0.0),
        vec2(1.0, 0.0),
        vec2(1.0, 1.0),
    ];
    let cup = rig.spawn(Body::dynamic(Shape::chain(cup)).at(0.0, 2.0));
    rig.run(120);
    assert_at(rig.at(cup), Vec2::ZERO, 0.02);
}

fn ledges() -> [Body; 3] {
    let line = Shape::chain([-3.0, 0.2, 3.0].map(|x| vec2(x, 0.0)));
    [
        Body::fixed(Shape::rect(6.0, 0.2)).at(0.0, 2.9),
        Body::kinematic(Shape::rect(6.0, 1.0)).at(0.0, 2.5),
        Body::fixed(line).at(0.0, 3.0),
    ]
    .map(|ledge| ledge.one_way(true))
}

#[test]
fn a_body_flies_up_through_a_one_way_platform_without_a_hitch_and_lands_on_it() {
    for ledge in ledges() {
        for (body, speed) in [
            (ball(), 9.0),
            (block(), 9.0),
            (ball(), 30.0),
            (block(), 30.0),
        ] {
            let mut rig = Rig::new();
            rig.spawn(ledge.clone());
            let jumper = rig.spawn(body.clone().velocity(0.0, speed));
            let free = rig.spawn(body.at(20.0, 0.0).velocity(0.0, speed));
            while rig.body(free).velocity().y > 0.0 {
                rig.run(1);
                assert_eq!(rig.at(jumper).y, rig.at(free).y);
            }
            assert!(rig.contacts().is_empty());
            rig.run(300);
            assert_near(rig.at(jumper).y, 3.5, 0.01);
        }
    }
}

#[test]
fn a_body_that_gets_only_part_way_through_a_one_way_platform_falls_back() {
    for ledge in ledges() {
        for peak in [2.8, 3.2] {
            let mut rig = Rig::new();
            rig.spawn(ledge.clone());
            let jumper = rig.spawn(block().velocity(0.0, (2.0 * G * peak).sqrt()));
            rig.run(120);
            assert!(rig.at(jumper).y < 0.0);
        }
    }
}

#[test]
fn a_fast_ball_does_not_tunnel_through_a_thin_wall() {
    let line = Shape::chain([-9.0, 0.0, 9.0].map(|y| vec2(0.0, y)));
    for wall in [Shape::rect(0.02, 18.0), line] {
        for speed in [20.0, 130.0, 900.0] {
            let mut rig = Rig::weightless();
            rig.spawn(Body::fixed(wall.clone()).at(7.3, 0.0));
            let shot = rig.spawn(Body::dynamic(Shape::circle(0.05)).velocity(speed, 0.0));
            rig.run(60);
            assert_near(rig.at(shot).x, 7.25, 0.02);
        }
    }
}

#[test]
fn a_fast_ball_does_not_tunnel_through_a_moving_flipper() {
    let mut rng = Rng::new(6);
    for _ in 0..200 {
        let mut rig = Rig::weightless();
        rig.world().set_tick_hz(240.0).unwrap();
        let post = rig.spawn(Body::fixed(Shape::circle(0.05)));
        let blade = Collider::new(Shape::rect(2.0, 0.15))
            .at(1.0, 0.0)
            .density(20.0);
        let flipper = rig.spawn(Body::dynamic(blade).angle(-0.5));
        rig.join(
            Joint::revolute(post, flipper, Vec2::ZERO)
                .limits(0.0, 1.0)
                .motor(25.0, 1e5),
        );
        let shot = Body::dynamic(Shape::circle(0.15)).bullet(true);
        let shot = shot.at(rng.range(0.5..1.5), rng.range(0.3..2.0));
        let shot = rig.spawn(shot.velocity(0.0, -rng.range(20.0..120.0)));
        for _ in 0..30 {
            rig.run(1);
            let seen = rig.body(flipper).pose().to_local(rig.at(shot));
            assert!(seen.y > 0.0 || !(0.0..2.0).contains(&seen.x), "{seen}");
        }
        assert!(rig.edges(shot, flipper).contains(&true));
    }
}
