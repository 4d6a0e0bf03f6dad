use std::f32::consts::TAU;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Result, Sound};

/// At 60 ticks a second.
pub const TICK: usize = 800;

pub fn tone(hz: f32, seconds: f32) -> Sound {
    Sound::from_fn(Duration::from_secs_f32(seconds), |t| {
        0.5 * (t * hz * TAU).sin()
    })
    .unwrap()
}

/// What `game` sounds like over `ticks` ticks, as the left channel and the right.
pub fn render(
    ticks: u32,
    game: impl FnMut(&mut Tick) -> Result<()> + Send + 'static,
) -> [Vec<f32>; 2] {
    record(Simulation::from_fn(World::new(), game), |simulation| {
        step(simulation, ticks)
    })
}

pub fn step(simulation: &mut Simulation<impl Game>, ticks: u32) {
    (0..ticks).for_each(|_| simulation.step(&[]).unwrap());
}

/// What `simulation` sounds like while `drive` runs it, as the left channel and the right.
pub fn record<G: Game>(
    mut simulation: Simulation<G>,
    drive: impl FnOnce(&mut Simulation<G>),
) -> [Vec<f32>; 2] {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.wav");
    simulation.record_sound(&path).unwrap();
    drive(&mut simulation);
    simulation.finish().unwrap();
    let mut file = hound::WavReader::open(path).unwrap();
    assert_eq!((file.spec().sample_rate, file.spec().channels), (48_000, 2));
    let samples = Vec::from_iter(
        file.samples::<i16>()
            .map(|it| f32::from(it.unwrap()) / 32_767.0),
    );
    [0, 1].map(|side| samples.iter().skip(side).step_by(2).copied().collect())
}

pub fn peak(samples: &[f32]) -> f32 {
    samples
        .iter()
        .fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// The amplitude of the part of `samples` that has this frequency.
pub fn level(samples: &[f32], rate: u32, hz: f64) -> f32 {
    let turn = |index: usize| (index as f64 * hz / f64::from(rate)).fract() as f32 * TAU;
    let parts = samples
        .iter()
        .enumerate()
        .map(|(index, it)| Vec2::from_angle(turn(index)) * *it);
    2.0 * parts.sum::<Vec2>().length() / samples.len() as f32
}
