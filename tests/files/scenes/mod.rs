//! Scene files: what their keys mean, the forms in which people save them, and what is refused.

mod forms;
mod keys;
mod limits;
mod lost;
mod machines;
mod refusals;
mod saving;
mod zones;

use tickframe::Rng;
use tickframe::prelude::*;

const EVERY_KEY: &str = include_str!("../../fixtures/v1/scene.json");

fn run(world: World, ticks: u32) -> World {
    let mut simulation = Simulation::new(world, ());
    for _ in 0..ticks {
        simulation.step(&[]).unwrap();
    }
    simulation.world().clone()
}

fn load(json: impl AsRef<[u8]>) -> World {
    World::from_json(json).unwrap()
}

fn named<'w>(world: &'w World, name: &str) -> tickframe::BodyRef<'w> {
    world.body(world.find(name).unwrap()).unwrap()
}

fn reopened(world: &World) -> World {
    load(world.to_json())
}

#[track_caller]
fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    let error = (actual - expected).abs();
    assert!(error <= tolerance, "{actual} is not {expected}");
}

#[track_caller]
fn assert_refused(json: impl AsRef<[u8]>, words: &[&str]) {
    let message = World::from_json(json).unwrap_err().to_string();
    for word in words {
        assert!(message.contains(word), "no `{word}` in: {message}");
    }
}
