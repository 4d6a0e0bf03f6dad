//! Laws of hinges, ropes, springs and wheels.

use std::f32::consts::{PI, TAU};

use tickframe::prelude::{Vec2, vec2};

use crate::law::{Law, after, floor, greatest, last, track};
use crate::scene::{Body, DT, G, JointKind, Scene, TICK_HZ};

const CHASSIS_MASS: f32 = 1000.0;
const CAR_SPRING: f32 = 50_000.0;
const WHEEL_RADIUS: f32 = 0.4;
/// How far the axles start below the middle of the chassis.
const AXLE_DROP: f32 = 0.6;

pub fn laws() -> Vec<Law> {
    vec![
        period(),
        pendulum(),
        tether(),
        spring(),
        rope_force(),
        full_turn(),
        crank(),
        sag(),
        drive(),
    ]
}

pub fn pivot() -> Body {
    Body::circle(0.1).fixed()
}

pub fn hinge(anchor: Vec2) -> JointKind {
    let limits = None;
    JointKind::Hinge { anchor, limits }
}

/// A ball of radius 0.2 on an arm of 2 m, let go at `angle` from straight down.
fn swing(angle: f32) -> Scene {
    let start = Vec2::from_angle(angle).rotate(vec2(0.0, -2.0));
    Scene::new([pivot(), Body::circle(0.2).at(start.x, start.y)]).join(0, 1, hinge(Vec2::ZERO))
}

fn period() -> Law {
    let angle = 10_f32.to_radians();
    // The ball turns with its arm, and the swing is not quite small.
    let length = 2.0 + 0.2 * 0.2 / 2.0 / 2.0;
    let right = TAU * (length / G).sqrt() * (1.0 + angle * angle / 16.0);
    let name = "A pendulum of 2 m, let go at 10 degrees: its period";
    Law::new(name, right, (3, " s"), move |build| {
        let ticks = track(build, &swing(angle), 15);
        let crossings = ticks.windows(2).enumerate().filter_map(|(tick, pair)| {
            let (before, now) = (pair[0].position.x, pair[1].position.x);
            (before > 0.0 && now <= 0.0).then(|| tick as f32 + before / (before - now))
        });
        let crossings: Vec<f32> = crossings.collect();
        let swings = crossings.len() - 1;
        (crossings[swings] - crossings[0]) * DT / swings as f32
    })
}

fn pendulum() -> Law {
    let name = "The same, let go level: height lost after 60 s";
    Law::new(name, 0.0, (3, " m"), |build| {
        let ticks = track(build, &swing(PI / 2.0), 62);
        // Half a swing takes under two seconds.
        -greatest(&ticks[60 * TICK_HZ as usize..], |now| now.position.y)
    })
}

fn tether() -> Law {
    let ball = Body::circle(0.2).at(2.0, 0.0).velocity(0.0, 10.0);
    let scene = Scene::new([pivot(), ball])
        .weightless()
        .join(0, 1, JointKind::Rope);
    let name = "A ball circles on a rope at 10 m/s: its speed after 10 s";
    Law::new(name, 10.0, (2, " m/s"), move |build| {
        last(build, &scene, 10).velocity.length()
    })
}

fn spring() -> Law {
    let (stiffness, speed) = (100.0, 5.0);
    let ball = Body::circle(0.2)
        .mass(1.0)
        .at(2.0, 0.0)
        .velocity(speed, 0.0);
    let scene = Scene::new([pivot(), ball]).weightless();
    let scene = scene.join(0, 1, JointKind::Spring { stiffness });
    let name = "1 kg on an undamped spring of 100 N/m: energy kept after 10 s";
    Law::new(name, 100.0, (1, "%"), move |build| {
        let end = last(build, &scene, 10);
        let stretch = end.position.length() - 2.0;
        100.0 * (end.velocity.length_squared() + stiffness * stretch * stretch) / (speed * speed)
    })
}

fn rope_force() -> Law {
    let weight = Body::circle(0.2).mass(10.0).at(0.0, -2.0);
    let scene = Scene::new([pivot(), weight]).join(0, 1, JointKind::Rope);
    let name = "10 kg hangs on a rope: the rope's force";
    Law::new(name, 10.0 * G, (1, " N"), move |build| {
        after(build, &scene, 2).joint_force(0)
    })
}

fn full_turn() -> Law {
    let (anchor, limits) = (Vec2::ZERO, Some([-PI, PI]));
    let scene = Scene::new([pivot(), Body::circle(0.5).spin(5.0)]).weightless();
    let scene = scene.join(0, 1, JointKind::Hinge { anchor, limits });
    let name = "A hinge with limits at ±180 degrees spins at 5 rad/s: its turn in 2 s";
    let law = Law::new(name, 180.0, (0, "°"), move |build| {
        let ticks = track(build, &scene, 2);
        let unwound = |turn: f32, angle: f32| turn + (angle - turn + PI).rem_euclid(TAU) - PI;
        ticks
            .iter()
            .map(|now| now.angle)
            .fold(0.0, unwound)
            .to_degrees()
    });
    // Its limits end at 99% of a half turn.
    Law {
        box2d_refuses: true,
        ..law
    }
}

fn crank() -> Law {
    let crank = JointKind::Crank {
        anchor: Vec2::ZERO,
        limits: [-0.5, 0.5],
        spin: 20.0,
        max_torque: 10_000.0,
    };
    let scene = Scene::new([pivot(), Body::rect(1.5, 0.2).at(0.75, 0.0)]).join(0, 1, crank);
    let name = "A strong motor drives an arm to its limit: its greatest angle";
    Law::new(name, 0.5, (3, " rad"), move |build| {
        greatest(&track(build, &scene, 2), |now| now.angle)
    })
}

/// The chassis is the last body.
fn car(spin: f32) -> Scene {
    let wheel = |x: f32| Body::circle(WHEEL_RADIUS).mass(10.0).at(x, WHEEL_RADIUS);
    let chassis = Body::rect(3.5, 0.5).mass(CHASSIS_MASS);
    let chassis = chassis.at(0.0, WHEEL_RADIUS + AXLE_DROP);
    let axle = JointKind::Wheel {
        stiffness: CAR_SPRING,
        damping: 4000.0,
        spin,
        max_torque: 500.0,
    };
    let scene = Scene::new([floor(200.0), wheel(-1.2), wheel(1.2), chassis]);
    scene.join(3, 1, axle).join(3, 2, axle)
}

fn sag() -> Law {
    let name = "A car of 1,000 kg on two wheels of 10 kg, with springs of 50 kN/m: its sag";
    let right = 1000.0 * CHASSIS_MASS * G / (2.0 * CAR_SPRING);
    Law::new(name, right, (1, " mm"), |build| {
        let engine = after(build, &car(0.0), 10);
        let [rear, front, chassis] = [1, 2, 3].map(|body| engine.motion(body).position.y);
        1000.0 * (AXLE_DROP - (chassis - rear.midpoint(front)))
    })
}

fn drive() -> Law {
    let name = "The same, with wheels of radius 0.4 m driven at 20 rad/s: its speed after 10 s";
    Law::new(name, 20.0 * WHEEL_RADIUS, (2, " m/s"), |build| {
        last(build, &car(-20.0), 10).velocity.x
    })
}
