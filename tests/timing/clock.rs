//! The tick count under overload, stalls and late timers.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Harness, Link, Loop, Result};

use crate::support::*;

const HOUR: Duration = Duration::from_secs(3600);

#[test]
fn an_hour_has_the_exact_number_of_ticks_at_any_frame_rate() -> Result<()> {
    for run_loop in [Loop::Threaded, Loop::Fixed] {
        for fps in [1.0, 59.94, 144.0] {
            let mut harness = stopwatch(30.0, at_fps(fps).control(Control::Loop(run_loop)))?;
            // A tick of the fixed loop waits for the next frame.
            harness.run(HOUR + ms(20), |_| {})?;
            assert_eq!(
                harness.simulation().ticks(),
                108_000,
                "{run_loop:?} at {fps}"
            );
        }
    }
    Ok(())
}

#[test]
fn timers_that_wake_late_lose_no_tick_in_an_hour() -> Result<()> {
    let mut harness = stopwatch(60.0, at_fps(30.0))?;
    harness.set_timer_lateness(ms(0)..=ms(15));
    harness.run(HOUR + ms(16), |_| {})?;
    assert_eq!(harness.simulation().ticks(), 216_000);
    assert_eq!(harness.report().stats.time_dropped, Duration::ZERO);
    Ok(())
}

#[test]
fn overload_is_steady_slow_motion_within_a_second() -> Result<()> {
    for link in [Link::Channel, Link::Triple] {
        let mut harness = stopwatch(30.0, at_fps(60.0).link(link))?;
        harness.run(secs(2), |_| {})?;
        harness.set_tick_cost(ms(49)..=ms(51));
        assert_no_jump(&advances(&mut harness, secs(1))?, 1.0 / 60.0);

        let advances = advances(&mut harness, secs(60))?;
        assert_eq!(advances.len(), 3600, "the frames keep their rate");
        assert!(even_share(&advances, 2.0 / 3.0 / 60.0) >= 0.999);
        let stats = *harness.last_sample().stats();
        assert!(stats.overloaded && stats.max_queued <= 4);
        assert!((stats.time_dropped.as_secs_f64() - 20.0).abs() < 0.3);
    }
    Ok(())
}

#[test]
fn the_picture_keeps_moving_under_an_erratic_overload() -> Result<()> {
    let mut harness = stopwatch(30.0, at_fps(60.0))?;
    harness.set_tick_cost(ms(20)..=ms(120));
    harness.run(secs(2), |_| {})?;
    let advances = advances(&mut harness, secs(60))?;
    let moving = advances.iter().filter(|advance| **advance > 1e-4).count();
    assert!(moving * 100 >= advances.len() * 99, "{moving} moved");
    assert_no_jump(&advances, 1.5 / 60.0);
    Ok(())
}

#[test]
fn the_delay_comes_back_down_after_an_overload() -> Result<()> {
    let mut harness = stopwatch(60.0, at_fps(60.0))?;
    harness.set_tick_cost(ms(40)..=ms(40));
    harness.run(secs(5), |_| {})?;
    harness.set_tick_cost(ms(1)..=ms(1));
    assert_no_jump(&advances(&mut harness, secs(10))?, 1.0 / 60.0);
    let stats = *harness.last_sample().stats();
    assert!(!stats.overloaded && stats.delay < ms(20), "{stats:?}");
    Ok(())
}

#[test]
fn a_suspended_hour_is_caught_up_by_no_more_than_the_cap() -> Result<()> {
    for run_loop in [Loop::Threaded, Loop::Fixed] {
        let mut harness = stopwatch(60.0, RunOptions::new().control(Control::Loop(run_loop)))?;
        harness.run(secs(1), |_| {})?;
        harness.suspend(HOUR);
        harness.run(secs(1), |_| {})?;
        // 250 ms is 15 periods, with a tick at each end.
        let ticks = harness.simulation().ticks();
        assert!((135..=136).contains(&ticks), "{run_loop:?}: {ticks}");
        assert!(harness.report().stats.time_dropped > HOUR - ms(300));
    }
    Ok(())
}

#[test]
fn ticks_go_on_through_a_stall_and_the_next_frame_shows_the_present() -> Result<()> {
    for link in [Link::Channel, Link::Triple] {
        let mut harness = stopwatch(60.0, at_fps(60.0).link(link))?;
        harness.run(secs(1), |_| {})?;
        harness.stall_frames(secs(2));
        let mut first = None;
        harness.run(secs(2) + ms(1), |frame| {
            first = first.or(Some(reading(frame)))
        })?;
        assert_eq!(harness.simulation().ticks(), 180);
        assert!(first.is_some_and(|shown| shown > 3.0 - 0.04), "{first:?}");
        let stats = harness.report().stats;
        assert!(stats.max_queued <= 4 && stats.snapshots_dropped >= 116);
    }
    Ok(())
}

#[test]
fn slow_frames_do_not_slow_the_ticks() -> Result<()> {
    let mut harness = stopwatch(60.0, at_fps(60.0))?;
    harness.set_frame_cost(ms(100)..=ms(100));
    harness.run(secs(10), |_| {})?;
    assert_eq!(harness.simulation().ticks(), 600);
    Ok(())
}

#[test]
fn with_no_frame_cap_the_frame_rate_is_bounded() -> Result<()> {
    let mut harness = stopwatch(60.0, RunOptions::new())?;
    harness.run(secs(10) - ms(1), |_| {})?;
    assert_eq!(harness.report().frames, 600);
    Ok(())
}

#[test]
fn speed_load_link_and_loop_never_change_the_result() -> Result<()> {
    let simulation = || -> Result<_> {
        let mut world = World::new();
        world.spawn(Body::fixed(Shape::rect(9.0, 1.0)))?;
        for level in 1..8 {
            let level = level as f32;
            world.spawn(Body::dynamic(Shape::rect(1.0, 0.8)).at(0.3 * level, 1.2 * level))?;
        }
        Ok(Simulation::from_fn(world, |tick| {
            if tick.number == 150 {
                tick.quit();
            }
            Ok(())
        }))
    };
    let mut alone = simulation()?;
    while !alone.is_finished() {
        alone.step(&[])?;
    }
    for options in [
        at_fps(7.0).link(Link::Triple),
        at_fps(144.0).control(Control::TimeScale(0.5)),
        at_fps(60.0)
            .control(Control::TimeScale(10.0))
            .publish_every(7),
        at_fps(60.0).control(Control::Loop(Loop::Fixed)),
        at_fps(60.0).control(Control::Loop(Loop::Simple)),
    ] {
        let mut harness = Harness::new(simulation()?, options)?;
        harness.set_tick_cost(ms(0)..=ms(40));
        harness.run(secs(20), |_| {})?;
        assert_eq!(harness.report().hash, Some(alone.world().state_hash()));
        assert_eq!(harness.last_sample().tick(), 150);
    }
    Ok(())
}
