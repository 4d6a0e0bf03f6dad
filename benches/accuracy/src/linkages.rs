//! Laws of chains, beams, ragdolls and joints that break.

use tickframe::Rng;
use tickframe::prelude::{Vec2, vec2};

use crate::joints::{hinge, pivot};
use crate::law::{Build, Law, floor, greatest, last, track};
use crate::scene::{Body, G, JointKind, Motion, Scene, TICK_HZ};

pub fn laws() -> Vec<Law> {
    let mut laws = vec![heavy_chain(4), heavy_chain(16)];
    laws.extend([251.0, 707.0].map(wrecking_ball));
    laws.extend([100, 500].map(long_chain));
    laws.extend([6, 10].map(beam));
    laws.extend([peak_load(), torn_off(), pane(), dolls(1, 20), dolls(8, 10)]);
    laws
}

/// Links of `size` in a row from a pivot, each `step` from the last.
fn row(count: u16, size: Vec2, step: Vec2, join: fn(Vec2) -> JointKind) -> Scene {
    let mut scene = Scene::new([pivot()]);
    for link in 0..count {
        let start = step * f32::from(link);
        let middle = start + step / 2.0;
        (scene.bodies).push(Body::rect(size.x, size.y).at(middle.x, middle.y));
        scene = scene.join(link.into(), usize::from(link) + 1, join(start));
    }
    scene
}

/// A level chain with a ball at its end.
fn ball_and_chain(count: u16, link: Vec2, radius: f32, kilograms: f32) -> Scene {
    let mut scene = row(count, link, link * Vec2::X, hinge);
    let end = link.x * f32::from(count);
    (scene.bodies).push(Body::circle(radius).mass(kilograms).at(end + radius, 0.0));
    scene.join(count.into(), usize::from(count) + 1, hinge(vec2(end, 0.0)))
}

fn reach(build: Build, scene: &Scene, seconds: u32) -> f32 {
    greatest(&track(build, scene, seconds), |now| now.position.length())
}

fn heavy_chain(substeps: u32) -> Law {
    let mut scene = ball_and_chain(20, vec2(0.5, 0.1), 0.5, 5.0);
    scene.substeps = substeps;
    let name = format!("5 kg swings on 20 links of 50 g, {substeps} substeps: greatest reach");
    Law::new(name, 10.5, (2, " m"), move |build| reach(build, &scene, 10))
}

fn wrecking_ball(ratio: f32) -> Law {
    let link = vec2(0.25, 0.05);
    let scene = ball_and_chain(8, link, 1.0, ratio * link.x * link.y);
    let name =
        format!("A wrecking ball, {ratio} times as heavy as each of 8 links: greatest reach");
    Law::new(name, 3.0, (2, " m"), move |build| reach(build, &scene, 15))
}

fn long_chain(count: u16) -> Law {
    let scene = row(count, vec2(0.025, 0.1), vec2(0.0, -0.1), hinge);
    let length = 0.1 * (f32::from(count) - 0.5);
    let name = format!("A chain of {count} links hangs: its stretch after 20 s");
    Law::new(name, 0.0, (1, "%"), move |build| {
        100.0 * (-last(build, &scene, 20).position.y / length - 1.0)
    })
}

fn weld(anchor: Vec2) -> JointKind {
    JointKind::Weld { anchor }
}

fn beam(count: u16) -> Law {
    let scene = row(count, vec2(1.0, 0.2), Vec2::X, weld);
    let name = format!("A beam of {count} welded planks of 1 m: its sag after 30 s");
    Law::new(name, 0.0, (1, " cm"), move |build| {
        -100.0 * last(build, &scene, 30).position.y
    })
}

fn peak_load() -> Law {
    let mut scene = row(10, vec2(0.1, 0.5), vec2(0.0, -0.5), hinge);
    let weight = 10.0 * 0.1 * 0.5 * G;
    scene.joints[0].break_force = Some(10.0 * weight);
    let name =
        "10 links hang at rest from a hinge that can break: its greatest load over their weight";
    Law::new(name, 1.0, (2, ""), move |build| {
        let mut engine = build(&scene);
        let loads = (0..TICK_HZ).map(|_| {
            engine.step();
            engine.joint_force(0) / weight
        });
        loads.fold(0.0, f32::max)
    })
}

fn torn_off() -> Law {
    let block = Body::rect(1.0, 1.0).velocity(20.0, 0.0);
    let scene = Scene::new([pivot(), block]).weightless();
    let scene = scene.join(0, 1, weld(Vec2::ZERO)).breaking_at(10.0);
    let name = "1 kg at 20 m/s on a weld that bears 10 N: its speed afterwards";
    Law::new(
        name,
        20.0 - 10.0 / TICK_HZ as f32,
        (2, " m/s"),
        move |build| last(build, &scene, 1).velocity.x,
    )
}

fn pane() -> Law {
    let ball = Body::circle(0.5).mass(10.0).velocity(10.0, 0.0);
    let scene = Scene::new([
        pivot().at(2.0, 5.0),
        Body::rect(0.1, 1.0).at(2.0, 0.0),
        ball,
    ]);
    let scene = scene.weightless().restitution(0.5);
    let scene = scene.join(0, 1, weld(vec2(2.0, 0.0))).breaking_at(1.0);
    let name = "10 kg at 10 m/s meets a pane of 100 g that bears 1 N: its speed afterwards";
    Law::new(name, 10.0 - 1.5 / 10.1, (2, " m/s"), move |build| {
        last(build, &scene, 1).velocity.x
    })
}

/// A limb on the right of a ragdoll whose chest is at the origin.
struct Limb {
    size: Vec2,
    center: Vec2,
    hinge: Vec2,
    limits: [f32; 2],
}

/// A leg and an arm, each from the chest outwards.
#[rustfmt::skip]
const LIMBS: [[Limb; 2]; 2] = [
    [
        Limb { size: vec2(0.14, 0.45), center: vec2(0.1, -0.52), hinge: vec2(0.1, -0.3), limits: [-0.6, 1.0] },
        Limb { size: vec2(0.12, 0.45), center: vec2(0.1, -0.97), hinge: vec2(0.1, -0.745), limits: [-2.0, 0.0] },
    ],
    [
        Limb { size: vec2(0.32, 0.1), center: vec2(0.33, 0.24), hinge: vec2(0.175, 0.24), limits: [-1.4, 1.4] },
        Limb { size: vec2(0.3, 0.09), center: vec2(0.64, 0.24), hinge: vec2(0.49, 0.24), limits: [0.0, 2.0] },
    ],
];

/// Adds ten bodies on hinges with limits, which reach 1.3 m from the chest.
pub fn with_ragdoll(mut scene: Scene, chest: Motion) -> Scene {
    let placed = |body: Body, center: Vec2| Body {
        start: Motion {
            position: chest.world(center),
            ..chest
        },
        ..body
    };
    let joint = |at: Vec2, limits: [f32; 2]| JointKind::Hinge {
        anchor: chest.world(at),
        limits: Some(limits),
    };
    let trunk = scene.bodies.len();
    scene.bodies.push(placed(Body::rect(0.35, 0.6), Vec2::ZERO));
    (scene.bodies).push(placed(Body::circle(0.14), vec2(0.0, 0.46)));
    scene = scene.join(trunk, trunk + 1, joint(vec2(0.0, 0.32), [-0.5, 0.5]));
    for side in [-1.0, 1.0] {
        for limbs in &LIMBS {
            let mut parent = trunk;
            for limb in limbs {
                let (mirror, own) = (vec2(side, 1.0), scene.bodies.len());
                let [from, to] = limb.limits.map(|limit| limit * side);
                let body = Body::rect(limb.size.x, limb.size.y);
                scene.bodies.push(placed(body, limb.center * mirror));
                scene = scene.join(
                    parent,
                    own,
                    joint(limb.hinge * mirror, [from.min(to), from.max(to)]),
                );
                parent = own;
            }
        }
    }
    scene
}

/// In how many of `tries` drops a column of `count` ragdolls comes to sleep.
fn dolls(count: u8, tries: u8) -> Law {
    let what = if count == 1 {
        "A ragdoll".into()
    } else {
        format!("A heap of {count} ragdolls")
    };
    let name = format!("{what} is dropped {tries} times: asleep within 30 s");
    Law::new(name, tries.into(), (0, ""), move |build| {
        let mut rng = Rng::new(1);
        let sleeps = |_: &u8| {
            let mut scene = Scene::new([floor(200.0)]).sleepy();
            for index in 0..count {
                let chest = Motion {
                    position: vec2(0.0, 4.0 + 2.6 * f32::from(index)),
                    angle: rng.range(-3.1..3.1),
                    velocity: vec2(rng.range(-2.0..2.0) / f32::from(count), 0.0),
                    spin: 0.0,
                };
                scene = with_ragdoll(scene, chest);
            }
            let mut engine = build(&scene);
            (0..30 * TICK_HZ).any(|_| {
                engine.step();
                (1..scene.bodies.len()).all(|body| engine.is_asleep(body))
            })
        };
        (0..tries).filter(sleeps).count() as f32
    })
}
