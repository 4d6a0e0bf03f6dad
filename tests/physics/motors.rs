use tickframe::prelude::*;

use crate::rig::*;
use crate::support::*;

#[test]
fn a_motor_turns_any_body_at_its_speed() {
    for_seeds(150, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        let (radius, speed) = (pick(rng, &[0.05, 0.3, 2.0]), pick(rng, &[0.05, -1.0, 6.0]));
        let (arm, density) = (
            radius * pick(rng, &[0.0, 1.0, 5.0]),
            pick(rng, &[0.1, 1.0, 1000.0]),
        );
        let post = post(&mut rig);
        let body = rig.spawn(
            Body::dynamic(any_shape(rng, radius))
                .at(arm, 0.0)
                .density(density),
        );
        let hinge = rig.join(Joint::revolute(post, body, Vec2::ZERO).motor(speed, 1e8));
        rig.run(hz);
        let start = rig.0.world().joint(hinge).unwrap().position();
        rig.run(3 * hz);
        let mean = (rig.0.world().joint(hinge).unwrap().position() - start) / 3.0;
        let now = rig.body(body).spin();
        require(
            [mean, now]
                .iter()
                .all(|found| (found - speed).abs() < 0.005 + 0.01 * speed.abs()),
            || format!("{radius} m on an arm of {arm}, {hz} Hz: {mean} and {now} for {speed}"),
        )
    });
}

#[test]
fn a_motor_goes_to_its_target_holds_it_under_load_and_sleeps() {
    for (target, on_rail) in [(1.0, false), (-9.0, false), (2.5, true), (-0.4, true)] {
        let mut rig = Rig::new();
        let (post, arm) = (
            post(&mut rig),
            rig.spawn(Body::dynamic(Shape::rect(2.0, 0.2)).at(1.0, 0.0)),
        );
        let joint = match on_rail {
            true => Joint::prismatic(post, arm, Vec2::ZERO, Vec2::Y),
            false => Joint::revolute(post, arm, Vec2::ZERO),
        };
        let joint = rig.join(joint.motor_to(target, 4.0, 30.0));
        for _ in 0..300 {
            rig.run(1);
            let now = rig.0.world().joint(joint).unwrap();
            assert!(
                now.speed().abs() < 4.1 && now.position() / target < 1.02,
                "{now:?}"
            );
        }
        assert_near(
            rig.0.world().joint(joint).unwrap().position(),
            target,
            0.001,
        );
        assert!(rig.body(arm).is_asleep());
        rig.world().set_motor_to(joint, 0.0, 4.0, 30.0).unwrap();
        rig.run(300);
        assert_at(rig.at(arm), Vec2::X, 0.002);
    }
}

#[test]
fn a_car_of_any_masses_sags_by_hookes_law_and_reaches_the_speed_of_its_wheels() {
    for_seeds(40, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        rig.spawn(
            Body::fixed(Shape::rect(400.0, 1.0))
                .at(150.0, -0.5)
                .friction(1.0),
        );
        let (mass, ratio, sag) = (
            pick(rng, &[2.0, 100.0, 1500.0]),
            pick(rng, &[1.0, 10.0, 50.0, 300.0]),
            rng.range(0.05..0.2),
        );
        let chassis = rig.spawn(Body::dynamic(Shape::rect(3.0, 0.5)).at(0.0, 1.0));
        rig.edit(chassis).set_mass(mass);
        let stiffness = mass * G / 2.0 / sag;
        let axles = [-1.2, 1.2].map(|x| {
            let wheel = rig.spawn(Body::dynamic(Shape::circle(0.4)).at(x, 0.4).friction(1.0));
            rig.edit(wheel).set_mass(mass / ratio);
            let damping = (stiffness * mass / 2.0).sqrt();
            rig.join(
                Joint::wheel(chassis, wheel, vec2(x, 0.4), Vec2::Y, stiffness, damping)
                    .limits(-0.3, 0.35),
            )
        });
        rig.run(4 * hz);
        let (found, slept) = (
            rig.0.world().joint(axles[0]).unwrap().position() / sag,
            rig.body(chassis).is_asleep(),
        );
        let borne = rig.0.world().joint(axles[0]).unwrap().force().y / (-mass * G / 2.0);
        for axle in axles {
            rig.world()
                .set_motor(axle, -20.0, mass * (1.0 + 2.0 / ratio) * 0.6)
                .unwrap();
        }
        rig.run(8 * hz);
        let speed = rig.body(chassis).velocity().x / 8.0;
        require(
            [found, borne, speed]
                .iter()
                .all(|share| (share - 1.0).abs() < 0.02)
                && slept,
            || {
                format!(
                    "{mass} kg, {ratio} to 1, {hz} Hz: sag {found}, load {borne}, speed {speed}, slept {slept}"
                )
            },
        )
    });
}

#[test]
fn a_strong_motor_stops_at_its_limit_and_sleeps_there() {
    for_seeds(30, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        let (limit, speed) = (rng.range(0.2..1.5), pick(rng, &[-20.0, -2.0, 5.0, 20.0]));
        let post = post(&mut rig);
        let arm = rig.spawn(Body::dynamic(Shape::rect(1.5, 0.2)).at(0.75, 0.0));
        let hinge = Joint::revolute(post, arm, Vec2::ZERO).limits(-limit, limit);
        rig.join(hinge.motor(speed, 10_000.0));
        let mut farthest = 0.0_f32;
        for _ in 0..3 * hz {
            rig.run(1);
            farthest = farthest.max(rig.body(arm).angle().abs());
        }
        let (end, is_asleep) = (rig.body(arm).angle().abs(), rig.body(arm).is_asleep());
        require(
            farthest < limit + 0.005 && end > limit - 0.005 && is_asleep,
            || {
                format!(
                    "{speed} rad/s to {limit}, {hz} Hz: {farthest}, then {end}, asleep {is_asleep}"
                )
            },
        )
    });
}

#[test]
fn a_motor_on_a_long_arm_keeps_its_speed_while_it_carries_something() {
    let mut rig = Rig::new();
    let post = post(&mut rig);
    let tray = rig.spawn(
        Body::dynamic(Shape::rect(1.0, 0.2))
            .at(4.0, 0.0)
            .friction(1.0),
    );
    rig.spawn(
        Body::dynamic(Shape::rect(0.2, 0.2))
            .at(4.0, 0.2)
            .friction(1.0),
    );
    rig.join(Joint::revolute(post, tray, Vec2::ZERO).motor(0.1, 1e6));
    rig.run(120);
    assert_near(rig.body(tray).angle(), 0.2, 0.02);
}
