//! Runs that are started, disturbed at random and ended leave nothing behind.

use std::cell::OnceCell;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{Error, Loop, Result, Rng};

use super::{LINKS, wait_until};

thread_local! {
    /// Each thread that runs a tick holds the run's counter until it has ended.
    static WITNESS: OnceCell<Arc<AtomicU64>> = const { OnceCell::new() };
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Panics(u64),
    Quits(u64),
    GoesOn,
}

struct Erratic {
    fate: Fate,
    host: ThreadId,
    reached: Arc<AtomicU64>,
}

impl Game for Erratic {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        if thread::current().id() != self.host {
            WITNESS.with(|witness| {
                witness.get_or_init(|| Arc::clone(&self.reached));
            });
        }
        self.reached.store(tick.number, Ordering::Relaxed);
        if tick.world.rng().chance(0.2) {
            stall(tick.world.rng());
        }
        if tick.world.rng().chance(0.1) {
            tick.control(Control::TogglePause)?;
        }
        match self.fate {
            // Unlike `panic!`, this prints nothing.
            Fate::Panics(at) if at == tick.number => resume_unwind(Box::new("as planned")),
            Fate::Quits(at) if at == tick.number => tick.quit(),
            _ => {}
        }
        Ok(())
    }

    fn status(&self) {}
}

fn stall(rng: &mut Rng) {
    thread::sleep(Duration::from_micros(rng.below(2_000).into()));
}

fn disturb(runner: &mut Runner<Erratic>, rng: &mut Rng) -> Result<()> {
    match rng.below(9) {
        0 => runner.control(Control::TogglePause)?,
        1 => runner.control(Control::Step)?,
        2 => runner.control(Control::Loop(Loop::Fixed))?,
        3 => runner.control(Control::Loop(Loop::Threaded))?,
        4 => runner.send(InputEvent::Text('x')),
        5 | 6 => stall(rng),
        _ => {
            runner.sample(Instant::now());
        }
    }
    Ok(())
}

fn start_and_stop(seed: u64) -> Result<()> {
    let mut rng = Rng::new(seed);
    let at = u64::from(rng.below(8)) + 1;
    let fate = [Fate::Panics(at), Fate::Quits(at), Fate::GoesOn][rng.below(3) as usize];
    let mut world = World::new();
    *world.rng() = Rng::new(!seed);
    world.set_tick_hz(2_000.0)?;
    if rng.chance(0.5) {
        world.spawn(Body::dynamic(Shape::circle(0.5)))?;
    }
    let reached = Arc::new(AtomicU64::new(0));
    let game = Erratic {
        fate,
        host: thread::current().id(),
        reached: Arc::clone(&reached),
    };
    let options = RunOptions::new()
        .link(LINKS[rng.below(2) as usize])
        .idle(rng.chance(0.5));
    let mut runner = Runner::start(Simulation::new(world, game), options)?;
    for _ in 0..rng.below(16) {
        disturb(&mut runner, &mut rng)?;
    }

    if rng.chance(0.5) {
        // Whatever state it is in, input must still lead to a tick.
        let before = reached.load(Ordering::Relaxed);
        wait_until(|| {
            runner.send(InputEvent::Text('x'));
            runner.sample(Instant::now());
            runner.is_finished() || reached.load(Ordering::Relaxed) > before
        });
    }
    if rng.chance(0.5) {
        let outcome = runner.stop().map(|(_, report)| report.ticks);
        let last = reached.load(Ordering::Relaxed);
        match outcome {
            Ok(ticks) => assert!(ticks == last && fate != Fate::Panics(last), "seed {seed}"),
            Err(Error::Tick { tick, .. }) => assert_eq!(fate, Fate::Panics(tick), "seed {seed}"),
            Err(other) => panic!("seed {seed}: {other}"),
        }
    } else {
        drop(runner);
    }
    let holders = Arc::strong_count(&reached);
    assert_eq!(holders, 1, "seed {seed}: a thread or the game is left");
    Ok(())
}

#[test]
fn disturbed_runs_end_and_leave_no_thread() -> Result<()> {
    (0..150).try_for_each(start_and_stop)
}

#[test]
#[ignore = "long"]
fn five_thousand_disturbed_runs_end_and_leave_no_thread() -> Result<()> {
    (0..5_000).try_for_each(start_and_stop)
}
