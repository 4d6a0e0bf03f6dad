use tickframe::CombineRule;
use tickframe::prelude::*;

use crate::rig::*;
use crate::support::*;

#[test]
fn nothing_of_any_shape_or_spin_passes_through_a_fixed_wall() {
    for_seeds(15_000, |rng| {
        let mut rig = Rig::weightless();
        let hz = any_rate(&mut rig, rng);
        let line = Shape::chain([vec2(0.0, -400.0), vec2(0.0, 0.3), vec2(0.0, 400.0)]);
        let wall = pick(
            rng,
            &[Shape::rect(0.5, 800.0), Shape::rect(0.05, 800.0), line],
        );
        rig.spawn(Body::fixed(wall.clone()));
        let (radius, speed) = (
            pick(rng, &[0.05, 0.15, 0.5]),
            pick(rng, &[20.0, 100.0, 300.0]),
        );
        let shape = any_shape(rng, radius);
        let shot = Body::dynamic(shape.clone())
            .at(-rng.range(1.0..4.0), 0.0)
            .angle(rng.range(0.0..6.3));
        let shot = shot
            .velocity(speed, speed * rng.range(-0.3..0.3))
            .spin(pick(rng, &[0.0, 30.0]));
        let shot = rig.spawn(
            shot.bullet(rng.chance(0.5))
                .restitution(pick(rng, &[0.0, 1.0])),
        );
        rig.run(hz / 2);
        let at = rig.body(shot).center_of_mass();
        require(at.x < 0.0 && rig.at(shot).is_finite(), || {
            format!("{shape:?} at {speed} m/s, {hz} Hz, {wall:?}: at {at}")
        })
    });
}

#[test]
fn a_bullet_meets_a_resting_bullet_and_any_body_head_on() {
    for_seeds(1500, |rng| {
        let mut rig = Rig::weightless();
        let hz = any_rate(&mut rig, rng);
        let (radius, speed) = (
            pick(rng, &[0.05, 0.1, 0.4]),
            pick(rng, &[30.0, 100.0, 300.0]),
        );
        let shot = Body::dynamic(Shape::circle(radius))
            .at(-rng.range(2.0..9.0), radius * rng.range(-0.4..0.4));
        let shot = rig.spawn(shot.velocity(speed, 0.0).bullet(true));
        let (shape, oncoming, kind) = (
            any_shape(rng, radius),
            pick(rng, &[0.0, 5.0, speed]),
            rng.below(3),
        );
        let target = match kind {
            0 => Body::kinematic(shape.clone()),
            _ => Body::dynamic(shape.clone()).bullet(kind == 1),
        };
        let target = rig.spawn(target.at(rng.range(0.0..5.0), 0.0).velocity(-oncoming, 0.0));
        rig.run(hz);
        let hit =
            rig.edges(shot, target).contains(&true) && rig.body(shot).velocity().x < 0.98 * speed;
        require(hit, || {
            format!("{speed} against {oncoming} m/s, {hz} Hz, kind {kind}, {shape:?}")
        })
    });
}

#[test]
fn two_bullets_on_crossing_paths_meet_only_if_they_are_there_together() {
    for (head_start, meets) in [(0.0, true), (0.8, false)] {
        let mut rig = Rig::weightless();
        let shot = || Body::dynamic(Shape::circle(0.1)).bullet(true);
        let a = rig.spawn(shot().at(-2.5, 0.0).velocity(300.0, 0.0));
        let b = rig.spawn(shot().at(0.0, head_start - 2.5).velocity(0.0, 300.0));
        rig.run(5);
        assert_eq!(rig.edges(a, b).contains(&true), meets);
    }
}

#[test]
fn no_sensor_is_missed_and_none_is_seen_that_was_not_crossed() {
    for_seeds(1500, |rng| {
        let mut rig = Rig::weightless();
        let hz = any_rate(&mut rig, rng);
        let kinds: [fn(Shape) -> Body; 3] = [Body::dynamic, Body::kinematic, Body::fixed];
        let (mover, standing) = (rng.below(2) as usize, rng.below(3) as usize);
        let (speed, radius, crosses) = (
            pick(rng, &[10.0, 60.0, 300.0]),
            pick(rng, &[0.05, 0.3]),
            rng.chance(0.8),
        );
        let gate_moves = rng.chance(0.3);
        let y = if crosses {
            rng.range(-0.9..0.9)
        } else {
            1.05 + radius
        };
        let body = kinds[mover](any_shape(rng, radius))
            .at(-rng.range(1.0..5.0), y)
            .velocity(speed, 0.0);
        let body = rig.spawn(body.sensor(gate_moves));
        let gate = kinds[standing](Shape::rect(pick(rng, &[0.02, 0.2]), 2.0))
            .velocity(pick(rng, &[0.0, -speed]), 0.0);
        let gate = rig.spawn(gate.sensor(!gate_moves));
        rig.run(hz);
        let edges = rig.edges(body, gate);
        let right: &[bool] = if crosses { &[true, false] } else { &[] };
        require(edges == right, || {
            format!("kinds {mover} and {standing}, {speed} m/s, {hz} Hz, {crosses}: {edges:?}")
        })
    });
}

#[test]
fn a_small_ball_that_is_no_bullet_never_passes_through_a_moving_paddle() {
    for_seeds(600, |rng| {
        let mut rig = Rig::weightless();
        let hz = any_rate(&mut rig, rng);
        let (speed, swing, kind) = (
            pick(rng, &[0.0, 15.0, 70.0]),
            pick(rng, &[-25.0, -3.0]),
            rng.below(3),
        );
        let paddle = Shape::rect(pick(rng, &[0.05, 0.2]), 2.0);
        let paddle = if kind == 0 {
            Body::kinematic(paddle)
        } else {
            Body::dynamic(paddle)
        };
        let paddle = rig.spawn(paddle.velocity(swing, 0.0).density(1000.0));
        if kind == 2 {
            let post = post(&mut rig);
            rig.join(Joint::prismatic(post, paddle, Vec2::ZERO, Vec2::X));
        }
        let ball = Body::dynamic(Shape::circle(pick(rng, &[0.02, 0.1])));
        let ball = ball
            .at(-rng.range(1.0..2.5), rng.range(-0.5..0.5))
            .velocity(speed, 0.0);
        let ball = rig.spawn(ball.restitution(pick(rng, &[0.0, 1.0])));
        rig.run(hz);
        let front = Vec2::from_angle(rig.body(paddle).angle());
        require((rig.at(ball) - rig.at(paddle)).dot(front) < 0.0, || {
            format!("{speed} against {swing} m/s, {hz} Hz, kind {kind}")
        })
    });
}

#[test]
fn a_body_that_clears_a_corner_is_untouched_and_one_that_does_not_is_turned() {
    for_seeds(400, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        let ledge = pick(rng, &[Shape::rect(1.0, 1.0), Shape::circle(0.5)]);
        let ledge = if rng.chance(0.7) {
            Body::fixed(ledge)
        } else {
            Body::kinematic(ledge)
        };
        rig.spawn(ledge.at(-0.5, 0.0));
        let (radius, clearance) = (
            pick(rng, &[0.05, 0.1, 0.5]),
            pick(rng, &[0.005, 0.01, 0.018, -0.04]),
        );
        let shape = pick(
            rng,
            &[Shape::circle(radius), Shape::capsule(radius, radius)],
        );
        let body = Body::dynamic(shape).at(radius + clearance, rng.range(1.5..2.0) + radius);
        let body = rig.spawn(body.restitution(pick(rng, &[0.0, 1.0])));
        rig.run(hz);
        let aside = rig.at(body).x - radius - clearance;
        require(
            if clearance > 0.0 {
                aside.abs() < 0.005
            } else {
                aside > 0.03
            },
            || format!("{radius} m by {clearance} m, {hz} Hz: {aside} m aside"),
        )
    });
}

#[test]
fn a_ball_rolls_under_a_ledge_that_it_just_clears() {
    for start in 0..10_u8 {
        let mut rig = Rig::new();
        rig.floor();
        rig.spawn(Body::fixed(Shape::rect(1.0, 1.0)).at(2.0, 0.71));
        let ball = Body::dynamic(Shape::circle(0.1)).at(f32::from(start) / 100.0, 0.1);
        let ball = rig.spawn(
            ball.velocity(6.0, 0.0)
                .friction(0.0)
                .friction_rule(CombineRule::Min),
        );
        rig.run(40);
        assert_near(rig.body(ball).velocity().x, 6.0, 0.01);
    }
}
