//! What is at rest falls asleep, and nothing else does.

use crate::rig::*;
use tickframe::prelude::*;

fn post(rig: &mut Rig) -> BodyId {
    rig.spawn(Body::fixed(Shape::circle(0.1)).at(0.0, -50.0))
}

/// Runs until `body` sleeps, and says whether it did within `ticks`.
fn sleeps_within(rig: &mut Rig, body: BodyId, ticks: u32) -> bool {
    (0..ticks).any(|_| {
        rig.run(1);
        rig.body(body).is_asleep()
    })
}

#[test]
fn a_motor_keeps_its_speed_however_slow_or_small_and_whatever_else_is_joined() {
    for tick_hz in [20.0, 60.0, 240.0] {
        for speed in [-1.0, 0.02, 0.0005] {
            let mut rig = Rig::new();
            rig.world().set_tick_hz(tick_hz).unwrap();
            let post = post(&mut rig);
            let (slider, arm) = (rig.spawn(block()), rig.spawn(ball()));
            rig.join(Joint::prismatic(post, slider, Vec2::ZERO, Vec2::X).motor(speed, 1000.0));
            rig.join(Joint::revolute(slider, arm, Vec2::ZERO).motor(0.0, 100.0));
            let wheel = rig.spawn(Body::dynamic(Shape::circle(0.1)).at(0.0, 5.0));
            rig.join(Joint::revolute(post, wheel, vec2(0.0, 5.0)).motor(speed, 100.0));
            rig.run(10 * tick_hz as u32);
            assert_near(rig.at(slider).x, 10.0 * speed, 0.1 * speed.abs());
            assert_near(rig.body(wheel).spin(), speed, 0.01 * speed.abs());
        }
    }
}

#[test]
fn a_motor_that_is_stalled_by_a_wall_or_a_limit_lets_its_body_sleep() {
    for by_wall in [true, false] {
        let mut rig = Rig::new();
        let (post, slider) = (post(&mut rig), rig.spawn(block()));
        let rail = Joint::prismatic(post, slider, Vec2::ZERO, Vec2::X).motor(1.0, 50.0);
        if by_wall {
            rig.spawn(Body::fixed(Shape::rect(1.0, 3.0)).at(2.0, 0.0));
            rig.join(rail);
        } else {
            rig.join(rail.limits(0.0, 1.0));
        }
        assert!(sleeps_within(&mut rig, slider, 180), "{by_wall}");
        assert_near(rig.at(slider).x, 1.0, 0.01);
    }
}

#[test]
fn a_body_whose_motor_went_with_its_other_body_sleeps_as_if_never_joined() {
    let asleep_at = |joined: bool| {
        let mut rig = Rig::weightless();
        let post = post(&mut rig);
        let body = rig.spawn(block().velocity(0.05, 0.0).linear_damping(0.1));
        if joined {
            rig.join(Joint::revolute(post, body, Vec2::ZERO).motor(0.001, 1.0));
        }
        rig.world().remove(post).unwrap();
        assert!(sleeps_within(&mut rig, body, 600));
        rig.0.ticks()
    };
    assert_eq!(asleep_at(true), asleep_at(false));
}

#[test]
fn a_pendulum_sleeps_only_when_it_hangs_straight() {
    for (length, degrees) in [(1.0, 2.0), (1.0, 0.3), (10.0, 0.5), (0.2, 5.0_f32)] {
        for (damping, on_rope) in [(0.0, false), (0.0, true), (1.0, false), (1.0, true)] {
            let mut rig = Rig::new();
            let post = post(&mut rig);
            let start = Vec2::from_angle(degrees.to_radians()).rotate(vec2(0.0, -length));
            let bob = Body::dynamic(Shape::circle(0.05)).pose(start);
            let bob = rig.spawn(bob.linear_damping(damping));
            rig.join(match on_rope {
                true => Joint::rope(post, bob, Vec2::ZERO, start),
                false => Joint::revolute(post, bob, Vec2::ZERO),
            });
            assert_eq!(sleeps_within(&mut rig, bob, 900), damping > 0.0);
            let off = (rig.at(bob).x / length).to_degrees();
            assert!(damping == 0.0 || off.abs() < 0.1, "asleep at {off} degrees");
        }
    }
}

#[test]
fn a_ball_on_a_gentle_slope_rolls_and_one_on_the_level_sleeps() {
    for degrees in [0.0, 0.3, 1.0_f32] {
        let mut rig = Rig::new();
        let slope = degrees.to_radians();
        rig.spawn(Body::fixed(Shape::rect(40.0, 1.0)).angle(-slope));
        let ball = rig.spawn(ball().at(0.0, 1.0));
        assert_eq!(sleeps_within(&mut rig, ball, 300), degrees == 0.0);
        // A disc rolls with two thirds of the slope's pull.
        let expected = 2.0 / 3.0 * G * slope * 5.0;
        assert_near(rig.body(ball).velocity().x, expected, 0.03 * expected);
    }
}

#[test]
fn a_rod_that_is_nearly_balanced_on_its_round_end_falls() {
    let mut rig = Rig::new();
    rig.floor();
    let rod = rig.spawn(
        Body::dynamic(Shape::capsule(4.0, 0.1))
            .at(0.0, 2.1)
            .angle(0.002),
    );
    assert!(sleeps_within(&mut rig, rod, 900));
    assert_near(rig.at(rod).y, 0.1, 0.01);
}

#[test]
fn a_slow_ball_in_no_gravity_bounces_off_a_wall_and_drifts_along_one() {
    for speed in [0.005, 0.03, 0.09] {
        let mut rig = Rig::weightless();
        let elastic = |body: Body| body.restitution(1.0).friction(0.0);
        rig.spawn(elastic(Body::fixed(Shape::rect(20.0, 1.0)).at(0.0, 1.0)));
        let head_on = rig.spawn(elastic(ball().at(0.0, -0.03).velocity(0.0, speed)));
        let beside = rig.spawn(elastic(ball().at(3.0, -0.01).velocity(speed, 0.0)));
        rig.run(600);
        assert_near(rig.body(head_on).velocity().y, -speed, 0.01 * speed);
        assert_near(rig.body(beside).velocity().x, speed, 0.01 * speed);
    }
}

#[test]
fn a_sleeper_is_pushed_out_of_whatever_is_put_inside_it() {
    let pillar = || Shape::rect(1.0, 1.5);
    let intrusions: [&dyn Fn(&mut Rig); 4] = [
        &|rig| _ = rig.spawn(Body::fixed(pillar()).at(-0.7, 0.5)),
        &|rig| _ = rig.spawn(Body::kinematic(pillar()).at(-0.7, 0.5)),
        &|rig| {
            let far = rig.0.world().find("far").unwrap();
            rig.edit(far).teleport(vec2(-0.7, 0.5));
        },
        &|rig| {
            let far = rig.0.world().find("far").unwrap();
            rig.edit(far)
                .set_colliders([Collider::new(pillar()).at(19.3, 0.0)]);
        },
    ];
    for intrude in intrusions {
        let mut rig = Rig::new();
        rig.floor();
        rig.spawn(Body::fixed(pillar()).at(-20.0, 0.5).name("far"));
        let sleeper = rig.spawn(block().at(0.0, 0.5));
        assert!(sleeps_within(&mut rig, sleeper, 120));
        rig.run(10);
        intrude(&mut rig);
        rig.run(120);
        assert!(rig.at(sleeper).x > 0.29, "{}", rig.at(sleeper));
    }
}
