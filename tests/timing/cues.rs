//! Cues are released with their tick's picture, and survive dropped snapshots.

use tickframe::prelude::*;
use tickframe::{Harness, Link, Result};

use crate::support::*;

struct Metronome;

impl Game for Metronome {
    type Status = ();
    type Cue = u64;

    fn tick(&mut self, tick: &mut Tick<u64>) -> Result<()> {
        tick.emit(tick.number);
        Ok(())
    }

    fn status(&self) {}
}

#[test]
fn each_cue_comes_once_in_the_first_frame_that_has_reached_its_tick() -> Result<()> {
    for options in [
        at_fps(144.0),
        at_fps(7.0).link(Link::Triple),
        at_fps(60.0).publish_every(5),
    ] {
        let mut harness = Harness::new(Simulation::new(weightless(50.0)?, Metronome), options)?;
        harness.set_tick_cost(ms(1)..=ms(15));
        let mut released = 0;
        harness.run(secs(5), |frame| {
            for cue in frame.cues() {
                released += 1;
                assert_eq!(*cue, released);
            }
            let reached = frame.time().as_secs_f64() * 50.0;
            assert!(
                (-1e-3..1.001).contains(&(reached - released as f64)),
                "{reached}"
            );
        })?;
        assert!(released > 230);
    }
    Ok(())
}
