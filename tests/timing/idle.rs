//! A still scene runs no ticks, and wakes without catching up.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{FnGame, Harness, Loop, Result};

use crate::support::*;

/// A box that lands and falls asleep. Space throws it up.
fn resting_box(options: RunOptions, alarm: Option<Duration>) -> Result<Harness<FnGame>> {
    let mut world = World::new();
    world.spawn(Body::fixed(Shape::rect(10.0, 1.0)))?;
    let thrown = world.spawn(Body::dynamic(Shape::rect(1.0, 1.0)).at(0.0, 1.2))?;
    let simulation = Simulation::from_fn(world, move |tick| {
        if tick.input.pressed(Key::Space) {
            tick.world.body_mut(thrown)?.set_velocity(vec2(0.0, 9.0));
        }
        if let Some(wait) = alarm {
            tick.wake_after(wait);
        }
        Ok(())
    });
    let mut harness = Harness::new(simulation, options)?;
    harness.run(secs(3), |_| {})?;
    Ok(harness)
}

fn ticks_in(harness: &mut Harness<FnGame>, time: Duration) -> Result<u64> {
    let before = harness.simulation().ticks();
    harness.run(time, |_| {})?;
    Ok(harness.simulation().ticks() - before)
}

#[test]
fn a_game_ticks_on_unless_it_opts_in() -> Result<()> {
    assert_eq!(
        ticks_in(&mut resting_box(RunOptions::new(), None)?, secs(1))?,
        60
    );
    Ok(())
}

#[test]
fn a_sleeping_scene_runs_no_tick_and_wakes_at_once_without_catching_up() -> Result<()> {
    for run_loop in [Loop::Threaded, Loop::Fixed, Loop::Variable] {
        let options = RunOptions::new().idle(true).publish_every(4);
        let mut harness = resting_box(options.control(Control::Loop(run_loop)), None)?;
        assert_eq!(ticks_in(&mut harness, secs(60))?, 0);
        assert!(harness.last_sample().is_still());
        assert_eq!(harness.last_sample().tick(), harness.simulation().ticks());

        harness.send(InputEvent::KeyDown(Key::Space));
        assert!(ticks_in(&mut harness, ms(17))? >= 1);
        assert_eq!(ticks_in(&mut harness, secs(1))?, 60);
        assert_eq!(harness.report().stats.time_dropped, Duration::ZERO);
    }
    Ok(())
}

#[test]
fn a_deadline_or_a_held_key_keeps_ticks_coming() -> Result<()> {
    let idle = || RunOptions::new().idle(true);
    assert_eq!(
        ticks_in(&mut resting_box(idle(), Some(secs(2)))?, secs(10))?,
        5
    );
    assert_eq!(
        ticks_in(&mut resting_box(idle(), Some(Duration::ZERO))?, secs(1))?,
        60
    );
    assert_eq!(
        ticks_in(&mut resting_box(idle(), Some(Duration::MAX))?, secs(1))?,
        0
    );

    let mut harness = resting_box(idle(), None)?;
    harness.send(InputEvent::KeyDown(Key::A));
    assert!(ticks_in(&mut harness, secs(1))? >= 60);
    Ok(())
}

#[test]
fn a_changing_status_keeps_a_game_with_no_bodies_awake() -> Result<()> {
    let mut harness = stopwatch(60.0, RunOptions::new().idle(true))?;
    harness.run(secs(1), |frame| assert!(!frame.is_still()))?;
    assert_eq!(harness.simulation().ticks(), 60);
    Ok(())
}

#[test]
fn a_sleeping_host_is_called_once_when_there_is_something_new() -> Result<()> {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&calls);
    let options = RunOptions::new().idle(true).on_publish(move || {
        counter.fetch_add(1, Ordering::Relaxed);
    });
    let mut harness = resting_box(options, None)?;
    calls.store(0, Ordering::Relaxed);
    harness.stall_frames(secs(10));
    harness.run(secs(1), |_| {})?;
    assert_eq!(calls.load(Ordering::Relaxed), 0);
    harness.send(InputEvent::KeyDown(Key::Space));
    harness.run(secs(1), |_| {})?;
    assert_eq!(calls.load(Ordering::Relaxed), 1);
    Ok(())
}
