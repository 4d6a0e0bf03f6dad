//! Times a step of four crowds, with no body asleep. The engines take turns.

use std::time::{Duration, Instant};

use tickframe::prelude::{Vec2, vec2};

use crate::scene::{Body, JointKind, Scene};
use crate::{box2d, ours, rapier};

const TURNS: u32 = 30;
const STEPS_IN_A_TURN: u32 = 20;

pub fn print_table() {
    let (rapier, box2d) = (rapier2d::VERSION, box2d::name());
    println!("| Scene | Tickframe | rapier {rapier} | {box2d} | Ours over Box2D's |");
    println!("| --- | --: | --: | --: | --: |");
    let scenes = [
        ("A heap of 2,000 circles and boxes", heap(2000)),
        ("A pyramid of 1,830 boxes", pyramid(60)),
        ("A tumbler with 1,600 boxes", tumbler(40)),
        ("A net of 2,500 hinged balls", net(50)),
    ];
    for (name, scene) in scenes {
        let [ours, rapier, box2d] = milliseconds_a_step(&scene);
        let ratio = ours / box2d;
        println!("| {name} | {ours:.2} ms | {rapier:.2} ms | {box2d:.2} ms | {ratio:.2} |");
    }
}

fn milliseconds_a_step(scene: &Scene) -> [f64; 3] {
    let mut engines = [ours::build, rapier::build, box2d::build].map(|build| build(scene));
    let mut times = [Duration::ZERO; 3];
    for _ in 0..TURNS {
        for (engine, time) in engines.iter_mut().zip(&mut times) {
            let start = Instant::now();
            (0..STEPS_IN_A_TURN).for_each(|_| engine.step());
            *time += start.elapsed();
        }
    }
    times.map(|time| time.as_secs_f64() * 1e3 / f64::from(TURNS * STEPS_IN_A_TURN))
}

fn cell(index: usize, columns: usize) -> Vec2 {
    vec2((index % columns) as f32, (index / columns) as f32)
}

fn heap(count: usize) -> Scene {
    let bin = Body::hollow_square(70.0).fixed().at(0.0, 35.0);
    let bodies = (0..count).map(|index| {
        // Rows are staggered, so that no column stands.
        let at = cell(index, 51) * 1.2 + vec2((index / 51 % 2) as f32 * 0.5 - 30.0, 1.5);
        [Body::circle(0.5), Body::rect(0.9, 0.9)][index % 2].at(at.x, at.y)
    });
    Scene::new([bin].into_iter().chain(bodies))
}

fn pyramid(rows: usize) -> Scene {
    let ground = Body::rect(4.0 * rows as f32, 2.0).fixed().at(0.0, -1.0);
    let places = (0..rows * rows).map(|index| cell(index, rows));
    let boxes = (places.filter(|at| at.x + at.y < rows as f32))
        .map(|at| Body::rect(1.0, 1.0).at(at.x + at.y / 2.0, at.y + 0.5));
    Scene::new([ground].into_iter().chain(boxes))
}

fn tumbler(side: usize) -> Scene {
    let drum = Body::hollow_square(20.0).kinematic().spin(0.4);
    let boxes = (0..side * side).map(|index| {
        let at = (cell(index, side) - side as f32 / 2.0) * 0.4;
        Body::rect(0.25, 0.25).at(at.x, at.y)
    });
    Scene::new([drum].into_iter().chain(boxes))
}

/// It hangs from the middle fifth of its top row.
fn net(side: usize) -> Scene {
    let place = |index: usize| cell(index, side) * vec2(1.0, -1.0);
    let mut scene = Scene::new((0..side * side).map(|index| {
        let ball = Body::circle(0.4).at(place(index).x, place(index).y);
        match index * 5 / side {
            2 => ball.fixed(),
            _ => ball,
        }
    }));
    for index in 0..side * side {
        let left = (index % side > 0).then(|| index - 1);
        for other in left.into_iter().chain(index.checked_sub(side)) {
            let (anchor, limits) = (place(index).midpoint(place(other)), None);
            scene = scene.join(other, index, JointKind::Hinge { anchor, limits });
        }
    }
    scene
}
