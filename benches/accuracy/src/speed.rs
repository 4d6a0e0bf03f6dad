//! Times the steps of crowds, with no body asleep. The engines take turns.

use std::hint::black_box;
use std::time::{Duration, Instant};

use tickframe::prelude::{Simulation, vec2};

use crate::law::Build;
use crate::scene::{JointKind, Scene};
use crate::{box2d, crowds, ours, rapier};

const STEPS: u32 = 600;
const STEPS_IN_A_TURN: u32 = 20;
const ENGINES: [(&str, Build); 3] = [
    ("ours", ours::build),
    ("rapier", rapier::build),
    ("box2d", box2d::build),
];

struct Row {
    /// Names it on the command line.
    key: &'static str,
    name: &'static str,
    scene: fn() -> Scene,
    steps: u32,
}

#[rustfmt::skip]
const ROWS: [Row; 15] = [
    Row { key: "heap", name: "A heap of 2,000 circles and boxes", scene: || crowds::heap(2000), steps: STEPS },
    Row { key: "ball", name: "The same, with one bouncy ball above it", scene: || crowds::heap_under_a_bouncy_ball(2000), steps: STEPS },
    Row { key: "bouncy", name: "The same, with a restitution of 0.2 for all", scene: || crowds::heap(2000).restitution(0.2), steps: STEPS },
    Row { key: "pyramid", name: "A pyramid of 1,830 boxes", scene: || crowds::pyramid(60), steps: STEPS },
    Row { key: "tumbler", name: "A tumbler with 1,600 boxes", scene: || crowds::tumbler(40), steps: STEPS },
    Row { key: "level", name: "500 bodies in a level of 2,000 tiles", scene: || crowds::level(500), steps: STEPS },
    Row { key: "ragdolls", name: "A heap of 60 ragdolls", scene: || crowds::ragdolls(60), steps: STEPS },
    Row { key: "ragdolls-4", name: "The same, with `max_substeps` 4", scene: || capped(crowds::ragdolls(60)), steps: STEPS },
    Row { key: "net-4", name: "A net of 2,500 hinged balls, with `max_substeps` 4", scene: || capped(crowds::net(50)), steps: STEPS },
    Row { key: "chasers", name: "200 kinematic boxes that overlap", scene: || crowds::chasers(200, true), steps: 60 },
    Row { key: "ghosts", name: "The same, on no layers", scene: || crowds::chasers(200, false), steps: 60 },
    Row { key: "ship", name: "One moving body of 1,024 touching tiles", scene: || crowds::ship(32), steps: STEPS },
    Row { key: "fixed", name: "1,400 fixed bodies that overlap: the first step", scene: || crowds::overlapping_fixed(1400), steps: 1 },
    Row { key: "column", name: "16,000 moving sensors in a column", scene: || crowds::sensors(16_000, vec2(0.0, 0.12)), steps: 60 },
    Row { key: "row", name: "The same, in a row", scene: || crowds::sensors(16_000, vec2(0.12, 0.0)), steps: 60 },
];

fn capped(mut scene: Scene) -> Scene {
    scene.max_substeps = scene.substeps;
    scene
}

/// Prints the rows with these keys, or everything if there are none.
pub fn print_table(keys: &[String]) {
    let is_chosen = |key: &str| keys.is_empty() || keys.iter().any(|it| it == key);
    let (rapier, box2d) = (rapier2d::VERSION, box2d::name());
    println!(
        "| Scene | Tickframe | rapier {rapier} | {box2d} | Ours over rapier's | Over Box2D's |"
    );
    println!("| --- | --: | --: | --: | --: | --: |");
    for row in ROWS.iter().filter(|row| is_chosen(row.key)) {
        let scene = (row.scene)();
        print_row(row.name, [&scene; 3], row.steps);
    }
    if is_chosen("net") {
        print_equally_stiff_nets();
    }
    if is_chosen("copy") {
        print_copy();
    }
}

/// Runs one row in one engine, for a program that counts instructions.
pub fn run(key: &str, engine: &str) -> Option<()> {
    let row = ROWS.iter().find(|row| row.key == key)?;
    let (_, build) = ENGINES.iter().find(|(name, _)| *name == engine)?;
    let mut engine = build(&(row.scene)());
    (0..row.steps).for_each(|_| engine.step());
    Some(())
}

fn print_row(name: &str, scenes: [&Scene; 3], steps: u32) {
    let mut engines = [0, 1, 2].map(|index| ENGINES[index].1(scenes[index]));
    let (mut times, turn) = ([Duration::ZERO; 3], STEPS_IN_A_TURN.min(steps));
    for _ in 0..steps / turn {
        for (engine, time) in engines.iter_mut().zip(&mut times) {
            let start = Instant::now();
            (0..turn).for_each(|_| engine.step());
            *time += start.elapsed();
        }
    }
    let [ours, rapier, box2d] = times.map(|time| time.as_secs_f64() * 1e3 / f64::from(steps));
    println!(
        "| {name} | {ours:.2} ms | {rapier:.2} ms | {box2d:.2} ms | {:.2} | {:.2} |",
        ours / rapier,
        ours / box2d,
    );
}

/// The net with our default substeps, beside the fewest with which each peer holds it as well: with
/// Box2D's joints as they come, and then with them as stiff as it allows.
fn print_equally_stiff_nets() {
    let net = crowds::net(50);
    let gap = widest_gap(ours::build, &net);
    let (rapier, _) = as_stiff(rapier::build, &net, gap);
    for (stiffest_joints, joints) in [(false, "default"), (true, "stiffest")] {
        let scene = Scene {
            stiffest_joints,
            ..net.clone()
        };
        let (box2d, box2d_gap) = as_stiff(box2d::build, &scene, gap);
        let name = format!(
            "The net by default, open by {:.0} mm; rapier with {} substeps; Box2D's {joints} joints with {}, open by {:.0} mm",
            1000.0 * gap,
            rapier.substeps,
            box2d.substeps,
            1000.0 * box2d_gap,
        );
        print_row(&name, [&net, &rapier, &box2d], STEPS);
    }
}

/// The scene with the fewest substeps that keep its hinges within `gap`, or else with 64. Also
/// returns how far they then open.
fn as_stiff(build: Build, scene: &Scene, gap: f32) -> (Scene, f32) {
    let mut scene = scene.clone();
    loop {
        let widest = widest_gap(build, &scene);
        if widest <= 1.05 * gap || scene.substeps >= 64 {
            return (scene, widest);
        }
        scene.substeps += if scene.substeps < 24 { 2 } else { 8 };
    }
}

/// The most that any hinge opens in the first five seconds, in metres.
fn widest_gap(build: Build, scene: &Scene) -> f32 {
    let (mut engine, mut widest) = (build(scene), 0.0_f32);
    for _ in 0..30 {
        (0..10).for_each(|_| engine.step());
        for joint in &scene.joints {
            if let JointKind::Hinge { anchor, .. } = joint.kind {
                let on = |end: usize| {
                    engine
                        .motion(end)
                        .world(scene.bodies[end].start.local(anchor))
                };
                widest = widest.max(on(joint.a).distance(on(joint.b)));
            }
        }
    }
    widest
}

/// What a rollback pays: it drops a world, copies an earlier one, and steps that.
fn print_copy() {
    let world = ours::world(&crowds::tumbler(12)).expect("the scene is valid");
    let mut original = Simulation::new(world, ());
    let mut copy = Simulation::new(original.world().clone(), ());
    let [mut plain, mut copying, mut first] = [Duration::ZERO; 3];
    let step = |run: &mut Simulation<()>| {
        let start = Instant::now();
        run.step(&[]).expect("the scene stays finite");
        start.elapsed()
    };
    for _ in 0..10 * STEPS {
        let start = Instant::now();
        copy.world_mut().clone_from(black_box(original.world()));
        copying += start.elapsed();
        first += step(&mut copy);
        plain += step(&mut original);
    }
    let [copying, first] = [copying, first].map(|time| time.div_duration_f64(plain));
    let plain = plain / (10 * STEPS);
    println!(
        "\nA copy of a tumbler with 144 boxes takes {copying:.2} plain ticks of {plain:.0?}, and its first step {first:.2}."
    );
}
