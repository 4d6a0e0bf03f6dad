use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Harness, Loop, Result, Sample};

pub const LOOPS: [Loop; 4] = [Loop::Threaded, Loop::Fixed, Loop::Variable, Loop::Simple];

pub fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

pub fn secs(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub fn weightless(tick_hz: f64) -> Result<World> {
    let mut world = World::new();
    world.set_gravity(Vec2::ZERO)?;
    world.set_tick_hz(tick_hz)?;
    Ok(world)
}

pub fn at_fps(fps: f64) -> RunOptions {
    RunOptions::new().control(Control::Fps(Some(fps)))
}

/// A game with no rigid body. Its status is the simulated time, in seconds.
#[derive(Default)]
pub struct Stopwatch(pub f64);

impl Game for Stopwatch {
    type Status = f64;
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        self.0 += tick.dt.as_secs_f64();
        Ok(())
    }

    fn status(&self) -> f64 {
        self.0
    }
}

pub fn stopwatch(tick_hz: f64, options: RunOptions) -> Result<Harness<Stopwatch>> {
    let simulation = Simulation::new(weightless(tick_hz)?, Stopwatch::default());
    Harness::new(simulation, options)
}

/// What a stopwatch shows, blended as a game would blend it.
pub fn reading(frame: &Sample<Stopwatch>) -> f64 {
    let (previous, current) = (frame.previous_status(), frame.status());
    previous + (current - previous) * f64::from(frame.alpha())
}

/// How far each frame in the next `time` moves the stopwatch on, in seconds.
pub fn advances(harness: &mut Harness<Stopwatch>, time: Duration) -> Result<Vec<f64>> {
    let mut last = reading(&harness.last_sample());
    let mut advances = Vec::new();
    harness.run(time, |frame| {
        let now = reading(frame);
        advances.push(now - std::mem::replace(&mut last, now));
    })?;
    Ok(advances)
}

/// The share of `advances` that are within 10% of `step`.
pub fn even_share(advances: &[f64], step: f64) -> f64 {
    let even = advances
        .iter()
        .filter(|advance| (*advance - step).abs() <= 0.1 * step);
    even.count() as f64 / advances.len() as f64
}

/// Fails if a frame goes back, or forward by more than `most` and a tenth.
#[track_caller]
pub fn assert_no_jump(advances: &[f64], most: f64) {
    for (frame, advance) in advances.iter().enumerate() {
        let allowed = -1e-6..=1.1 * most;
        assert!(allowed.contains(advance), "frame {frame} moved {advance}");
    }
}
