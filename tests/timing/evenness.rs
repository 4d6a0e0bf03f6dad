//! Every frame advances by the same time, whatever the ticks do.

use tickframe::prelude::*;
use tickframe::{Delay, Link, Result, Smoothing};

use crate::support::*;

#[test]
fn sixty_hertz_ticks_advance_evenly_on_any_display() -> Result<()> {
    for fps in [144.0, 75.0, 59.94] {
        let mut harness = stopwatch(60.0, at_fps(fps))?;
        harness.set_tick_cost(ms(1)..=ms(1));
        harness.run(secs(1), |_| {})?;
        let advances = advances(&mut harness, secs(60))?;
        assert!((advances.len() as f64 - 60.0 * fps).abs() <= 1.0);
        for advance in advances {
            assert!((advance * fps - 1.0).abs() < 1e-3, "{fps} fps: {advance}");
        }
    }
    Ok(())
}

#[test]
fn late_ticks_do_not_show_on_either_link() -> Result<()> {
    let cases = [
        (30.0, 60.0, 3, 20),
        (60.0, 144.0, 2, 10),
        (240.0, 60.0, 1, 4),
    ];
    for (tick_hz, fps, least, most) in cases {
        for link in [Link::Channel, Link::Triple] {
            let mut harness = stopwatch(tick_hz, at_fps(fps).link(link))?;
            harness.set_tick_cost(ms(least)..=ms(most));
            let advances = advances(&mut harness, secs(300))?;
            let even = even_share(&advances, 1.0 / fps);
            assert!(even >= 0.999, "{tick_hz} Hz, {fps} fps, {link:?}: {even}");
            assert_no_jump(&advances, 1.0 / fps);
            let report = harness.report();
            assert!(report.uneven_frames.total() * 1000 <= report.frames);
        }
    }
    Ok(())
}

#[test]
fn the_delay_is_one_period_and_the_lateness() -> Result<()> {
    let mut harness = stopwatch(50.0, at_fps(60.0))?;
    harness.set_tick_cost(ms(7)..=ms(7));
    harness.run(secs(10), |_| {})?;
    let delay = harness.report().delay.p50.as_secs_f64();
    assert!((delay - 0.027_25).abs() < 1e-4, "{delay}");
    Ok(())
}

/// The one in `docs/time.md`.
#[test]
fn the_example_in_the_manual_holds() -> Result<()> {
    let mut harness = stopwatch(50.0, at_fps(100.0))?;
    let mut frames = Vec::new();
    for (cost, time) in [(7, 110), (15, 20), (7, 3670)] {
        harness.set_tick_cost(ms(cost)..=ms(cost));
        harness.run(ms(time), |frame| {
            // The timeline is one period ahead of simulated time.
            let instant = 1000.0 * reading(frame) + 20.0;
            frames.push((instant, 1000.0 * frame.stats().delay.as_secs_f64()));
        })?;
    }
    for (due, instant, delay) in [
        (90, 82.75, 27.25),
        (100, 92.75, 27.25),
        (110, 102.75, 27.25),
        (120, 112.75, 27.25),
        (130, 120.0, 30.0),
        (140, 129.6, 30.4),
        (150, 139.2, 30.8),
        (2000, 1984.75, 35.25),
        (3800, 3792.75, 27.25),
    ] {
        let shown = frames[due / 10];
        let error = (shown.0 - instant).abs().max((shown.1 - delay).abs());
        assert!(error < 1e-3, "at {due} ms: {shown:?}");
    }
    Ok(())
}

#[test]
fn a_one_tick_delay_stays_between_the_two_latest_and_so_stutters() -> Result<()> {
    let mut harness = stopwatch(30.0, at_fps(60.0).control(Control::Delay(Delay::Tick)))?;
    harness.set_tick_cost(ms(3)..=ms(20));
    harness.run(secs(1), |_| {})?;
    harness.run(secs(10), |frame| {
        assert!(frame.stats().ticks - frame.tick() <= 1);
        assert!(reading(frame) >= (frame.stats().ticks - 1) as f64 / 30.0 - 1e-5);
    })?;
    assert!(even_share(&advances(&mut harness, secs(30))?, 1.0 / 60.0) < 0.9);
    assert!(harness.report().uneven_frames.tick_late > 100);
    Ok(())
}

#[test]
fn publishing_every_third_tick_is_still_even() -> Result<()> {
    let mut harness = stopwatch(60.0, at_fps(60.0).publish_every(3))?;
    harness.run(secs(1), |frame| assert_eq!(frame.tick() % 3, 0))?;
    assert_eq!(
        even_share(&advances(&mut harness, secs(10))?, 1.0 / 60.0),
        1.0
    );
    Ok(())
}

#[test]
fn pause_and_resume_have_no_step_back_no_jump_and_no_burst() -> Result<()> {
    for run_loop in [tickframe::Loop::Threaded, tickframe::Loop::Fixed] {
        for smoothing in [Smoothing::Interpolate, Smoothing::Extrapolate] {
            let options = at_fps(144.0).control(Control::Loop(run_loop));
            let mut harness = stopwatch(30.0, options.control(Control::Smoothing(smoothing)))?;
            if run_loop == tickframe::Loop::Threaded && smoothing == Smoothing::Interpolate {
                harness.set_tick_cost(ms(2)..=ms(10));
            }
            harness.run(secs(1), |_| {})?;
            let mut seen = Vec::new();
            for pause in [3, 20, 45, 700, 60_000] {
                harness.control(Control::Paused(true))?;
                seen.extend(advances(&mut harness, ms(pause))?);
                let before = harness.simulation().ticks();
                harness.control(Control::Paused(false))?;
                seen.extend(advances(&mut harness, ms(505))?);
                let ticks = harness.simulation().ticks() - before;
                assert!((15..=16).contains(&ticks), "{ticks} ticks after {pause} ms");
            }
            assert_no_jump(&seen, 1.0 / 144.0);
        }
    }
    Ok(())
}

#[test]
fn a_single_step_runs_one_tick_and_glides_to_it() -> Result<()> {
    let mut harness = stopwatch(10.0, at_fps(60.0).control(Control::Paused(true)))?;
    harness.run(secs(1), |_| {})?;
    for _ in 0..3 {
        harness.control(Control::Step)?;
    }
    assert_no_jump(&advances(&mut harness, secs(2))?, 1.0 / 60.0);
    assert_eq!(harness.simulation().ticks(), 3);
    assert!((reading(&harness.last_sample()) - 0.3).abs() < 1e-6);
    assert!(harness.last_sample().is_still());
    Ok(())
}

#[test]
fn a_new_tick_rate_does_not_disturb_one_frame() -> Result<()> {
    let mut harness = stopwatch(60.0, at_fps(60.0))?;
    harness.set_tick_cost(ms(1)..=ms(1));
    harness.run(secs(1), |_| {})?;
    for tick_hz in [2.0, 240.0, 30.0, 1.0, 60.0] {
        harness.control(Control::TickHz(tick_hz))?;
        let advances = advances(&mut harness, secs(3))?;
        assert_eq!(even_share(&advances, 1.0 / 60.0), 1.0, "{tick_hz} Hz");
        assert_eq!(harness.simulation().world().tick_hz(), tick_hz);
    }
    Ok(())
}

#[test]
fn a_new_time_scale_or_frame_rate_causes_no_jump() -> Result<()> {
    let mut harness = stopwatch(60.0, at_fps(60.0))?;
    harness.run(secs(1), |_| {})?;
    let mut last_step: f64 = 1.0 / 60.0;
    for (scale, fps) in [
        (0.1, 60.0),
        (10.0, 60.0),
        (1.0, 60.0),
        (1.0, 144.0),
        (1.0, 20.0),
    ] {
        harness.control(Control::TimeScale(scale))?;
        harness.control(Control::Fps(Some(fps)))?;
        let step = scale / fps;
        assert_no_jump(&advances(&mut harness, ms(500))?, step.max(last_step));
        assert_eq!(even_share(&advances(&mut harness, secs(2))?, step), 1.0);
        last_step = step;
    }
    Ok(())
}

#[test]
fn each_uneven_frame_gets_its_cause() -> Result<()> {
    let causes = |disturb: fn(&mut tickframe::Harness<Stopwatch>)| -> Result<[bool; 3]> {
        let mut harness = stopwatch(60.0, at_fps(60.0))?;
        harness.run(secs(1), |_| {})?;
        assert_eq!(harness.report().uneven_frames.total(), 0);
        disturb(&mut harness);
        harness.run(secs(1), |_| {})?;
        let uneven = harness.report().uneven_frames;
        Ok([uneven.tick_late, uneven.frame_slow, uneven.woke_late].map(|count| count > 0))
    };
    assert_eq!(
        causes(|run| run.set_tick_cost(ms(60)..=ms(60)))?,
        [true, false, false]
    );
    assert_eq!(
        causes(|run| run.set_frame_cost(ms(30)..=ms(30)))?,
        [false, true, false]
    );
    assert_eq!(
        causes(|run| run.stall_frames(ms(100)))?,
        [false, false, true]
    );
    Ok(())
}
