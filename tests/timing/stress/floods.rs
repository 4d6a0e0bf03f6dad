//! More input and more cues than the other thread can take: each arrives or is counted.

use std::sync::{Arc, Barrier};
use std::time::Instant;

use tickframe::prelude::*;
use tickframe::{Link, Result};

use super::{hurried, wait_until};
use crate::heap;

const MOST_EVENTS: usize = 1_024;
const MOST_CUES: usize = 4_096;

struct Typist {
    /// The first tick waits here twice, and the flood begins in between.
    gate: Arc<Barrier>,
    typed: u64,
    released: bool,
}

impl Game for Typist {
    type Status = bool;
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        if tick.number == 1 {
            self.gate.wait();
            self.gate.wait();
        }
        assert!(tick.input.text().len() <= MOST_EVENTS);
        self.typed += tick.input.text().len() as u64;
        self.released |= tick.input.released(Key::Space);
        Ok(())
    }

    fn status(&self) -> bool {
        self.released
    }
}

fn flood_with_input(characters: u64) -> Result<()> {
    let gate = Arc::new(Barrier::new(2));
    let game = Typist {
        gate: Arc::clone(&gate),
        typed: 0,
        released: false,
    };
    let mut runner = Runner::start(Simulation::new(World::new(), game), hurried(Link::Channel))?;
    gate.wait();
    runner.send(InputEvent::KeyDown(Key::Space));
    let ((), usage) = heap::measure(|| {
        for index in 0..characters {
            // The first half meets a stalled game, and the second a running one.
            if index == characters / 2 {
                gate.wait();
            }
            runner.send(InputEvent::Text('x'));
            runner.send(InputEvent::Pointer(vec2(index as f32, 0.0)));
        }
        runner.send(InputEvent::KeyUp(Key::Space));
    });
    assert_eq!(usage.allocations, 0, "the queue grew");

    // However full the queue was, the release got in, and it came last.
    wait_until(|| *runner.sample(Instant::now()).status() || runner.is_finished());
    let (simulation, report) = runner.stop()?;
    let dropped = report.stats.input_dropped;
    assert!(dropped >= characters / 2 - MOST_EVENTS as u64);
    assert_eq!(simulation.game().typed + dropped, characters);
    Ok(())
}

struct Shouter {
    emitted: u64,
    ticks: u64,
}

impl Game for Shouter {
    type Status = ();
    type Cue = u64;

    fn tick(&mut self, tick: &mut Tick<u64>) -> Result<()> {
        for _ in 0..2 * MOST_CUES {
            self.emitted += 1;
            tick.emit(self.emitted);
        }
        if tick.number == self.ticks {
            tick.quit();
        }
        Ok(())
    }

    fn status(&self) {}
}

fn flood_with_cues(ticks: u64) -> Result<()> {
    let game = Shouter { emitted: 0, ticks };
    let mut runner = Runner::start(Simulation::new(World::new(), game), hurried(Link::Triple))?;
    let (mut received, mut latest) = (0, 0);
    wait_until(|| {
        let finished = runner.is_finished();
        let cues = runner.sample(Instant::now()).cues();
        assert!(cues.len() <= MOST_CUES);
        for &cue in cues {
            assert!(cue > latest, "cue {cue} came after {latest}");
            (received, latest) = (received + 1, cue);
        }
        finished
    });
    let (simulation, report) = runner.stop()?;
    let dropped = report.stats.cues_dropped;
    assert!(received >= MOST_CUES as u64 && dropped >= ticks * MOST_CUES as u64);
    assert_eq!(received + dropped, simulation.game().emitted);
    Ok(())
}

#[test]
fn an_input_flood_is_bounded_and_counted() -> Result<()> {
    flood_with_input(200_000)
}

#[test]
fn a_cue_flood_is_bounded_and_counted() -> Result<()> {
    flood_with_cues(100)
}

#[test]
#[ignore = "long"]
fn long_floods_are_bounded_and_counted() -> Result<()> {
    flood_with_input(50_000_000)?;
    flood_with_cues(5_000)
}
