//! A whole tick beside a bare rapier step of the same scene.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::plan::Plan;
use crate::table::{Row, Target, grouped, mean_step, time};

/// Five seconds, in which the pile falls, lands and settles.
const TICKS: usize = 150;
const TICKS_A_TURN: usize = 10;

pub fn rows() -> tickframe::Result<Vec<Row>> {
    let cases = [
        (150, false, 41),
        (2_000, false, 21),
        (10_000, false, 9),
        (150, true, 41),
        (2_000, true, 21),
    ];
    let rows = cases.into_iter().map(|(bodies, on_tiles, rounds)| {
        let (plan, floor) = match on_tiles {
            true => (Plan::pile(bodies)?.on_tiles(), " on a floor of tiles"),
            false => (Plan::pile(bodies)?, ""),
        };
        let rounds = (0..rounds).map(|_| round(&plan));
        let (ours, bare, alike): (Vec<_>, Vec<_>, Vec<_>) =
            rounds.collect::<tickframe::Result<_>>()?;
        let note = match alike.contains(&false) {
            true => "the two end in different states",
            false => "both end in the same state",
        };
        let work = format!("Whole tick, {} bodies{floor}", grouped(bodies));
        let peer = ("a bare rapier step", mean_step(&bare));
        Ok(Row {
            note: note.to_owned(),
            ..Row::timed(work, mean_step(&ours), peer, Target::None)
        })
    });
    rows.collect()
}

/// Each of our ticks, each bare step, and whether both left every body in the very same place.
fn round(plan: &Plan) -> tickframe::Result<(Vec<Duration>, Vec<Duration>, bool)> {
    let mut runner = plan.runner()?;
    // Built first, it would get the heap's holes, and step about 5% slower.
    let mut bare = plan.bare();
    let (mut ticks, mut steps) = (Vec::new(), Vec::new());
    for _ in 0..TICKS / TICKS_A_TURN {
        for _ in 0..TICKS_A_TURN {
            ticks.push(time(|| {
                black_box(runner.sample(Instant::now()));
            }));
        }
        for _ in 0..TICKS_A_TURN {
            steps.push(time(|| bare.step()));
        }
    }

    let (simulation, _) = runner.stop()?;
    let ours = simulation.world().bodies().map(|body| body.position());
    let theirs = bare.bodies.iter().map(|(_, body)| body.translation());
    Ok((ticks, steps, ours.eq(theirs)))
}
