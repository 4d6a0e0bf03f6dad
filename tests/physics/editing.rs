use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{CombineRule, Harness, Result};

use crate::rig::*;
use crate::support::*;

#[test]
fn a_body_changes_its_type_in_place_in_every_order() {
    let types = [BodyType::Dynamic, BodyType::Fixed, BodyType::Kinematic];
    for (first, second) in types.into_iter().flat_map(|a| types.map(|b| (a, b))) {
        let mut rig = Rig::new();
        rig.floor();
        let shelf = rig.spawn(Body::fixed(Shape::rect(3.0, 1.0)).at(0.0, 3.0));
        let (top, lamp) = (
            rig.spawn(block().at(0.0, 4.0)),
            rig.spawn(ball().at(5.0, 3.0)),
        );
        rig.join(Joint::rope(shelf, lamp, vec2(5.0, 4.0), vec2(5.0, 3.0)).length(1.0));
        rig.edit(shelf)
            .set_body_type(first)
            .set_body_type(BodyType::Fixed);
        rig.run(60);
        for body_type in [first, second] {
            rig.edit(shelf)
                .set_body_type(body_type)
                .set_velocity(Vec2::ZERO)
                .set_spin(0.0);
            let height = rig.at(shelf).y;
            rig.run(240);
            let right = if body_type == BodyType::Dynamic {
                0.5
            } else {
                height
            };
            assert_eq!(rig.body(shelf).body_type(), body_type);
            assert_near(rig.at(shelf).y, right, 0.02);
            assert!(rig.at(top).y < right + 1.02 && rig.at(lamp).y < right + 0.02);
        }
    }
}

#[test]
fn a_new_material_mass_or_layer_acts_at_once_on_a_resting_contact() {
    let mut rig = Rig::new();
    let (floor, block) = (rig.floor(), rig.spawn(block().at(0.0, 0.5)));
    rig.run(60);
    rig.edit(block)
        .set_mass(4.0)
        .set_friction(0.1)
        .set_damping(0.0, 1.0);
    rig.edit(floor).set_friction(0.1);
    rig.edit(block).apply_impulse(vec2(8.0, 0.0));
    rig.run(60);
    assert_near(rig.body(block).velocity().x, 2.0 - 0.1 * G, 0.02);
    assert_eq!(rig.edges(floor, block), [true]);
    assert_eq!(rig.body(block).colliders()[0].material().density, 4.0);
    rig.run(200);
    rig.edit(floor).set_layers(Layers::DEFAULT, Layers::NONE);
    rig.run(60);
    assert_near(rig.at(block).y, 0.5 - G / 2.0, 0.1);
    assert_eq!(rig.edges(floor, block), [true, false]);
}

#[test]
fn the_later_rule_combines_two_frictions() {
    use CombineRule::*;
    for (rules, friction) in [
        ([Average, Average], 0.4),
        ([Min, Average], 0.2),
        ([Min, Multiply], 0.12),
        ([Max, Multiply], 0.6),
    ] {
        let mut rig = Rig::new();
        rig.spawn(
            Body::fixed(Shape::rect(99.0, 1.0))
                .friction(0.2)
                .friction_rule(rules[0]),
        );
        let block = rig.spawn(
            block()
                .at(0.0, 1.0)
                .velocity(8.0, 0.0)
                .friction(0.6)
                .friction_rule(rules[1]),
        );
        rig.run(60);
        assert_near(rig.body(block).velocity().x, 8.0 - friction * G, 0.05);
    }
}

#[test]
fn a_conveyor_carries_things_clockwise_however_slowly_and_wakes_them_when_it_starts() {
    for (speed, side, belt_first) in [(2.0, 1.0, true), (2.0, -1.0, false), (-0.03, 1.0, false)] {
        let mut rig = Rig::new();
        let mut bodies = [
            Body::fixed(Shape::rect(99.0, 1.0)),
            block().at(0.0, side).gravity_scale(side),
        ];
        bodies.rotate_left(usize::from(!belt_first));
        let mut ids = bodies.map(|body| rig.spawn(body));
        ids.rotate_left(usize::from(!belt_first));
        rig.run(60);
        rig.edit(ids[0])
            .edit_colliders(|_, collider| collider.surface_speed(speed));
        rig.run(300);
        assert_near(
            rig.body(ids[1]).velocity().x,
            speed * side,
            0.01 * speed.abs(),
        );
    }
}

#[test]
fn sleep_can_be_switched_off_for_a_body_or_the_world() {
    let mut rig = Rig::new();
    rig.floor();
    let bodies =
        [true, false].map(|can| rig.spawn(block().at(f32::from(can) * 3.0, 0.5).can_sleep(can)));
    let asleep = |rig: &mut Rig| {
        rig.run(60);
        bodies.map(|body| rig.body(body).is_asleep())
    };
    assert_eq!(asleep(&mut rig), [true, false]);
    rig.edit(bodies[1]).set_can_sleep(true);
    assert_eq!(asleep(&mut rig), [true, true]);
    rig.world().set_can_sleep(false);
    assert_eq!(asleep(&mut rig), [false, false]);
    rig.world().set_can_sleep(true);
    assert_eq!(asleep(&mut rig), [true, true]);
}

#[test]
fn a_car_that_is_teleported_as_one_drives_on_calmly() {
    let mut rig = Rig::weightless();
    let chassis = rig.spawn(Body::dynamic(Shape::rect(3.0, 0.5)).velocity(2.0, 0.0));
    let wheels = [-1.0, 1.0].map(|x| rig.spawn(ball().at(x, -1.0).velocity(2.0, 0.0)));
    for wheel in wheels {
        rig.join(Joint::revolute(chassis, wheel, rig.at(wheel)));
    }
    rig.run(10);
    rig.edit(chassis)
        .teleport_assembly(Pose::new(vec2(50.0, 0.0), std::f32::consts::FRAC_PI_2));
    rig.run(60);
    assert_at(rig.at(chassis), vec2(50.0, 2.0), 0.01);
    assert_at(rig.at(wheels[1]), vec2(51.0, 3.0), 0.01);
}

#[test]
fn a_lost_hinged_body_that_is_brought_back_can_be_pushed_at_once() {
    let mut rig = Rig::new();
    rig.world().set_fall_limit(3.0).unwrap();
    let [a, b] = [0.0, 2.0].map(|x| rig.spawn(block().at(x, 0.0)));
    rig.join(Joint::revolute(a, b, Vec2::X));
    rig.run(120);
    assert!(rig.body(a).is_lost() && rig.body(b).is_lost());
    rig.edit(a)
        .teleport_assembly(Vec2::ZERO)
        .apply_impulse(vec2(4.0, 0.0));
    rig.run(10);
    assert_near(rig.body(b).velocity().x, 2.0, 0.01);
}

#[test]
fn a_body_that_drifts_out_of_range_is_lost() {
    let mut rig = Rig::weightless();
    let drifter = rig.spawn(ball().at(999_990.0, 0.0).velocity(600.0, 0.0));
    rig.run(5);
    assert!(rig.0.game().lost == [drifter] && rig.at(drifter).x <= 1e6);
}

#[test]
fn an_explosion_kicks_outwards_and_fades_with_distance() {
    let mut rig = Rig::weightless();
    post(&mut rig);
    let bodies =
        [vec2(1.5, 0.0), vec2(0.0, -3.5), vec2(9.0, 0.0)].map(|at| rig.spawn(block().pose(at)));
    rig.world()
        .explode(Vec2::ZERO, 4.0, 8.0, Filter::SOLID)
        .unwrap();
    for (body, right) in bodies
        .into_iter()
        .zip([vec2(6.0, 0.0), vec2(0.0, -2.0), Vec2::ZERO])
    {
        assert_at(rig.body(body).velocity(), right, 1e-4);
    }
    assert!(
        rig.world()
            .explode(Vec2::ZERO, -1.0, 8.0, Filter::SOLID)
            .is_err()
    );
}

#[test]
fn shifting_the_origin_disturbs_neither_the_bodies_nor_the_picture() -> Result<()> {
    for follows in [false, true] {
        let mut world = World::new();
        world.spawn(Body::fixed(Shape::rect(99.0, 1.0)).at(0.0, -0.5))?;
        let resting = world.spawn(block().at(-5.0, 0.5).can_sleep(false))?;
        let rolling = world.spawn(ball().at(0.0, 0.5).velocity(2.0, 0.0).spin(-4.0))?;
        let camera = Camera::new(Vec2::ZERO, 10.0);
        world.set_camera(if follows {
            camera.follow(rolling)
        } else {
            camera
        })?;
        let simulation = Simulation::from_fn(world, |tick| match tick.number % 20 {
            0 => tick.world.shift_origin(vec2(30.0, -7.0)),
            _ => Ok(()),
        });
        let mut harness = Harness::new(
            simulation,
            RunOptions::new().control(Control::Fps(Some(144.0))),
        )?;
        harness.run(Duration::from_millis(200), |_| {})?;
        harness.run(Duration::from_secs(2), |frame| {
            let travel = 2.0 * frame.time().as_secs_f32();
            let camera = if follows {
                vec2(travel, 0.5)
            } else {
                Vec2::ZERO
            };
            for (body, x) in [(resting, -5.0), (rolling, travel)] {
                let seen = frame
                    .viewport(100, 100)
                    .to_screen(frame.body(body).unwrap().pose.position);
                assert_at(
                    seen,
                    (vec2(x, 0.5) - camera) * vec2(10.0, -10.0) + 50.0,
                    0.2,
                );
            }
        })?;
        assert_eq!(harness.simulation().world().origin(), [180.0, -42.0]);
    }
    Ok(())
}

#[test]
fn a_far_world_gets_a_warning_and_moves_rightly_once_it_is_shifted() {
    let mut rig = Rig::weightless();
    let far = rig.spawn(ball().name("probe").at(100_000.0, 0.0).velocity(0.5, 0.0));
    assert!(rig.0.world().warnings()[0].contains("\"probe\""));
    rig.world().shift_origin(vec2(100_000.0, 0.0)).unwrap();
    rig.run(120);
    assert_at(rig.at(far), Vec2::X, 1e-3);
    assert!(rig.0.world().warnings().is_empty());
}

#[test]
fn a_blast_gives_each_body_an_impulse_for_the_width_that_faces_it() {
    let mut rig = Rig::weightless();
    let bodies = [
        (Shape::rect(0.6, 1.8), vec2(1.3, 0.0), 1.8),
        (Shape::rect(0.6, 1.8), vec2(0.0, 1.9), 0.6),
        (Shape::circle(0.05), vec2(-1.05, 0.0), 0.1),
    ];
    let bodies = bodies.map(|(shape, at, width)| (rig.spawn(Body::dynamic(shape).pose(at)), width));
    rig.world()
        .blast(Vec2::ZERO, 4.0, 8.0, Filter::SOLID)
        .unwrap();
    for (id, width) in bodies {
        let body = rig.body(id);
        let outward = body.position().normalize();
        assert_at(body.velocity() * body.mass(), outward * 6.0 * width, 0.001);
    }
    assert!(
        rig.world()
            .blast(Vec2::ZERO, 4.0, f32::NAN, Filter::SOLID)
            .is_err()
    );
}

#[test]
fn each_player_drags_a_body_of_their_own() {
    let mut rig = Rig::weightless();
    let players = [tickframe::Player::ONE, tickframe::Player::TWO];
    let starts = [vec2(-2.0, 0.0), vec2(2.0, 0.0)];
    let balls = starts.map(|at| rig.spawn(ball().pose(at)));
    for index in 0..2 {
        let world = rig.world();
        world
            .grab_for(players[index], balls[index], starts[index])
            .unwrap();
        world.drag_for(players[index], 2.0 * starts[index]).unwrap();
    }
    rig.run(60);
    assert_at(rig.at(balls[0]), vec2(-4.0, 0.0), 0.01);
    assert_at(rig.at(balls[1]), vec2(4.0, 0.0), 0.01);
    rig.world().remove(balls[1]).unwrap();
    assert_eq!(
        players.map(|it| rig.world().grabbed_of(it)),
        [Some(balls[0]), None]
    );
}
