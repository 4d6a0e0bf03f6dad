//! Recordings: a run replays exactly, and a file that cannot says why.

mod damage;
mod replaying;

use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use tickframe::prelude::*;
use tickframe::{Error, Result, Rng};

use crate::wait::wait_until;

/// A game in which every kind of input leaves a mark on the world.
#[derive(Default)]
struct Toy {
    /// From this tick on it plays differently.
    changed_from: Option<u64>,
    /// Each tick's `dt` and input.
    seen: Vec<String>,
}

impl Game for Toy {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        let input = tick.input;
        assert!(!input.pressed(Key::X), "X was pressed");
        self.seen.push(format!("{:?} {input:?}", tick.dt));
        if input.pressed(Key::Space) {
            let x = tick.world.rng().range(-3.0..3.0);
            tick.world
                .spawn(Body::dynamic(Shape::rect(0.5, 0.5)).at(x, 6.0))?;
        }
        if let Some(body) = input.picked().filter(|_| input.button_held(Button::Left)) {
            tick.world.body_mut(body)?.apply_force(input.pointer());
        }
        if self.changed_from.is_some_and(|from| tick.number >= from) {
            tick.world.rng().chance(0.5);
        }
        Ok(())
    }

    fn status(&self) {}
}

fn toy() -> Simulation<Toy> {
    toy_with(Toy::default())
}

fn toy_with(game: Toy) -> Simulation<Toy> {
    let mut world = World::new();
    world.spawn(Body::fixed(Shape::rect(50.0, 1.0))).unwrap();
    let ball = Body::dynamic(Shape::circle(0.5)).at(0.0, 3.0).name("ball");
    world.spawn(ball).unwrap();
    Simulation::new(world, game)
}

/// Steps with random input of every kind, pauses, uneven ticks and changes of rate.
fn play(simulation: &mut Simulation<Toy>, seed: u64, ticks: u64) {
    let mut rng = Rng::new(seed);
    for _ in 0..ticks {
        let point = vec2(rng.range(-9.0..9.0), rng.range(-1e-7..1e-7));
        let mut events = vec![
            InputEvent::KeyDown(Key::Space),
            InputEvent::KeyUp(Key::Space),
            InputEvent::KeyDown(Key::Left),
            InputEvent::Picked(simulation.world().find("ball").filter(|_| rng.chance(0.8))),
            InputEvent::ButtonDown(Button::Left),
            InputEvent::ButtonUp(Button::Left),
            InputEvent::Text(['\n', ' ', 'é', '🦀'][rng.below(4) as usize]),
            InputEvent::Pointer(point),
            InputEvent::ScreenPointer(point * 70.0),
            InputEvent::Wheel(point.perp()),
            InputEvent::ScreenSize(point.abs()),
            InputEvent::FocusLost,
        ];
        events.retain(|_| rng.chance(0.08));
        if rng.chance(0.02) {
            let hz = f64::from(rng.range(30.0..240.0));
            simulation.world_mut().set_tick_hz(hz).unwrap();
        }
        let uneven = Duration::from_nanos(rng.below(30_000_000).into());
        let stepped = match rng.below(20) {
            0 => simulation.step_by(Duration::ZERO, &events),
            1 => simulation.step_by(uneven, &events),
            _ => simulation.step(&events),
        };
        stepped.unwrap();
    }
}

fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.tfr");
    (folder, path)
}

fn record(path: &Path, seed: u64, ticks: u64) -> Simulation<Toy> {
    let mut simulation = toy();
    let recorder = Recorder::create(path).unwrap().attach("note", "a\nb");
    simulation.record(recorder).unwrap();
    play(&mut simulation, seed, ticks);
    simulation.finish().unwrap();
    simulation
}

fn replay<G: Game>(mut simulation: Simulation<G>, path: &Path) -> Result<Simulation<G>> {
    simulation.replay(Recording::open(path)?)?;
    while !simulation.is_finished() {
        simulation.step(&[])?;
    }
    Ok(simulation)
}

fn edit(path: &Path, change: impl FnOnce(String) -> String) {
    std::fs::write(path, change(std::fs::read_to_string(path).unwrap())).unwrap();
}
