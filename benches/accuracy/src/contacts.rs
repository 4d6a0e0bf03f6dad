//! Laws of bodies that touch and bounce.

use tickframe::prelude::Vec2;

use crate::law::{Build, Law, after, floor, greatest, last, track};
use crate::scene::{Body, Motion, Scene, TICK_HZ};

pub fn laws() -> Vec<Law> {
    let mut laws = Vec::from([0.5, 0.8, 1.0].map(ball_bounce));
    laws.extend(flat_bounce());
    laws.extend(seams());
    laws.extend([ball_by_wall(), cradle(), gas(), heavy_on_light(), pole()]);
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

fn cradle() -> Law {
    let row = (0..4).map(|x| Body::circle(0.5).at(x as f32, 0.0));
    let scene = Scene::new([striker()].into_iter().chain(row)).elastic();
    let name = "Newton's cradle, struck at 4 m/s: the last ball's speed";
    Law::new(name, 4.0, (2, " m/s"), move |build| {
        last(build, &scene, 2).velocity.x
    })
}

fn gas() -> Law {
    let level = [-5.5, 5.5].map(|y| Body::rect(12.0, 1.0).fixed().at(0.0, y));
    let upright = [-5.5, 5.5].map(|x| Body::rect(1.0, 12.0).fixed().at(x, 0.0));
    let balls = (0..25).map(|index| {
        let [x, y] = [index % 5, index / 5].map(|place| (place - 2) as f32 * 1.8);
        let velocity = Vec2::from_angle(2.4 * index as f32) * 5.0;
        Body::circle(0.4).at(x, y).velocity(velocity.x, velocity.y)
    });
    let scene = Scene::new(level.into_iter().chain(upright).chain(balls)).elastic();
    let name = "25 elastic balls in a box: energy kept after 60 s";
    Law::new(name, 100.0, (1, "%"), move |build| {
        energy_kept(build, &scene, 60)
    })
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
