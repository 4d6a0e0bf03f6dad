//! Laws of bodies that touch and bounce.

use tickframe::prelude::{Vec2, vec2};

use crate::law::{Build, Law, after, floor, greatest, last, track};
use crate::scene::{Body, G, Motion, Scene, TICK_HZ};

pub fn laws() -> Vec<Law> {
    let mut laws = Vec::from([0.5, 0.8, 1.0].map(ball_bounce));
    laws.extend(flat_bounce());
    laws.extend(seams());
    laws.extend([ball_by_wall(), cradle(5), cradle(65), gas(), heavy_gas()]);
    laws.extend([slow_ball(), graze(), intruder(), heavy_on_light()]);
    laws.extend([pole(), impacts()]);
    laws
}

/// Two and a half seconds of a body 1 m tall that falls 5 m, from its first rise on.
fn rebound(build: Build, body: Body, restitution: f32) -> Vec<Motion> {
    let scene = Scene::new([floor(40.0), body.at(0.0, 5.5)]).restitution(restitution);
    let ticks = track(build, &scene, 3).into_iter().take(150);
    ticks.skip_while(|now| now.velocity.y <= 0.0).collect()
}

fn height(rebound: &[Motion]) -> f32 {
    greatest(rebound, |now| now.position.y - 0.5).max(0.0)
}

fn ball_bounce(restitution: f32) -> Law {
    let name = format!("A ball falls 5 m, restitution {restitution}: height of its bounce");
    Law::new(
        name,
        5.0 * restitution * restitution,
        (2, " m"),
        move |build| height(&rebound(build, Body::circle(0.5), restitution)),
    )
}

fn flat_bounce() -> [Law; 2] {
    let run = |build| rebound(build, Body::rect(1.0, 1.0), 0.8);
    let name = "A box falls flat 5 m, restitution 0.8: height of its bounce";
    [
        Law::new(name, 3.2, (2, " m"), move |build| height(&run(build))),
        Law::new("The same: its spin", 0.0, (2, " rad/s"), move |build| {
            greatest(&run(build), |now| now.spin.abs())
        }),
    ]
}

fn seams() -> [Law; 2] {
    let run = |build| {
        let tiles = (0..20).map(|x| Body::rect(1.0, 1.0).fixed().at(x as f32, -0.5));
        let ball = Body::circle(0.25).at(0.0, 0.25).velocity(8.0, 0.0);
        track(build, &Scene::new(tiles.chain([ball.spin(-32.0)])), 2)
    };
    let name = "A ball rolls over level tiles at 8 m/s: its greatest hop or dip";
    [
        Law::new(name, 0.0, (0, " mm"), move |build| {
            1000.0 * greatest(&run(build), |now| (now.position.y - 0.25).abs())
        }),
        Law::new(
            "The same: its speed after 2 s",
            8.0,
            (2, " m/s"),
            move |build| run(build).last().map_or(0.0, |end| end.velocity.x),
        ),
    ]
}

fn striker() -> Body {
    Body::circle(0.5).at(-2.03, 0.0).velocity(4.0, 0.0)
}

/// The share of its kinetic energy that a scene of equal balls keeps, in percent.
fn energy_kept(build: Build, scene: &Scene, seconds: u32) -> f32 {
    let engine = after(build, scene, seconds);
    let end = (0..scene.bodies.len()).map(|body| engine.motion(body).velocity.length_squared());
    let start = scene
        .bodies
        .iter()
        .map(|body| body.start.velocity.length_squared());
    100.0 * end.sum::<f32>() / start.sum::<f32>()
}

fn ball_by_wall() -> Law {
    let wall = Body::rect(1.0, 4.0).fixed().at(1.01, 0.0);
    let scene = Scene::new([wall, striker(), Body::circle(0.5)]).elastic();
    let name = "An elastic ball strikes one that stands by a wall: energy kept";
    Law::new(name, 100.0, (1, "%"), move |build| {
        energy_kept(build, &scene, 2)
    })
}

fn cradle(balls: u8) -> Law {
    let row = (0..balls - 1).map(|x| Body::circle(0.5).at(x as f32, 0.0));
    let scene = Scene::new([striker()].into_iter().chain(row)).elastic();
    let name = format!("Newton's cradle of {balls} balls, at 4 m/s: the last ball's speed");
    Law::new(name, 4.0, (2, " m/s"), move |build| {
        last(build, &scene, 2).velocity.x
    })
}

fn gas_in_a_box() -> Scene {
    let level = [-5.5, 5.5].map(|y| Body::rect(12.0, 1.0).fixed().at(0.0, y));
    let upright = [-5.5, 5.5].map(|x| Body::rect(1.0, 12.0).fixed().at(x, 0.0));
    let balls = (0..25).map(|index| {
        let [x, y] = [index % 5, index / 5].map(|place| (place - 2) as f32 * 1.8);
        let velocity = Vec2::from_angle(2.4 * index as f32) * 5.0;
        Body::circle(0.4).at(x, y).velocity(velocity.x, velocity.y)
    });
    Scene::new(level.into_iter().chain(upright).chain(balls)).elastic()
}

fn gas() -> Law {
    let scene = gas_in_a_box();
    let name = "25 elastic balls in a box: energy kept after 60 s";
    Law::new(name, 100.0, (1, "%"), move |build| {
        energy_kept(build, &scene, 60)
    })
}

fn heavy_gas() -> Law {
    let mut scene = gas_in_a_box();
    scene.gravity = vec2(0.0, -G);
    // Per kilogram, above a ball that rests on the floor.
    let energy = |now: Motion| now.velocity.length_squared() / 2.0 + G * (now.position.y + 4.6);
    let name = "The same under gravity: energy kept after an hour";
    Law::new(name, 100.0, (1, "%"), move |build| {
        let (engine, balls) = (after(build, &scene, 3600), 4..scene.bodies.len());
        let end: f32 = balls.clone().map(|ball| energy(engine.motion(ball))).sum();
        100.0 * end
            / balls
                .map(|ball| energy(scene.bodies[ball].start))
                .sum::<f32>()
    })
}

fn slow_ball() -> Law {
    let ball = Body::circle(0.25).at(0.0, 0.4).velocity(0.0, -0.09);
    let scene = Scene::new([floor(20.0), ball]).elastic().sleepy();
    let name = "An elastic ball drifts into a wall at 9 cm/s, and may sleep: its speed after 10 s";
    Law::new(name, 9.0, (1, " cm/s"), move |build| {
        100.0 * last(build, &scene, 10).velocity.y
    })
}

fn graze() -> Law {
    let ledge = Body::rect(1.0, 1.0).fixed().at(-0.5, 0.0);
    let scene = Scene::new([ledge, Body::circle(0.1).at(0.11, 1.78)]);
    let name = "A falling ball clears a ledge by 1 cm: its speed sideways";
    Law::new(name, 0.0, (2, " m/s"), move |build| {
        last(build, &scene, 1).velocity.x
    })
}

fn intruder() -> Law {
    let scene = Scene::new([floor(20.0), Body::rect(1.0, 1.0).at(0.0, 0.5)]).sleepy();
    let name = "A fixed body is put 30 cm into a sleeping box: how far that is pushed";
    Law::new(name, 30.0, (0, " cm"), move |build| {
        let mut engine = after(build, &scene, 2);
        engine.add(&scene, &Body::rect(1.0, 1.5).fixed().at(-0.7, 0.5));
        (0..2 * TICK_HZ).for_each(|_| engine.step());
        100.0 * engine.motion(1).position.x
    })
}

fn impacts() -> Law {
    let measure = |build: Build| {
        let mut reports = 0;
        for phase in 0..40_u8 {
            let height = 0.6 + f32::from(phase) / 400.0;
            let block = Body::rect(1.0, 1.0).at(0.0, height).velocity(0.0, -6.0);
            let mut engine = build(&Scene::new([floor(20.0), block]).weightless());
            for _ in 0..10 {
                engine.step();
                let Some(is_reported) = engine.impact() else {
                    return "no such event".into();
                };
                reports += u32::from(is_reported);
            }
        }
        reports.to_string()
    };
    Law {
        name: "A box lands 40 times, at any moment of a step: impacts reported".into(),
        right: "40".into(),
        measure: Box::new(measure),
        box2d_refuses: false,
    }
}

fn heavy_on_light() -> Law {
    let block = Body::rect(1.0, 1.0);
    let scene = Scene::new([
        floor(40.0),
        block.at(0.0, 0.5),
        block.at(0.0, 3.5).mass(100.0),
    ]);
    let name = "A box of 100 kg falls 2 m onto one of 1 kg: how far it sinks";
    Law::new(name, 0.0, (1, " cm"), move |build| {
        100.0 * greatest(&track(build, &scene, 5), |now| 1.5 - now.position.y)
    })
}

fn pole() -> Law {
    let pole = Body::rect(0.2, 4.0)
        .at(0.0, 2.0)
        .velocity(1.0, 0.0)
        .spin(-0.5);
    let scene = Scene::new([floor(40.0), pole]);
    let measure = move |build: Build| {
        let mut engine = build(&scene);
        let slams = (0..5 * TICK_HZ).map(|_| {
            engine.step();
            Some(engine.impact()? && engine.motion(1).position.y < 0.5)
        });
        match slams.collect::<Option<Vec<bool>>>() {
            Some(slams) if slams.contains(&true) => "yes".into(),
            Some(_) => "no".into(),
            None => "no such event".into(),
        }
    };
    Law {
        name: "A standing pole topples: an impact is reported".into(),
        right: "yes".into(),
        measure: Box::new(measure),
        box2d_refuses: false,
    }
}
