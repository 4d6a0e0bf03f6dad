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
