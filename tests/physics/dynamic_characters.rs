//! A character that is a dynamic body.

use tickframe::Fluid;
use tickframe::prelude::*;

use crate::fluids::pool;
use crate::rig::*;
use crate::support::*;

/// Its feet are 0.9 m below its position.
fn hero() -> Body {
    Body::dynamic(Shape::capsule(1.0, 0.4)).lock_rotation(true)
}

fn walk(rig: &mut Rig, id: BodyId, speed: f32, ticks: u32) {
    for _ in 0..ticks {
        rig.edit(id).walk(Character::new(), vec2(speed, 0.0));
        rig.run(1);
    }
}

fn is_grounded(rig: &Rig, id: BodyId) -> bool {
    rig.body(id).stride().ground.is_some()
}

fn standing() -> (Rig, BodyId) {
    let mut rig = Rig::new();
    rig.floor();
    let id = rig.spawn(hero().at(0.0, 0.9));
    walk(&mut rig, id, 0.0, 10);
    (rig, id)
}

/// Returns the most that it rose.
fn jump(rig: &mut Rig, id: BodyId, velocity: Vec2) -> f32 {
    let start = rig.at(id).y;
    rig.edit(id).walk(Character::new(), velocity);
    rig.run(1);
    (0..90).fold(0.0, |most, _| {
        walk(rig, id, velocity.x, 1);
        f32::max(most, rig.at(id).y - start)
    })
}

#[test]
fn it_stands_still_on_any_slope_within_its_limit_and_walks_it_either_way() {
    for_seeds(30, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        let (angle, speed) = (rng.range(-0.85..0.85), pick(rng, &[-5.0, -0.05, 2.0, 5.0]));
        rig.spawn(
            Body::fixed(Shape::rect(100.0, 0.2))
                .angle(angle)
                .friction(0.0),
        );
        let shape = pick(rng, &[Shape::capsule(1.0, 0.4), Shape::rect(0.8, 1.8)]);
        let id = rig.spawn(Body::dynamic(shape).lock_rotation(true).at(0.0, 1.6));
        walk(&mut rig, id, 0.0, hz);
        let start = rig.at(id);
        walk(&mut rig, id, 0.0, hz);
        let slid = rig.at(id).distance(start);
        require(
            slid < 0.002 && is_grounded(&rig, id) && rig.body(id).is_asleep(),
            || format!("slid {slid} at {angle}"),
        )?;
        for tick in 0..hz {
            walk(&mut rig, id, speed, 1);
            require(is_grounded(&rig, id), || {
                format!("left {angle} in tick {tick}")
            })?;
        }
        let found = rig.body(id).stride().velocity.x;
        require((found - speed).abs() < 0.02, || {
            format!("{found} for {speed} at {angle}")
        })
    });
}

#[test]
fn it_keeps_to_the_ground_over_a_crest_but_flies_off_a_ledge() {
    let mut rig = Rig::new();
    let hill = [
        (-12.0, -9.0),
        (9.0, -9.0),
        (9.0, -3.0),
        (5.0, -3.0),
        (0.0, 0.0),
        (-12.0, -6.0),
    ];
    rig.spawn(Body::fixed(Shape::polygon(hill.map(Vec2::from))));
    let id = rig.spawn(hero().at(-8.0, -3.0));
    walk(&mut rig, id, 0.0, 30);
    for _ in 0..300 {
        walk(&mut rig, id, 5.0, 1);
        assert!(is_grounded(&rig, id), "at {}", rig.at(id));
        if rig.at(id).x > 8.8 {
            break;
        }
    }
    walk(&mut rig, id, 5.0, 20);
    assert!(!is_grounded(&rig, id));
    assert_at(rig.body(id).velocity(), vec2(5.0, -G * 0.3), 0.4);
}

#[test]
fn it_cannot_climb_a_slope_beyond_its_limit() {
    let (mut rig, id) = standing();
    rig.spawn(Body::fixed(Shape::rect(30.0, 0.2)).at(2.0, 0.0).angle(1.0));
    walk(&mut rig, id, 3.0, 120);
    for _ in 0..120 {
        walk(&mut rig, id, 3.0, 1);
        assert!(rig.at(id).y < 1.1, "{}", rig.at(id));
    }
}

#[test]
fn it_jumps_as_high_beside_a_wall_as_in_the_open_and_not_from_the_air() {
    for speed in [0.0, 4.0] {
        let (mut rig, id) = standing();
        let wall = rig.spawn(
            Body::fixed(Shape::rect(1.0, 20.0))
                .at(0.9, 0.0)
                .friction(5.0),
        );
        walk(&mut rig, id, 4.0, 20);
        assert_eq!(rig.body(id).stride().obstacle.unwrap().body, wall);
        assert_near(jump(&mut rig, id, vec2(speed, 6.0)), 18.0 / G, 0.03);
        assert!(is_grounded(&rig, id));
        rig.edit(id).teleport(vec2(-3.0, 5.0));
        assert_eq!(jump(&mut rig, id, vec2(0.0, 6.0)), 0.0);
    }
}

#[test]
fn it_rides_a_platform_and_a_raft() {
    let deck = Shape::rect(8.0, 0.5);
    let platform = Body::kinematic(deck.clone()).velocity(2.0, -1.0);
    let river = pool(Fluid::new(5.0).flow(vec2(2.0, 0.0)));
    for (vessel, water) in [
        (platform, None),
        (Body::dynamic(deck).density(2.0), Some(river)),
    ] {
        let mut rig = Rig::new();
        if let Some(water) = water {
            rig.spawn(water);
        }
        let (vessel, id) = (rig.spawn(vessel), rig.spawn(hero().at(0.0, 1.15)));
        walk(&mut rig, id, 0.0, 240);
        let place = rig.at(id) - rig.at(vessel);
        walk(&mut rig, id, 0.0, 120);
        assert_at(rig.at(id) - rig.at(vessel), place, 0.01);
        assert_near(rig.body(id).velocity().x, 2.0, 0.01);
        let stride = rig.body(id).stride();
        assert_eq!(stride.ground.unwrap().body, vessel);
        assert_at(stride.velocity, Vec2::ZERO, 0.01);
    }
}

#[test]
fn it_jumps_up_through_a_one_way_platform_and_drops_through_it() {
    let (mut rig, id) = standing();
    rig.spawn(
        Body::fixed(Shape::rect(4.0, 0.2))
            .at(0.0, 1.9)
            .one_way(true),
    );
    jump(&mut rig, id, vec2(0.0, 7.0));
    walk(&mut rig, id, 0.0, 60);
    assert_near(rig.at(id).y, 2.9, 0.01);
    for _ in 0..10 {
        rig.edit(id)
            .walk(Character::new().drop_through(true), Vec2::ZERO);
        rig.run(1);
    }
    walk(&mut rig, id, 0.0, 60);
    assert_near(rig.at(id).y, 0.9, 0.01);
}

#[test]
fn it_pushes_a_crate_unless_friction_outdoes_its_acceleration() {
    // It weighs 1.3 kg, so it pushes with 39 N: the friction of 8 kg.
    for (mass, moves) in [(5.0, true), (11.0, false)] {
        let (mut rig, id) = standing();
        let load = rig.spawn(
            Body::dynamic(Shape::rect(2.0, 1.0))
                .density(mass / 2.0)
                .at(1.4, 0.5),
        );
        walk(&mut rig, id, 1.0, 180);
        assert_eq!(rig.at(load).x > 1.5, moves, "{}", rig.at(load));
    }
}

#[test]
fn a_fast_winch_does_not_pull_it_through_a_thin_ceiling() {
    let (mut rig, id) = standing();
    rig.spawn(Body::fixed(Shape::rect(9.0, 0.1)).at(0.0, 5.05));
    let hook = rig.spawn(Body::fixed(Shape::circle(0.1)).at(0.0, 12.9));
    let rope = rig.join(Joint::rope(hook, id, vec2(0.0, 12.9), rig.at(id)));
    for tick in 1..=120 {
        let length = (12.0 - 12.0 * DT * tick as f32).max(0.0);
        rig.world().set_length(rope, length).unwrap();
        walk(&mut rig, id, 0.0, 1);
    }
    assert_near(rig.at(id).y, 4.1, 0.05);
}

#[test]
fn it_is_thrown_as_any_body_is() {
    let (mut rig, id) = standing();
    let mass = rig.body(id).mass();
    rig.edit(id).apply_impulse(vec2(8.0, 6.0) * mass);
    walk(&mut rig, id, 0.0, 60);
    assert_at(rig.body(id).velocity(), vec2(8.0, 6.0 - G), 0.01);
}

#[test]
fn it_swings_on_a_rope_and_a_winch_or_water_lifts_it_off_the_ground() {
    let mut rig = Rig::new();
    let (hook, id) = (post(&mut rig), rig.spawn(hero().at(-3.0, -4.0)));
    rig.join(Joint::rope(hook, id, Vec2::ZERO, rig.at(id)));
    let start = energy(&rig);
    walk(&mut rig, id, 0.0, 300);
    assert_near(energy(&rig), start, 0.2);

    let (mut rig, id) = standing();
    let hook = rig.spawn(Body::fixed(Shape::circle(0.1)).at(0.0, 5.9));
    let rope = rig.join(Joint::rope(hook, id, vec2(0.0, 5.9), rig.at(id)));
    for tick in 1..=60 {
        rig.world()
            .set_length(rope, 5.0 - 0.2 * DT * tick as f32)
            .unwrap();
        walk(&mut rig, id, 0.0, 1);
    }
    assert_near(rig.at(id).y, 1.1, 0.01);
    assert!(!is_grounded(&rig, id));

    let (mut rig, id) = standing();
    rig.spawn(pool(Fluid::new(2.0)).at(0.0, -47.0));
    walk(&mut rig, id, 0.0, 600);
    assert_near(rig.at(id).y, 3.0, 0.01);
}
