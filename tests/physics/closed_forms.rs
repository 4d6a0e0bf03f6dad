//! The physics against the laws of mechanics.

use std::f32::consts::{PI, TAU};

use crate::rig::*;
use tickframe::prelude::*;

#[test]
fn a_body_falls_half_g_t_squared() {
    let mut rig = Rig::new();
    let ball = rig.spawn(ball().velocity(3.0, 0.0));
    rig.run(120);
    assert_at(rig.at(ball), vec2(6.0, -G * 2.0), 0.05);
    assert_at(rig.body(ball).velocity(), vec2(3.0, -G * 2.0), 0.001);
}

#[test]
fn a_bounce_keeps_the_square_of_the_restitution_of_its_height() {
    for (restitution, hz) in [(0.5, 60), (0.8, 60), (1.0, 60), (0.5, 600), (0.8, 600)] {
        let mut rig = Rig::new();
        rig.world().set_tick_hz(hz.into()).unwrap();
        rig.spawn(
            Body::fixed(Shape::rect(9.0, 1.0))
                .at(0.0, -1.0)
                .restitution(restitution),
        );
        let ball = rig.spawn(ball().at(0.0, 5.0).restitution(restitution));
        rig.run(hz * 7 / 6);
        let mut peak = 0.0_f32;
        for _ in 0..hz * 4 / 3 {
            rig.run(1);
            peak = peak.max(rig.at(ball).y);
        }
        // The moment of the bounce is known only to a tick.
        let travel_in_a_tick = (2.0 * G * 5.0).sqrt() / hz as f32;
        assert_near(peak, 5.0 * restitution * restitution, travel_in_a_tick);
    }
}

#[test]
fn an_elastic_collision_keeps_momentum_and_energy() {
    let mut rig = Rig::weightless();
    let light = rig.spawn(ball().velocity(4.0, 0.0).restitution(1.0));
    let heavy = rig.spawn(ball().at(3.0, 0.0).density(3.0).restitution(1.0));
    rig.run(60);
    assert_at(rig.body(light).velocity(), vec2(-2.0, 0.0), 0.01);
    assert_at(rig.body(heavy).velocity(), vec2(2.0, 0.0), 0.01);
}

#[test]
fn a_glancing_collision_keeps_momentum() {
    let mut rig = Rig::weightless();
    let a = rig.spawn(ball().velocity(4.0, 0.0));
    let b = rig.spawn(block().at(3.0, 0.6).angle(0.3).density(2.0));
    let before = rig.body(a).velocity() * rig.body(a).mass();
    rig.run(90);
    let [on_a, on_b] = [a, b].map(|id| rig.body(id).velocity() * rig.body(id).mass());
    assert!(on_b.length() > 0.5);
    assert_at(on_a + on_b, before, 0.001);
}

#[test]
fn a_box_starts_to_slide_where_the_tangent_passes_the_friction() {
    let slid = |angle: f32| {
        let mut rig = Rig::new();
        rig.spawn(
            Body::fixed(Shape::rect(40.0, 1.0))
                .angle(angle)
                .friction(0.7),
        );
        let start = Vec2::from_angle(angle).perp();
        let block = rig.spawn(block().at(start.x, start.y).angle(angle).friction(0.3));
        rig.run(180);
        rig.at(block).distance(start)
    };
    let (critical, degree) = (0.5_f32.atan(), 1_f32.to_radians());
    assert!(slid(critical - degree) < 0.01);
    let steeper = critical + degree;
    let acceleration = G * (steeper.sin() - 0.5 * steeper.cos());
    assert_near(slid(steeper), acceleration * 4.5, 0.05);
}

/// The mean time between upward zero crossings of `signal`.
fn period(rig: &mut Rig, ticks: u32, signal: impl Fn(&Rig) -> f32) -> f32 {
    let mut crossings = Vec::new();
    for tick in 0..ticks {
        let before = signal(rig);
        rig.run(1);
        let after = signal(rig);
        if before < 0.0 && after >= 0.0 {
            crossings.push((tick as f32 + before / (before - after)) * DT);
        }
    }
    assert!(crossings.len() >= 3);
    (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f32
}

#[test]
fn a_pendulum_has_the_period_of_the_closed_form() {
    let (length, swing) = (2.0, 0.2_f32);
    let mut rig = Rig::new();
    let pivot = rig.spawn(Body::fixed(Shape::circle(0.1)));
    let bob = rig.spawn(ball().at(length * swing.sin(), -length * swing.cos()));
    rig.join(Joint::revolute(pivot, bob, Vec2::ZERO));
    let inertia_per_kilogram = length * length + 0.5 * 0.5 / 2.0;
    let small = TAU * (inertia_per_kilogram / (G * length)).sqrt();
    let expected = small * (1.0 + swing * swing / 16.0);
    let found = period(&mut rig, 900, |rig| rig.at(bob).x);
    assert_near(found, expected, 0.01 * expected);
}

#[test]
fn a_spring_has_the_period_of_the_closed_form() {
    let mut rig = Rig::weightless();
    let post = rig.spawn(Body::fixed(Shape::circle(0.1)));
    let mass = rig.spawn(block().at(4.0, 0.0).density(2.0));
    rig.join(Joint::spring(post, mass, Vec2::ZERO, vec2(4.0, 0.0), 20.0, 0.0).length(3.0));
    let expected = TAU * (2.0_f32 / 20.0).sqrt();
    let found = period(&mut rig, 600, |rig| rig.at(mass).x - 3.0);
    assert_near(found, expected, 0.01 * expected);
}

#[test]
fn mass_is_area_times_density_for_every_shape() {
    let ell = [(0, 0), (3, 0), (3, 1), (1, 1), (1, 3), (0, 3)];
    let ell = ell.map(|(x, y)| vec2(x as f32, y as f32));
    let disc = (0..1000).map(|at| Vec2::from_angle(TAU * at as f32 / 1000.0));
    let mut rig = Rig::new();
    for (shape, area) in [
        (Shape::circle(2.0), 4.0 * PI),
        (Shape::rect(2.0, 3.0), 6.0),
        (Shape::capsule(2.0, 1.0), 4.0 + PI),
        (Shape::polygon(ell), 5.0),
        (Shape::polygon(ell.into_iter().rev()), 5.0),
        (Shape::polygon(disc), PI),
    ] {
        let body = rig.spawn(Body::dynamic(shape).density(2.0));
        assert_near(rig.body(body).mass(), 2.0 * area, 0.001);
    }
}

#[test]
fn neither_speed_nor_spin_is_capped() {
    let mut rig = Rig::weightless();
    let ball = rig.spawn(ball().velocity(900.0, 0.0).spin(200.0));
    rig.run(60);
    assert_near(rig.at(ball).x, 900.0, 0.1);
    assert_near(rig.body(ball).spin(), 200.0, 0.001);
}

#[test]
fn a_free_body_keeps_its_motion_however_slow_unless_it_is_damped() {
    for hz in [5, 60, 240] {
        let mut rig = Rig::weightless();
        rig.world().set_tick_hz(hz.into()).unwrap();
        let drifter = rig.spawn(ball().velocity(0.01, 0.0));
        let spinner = rig.spawn(block().at(0.0, 3.0).spin(0.02));
        let damped = rig.spawn(ball().at(0.0, 6.0).velocity(1.0, 0.0).linear_damping(2.0));
        let still = rig.spawn(ball().at(0.0, 9.0));
        rig.run(10 * hz);
        assert_at(rig.at(drifter), vec2(0.1, 0.0), 1e-4);
        assert_near(rig.body(spinner).angle(), 0.2, 1e-3);
        assert!(rig.body(damped).is_asleep() && rig.body(still).is_asleep());
    }
}

/// Two blocks side by side, which either touch or are welded across a gap.
fn pair(rig: &mut Rig, y: f32, welded: bool, body: Body) -> BodyId {
    let a = rig.spawn(body.clone().at(0.0, y));
    let b = rig.spawn(body.at(if welded { 2.0 } else { 1.0 }, y));
    if welded {
        rig.join(Joint::weld(a, b, vec2(1.0, y)));
    }
    a
}

#[test]
fn bodies_that_touch_or_are_joined_keep_their_slow_motion_together() {
    for welded in [false, true] {
        let mut rig = Rig::weightless();
        let drifting = pair(&mut rig, 0.0, welded, block().velocity(0.01, 0.0));
        let still = pair(&mut rig, 5.0, welded, block());
        rig.run(600);
        assert_at(rig.at(drifting), vec2(0.1, 0.0), 1e-3);
        assert!(rig.body(still).is_asleep());

        let mut rig = Rig::new();
        let sinking = pair(&mut rig, 0.0, welded, block().gravity_scale(0.001));
        rig.run(600);
        assert_near(rig.at(sinking).y, -0.001 * G * 50.0, 0.001);
    }
}

#[test]
fn a_stack_sleeps_under_weak_gravity_though_only_its_foot_is_on_the_floor() {
    let mut rig = Rig::new();
    rig.floor();
    let light = |level: u8| block().gravity_scale(0.01).at(0.0, f32::from(level) + 0.5);
    let stack = [3, 0, 2, 1].map(|level| rig.spawn(light(level)));
    rig.run(120);
    assert!(stack.iter().all(|body| rig.body(*body).is_asleep()));
}

#[test]
fn heavy_damping_lets_a_body_sink_at_its_terminal_speed() {
    let mut rig = Rig::new();
    let feather = rig.spawn(ball().linear_damping(1000.0));
    rig.run(120);
    let before = rig.at(feather).y;
    rig.run(600);
    assert!(rig.at(feather).y < before - 0.5 * 10.0 * G / 1000.0);
}

#[test]
fn a_body_falls_under_the_weakest_gravity() {
    let mut rig = Rig::new();
    let mote = rig.spawn(ball().gravity_scale(0.001));
    rig.run(600);
    assert_near(rig.at(mote).y, -0.001 * G * 50.0, 0.001);
}
