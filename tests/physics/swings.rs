use std::f32::consts::PI;

use tickframe::prelude::*;

use crate::rig::*;
use crate::support::*;

#[test]
fn a_ball_on_a_tether_or_an_arm_keeps_circling() {
    for_seeds(30, |rng| {
        let mut rig = Rig::weightless();
        let hz = any_rate(&mut rig, rng);
        let (length, turning, on_rope) =
            (rng.range(1.0..5.0), rng.range(0.5..10.0), rng.chance(0.5));
        let (post, at, speed) = (post(&mut rig), vec2(length, 0.0), length * turning);
        let ball = Body::dynamic(Shape::circle(0.2))
            .pose(at)
            .velocity(0.0, speed);
        let ball = rig.spawn(ball.spin(if on_rope { 0.0 } else { turning }));
        rig.join(if on_rope {
            Joint::rope(post, ball, Vec2::ZERO, at)
        } else {
            Joint::revolute(post, ball, Vec2::ZERO)
        });
        rig.run(10 * hz);
        let kept = rig.body(ball).velocity().length() / speed;
        require((0.97..1.01).contains(&kept), || {
            format!("{length} m, {turning} rad/s, rope {on_rope}, {hz} Hz: {kept}")
        })
    });
}

#[test]
fn a_pendulum_swings_as_high_after_a_minute() {
    for_seeds(24, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        let (length, swing, on_rope) = (
            rng.range(0.5..4.0),
            pick(rng, &[0.1, 0.7, PI / 2.0]),
            rng.chance(0.5),
        );
        let (post, at) = (
            post(&mut rig),
            Vec2::from_angle(swing).rotate(vec2(0.0, -length)),
        );
        let bob = rig.spawn(Body::dynamic(Shape::circle(0.2)).pose(at));
        rig.join(if on_rope {
            Joint::rope(post, bob, Vec2::ZERO, at)
        } else {
            Joint::revolute(post, bob, Vec2::ZERO)
        });
        rig.run(56 * hz);
        let mut peak = 0.0_f32;
        for _ in 0..4 * hz {
            rig.run(1);
            peak = peak.max((rig.at(bob).y + length) / (at.y + length));
        }
        require((0.97..1.02).contains(&peak), || {
            format!("{length} m from {swing}, rope {on_rope}, {hz} Hz: {peak}")
        })
    });
}

#[test]
fn a_chain_of_any_bodies_and_joints_never_gains_energy() {
    for_seeds(100, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        let (mut last, links) = (post(&mut rig), 1 + rng.below(6));
        let mut kinds = Vec::new();
        for index in 0..links {
            let (start, middle) = (vec2(index as f32, 0.0), vec2(index as f32 + 0.5, 0.0));
            let body = Body::dynamic(any_shape(rng, 0.45))
                .pose(middle)
                .density(pick(rng, &[1.0, 1.0, 10.0]));
            let body = rig.spawn(body.layers(Layers::NONE, Layers::NONE));
            kinds.push(rng.below(5));
            rig.join(match kinds[index as usize] {
                0 => Joint::rope(last, body, start - vec2(0.3, 0.0), middle),
                1 => Joint::weld(last, body, start),
                2 => Joint::revolute(last, body, start).limits(-1.0, 0.4),
                _ => Joint::revolute(last, body, start),
            });
            last = body;
        }
        let mass: f32 = rig.0.world().bodies().map(|body| body.mass()).sum();
        let (start, mut most) = (energy(&rig), 0.0_f32);
        for _ in 0..10 * hz {
            rig.run(1);
            most = most.max((energy(&rig) - start) / (mass * G * links as f32 / 2.0));
        }
        require(most < 0.03, || {
            format!("joints {kinds:?}, {hz} Hz: gained {most}")
        })
    });
}

#[test]
fn two_bodies_that_whirl_around_each_other_keep_their_momentum_and_energy() {
    let mut rig = Rig::weightless();
    let a = rig.spawn(ball().at(-1.0, 0.0).velocity(1.0, -8.0));
    let b = rig.spawn(ball().at(1.0, 0.0).velocity(1.0, 8.0));
    rig.join(Joint::rope(a, b, Vec2::NEG_X, Vec2::X));
    let start = energy(&rig);
    rig.run(600);
    assert_at(
        rig.body(a).velocity() + rig.body(b).velocity(),
        vec2(2.0, 0.0),
        0.01,
    );
    assert_near(energy(&rig), start, 0.02 * start);
}

#[test]
fn a_rope_that_is_jerked_taut_does_not_bounce() {
    let mut rig = Rig::new();
    let (post, weight) = (post(&mut rig), rig.spawn(ball().at(0.0, -0.5).spin(20.0)));
    rig.join(Joint::rope(post, weight, Vec2::ZERO, vec2(0.0, -0.5)).length(4.0));
    rig.run(55);
    for _ in 0..30 {
        rig.run(1);
        assert_near(rig.at(weight).y, -4.0, 0.02);
    }
}

#[test]
fn a_spring_loses_only_what_its_damping_takes() {
    for_seeds(40, |rng| {
        let mut rig = Rig::weightless();
        let hz = any_rate(&mut rig, rng);
        let (mass, frequency, decay) = (
            pick(rng, &[0.1, 1.0, 50.0]),
            rng.range(2.0..12.0),
            pick(rng, &[0.0, 0.0, 0.1]),
        );
        let stiffness = mass * frequency * frequency;
        let (post, body) = (
            post(&mut rig),
            rig.spawn(block().at(4.0, 0.0).density(mass)),
        );
        rig.join(
            Joint::spring(
                post,
                body,
                Vec2::ZERO,
                vec2(4.0, 0.0),
                stiffness,
                decay * mass,
            )
            .length(3.0),
        );
        rig.run(9 * hz);
        let mut mean = 0.0;
        for _ in 0..2 * hz {
            rig.run(1);
            mean +=
                (2.0 * energy(&rig) / stiffness + (rig.at(body).x - 3.0).powi(2)) / (2 * hz) as f32;
        }
        let share = mean / (-decay * 10.0).exp();
        require((0.97..1.02).contains(&share), || {
            format!("{mass} kg at {frequency} rad/s, {decay}, {hz} Hz: {share}")
        })
    });
}

#[test]
fn a_pendulum_with_a_spring_on_it_keeps_its_energy() {
    let mut rig = Rig::new();
    let (post, hook, at) = (post(&mut rig), vec2(0.0, 1.0), vec2(2.0, 0.0));
    let bob = rig.spawn(Body::dynamic(Shape::circle(0.2)).pose(at));
    rig.join(Joint::revolute(post, bob, Vec2::ZERO));
    rig.join(Joint::spring(post, bob, hook, at, 0.5, 0.0));
    rig.run(3600);
    let stretch = rig.at(bob).distance(hook) - at.distance(hook);
    let fall = rig.body(bob).mass() * G * 2.0;
    assert_near(
        energy(&rig) + 0.5 * stretch * stretch / 2.0,
        0.0,
        0.03 * fall,
    );
}

#[test]
fn a_net_of_very_stiff_springs_stays_in_place() {
    for stiffness in [1e2, 1e3, 1e4, 1e5, 1e6] {
        let mut rig = Rig::weightless();
        let place = |cell: u8| vec2((cell % 5).into(), (cell / 5).into());
        let node = |cell: u8| {
            Body::dynamic(Shape::circle(0.2))
                .pose(place(cell))
                .velocity(f32::from(cell % 3) - 1.0, 0.0)
        };
        let nodes: Vec<BodyId> = (0..25).map(|cell| rig.spawn(node(cell))).collect();
        for (a, b) in (0..25).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if place(a).distance(place(b)) < 1.5 {
                rig.join(Joint::spring(
                    nodes[a as usize],
                    nodes[b as usize],
                    place(a),
                    place(b),
                    stiffness,
                    0.0,
                ));
            }
        }
        let start = energy(&rig);
        for _ in 0..600 {
            rig.run(1);
            assert!(
                energy(&rig) < 1.2 * start,
                "{stiffness}: {}",
                energy(&rig) / start
            );
        }
    }
}

#[test]
fn a_hinge_holds_at_limits_that_are_uneven_or_a_full_turn_apart() {
    for (min, max) in [(-PI, PI), (0.0, 2.0 * PI), (-5.5, 0.5), (-0.3, 2.5)] {
        for speed in [-20.0, -3.0, 3.0, 20.0] {
            let mut rig = Rig::weightless();
            let (post, wheel) = (post(&mut rig), rig.spawn(block().angle(0.7)));
            let hinge = rig.join(
                Joint::revolute(post, wheel, Vec2::ZERO)
                    .limits(min, max)
                    .motor(speed, 20.0),
            );
            for (speed, limit) in [(speed, [min, max]), (-speed, [max, min])] {
                rig.world().set_motor(hinge, speed, 20.0).unwrap();
                rig.run(200);
                let limit = limit[usize::from(speed > 0.0) ^ usize::from(limit[0] > limit[1])];
                assert_near(rig.0.world().joint(hinge).unwrap().position(), limit, 0.02);
                assert_at(
                    Vec2::from_angle(rig.body(wheel).angle()),
                    Vec2::from_angle(limit + 0.7),
                    0.02,
                );
            }
        }
    }
}

#[test]
fn a_slow_swing_or_fall_on_a_base_that_rests_on_the_floor_is_not_taken_for_shaking() {
    let hinged = |degrees: f32| {
        let mut rig = Rig::new();
        rig.floor();
        let base = rig.spawn(Body::dynamic(Shape::rect(4.0, 0.2)).at(0.0, 0.1));
        let pivot = vec2(0.0, 1.5);
        let start = pivot + Vec2::from_angle(degrees.to_radians()).rotate(-Vec2::Y);
        let bob = rig.spawn(Body::dynamic(Shape::circle(0.2)).pose(start));
        rig.join(Joint::revolute(base, bob, pivot));
        rig.run(300);
        rig.body(bob).is_asleep()
    };
    assert!(!hinged(1.0));
    assert!(!hinged(179.9));
}
