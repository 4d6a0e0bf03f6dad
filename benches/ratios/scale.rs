//! Time and memory for each body, in 1, 10 and 100 piles of 1,000.

use std::time::{Duration, Instant};

use tickframe::Surface;
use tickframe::prelude::*;

use crate::heap;
use crate::plan::{Plan, unrecorded};
use crate::table::{Row, Target, Unit, grouped, mean_step, median, time};

const PILE: u32 = 1_000;
/// The picture grows with the scene, so that each body covers as many pixels.
const PIXELS_A_PILE: (u32, u32) = (384, 320);
/// Long enough for the lower third of each pile to land.
const TICKS: usize = 60;
/// These ticks fill new buffers.
const FIRST_TICKS: usize = 3;
const FRAMES: usize = 12;

const WORK: [(&str, Unit); 4] = [
    ("Loading", Unit::Seconds),
    ("Whole tick", Unit::Seconds),
    ("Frame", Unit::Seconds),
    ("Memory less rapier", Unit::Bytes),
];

pub fn rows() -> tickframe::Result<Vec<Row>> {
    let pile = Plan::pile(PILE)?;
    let least = per_body(&pile, (1, 1), 15)?;
    let mut rows = Vec::new();
    for (piles, rounds) in [((5, 2), 5), ((10, 10), 3)] {
        let figures = per_body(&pile, piles, rounds)?;
        let bodies = grouped(PILE * piles.0 * piles.1);
        rows.extend(WORK.iter().enumerate().map(|(index, (work, unit))| Row {
            work: format!("{work}, per body, {bodies} bodies"),
            ours: figures[index],
            peer: "1,000 bodies",
            theirs: least[index],
            unit: *unit,
            target: Target::Within(2.0),
            note: String::new(),
        }));
    }
    Ok(rows)
}

/// In the order of [`WORK`].
fn per_body(
    pile: &Plan,
    (columns, rows): (u32, u32),
    rounds: usize,
) -> tickframe::Result<[f64; 4]> {
    let plan = pile.tiled(columns, rows);
    let size = (PIXELS_A_PILE.0 * columns, PIXELS_A_PILE.1 * rows);
    let json = plan.world()?.to_json();
    let (mut loads, mut ticks, mut frames) = (Vec::new(), Vec::new(), Vec::new());
    let mut bytes = 0;
    for _ in 0..rounds {
        ticks.push(time_ticks(&plan)?);
        loads.push(time_loading(&json)?);
        let (frame, held) = draw(&plan, size)?;
        frames.push(frame);
        bytes = held;
    }
    let [load, tick, frame] =
        [median(loads), mean_step(&ticks), median(frames)].map(|time| time.as_secs_f64());
    let own_bytes = (bytes - bare_bytes(&plan)) as f64;
    let bodies = f64::from(PILE * columns * rows);
    Ok([load, tick, frame, own_bytes].map(|figure| figure / bodies))
}

/// From a scene file's text to a simulation at tick 0.
fn time_loading(json: &str) -> tickframe::Result<Duration> {
    let start = Instant::now();
    let _kept = Simulation::new(World::from_json(json)?, ());
    Ok(start.elapsed())
}

fn time_ticks(plan: &Plan) -> tickframe::Result<Vec<Duration>> {
    let mut runner = plan.runner()?;
    let ticks = (0..TICKS).map(|_| time(|| _ = runner.sample(Instant::now())));
    Ok(ticks.skip(FIRST_TICKS).collect())
}

/// The time of a full redraw, and the bytes that a run and its renderer then hold.
fn draw(plan: &Plan, (width, height): (u32, u32)) -> tickframe::Result<(Duration, isize)> {
    let mut pixels = vec![0; (width * height) as usize];
    let mut times = Vec::with_capacity(FRAMES);
    let (kept, usage) = heap::measure(|| -> tickframe::Result<_> {
        // With no recorder, whose fixed reserve would be counted as the bodies'.
        let mut runner = unrecorded(Simulation::new(plan.world()?, ()))?;
        let mut renderer = crate::drawing::one_thread();
        for _ in 0..FRAMES {
            let sample = runner.sample(Instant::now());
            let surface = Surface::new(&mut pixels, width, height)?;
            times.push(time(|| {
                (renderer.draw(&sample, surface, |_| Ok(()))).expect("nothing more is drawn");
            }));
        }
        Ok((runner, renderer))
    });
    kept.map(|_| (median(times), usage.held_bytes))
}

fn bare_bytes(plan: &Plan) -> isize {
    let (_, usage) = heap::measure(|| {
        let mut bare = plan.bare();
        (0..FRAMES).for_each(|_| bare.step());
        bare
    });
    usage.held_bytes
}
