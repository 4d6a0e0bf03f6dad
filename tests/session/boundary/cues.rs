use std::time::Instant;

use tickframe::prelude::*;
use tickframe::{Harness, Player, Result};

use super::support::*;
use crate::wait::wait_until;

/// Emits each tick's number, and quits in the given one.
struct Counter(u64);

impl Game for Counter {
    type Status = ();
    type Cue = u64;

    fn tick(&mut self, tick: &mut Tick<u64>) -> Result<()> {
        tick.emit(tick.number);
        if tick.number == 5 {
            tick.rumble(Player::TWO, 3.0, ms(80));
        }
        if tick.number == self.0 {
            tick.quit();
        }
        Ok(())
    }

    fn status(&self) {}
}

fn counter(last: u64) -> Simulation<Counter> {
    Simulation::new(World::new(), Counter(last))
}

#[test]
fn a_sample_has_the_cues_of_every_tick_since_the_last_with_their_times() -> Result<()> {
    let mut simulation = counter(0);
    for round in [0, 10] {
        (0..10).try_for_each(|_| simulation.step(&[]))?;
        assert_eq!(simulation.cues(), [round + 10]);
        let sample = simulation.sample();
        assert_eq!(sample.cues(), Vec::from_iter(round + 1..=round + 10));
        for timed in sample.timed_cues() {
            assert_eq!(timed.tick, *timed.cue);
            assert!((timed.time.as_secs_f64() - timed.tick as f64 / 60.0).abs() < 1e-6);
        }
    }
    Ok(())
}

#[test]
fn cues_that_nobody_samples_are_bounded_and_counted() -> Result<()> {
    let mut simulation = counter(0);
    (0..20_000).try_for_each(|_| simulation.step(&[]))?;
    let sample = simulation.sample();
    assert!((4096..8192).contains(&sample.cues().len()));
    assert_eq!(
        sample.cues().len() as u64 + sample.stats().cues_dropped,
        20_000
    );
    assert_eq!(sample.cues().last(), Some(&20_000));
    Ok(())
}

#[test]
fn no_cue_is_lost_however_the_run_ends() -> Result<()> {
    for (quits_at, stalled) in [(30, false), (30, true), (0, false), (0, true)] {
        let mut harness = Harness::new(counter(quits_at), RunOptions::new())?;
        harness.set_tick_cost(ms(5)..=ms(9));
        let mut cues: Vec<u64> = Vec::new();
        harness.run(ms(300), |frame| cues.extend(frame.cues()))?;
        harness.stall_frames(ms(if stalled { 5000 } else { 0 }));
        harness.run(ms(703), |frame| cues.extend(frame.cues()))?;
        let (mut simulation, report) = harness.stop()?;
        cues.extend(simulation.sample().cues());
        assert!(report.ticks >= 30);
        assert_eq!(cues, Vec::<u64>::from_iter(1..=report.ticks));
    }
    Ok(())
}

#[test]
fn one_sample_after_a_runner_has_finished_has_the_last_cues() -> Result<()> {
    let mut runner = Runner::start(counter(3), RunOptions::new())?;
    wait_until(|| runner.is_finished());
    assert_eq!(runner.sample(Instant::now()).cues(), [1, 2, 3]);
    assert!(runner.stop()?.0.sample().cues().is_empty());
    Ok(())
}

#[test]
fn a_rumble_comes_once_when_the_picture_reaches_its_tick() -> Result<()> {
    let mut harness = Harness::new(counter(0), RunOptions::new())?;
    let mut rumbles = Vec::new();
    harness.run(ms(500), |frame| {
        rumbles.extend(
            frame
                .rumbles()
                .map(|it| (it.player, it.strength, frame.cues().contains(&5))),
        );
    })?;
    assert_eq!(rumbles, [(Player::TWO, 1.0, true)]);
    Ok(())
}

#[test]
fn elapsed_time_goes_back_neither_at_the_end_of_a_run_nor_with_the_world() -> Result<()> {
    let slow = RunOptions::new().control(Control::TimeScale(0.1));
    let (mut harness, mut last) = (Harness::new(counter(0), slow)?, ms(0));
    harness.run(ms(3000), |frame| last = frame.elapsed())?;
    let (mut simulation, _) = harness.stop()?;
    assert!(last > ms(2900) && simulation.sample().elapsed() == last);

    *simulation.world_mut() = World::new();
    simulation.step_by(ms(10), &[])?;
    assert_eq!(simulation.sample().elapsed(), last + ms(10));
    Ok(())
}
