//! Whatever the reader does, the physics goes on, the queue stays bounded, ticks only go up, and
//! each snapshot is the whole of one tick.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Instant;

use tickframe::prelude::*;
use tickframe::{Link, Result, Sample};

use super::{LINKS, hurried, wait_until};
use crate::pile;

/// Tells the test how far it is by a way that does not pass through the link.
struct Counter {
    reached: Arc<AtomicU64>,
    last: u64,
}

impl Game for Counter {
    type Status = u64;
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        self.reached.store(tick.number, Ordering::Relaxed);
        if tick.number == self.last {
            tick.quit();
        }
        Ok(())
    }

    fn status(&self) -> u64 {
        self.reached.load(Ordering::Relaxed)
    }
}

fn start(bodies: u32, last: u64, link: Link) -> Result<(Runner<Counter>, Arc<AtomicU64>)> {
    let reached = Arc::new(AtomicU64::new(0));
    let game = Counter {
        reached: Arc::clone(&reached),
        last,
    };
    let simulation = Simulation::new(pile::world(bodies, 1)?, game);
    Ok((Runner::start(simulation, hurried(link))?, reached))
}

fn digest<G: Game>(sample: &Sample<'_, G>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for body in sample.bodies() {
        let vectors = [body.pose.position, body.velocity];
        let bits = vectors.map(|vector| vector.to_array().map(f32::to_bits));
        (body.id, bits, body.pose.angle.to_bits(), body.asleep).hash(&mut hasher);
    }
    hasher.finish()
}

/// What each tick looks like with no thread and no link.
fn digests(bodies: u32, ticks: u64) -> Result<Vec<u64>> {
    let mut simulation = Simulation::new(pile::world(bodies, 1)?, ());
    let mut digests = vec![digest(&simulation.sample())];
    for _ in 0..ticks {
        simulation.step(&[])?;
        digests.push(digest(&simulation.sample()));
    }
    Ok(digests)
}

/// The reader lets at least `gap` ticks pass between two samples.
fn read(bodies: u32, link: Link, gap: u64, expected: &[u64]) -> Result<()> {
    let case = format!("{bodies} bodies, {link:?}, a sample every {gap} ticks");
    let ticks = expected.len() as u64 - 1;
    let (mut runner, reached) = start(bodies, ticks, link)?;
    let (mut shown, mut received) = (0, 0);
    let mut finished = false;
    while !finished {
        wait_until(|| {
            finished = runner.is_finished();
            finished || reached.load(Ordering::Relaxed) >= shown + gap
        });
        let sample = runner.sample(Instant::now());
        assert!(sample.tick() >= shown, "{case}: a tick went back");
        shown = sample.tick();
        assert_eq!(*sample.status(), shown, "{case}: a torn status");
        assert_eq!(digest(&sample), expected[shown as usize], "{case}: torn");
        received += sample.stats().queued as u64;
    }
    assert_eq!(shown, ticks, "{case}: the last tick never showed");

    let stats = runner.stop()?.1.stats;
    let capacity = if link == Link::Triple { 1 } else { 4 };
    assert!(stats.max_queued <= capacity, "{case}: {stats:?}");
    // The last tick is published again, to say that the run has ended.
    assert_eq!(received + stats.snapshots_dropped, ticks + 1, "{case}");
    assert!(gap < 6 || stats.snapshots_dropped > 0, "{case}: no drop");
    Ok(())
}

fn check(bodies: u32, ticks: u64) -> Result<()> {
    let expected = &digests(bodies, ticks)?;
    let (eager, slow, stalled, vanished) = (0, 7, ticks / 2, ticks + 1);
    thread::scope(|scope| {
        for link in LINKS {
            for gap in [eager, slow, stalled, vanished] {
                scope.spawn(move || read(bodies, link, gap, expected).expect("no tick fails"));
            }
        }
    });
    Ok(())
}

#[test]
fn no_reader_holds_up_the_physics_or_sees_a_torn_snapshot() -> Result<()> {
    // The small pile falls asleep on the way, so buffers are also filled in part.
    check(150, 300)?;
    check(2_000, 45)
}

#[test]
#[ignore = "long"]
fn no_reader_holds_up_the_physics_or_sees_a_torn_snapshot_for_a_minute() -> Result<()> {
    check(150, 1_800)?;
    check(2_000, 1_800)
}

#[test]
fn a_reader_that_panics_takes_the_physics_thread_with_it() -> Result<()> {
    for link in LINKS {
        let (mut runner, reached) = start(150, u64::MAX, link)?;
        let reader = thread::spawn(move || {
            wait_until(|| runner.sample(Instant::now()).tick() >= 10);
            resume_unwind(Box::new("the reader failed"));
        });
        assert!(reader.join().is_err());
        assert_eq!(Arc::strong_count(&reached), 1, "the game is still alive");
    }
    Ok(())
}
