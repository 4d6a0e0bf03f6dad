//! Regions with their own gravity or wind, and attraction to a point.

use std::f32::consts::TAU;

use tickframe::prelude::*;
use tickframe::{Field, Fluid};

use crate::fluids::{pool, settle};
use crate::rig::*;

fn region(field: Field) -> Body {
    Body::fixed(Shape::circle(50.0)).field(field)
}

#[test]
fn the_newest_field_of_gravity_replaces_the_worlds_inside_it() {
    let mut rig = Rig::new();
    rig.spawn(region(Field::gravity(vec2(7.0, 7.0))));
    rig.spawn(region(Field::gravity(vec2(2.0, 0.0))));
    let inside = rig.spawn(ball().gravity_scale(2.0));
    let outside = rig.spawn(ball().at(45.0, 45.0));
    rig.run(60);
    assert_at(rig.body(inside).velocity(), vec2(4.0, 0.0), 1e-3);
    assert_at(rig.body(outside).velocity(), vec2(0.0, -G), 1e-3);
}

#[test]
fn a_slow_body_drifts_on_where_a_field_cancels_gravity() {
    let mut rig = Rig::new();
    rig.spawn(region(Field::gravity(Vec2::ZERO)));
    let id = rig.spawn(ball().velocity(0.02, 0.0));
    rig.run(300);
    assert_at(rig.at(id), vec2(0.1, 0.0), 1e-4);
}

#[test]
fn a_bounce_keeps_its_height_under_a_fields_gravity() {
    let mut rig = Rig::weightless();
    rig.spawn(region(Field::gravity(vec2(0.0, -20.0))));
    rig.floor();
    let id = rig.spawn(
        ball()
            .at(0.0, 3.0)
            .restitution(1.0)
            .restitution_rule(tickframe::CombineRule::Max),
    );
    rig.run(600);
    let speed = rig.body(id).velocity().y;
    assert_near(rig.at(id).y + speed * speed / 40.0, 3.0, 0.05);
}

#[test]
fn wind_brings_a_body_to_its_speed_and_a_lighter_one_sooner() {
    let mut rig = Rig::weightless();
    rig.spawn(region(Field::wind(vec2(4.0, 0.0), 0.5)));
    let [stone, leaf] = [(1.0, 0.0), (0.001, 5.0)]
        .map(|(density, y)| rig.spawn(block().density(density).at(0.0, y)));
    rig.run(120);
    assert_near(
        rig.body(stone).velocity().x,
        4.0 * (1.0 - (-1_f32).exp()),
        0.02,
    );
    assert_near(rig.body(leaf).velocity().x, 4.0, 1e-3);
    assert_eq!(rig.body(leaf).submerged_fraction(), 0.0);
}

#[test]
fn an_orbit_keeps_keplers_period() {
    let mut rig = Rig::weightless();
    rig.spawn(region(Field::planet(40.0, 5.0)));
    // The acceleration is 10 at twice the radius.
    let moon = rig.spawn(ball().at(10.0, 0.0).velocity(0.0, 10.0));
    let ticks = (10.0 * TAU / DT).round();
    rig.run(ticks as u32);
    assert_at(rig.at(moon), 10.0 * Vec2::from_angle(ticks * DT), 0.1);
}

#[test]
fn things_sleep_on_a_planet_and_in_its_sea() {
    let mut rig = Rig::weightless();
    let pull = Collider::new(Shape::circle(40.0)).field(Field::attractor(9.0));
    let sea = Collider::new(Shape::circle(8.0)).fluid(Fluid::new(2.0));
    rig.spawn(Body::fixed(Shape::circle(5.0)).with(pull).with(sea));
    let stone = rig.spawn(block().density(5.0).at(-10.0, 0.0));
    let float = rig.spawn(ball().at(7.0, -7.0));
    assert!(settle(&mut rig, stone, 20) && settle(&mut rig, float, 60));
    assert_at(rig.at(stone), vec2(-5.5, 0.0), 0.02);
    assert_near(rig.at(float).length(), 8.0, 0.01);
}

#[test]
fn buoyancy_opposes_the_gravity_of_a_field() {
    let mut rig = Rig::new();
    rig.spawn(pool(Fluid::new(2.0)));
    rig.spawn(region(Field::gravity(vec2(6.0, 0.0))));
    let id = rig.spawn(ball().at(0.0, -10.0));
    rig.run(180);
    assert_at(rig.body(id).velocity(), vec2(-1.0, 0.0), 1e-3);
}
