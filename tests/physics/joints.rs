//! Joints, their limits and motors, and the drag.

use crate::rig::*;
use tickframe::Error;
use tickframe::prelude::*;

fn post(rig: &mut Rig) -> BodyId {
    rig.spawn(Body::fixed(Shape::circle(0.1)).angle(0.7))
}

#[test]
fn a_hinge_stops_at_its_limit_counted_from_how_the_bodies_stood() {
    let mut rig = Rig::new();
    let post = post(&mut rig);
    let arm = rig.spawn(block().at(2.0, 0.0).angle(1.0));
    rig.join(Joint::revolute(post, arm, Vec2::ZERO).limits(-0.5, 0.2));
    rig.run(120);
    assert_near(rig.body(arm).angle(), 0.5, 0.02);
    assert_at(rig.at(arm), Vec2::from_angle(-0.5) * 2.0, 0.03);
}

#[test]
fn a_motor_reaches_its_speed_with_no_more_than_its_torque() {
    let mut rig = Rig::new();
    let post = post(&mut rig);
    let wheel = rig.spawn(block().density(6.0));
    let hinge = rig.join(Joint::revolute(post, wheel, Vec2::ZERO).motor(3.0, 2.0));
    // The wheel's inertia is 1.
    rig.run(60);
    assert_near(rig.body(wheel).spin(), 2.0, 0.02);
    rig.run(60);
    assert_near(rig.body(wheel).spin(), 3.0, 0.001);
    rig.world().set_motor(hinge, 0.0, 0.0).unwrap();
    rig.run(60);
    assert_near(rig.body(wheel).spin(), 3.0, 0.001);
    for _ in 0..90 {
        rig.world().set_motor(hinge, 0.0, 100.0).unwrap();
        rig.run(1);
    }
    assert!(rig.body(wheel).is_asleep());
    rig.world().set_motor(hinge, -1.0, f32::MAX).unwrap();
    rig.run(2);
    assert_near(rig.body(wheel).spin(), -1.0, 0.001);
}

#[test]
fn a_slow_motor_does_not_fall_asleep() {
    let mut rig = Rig::new();
    let post = post(&mut rig);
    let slider = rig.spawn(block());
    rig.join(Joint::prismatic(post, slider, Vec2::ZERO, Vec2::X).motor(0.02, 100.0));
    rig.run(300);
    assert_near(rig.at(slider).x, 0.1, 0.002);
}

#[test]
fn a_rail_slides_along_its_axis_to_its_limit_and_its_motor_brings_it_back() {
    let mut rig = Rig::new();
    let post = post(&mut rig);
    let slider = rig.spawn(block().angle(0.3));
    let joint = Joint::prismatic(post, slider, Vec2::ZERO, vec2(3.0, 4.0));
    let rail = rig.join(joint.limits(-2.0, 1.0));
    rig.run(120);
    assert_at(rig.at(slider), vec2(-1.2, -1.6), 0.02);
    rig.world().set_motor(rail, 2.0, 100.0).unwrap();
    rig.run(120);
    assert_at(rig.at(slider), vec2(0.6, 0.8), 0.02);
    assert_near(rig.body(slider).angle(), 0.3, 0.001);
}

#[test]
fn a_weld_holds_until_it_is_removed() {
    let mut rig = Rig::new();
    let post = post(&mut rig);
    let sign = rig.spawn(block().at(2.0, 1.0).angle(-0.4));
    let weld = rig.join(Joint::weld(post, sign, Vec2::X));
    rig.run(120);
    assert_at(rig.at(sign), vec2(2.0, 1.0), 0.01);
    assert_near(rig.body(sign).angle(), -0.4, 0.01);
    rig.world().unjoin(weld).unwrap();
    rig.run(60);
    assert_near(rig.at(sign).y, 1.0 - G / 2.0, 0.05);
    assert!(matches!(
        rig.world().unjoin(weld),
        Err(Error::StaleJoint { .. })
    ));
}

#[test]
fn a_rope_is_slack_until_it_reaches_its_length() {
    let mut rig = Rig::new();
    let post = post(&mut rig);
    let weight = rig.spawn(ball().at(0.0, -1.0));
    rig.join(Joint::rope(post, weight, Vec2::ZERO, Vec2::NEG_Y).length(4.0));
    rig.run(30);
    assert_near(rig.at(weight).y, -1.0 - G / 8.0, 0.02);
    rig.run(90);
    assert_near(rig.at(weight).y, -4.0, 0.02);
}

#[test]
fn a_spring_stretches_by_the_weight_over_the_stiffness() {
    let mut rig = Rig::new();
    let post = post(&mut rig);
    let weight = rig.spawn(block().at(0.0, -2.0));
    rig.join(Joint::spring(
        post,
        weight,
        Vec2::ZERO,
        vec2(0.0, -2.0),
        20.0,
        4.0,
    ));
    rig.run(300);
    assert_near(rig.at(weight).y, -2.0 - G / 20.0, 0.02);
}

#[test]
fn bodies_that_rest_on_each_other_stop_colliding_when_they_are_joined() {
    for collide in [false, true] {
        let mut rig = Rig::new();
        let floor = rig.floor();
        let block = rig.spawn(block().at(0.0, 0.5));
        rig.run(60);
        let rail = Joint::prismatic(floor, block, vec2(0.0, 0.5), Vec2::Y);
        rig.join(rail.collide(collide));
        rig.run(60);
        let expected = if collide { 0.5 } else { 0.5 - G / 2.0 };
        assert_near(rig.at(block).y, expected, 0.05);
    }
}

#[test]
fn a_fast_blade_is_not_slowed_by_the_frame_that_it_is_joined_to() {
    let mut rig = Rig::weightless();
    let frame = rig.spawn(Body::fixed(Shape::rect(0.3, 0.3)).at(0.0, 1.5));
    let blade = rig.spawn(Body::dynamic(Shape::rect(4.0, 0.1)).spin(10.0));
    rig.join(Joint::revolute(frame, blade, Vec2::ZERO));
    rig.run(18);
    assert_near(rig.body(blade).angle(), 3.0, 0.01);
}

#[test]
fn a_joint_goes_with_either_body_and_its_id_never_reaches_another() {
    let mut rig = Rig::new();
    let [a, b, c] = [0.0, 2.0, 4.0].map(|x| rig.spawn(ball().at(x, 0.0)));
    let old = rig.join(Joint::revolute(a, b, Vec2::X));
    rig.run(1);
    rig.world().remove(a).unwrap();
    let new = rig.join(Joint::revolute(b, c, vec2(3.0, 0.0)));
    rig.run(1);
    assert!(matches!(
        rig.world().set_motor(old, 1.0, 1.0),
        Err(Error::StaleJoint { .. })
    ));
    assert!(World::new().unjoin(new).is_err());
    rig.world().unjoin(new).unwrap();
}

#[test]
fn a_joint_between_bodies_that_cannot_yield_does_nothing() {
    let mut rig = Rig::new();
    let (a, b) = (post(&mut rig), rig.floor());
    let mover = rig.spawn(Body::kinematic(Shape::circle(1.0)).velocity(1.0, 0.0));
    rig.join(Joint::weld(a, b, Vec2::ZERO));
    rig.join(Joint::weld(a, mover, Vec2::ZERO));
    rig.run(60);
    assert_at(rig.at(mover), Vec2::X, 1e-3);
}

#[test]
fn a_bad_joint_is_refused_by_name() {
    let mut rig = Rig::new();
    let [a, b] = [0.0, 2.0].map(|x| rig.spawn(ball().at(x, 0.0)));
    let hinge = Joint::revolute(a, b, Vec2::X);
    for (joint, word) in [
        (Joint::weld(a, a, Vec2::X), "itself"),
        (Joint::weld(a, b, Vec2::NAN), "anchor"),
        (Joint::weld(a, b, Vec2::X).motor(1.0, 1.0), "motor"),
        (Joint::prismatic(a, b, Vec2::X, Vec2::ZERO), "axis"),
        (Joint::spring(a, b, Vec2::X, Vec2::Y, 0.0, 0.0), "stiffness"),
        (hinge.limits(1.0, -1.0), "limit"),
        (hinge.limits(-4.0, 4.0), "full turn"),
        (hinge.length(1.0), "length"),
    ] {
        let message = rig.world().join(joint).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
    let weld = rig.join(Joint::weld(a, b, Vec2::X));
    assert!(rig.world().set_motor(weld, 1.0, 1.0).is_err());
}

#[test]
fn a_dragged_body_of_any_mass_hangs_from_the_pointer() {
    for density in [0.01, 1.0, 1000.0] {
        let mut rig = Rig::new();
        let block = rig.spawn(block().density(density));
        rig.world().grab(block, vec2(0.4, 0.4)).unwrap();
        rig.world().drag_to(vec2(5.0, 3.0)).unwrap();
        rig.run(300);
        let held = rig.body(block).pose().to_world(vec2(0.4, 0.4));
        assert_at(held, vec2(5.0, 3.0), 0.02);
        assert_near(rig.at(block).x, 5.0, 0.05);
    }
}

#[test]
fn a_drag_cannot_pull_a_body_through_a_wall() {
    let mut rig = Rig::new();
    rig.spawn(Body::fixed(Shape::rect(0.1, 20.0)).at(3.0, 0.0));
    let ball = rig.spawn(ball());
    rig.world().grab(ball, Vec2::ZERO).unwrap();
    rig.world().drag_to(vec2(30.0, 0.0)).unwrap();
    rig.run(120);
    assert_near(rig.at(ball).x, 2.45, 0.05);
}

#[test]
fn a_released_body_flies_on_at_the_speed_of_the_pointer() {
    let mut rig = Rig::weightless();
    let ball = rig.spawn(ball());
    rig.world().grab(ball, Vec2::ZERO).unwrap();
    for tick in 1..=30 {
        rig.world()
            .drag_to(vec2(8.0, 2.0) * tick as f32 * DT)
            .unwrap();
        rig.run(1);
    }
    rig.world().release();
    rig.run(30);
    assert_at(rig.body(ball).velocity(), vec2(8.0, 2.0), 0.05);
}

#[test]
fn a_drag_moves_any_body_during_a_pause_and_ends_with_the_body() {
    let shape = || Shape::circle(1.0);
    for body in [
        Body::dynamic(shape()),
        Body::fixed(shape()),
        Body::kinematic(shape()),
    ] {
        let mut rig = Rig::new();
        let body = rig.spawn(body);
        rig.world().grab(body, vec2(0.0, 0.5)).unwrap();
        rig.world().drag_to(vec2(4.0, 0.5)).unwrap();
        rig.paused_tick();
        assert_at(rig.at(body), vec2(4.0, 0.0), 1e-5);
        rig.world().drag_to(vec2(4.0, 2.5)).unwrap();
        rig.run(60);
        assert_at(rig.at(body), vec2(4.0, 2.0), 0.02);
        rig.world().remove(body).unwrap();
        rig.run(1);
        assert_eq!(rig.world().grabbed(), None);
    }
}

#[test]
fn a_hinge_counts_its_turns_while_other_joints_come_and_go() {
    let mut rig = Rig::weightless();
    let [cart, wheel] = [block(), ball().spin(5.0)].map(|body| rig.spawn(body));
    let axle = rig.join(Joint::revolute(cart, wheel, Vec2::ZERO));
    let [a, b] = [10.0, 12.0].map(|x| rig.spawn(ball().at(x, 0.0)));
    for _ in 0..24 {
        let weld = rig.join(Joint::weld(a, b, vec2(11.0, 0.0)));
        rig.run(5);
        rig.world().unjoin(weld).unwrap();
    }
    assert_near(rig.world().joint(axle).unwrap().angle(), 10.0, 0.05);
}

#[test]
fn a_load_stays_as_it_was_when_its_assembly_is_teleported() {
    let mut rig = Rig::new();
    let wall = rig.spawn(Body::kinematic(Shape::rect(1.0, 1.0)));
    let [near, far] = [1.0, 2.0].map(|x| rig.spawn(block().at(x, 0.0)));
    let root = rig.join(Joint::weld(wall, near, vec2(0.5, 0.0)));
    rig.join(Joint::weld(near, far, vec2(1.5, 0.0)));
    rig.run(10);
    let before = rig.world().clone().joint(root).unwrap().torque();
    rig.edit(near).teleport_assembly(vec2(100.0, 0.0));
    assert_eq!(rig.world().joint(root).unwrap().torque(), before);
}
