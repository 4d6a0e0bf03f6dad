//! What sets each loop and each smoothing apart.

use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{Delay, Error, Harness, Loop, Result, Smoothing};

use crate::support::*;
use crate::wait::wait_until;

const FPS: f64 = 144.0;

fn in_loop(run_loop: Loop, fps: f64) -> RunOptions {
    at_fps(fps).control(Control::Loop(run_loop))
}

#[test]
fn fifty_milliseconds_at_a_step_of_twenty_give_two_ticks_and_half() -> Result<()> {
    let mut harness = stopwatch(50.0, in_loop(Loop::Fixed, 20.0))?;
    harness.run(ms(50), |_| {})?;
    assert_eq!(harness.simulation().ticks(), 2);
    assert_eq!(harness.last_sample().alpha(), 0.5);
    Ok(())
}

#[test]
fn catching_up_is_limited_by_ticks_and_by_time_and_the_rest_is_counted() -> Result<()> {
    for (most_ticks, most_time, expected) in [(3, secs(1), 3), (100, ms(9), 5)] {
        let options = in_loop(Loop::Fixed, 10.0).catch_up(most_ticks, most_time);
        let mut harness = stopwatch(100.0, options)?;
        harness.set_tick_cost(ms(2)..=ms(2));
        harness.run(ms(100), |_| {})?;
        assert_eq!(harness.simulation().ticks(), expected);
        assert_eq!(harness.report().stats.time_dropped, ms(100 - 10 * expected));
    }
    Ok(())
}

#[test]
fn the_variable_loop_ticks_once_a_frame_by_the_measured_and_clamped_time() -> Result<()> {
    let mut harness = stopwatch(60.0, in_loop(Loop::Variable, 40.0))?;
    harness.run(ms(10), |_| {})?;
    let steady = advances(&mut harness, secs(1))?;
    assert_eq!((steady.len(), harness.simulation().ticks()), (40, 41));
    assert!(steady.iter().all(|advance| (advance - 0.025).abs() < 1e-9));
    harness.stall_frames(secs(1));
    let stalled = advances(&mut harness, secs(1))?;
    assert!((stalled[0] - 0.05).abs() < 1e-9);
    Ok(())
}

#[test]
fn the_simple_loop_is_not_paced() -> Result<()> {
    let mut harness = stopwatch(60.0, in_loop(Loop::Simple, 30.0))?;
    harness.set_frame_cost(ms(2)..=ms(2));
    let advances = advances(&mut harness, ms(999))?;
    assert_eq!((advances.len(), harness.simulation().ticks()), (500, 500));
    assert_eq!(even_share(&advances, 1.0 / 60.0), 1.0);
    Ok(())
}

#[test]
fn drawing_can_read_overload_in_every_loop() -> Result<()> {
    for run_loop in LOOPS {
        let mut harness = stopwatch(60.0, in_loop(run_loop, 60.0))?;
        harness.set_tick_cost(ms(1)..=ms(1));
        harness.run(secs(2), |frame| assert!(!frame.stats().overloaded))?;
        harness.set_tick_cost(ms(70)..=ms(70));
        harness.run(secs(1), |_| {})?;
        harness.run(secs(2), |frame| {
            assert!(frame.stats().overloaded, "{run_loop:?}")
        })?;
    }
    Ok(())
}

#[test]
fn every_loop_pauses_and_steps() -> Result<()> {
    for run_loop in LOOPS {
        let mut harness = stopwatch(60.0, in_loop(run_loop, 60.0))?;
        harness.run(ms(300), |_| {})?;
        harness.control(Control::Paused(true))?;
        harness.run(ms(100), |_| {})?;
        let paused_at = harness.simulation().ticks();
        harness.control(Control::Step)?;
        harness.run(secs(1), |_| {})?;
        assert_eq!(harness.simulation().ticks(), paused_at + 1, "{run_loop:?}");
        assert!(harness.last_sample().is_still());
        assert_eq!(harness.report().stats.time_dropped, Duration::ZERO);
    }
    Ok(())
}

#[test]
fn the_loop_can_change_while_running() -> Result<()> {
    let mut harness = stopwatch(60.0, at_fps(60.0))?;
    for run_loop in [
        Loop::Fixed,
        Loop::Variable,
        Loop::Simple,
        Loop::Threaded,
        Loop::Variable,
        Loop::Fixed,
        Loop::Threaded,
    ] {
        harness.control(Control::Loop(run_loop))?;
        assert_no_jump(&advances(&mut harness, ms(200))?, 3.0 / 60.0);
        let advances = advances(&mut harness, ms(500))?;
        assert_eq!(even_share(&advances, 1.0 / 60.0), 1.0, "{run_loop:?}");
    }
    Ok(())
}

#[test]
fn smoothing_shows_the_past_the_present_or_the_last_tick() -> Result<()> {
    for (smoothing, expected) in [
        (Smoothing::Interpolate, 0.95),
        (Smoothing::Extrapolate, 1.05),
        (Smoothing::None, 1.0),
    ] {
        for run_loop in [Loop::Threaded, Loop::Fixed] {
            let mut world = weightless(10.0)?;
            let body = world.spawn(Body::dynamic(Shape::circle(0.5)).velocity(1.0, 0.0))?;
            let options = in_loop(run_loop, 20.0).control(Control::Smoothing(smoothing));
            let mut harness = Harness::new(Simulation::new(world, ()), options)?;
            harness.run(ms(1050), |_| {})?;
            let shown = harness.last_sample().body(body).unwrap().pose.position.x;
            assert!((shown - expected).abs() < 1e-3, "{smoothing:?}: {shown}");
        }
    }
    Ok(())
}

/// Runs that extrapolate, stopped at frames all through a tick, with ticks on time and late.
fn extrapolating(run_loop: Loop, tick_hz: f64) -> Result<Vec<Harness<Stopwatch>>> {
    let mut runs = Vec::new();
    for (cost, phase) in [0, 5]
        .into_iter()
        .flat_map(|cost| (0..15).map(move |phase| (cost, phase)))
    {
        let options = in_loop(run_loop, FPS).control(Control::Smoothing(Smoothing::Extrapolate));
        let mut harness = stopwatch(tick_hz, options)?;
        harness.set_tick_cost(ms(0)..=ms(cost));
        harness.run(ms(500 + 7 * phase), |_| {})?;
        runs.push(harness);
    }
    Ok(runs)
}

#[test]
fn leaving_and_resuming_extrapolation_neither_steps_back_nor_jumps() -> Result<()> {
    for (run_loop, delay) in [
        (Loop::Threaded, Delay::Adaptive),
        (Loop::Threaded, Delay::Tick),
        (Loop::Fixed, Delay::Adaptive),
    ] {
        // Without smoothing the picture moves a tick at a time.
        for (smoothing, step) in [(Smoothing::Interpolate, 1.0 / FPS), (Smoothing::None, 0.1)] {
            for mut harness in extrapolating(run_loop, 10.0)? {
                // Later ticks are on time, since a delay of one tick stutters at each late one.
                harness.set_tick_cost(ms(0)..=ms(0));
                harness.control(Control::Delay(delay))?;
                harness.control(Control::Smoothing(smoothing))?;
                assert_no_jump(&advances(&mut harness, secs(1))?, step);
                assert!((-1e-5..0.11).contains(&lag(&harness)), "{smoothing:?}");

                harness.control(Control::Smoothing(Smoothing::Extrapolate))?;
                assert_no_jump(&advances(&mut harness, secs(2))?, 1.0 / FPS);
                assert!(lag(&harness).abs() < 1e-5, "it is back at the present");
            }
        }
    }
    Ok(())
}

/// How many seconds the last frame of a stopwatch is behind real time.
fn lag(harness: &Harness<Stopwatch>) -> f64 {
    let frame = harness.last_sample();
    frame.elapsed().as_secs_f64() - reading(&frame)
}

#[test]
fn a_new_loop_neither_steps_back_nor_jumps_while_extrapolating() -> Result<()> {
    for tick_hz in [10.0, 60.0] {
        for (from, to) in LOOPS
            .into_iter()
            .flat_map(|from| LOOPS.map(|to| (from, to)))
        {
            let most = match (from, to) {
                // Each of its frames is a whole tick, and the thread may have one to finish.
                (_, Loop::Simple) => 2.0 / tick_hz,
                // The picture stands while the thread finishes, and the next step makes that up.
                (Loop::Threaded, Loop::Variable) => 2.0 / FPS,
                (Loop::Simple, Loop::Variable) => 1.0 / tick_hz,
                _ => 1.0 / FPS,
            };
            println!("{from:?} to {to:?} at {tick_hz} Hz");
            for mut harness in extrapolating(from, tick_hz)? {
                harness.control(Control::Loop(to))?;
                let advances = advances(&mut harness, ms(400))?;
                assert_no_jump(&advances, most);
                assert!(advances.iter().sum::<f64>() > 0.15, "the picture moves on");
            }
        }
    }
    Ok(())
}

#[test]
fn leaving_extrapolation_in_a_pause_keeps_the_picture_still() -> Result<()> {
    for mut harness in extrapolating(Loop::Threaded, 10.0)? {
        harness.control(Control::Paused(true))?;
        harness.run(secs(1), |_| {})?;
        harness.control(Control::Smoothing(Smoothing::Interpolate))?;
        assert_no_jump(&advances(&mut harness, secs(1))?, 0.0);
        assert!(harness.last_sample().is_still());
        harness.control(Control::Paused(false))?;
        let resumed = advances(&mut harness, secs(1))?;
        assert_no_jump(&resumed, 1.0 / FPS);
        assert!(resumed.iter().sum::<f64>() > 0.85);
    }
    Ok(())
}

#[test]
fn a_panic_or_an_error_ends_the_run_and_names_the_tick() -> Result<()> {
    for run_loop in LOOPS {
        let simulation = Simulation::from_fn(World::new(), move |tick| match tick.number {
            7 if run_loop == Loop::Threaded => panic!("out of cheese"),
            7 => Err(Error::game("out of cheese")),
            _ => Ok(()),
        });
        let mut runner = Runner::start(simulation, in_loop(run_loop, 60.0))?;
        wait_until(|| {
            runner.sample(Instant::now());
            runner.is_finished()
        });
        let message = runner.stop().unwrap_err().to_string();
        assert!(
            message.contains("tick 7") && message.contains("out of cheese"),
            "{message}"
        );
    }
    Ok(())
}

#[test]
fn on_one_thread_the_sample_that_runs_a_failing_tick_ends_the_run() -> Result<()> {
    for run_loop in [Loop::Fixed, Loop::Variable, Loop::Simple] {
        let simulation = Simulation::from_fn(World::new(), |_| Err(Error::game("out of cheese")));
        let mut runner = Runner::start(simulation, in_loop(run_loop, 60.0))?;
        assert_eq!(runner.sample(Instant::now() + secs(1)).tick(), 0);
        assert!(runner.is_finished(), "{run_loop:?}");
    }
    Ok(())
}

#[test]
fn a_sample_that_gives_up_catching_up_still_says_when_the_next_tick_is_due() -> Result<()> {
    let options = in_loop(Loop::Fixed, 10.0).catch_up(1, secs(1));
    let mut runner = Runner::start(Simulation::new(weightless(100.0)?, ()), options)?;
    let now = Instant::now() + ms(100);
    runner.sample(now);
    let wake_at = runner.wake_at().expect("ticks are still to come");
    assert!(now < wake_at && wake_at <= now + ms(10));
    Ok(())
}

#[test]
fn a_tick_that_chooses_the_threaded_loop_needs_no_further_sample() -> Result<()> {
    let (ticked, ticks) = std::sync::mpsc::channel();
    let simulation = Simulation::from_fn(World::new(), move |tick| {
        ticked.send(tick.number).ok();
        tick.control(Control::Loop(Loop::Threaded))
    });
    let mut runner = Runner::start(simulation, in_loop(Loop::Fixed, 60.0))?;
    runner.sample(Instant::now() + ms(20));
    assert_eq!(ticks.try_recv(), Ok(1));
    assert_eq!(ticks.recv_timeout(secs(10)), Ok(2));
    Ok(())
}

#[test]
fn a_tick_that_hangs_does_not_hang_the_stop() -> Result<()> {
    let (entered, has_entered) = std::sync::mpsc::channel();
    let (_release, released) = std::sync::mpsc::channel::<()>();
    let simulation = Simulation::from_fn(World::new(), move |_| {
        entered
            .send(std::thread::current().name().map(str::to_owned))
            .ok();
        released.recv().map_err(Error::game)
    });
    let runner = Runner::start(simulation, RunOptions::new())?;
    assert_eq!(has_entered.recv().unwrap().as_deref(), Some("physics"));
    assert!(matches!(runner.stop(), Err(Error::Hung { tick: 1, .. })));
    Ok(())
}

#[test]
fn a_setting_out_of_range_is_refused_by_name() -> Result<()> {
    let mut harness = stopwatch(60.0, RunOptions::new())?;
    for (control, name) in [
        (Control::TimeScale(0.0), "time scale"),
        (Control::TimeScale(f64::NAN), "time scale"),
        (Control::TickHz(1e9), "tick rate"),
        (Control::Fps(Some(-1.0)), "frame rate"),
    ] {
        assert!(
            harness
                .control(control)
                .unwrap_err()
                .to_string()
                .contains(name)
        );
        assert!(stopwatch(60.0, RunOptions::new().control(control)).is_err());
    }
    assert!(stopwatch(60.0, RunOptions::new().publish_every(0)).is_err());
    Ok(())
}

#[test]
fn the_trace_is_valid_json_of_both_threads_and_is_bounded() -> Result<()> {
    let mut harness = stopwatch(1000.0, at_fps(1.0).trace(true))?;
    harness.run(secs(210), |_| {})?;
    let mut bytes = Vec::new();
    harness.report().write_trace(&mut bytes).unwrap();
    let trace: serde_json::Value = serde_json::from_slice(&bytes).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let named = |name: &'static str| events.iter().filter(move |event| event["name"] == name);
    assert_eq!(named("thread_name").count(), 2);
    assert_eq!(named("draw").count(), 211);
    assert_eq!(named("tick").count(), 200_000);
    assert_eq!(named("tick").next_back().unwrap()["args"]["tick"], 210_000);
    Ok(())
}
