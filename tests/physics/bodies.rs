//! Spawning, changing and removing bodies, and the values that are refused.

use crate::rig::*;
use tickframe::prelude::*;
use tickframe::{BodyMut, Error, Rng};

#[test]
fn a_force_and_a_torque_last_one_tick() {
    let mut rig = Rig::weightless();
    let block = rig.spawn(block().density(2.0));
    rig.edit(block)
        .apply_force(vec2(120.0, 0.0))
        .apply_torque(20.0);
    rig.run(10);
    assert_at(
        rig.body(block).velocity(),
        vec2(120.0 / 2.0 * DT, 0.0),
        1e-4,
    );
    assert_near(rig.body(block).spin(), 20.0 / (2.0 / 6.0) * DT, 1e-4);
}

#[test]
fn an_impulse_off_centre_moves_and_turns_a_body_that_was_just_spawned() {
    let mut rig = Rig::weightless();
    let block = rig.spawn(block().at(5.0, 0.0));
    rig.edit(block).apply_impulse_at(Vec2::Y, vec2(5.5, 0.0));
    assert_at(rig.body(block).velocity(), Vec2::Y, 1e-5);
    assert_near(rig.body(block).spin(), 0.5 * 6.0, 1e-4);
}

#[test]
fn a_paused_tick_moves_nothing_and_leaves_no_trace() {
    let outcome = |pauses: bool| {
        let mut rig = Rig::new();
        rig.floor();
        let block = rig.spawn(block().at(0.0, 2.0).angle(0.4));
        for _ in 0..100 {
            rig.run(1);
            if pauses {
                let before = rig.at(block);
                rig.paused_tick();
                assert_eq!(rig.at(block), before);
            }
        }
        (rig.world().state_hash(), rig.contacts().len())
    };
    assert_eq!(outcome(true), outcome(false));
}

#[test]
fn a_change_of_gravity_or_of_its_scale_wakes_a_sleeper() {
    let changes: [fn(&mut Rig, BodyId); 2] = [
        |rig, _| rig.world().set_gravity(vec2(0.0, G)).unwrap(),
        |rig, block| {
            rig.edit(block).set_gravity_scale(-1.0);
        },
    ];
    for change in changes {
        let mut rig = Rig::new();
        rig.floor();
        let block = rig.spawn(block().at(0.0, 0.5));
        rig.run(60);
        assert!(rig.body(block).is_asleep());
        change(&mut rig, block);
        rig.run(60);
        assert_near(rig.at(block).y, 0.5 + G / 2.0, 0.05);
    }
}

#[test]
fn a_sleeper_falls_when_its_floor_is_removed_or_teleported() {
    for removed in [true, false] {
        let mut rig = Rig::new();
        let floor = rig.floor();
        let block = rig.spawn(block().at(0.0, 0.5));
        rig.run(60);
        if removed {
            rig.world().remove(floor).unwrap();
        } else {
            rig.edit(floor).teleport(vec2(0.0, -50.0));
        }
        rig.run(60);
        assert_near(rig.at(block).y, 0.5 - G / 2.0, 0.1);
    }
}

#[test]
fn an_old_id_never_reaches_the_next_tenant_of_its_slot() {
    let mut world = World::new();
    let old = world.spawn(ball()).unwrap();
    world.remove(old).unwrap();
    let new = world.spawn(ball()).unwrap();
    assert!(world.contains(new) && !world.contains(old));
    assert!(matches!(world.body(old), Err(Error::StaleBody { id, .. }) if id == old));
    assert!(world.body_mut(old).is_err());
    assert!(world.remove(old).is_err());
    assert!(world.grab(old, Vec2::ZERO).is_err());
    assert!(world.join(Joint::weld(old, new, Vec2::ZERO)).is_err());
    assert!(world.set_camera(Camera::default().follow(old)).is_err());
}

#[test]
fn an_id_works_in_a_clone_and_not_in_another_world() {
    let (mut ours, mut theirs) = (World::new(), World::new());
    let id = ours.spawn(ball()).unwrap();
    theirs.spawn(ball()).unwrap();
    assert!(ours.clone().contains(id));
    assert!(matches!(theirs.body(id), Err(Error::StaleBody { .. })));
}

#[test]
fn bodies_are_listed_and_found_in_order_of_creation_however_slots_are_reused() {
    let (mut world, mut rng) = (World::new(), Rng::new(1));
    let mut model: Vec<(BodyId, String)> = Vec::new();
    for _ in 0..2000 {
        if !model.is_empty() && rng.chance(0.48) {
            let (id, _) = model.remove(rng.below(model.len() as u32) as usize);
            world.remove(id).unwrap();
        } else {
            let name = rng.below(8).to_string();
            model.push((world.spawn(ball().name(&name)).unwrap(), name));
        }
        assert!(world.bodies().map(|b| b.id()).eq(model.iter().map(|m| m.0)));
        assert_eq!(world.body_count(), model.len());
        let oldest = model.iter().find(|(_, name)| name == "3");
        assert_eq!(world.find("3"), oldest.map(|(id, _)| *id));
    }
}

#[test]
fn a_bad_definition_is_refused_by_name_and_adds_nothing() {
    let line = [0.0, 1.0, 2.0].map(|x| vec2(x, x));
    let bow_tie = [Vec2::ZERO, Vec2::ONE, Vec2::X, Vec2::Y];
    let mut world = World::new();
    for (body, word) in [
        (Body::dynamic(Shape::circle(0.0)), "radius"),
        (Body::dynamic(Shape::rect(-1.0, 1.0)), "width"),
        (Body::dynamic(Shape::polygon([])), "point count"),
        (Body::dynamic(Shape::polygon([Vec2::ONE; 3])), "degenerate"),
        (Body::dynamic(Shape::polygon(line)), "degenerate"),
        (Body::dynamic(Shape::polygon(bow_tie)), "crosses itself"),
        (Body::fixed(Shape::chain([Vec2::ONE; 2])), "degenerate"),
        (ball().density(0.0), "density"),
        (ball().at(f32::NAN, 0.0), "position"),
        (ball().spin(f32::INFINITY), "spin"),
    ] {
        let message = world.spawn(body).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
    assert_eq!(world.body_count(), 0);
    assert!(world.set_gravity(Vec2::NAN).is_err());
    assert!(world.set_tick_hz(0.0).is_err());
    assert!(world.set_fall_limit(-1.0).is_err());
    assert!(world.drag_to(Vec2::NAN).is_err());
}

#[test]
fn a_bad_value_in_a_setter_is_ignored_and_fails_the_tick_by_name() {
    type Setter = fn(&mut BodyMut<'_>);
    let setters: [(Setter, &str); 10] = [
        (|body| _ = body.teleport(Vec2::NAN), "position"),
        (|body| _ = body.set_velocity(Vec2::INFINITY), "velocity"),
        (|body| _ = body.set_spin(f32::NAN), "spin"),
        (|body| _ = body.apply_force(Vec2::NAN), "force"),
        (|body| _ = body.apply_torque(f32::NAN), "torque"),
        (
            |body| _ = body.apply_impulse_at(Vec2::X, Vec2::NAN),
            "point",
        ),
        (|body| _ = body.set_gravity_scale(f32::NAN), "gravity_scale"),
        (
            |body| _ = body.set_colliders([Shape::circle(-1.0)]),
            "radius",
        ),
        (|body| _ = body.move_to(Vec2::X), "kinematic"),
        (|body| _ = body.walk(Character::new(), Vec2::X), "kinematic"),
    ];
    for (setter, word) in setters {
        let mut rig = Rig::new();
        let ball = rig.spawn(ball().name("hero"));
        let before = rig.world().state_hash();
        setter(&mut rig.edit(ball));
        assert_eq!(rig.world().state_hash(), before);
        let message = rig.0.step(&[]).unwrap_err().to_string();
        assert!(
            message.contains("hero") && message.contains(word),
            "{message}"
        );
    }
}

#[test]
fn a_body_that_stops_being_finite_fails_the_tick_by_name() {
    let mut rig = Rig::new();
    let ball = rig.spawn(ball().name("rocket").density(0.01));
    rig.edit(ball).apply_impulse(vec2(f32::MAX, 0.0));
    let message = rig.0.step(&[]).unwrap_err().to_string();
    assert!(
        message.contains("rocket") && message.contains("finite"),
        "{message}"
    );
    assert!(rig.at(ball).is_finite());
}

#[test]
fn new_colliders_change_the_mass_at_once_and_the_resting_height() {
    let mut rig = Rig::new();
    rig.floor();
    let block = rig.spawn(block().at(0.0, 0.5));
    rig.run(60);
    rig.edit(block).set_colliders([Shape::rect(2.0, 0.2)]);
    assert_near(rig.body(block).mass(), 0.4, 1e-5);
    rig.run(60);
    assert_near(rig.at(block).y, 0.1, 0.01);
}

#[test]
fn colliders_meet_only_if_each_is_on_a_layer_that_the_other_meets() {
    let ghosts = Layers::from_bits(0b10);
    let mut rig = Rig::new();
    rig.spawn(Body::fixed(Shape::rect(20.0, 1.0)).layers(Layers::DEFAULT, !ghosts));
    let solid = rig.spawn(ball().at(0.0, 1.0));
    let ghost = rig.spawn(ball().at(3.0, 1.0).layers(ghosts, Layers::ALL));
    let aloof = rig.spawn(ball().at(6.0, 1.0).layers(Layers::DEFAULT, ghosts));
    rig.run(60);
    assert_near(rig.at(solid).y, 1.0, 0.01);
    assert!(rig.at(ghost).y < -3.0 && rig.at(aloof).y < -3.0);
}

#[test]
fn a_kinematic_body_reaches_its_target_exactly_carries_a_box_and_then_sleeps() {
    let mut rig = Rig::new();
    let tray = rig.spawn(Body::kinematic(Shape::rect(6.0, 1.0)));
    let block = rig.spawn(block().at(0.0, 1.0));
    for tick in 1..=120 {
        let target = vec2(tick as f32 * DT, 0.0);
        rig.edit(tray).move_to(target);
        rig.run(1);
        assert_eq!(rig.at(tray), target);
    }
    assert_near(rig.at(block).x, 2.0, 0.15);
    rig.run(90);
    assert_near(rig.at(tray).x, 2.0, 1e-5);
    assert!(rig.body(tray).is_asleep() && rig.body(block).is_asleep());

    rig.edit(tray).set_velocity(Vec2::Y);
    rig.run(60);
    assert_at(rig.at(tray), vec2(2.0, 1.0), 1e-3);
    assert_near(rig.at(block).y, 2.0, 0.02);
}

#[test]
fn a_body_that_falls_past_the_limit_is_frozen_and_reported_once() {
    let mut rig = Rig::new();
    rig.world().set_fall_limit(10.0).unwrap();
    rig.spawn(Body::fixed(Shape::rect(1.0, 2.0)).at(50.0, -19.0));
    let faller = rig.spawn(ball());
    let flier = rig.spawn(ball().at(5.0, 0.0).gravity_scale(0.0).velocity(0.0, -20.0));
    rig.run(300);
    assert_eq!(rig.0.game().lost, [faller]);
    assert!(rig.body(faller).is_lost() && rig.body(faller).is_asleep());
    assert_near(rig.at(faller).y, -30.2, 0.25);
    assert!(!rig.body(flier).is_lost());

    rig.edit(faller).teleport(Vec2::ZERO);
    rig.run(60);
    assert!(!rig.body(faller).is_lost());
    assert_near(rig.at(faller).y, -G / 2.0, 0.05);
}

#[test]
fn jointed_bodies_can_be_lost_found_and_removed_one_at_a_time() {
    let mut rig = Rig::new();
    rig.world().set_fall_limit(10.0).unwrap();
    let [a, b] = [0.0, 2.0].map(|x| rig.spawn(ball().at(x, 0.0)));
    rig.join(Joint::weld(a, b, Vec2::X));
    rig.run(120);
    assert_eq!(rig.0.game().lost, [a, b]);
    rig.edit(a).teleport(Vec2::ZERO);
    rig.run(30);
    let beside = rig.at(a) + vec2(2.0, 0.0);
    rig.edit(b).teleport(beside);
    rig.run(30);

    assert_near(rig.at(a).distance(rig.at(b)), 2.0, 0.01);
    rig.run(200);
    rig.world().remove(a).unwrap();
    rig.run(2);
    assert!(rig.body(b).is_lost());
}

#[test]
fn the_camera_fits_the_bodies_as_they_start_and_then_stays() {
    let mut world = World::new();
    world.spawn(Body::fixed(Shape::rect(20.0, 2.0))).unwrap();
    world.spawn(ball().at(0.0, 8.5)).unwrap();
    let mut rig = Rig::of(world);
    rig.run(60);
    let camera = rig.world().camera();
    assert_at(camera.center, vec2(0.0, 4.0), 1e-4);
    assert!(camera.size.x > 20.0 && camera.size.y > 10.0 && camera.size.x < 25.0);
}

#[test]
fn the_camera_stays_where_the_body_that_it_followed_was_removed() {
    let mut rig = Rig::new();
    let ball = rig.spawn(ball().at(3.0, 0.0));
    let camera = Camera::default().follow(ball).pan(Vec2::Y);
    rig.world().set_camera(camera).unwrap();
    rig.run(30);
    let last = rig.at(ball);
    rig.world().remove(ball).unwrap();
    let camera = rig.world().camera();
    assert_eq!((camera.follow, camera.center), (None, last + Vec2::Y));
}
