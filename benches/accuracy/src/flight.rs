//! Laws of free bodies: falling, far from the origin, and fast.

use std::f32::consts::TAU;

use tickframe::Rng;

use crate::law::{Build, Law, after, last};
use crate::scene::{Body, DT, G, Scene, TICK_HZ};

/// How many starting points share one tick's travel.
const PHASES: u16 = 40;

pub fn slow_laws() -> Vec<Law> {
    let fall = Law::new("Free fall: distance in 2 s", 2.0 * G, (2, " m"), |build| {
        -last(build, &Scene::new([Body::circle(0.5)]), 2).position.y
    });
    [fall]
        .into_iter()
        .chain([1.0, 5.0, 100.0].map(far_away))
        .collect()
}

pub fn fast_laws() -> Vec<Law> {
    let target = Body::circle(0.5);
    let gate = Body::rect(0.2, 4.0).sensor();
    let ball = Body::circle(0.1);
    vec![
        spinning_bullet(),
        small_boxes(),
        meeting("a resting bullet", target.bullet()),
        meeting(
            "a body head-on, also at 100 m/s",
            target.velocity(-100.0, 0.0),
        ),
        paddle(),
        crossing(
            "A kinematic ball crosses a fixed",
            ball.kinematic(),
            gate.fixed(),
        ),
        crossing("A dynamic ball crosses a kinematic", ball, gate.kinematic()),
    ]
}

fn far_away(kilometres: f32) -> Law {
    let start = 1000.0 * kilometres;
    let scene = Scene::new([Body::circle(0.5).at(start, 0.0).velocity(0.5, 0.0)]).weightless();
    let name = format!("0.5 m/s at {kilometres} km from the origin: distance in 10 s");
    Law::new(name, 5.0, (2, " m"), move |build| {
        last(build, &scene, 10).position.x - start
    })
}

fn passes_wall(build: Build, bullet: Body) -> bool {
    let scene = Scene::new([Body::rect(0.5, 40.0).fixed(), bullet.bullet()]).weightless();
    let mut engine = build(&scene);
    (0..TICK_HZ).any(|_| {
        engine.step();
        // One that glances off may fly round the wall's end.
        let position = engine.motion(1).position;
        position.x > 0.25 && position.y.abs() < 20.0
    })
}

fn spinning_bullet() -> Law {
    let bullet = Body::rect(0.3, 0.1)
        .at(-2.09, -2.75)
        .angle(2.48)
        .velocity(100.0, 16.0);
    let name = "A slanted bullet hits a fixed wall at 100 m/s: passes through";
    Law::new(name, 0.0, (0, " of 1"), move |build| {
        passes_wall(build, bullet).into()
    })
}

fn small_boxes() -> Law {
    let name = "Small boxes hit it as bullets at 300 m/s, at any angle: pass through";
    Law::new(name, 0.0, (0, " of 1,000"), |build| {
        let mut rng = Rng::new(1);
        let bullets = (0..1000).map(|_| {
            Body::rect(rng.range(0.05..0.4), rng.range(0.05..0.4))
                .at(rng.range(-7.0..-2.0), rng.range(-3.0..3.0))
                .angle(rng.range(0.0..TAU))
                .velocity(300.0, rng.range(-60.0..60.0))
        });
        bullets.filter(|bullet| passes_wall(build, *bullet)).count() as f32
    })
}

/// How often `fails` holds for a body that sets out towards `other` from each of the phases.
fn failures(body: Body, speed: f32, other: Body, fails: impl Fn(&Scene) -> bool) -> f32 {
    let travel = (speed - other.start.velocity.x) * DT;
    let scenes = (0..PHASES).map(|phase| {
        let x = -10.0 - travel * f32::from(phase) / f32::from(PHASES);
        Scene::new([other, body.at(x, 0.0).velocity(speed, 0.0)]).weightless()
    });
    scenes.filter(fails).count() as f32
}

fn meeting(what: &str, target: Body) -> Law {
    let name = format!("A bullet at 100 m/s meets {what}: misses");
    Law::new(name, 0.0, (0, " of 40"), move |build| {
        failures(Body::circle(0.1).bullet(), 100.0, target, |scene| {
            after(build, scene, 1).motion(1).velocity.x > 99.0
        })
    })
}

fn paddle() -> Law {
    let paddle = Body::rect(0.2, 4.0).kinematic().velocity(-3.0, 0.0);
    let name = "A small ball at 70 m/s, which is no bullet, meets a moving paddle: passes through";
    Law::new(name, 0.0, (0, " of 40"), move |build| {
        failures(Body::circle(0.05), 70.0, paddle, |scene| {
            let engine = after(build, scene, 1);
            engine.motion(1).position.x > engine.motion(0).position.x
        })
    })
}

fn crossing(what: &str, ball: Body, gate: Body) -> Law {
    let name = format!("{what} sensor 0.2 m thick at 60 m/s: unseen");
    Law::new(name, 0.0, (0, " of 40"), move |build| {
        failures(ball, 60.0, gate, |scene| {
            let mut engine = build(scene);
            (0..TICK_HZ).all(|_| {
                engine.step();
                !engine.sensed()
            })
        })
    })
}
