//! A simulation that is stepped by hand behaves as the same game does in a window.

use tickframe::Result;
use tickframe::prelude::*;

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
