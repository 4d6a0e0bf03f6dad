//! A simulation that is stepped by hand behaves as the same game does in a window.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{FnGame, Harness, Loop, Result};

#[test]
fn a_game_that_pauses_itself_gets_ticks_in_which_no_time_passes() -> Result<()> {
    let mut simulation = Simulation::from_fn(World::new(), |tick| match tick.number {
        2 | 7 => tick.control(Control::TogglePause),
        4 => tick.control(Control::Step),
        _ => Ok(()),
    });
    let mut passed = Vec::new();
    for _ in 0..9 {
        let before = simulation.world().time();
        simulation.step(&[])?;
        passed.push(u8::from(simulation.world().time() > before));
    }
    assert_eq!(passed, [1, 1, 0, 0, 1, 0, 0, 1, 1]);
    Ok(())
}

#[test]
fn no_tick_runs_after_a_quit_or_a_failure() -> Result<()> {
    for fails in [false, true] {
        let mut simulation = Simulation::from_fn(World::new(), move |tick| {
            if fails {
                return Err(tickframe::Error::game("as planned"));
            }
            tick.quit();
            Ok(())
        });
        assert_eq!(simulation.step(&[]).is_err(), fails);
        simulation.step(&[])?;
        assert!(simulation.is_finished() && simulation.ticks() == 1);
    }
    Ok(())
}

fn two_steps_after_tick_1() -> Simulation<FnGame> {
    Simulation::from_fn(World::new(), |tick| {
        if tick.number == 1 {
            tick.control(Control::Step)?;
            tick.control(Control::Step)?;
        }
        Ok(())
    })
}

#[test]
fn two_steps_asked_for_in_one_tick_run_two_ticks_by_hand_and_in_a_runner() -> Result<()> {
    let mut by_hand = two_steps_after_tick_1();
    (0..10).try_for_each(|_| by_hand.step(&[]))?;
    let mut harness = Harness::new(two_steps_after_tick_1(), RunOptions::new())?;
    harness.run(Duration::from_secs(1), |_| {})?;
    for simulation in [&by_hand, harness.simulation()] {
        assert_eq!(simulation.world().time().as_millis(), 49);
    }
    Ok(())
}

#[test]
fn a_pause_goes_with_a_simulation_into_a_runner_and_out_again() -> Result<()> {
    let mut paused = two_steps_after_tick_1();
    (0..3).try_for_each(|_| paused.step(&[]))?;
    assert!(paused.sample().settings().paused);
    let mut harness = Harness::new(paused, RunOptions::new())?;
    harness.run(Duration::from_secs(1), |frame| {
        assert!(frame.settings().paused)
    })?;
    assert_eq!(harness.simulation().ticks(), 3);

    for run_loop in [Loop::Threaded, Loop::Fixed] {
        let options = RunOptions::new().control(Control::Loop(run_loop));
        let runner = Runner::start(Simulation::new(World::new(), ()), options)?;
        runner.control(Control::Paused(true))?;
        assert!(runner.settings().paused);
        let (mut stopped, _) = runner.stop()?;
        let time = stopped.world().time();
        stopped.step(&[])?;
        assert!(stopped.world().time() == time && stopped.sample().settings().paused);
    }
    Ok(())
}
