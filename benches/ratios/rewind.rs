//! Keeping ten minutes of history, and going back in it.

use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{Result, Rewind, Rng};

use crate::table::{Row, Target, grouped, median, time};

const TICKS: u64 = 36_000;
const TICKS_A_TURN: u64 = 100;
const RECENT: u64 = 600;
const RUN_UP: u64 = 40;
const FRAMES: u32 = 600;
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub fn rows() -> Result<Vec<Row>> {
    rows_for(150, TICKS, 100, Target::Cost(1.05))
}

/// It takes minutes, even with less of everything.
pub fn large_rows() -> Result<Vec<Row>> {
    rows_for(2_000, TICKS / 12, 10, Target::None)
}

/// The first `compared` ticks are also run with no history.
fn rows_for(bodies: u32, compared: u64, samples: usize, target: Target) -> Result<Vec<Row>> {
    let [mut kept, mut plain] = [drum(bodies)?, drum(bodies)?];
    kept.set_rewind(Rewind::new());
    let mut totals = [Duration::ZERO; 2];
    for _ in 0..compared / TICKS_A_TURN {
        for (total, simulation) in totals.iter_mut().zip([&mut kept, &mut plain]) {
            *total += timed(|| (0..TICKS_A_TURN).try_for_each(|_| simulation.step(&[])))?;
        }
    }
    assert_eq!(kept.world().state_hash(), plain.world().state_hash());
    let [tick, plain_tick] = totals.map(|total| total / compared as u32);
    (compared..TICKS).try_for_each(|_| kept.step(&[]))?;
    let megabytes = kept.rewind_status().map_or(0, |status| status.bytes >> 20);

    let (mut rng, mut steps, mut seeks) = (Rng::new(1), Vec::new(), Vec::new());
    for _ in 0..samples {
        // Playing up to a tick leaves nothing that would help the step back from it.
        kept.seek(TICKS - RUN_UP - u64::from(rng.below(RECENT as u32)))?;
        (0..RUN_UP).try_for_each(|_| kept.step(&[]))?;
        let before = kept.ticks() - 1;
        steps.push(timed(|| kept.seek(before))?);
    }
    for _ in 0..samples {
        seeks.push(timed(|| kept.seek(rng.below(TICKS as u32).into()))?);
    }
    kept.seek(TICKS)?;
    let (_, without) = uneven_frames(plain, false)?;
    let (kept, with) = uneven_frames(kept, false)?;
    let (_, backwards) = uneven_frames(kept, true)?;

    let (bodies, peer) = (grouped(bodies), ("a tick with none", plain_tick));
    let slowest = |work: &str, times: Vec<Duration>| {
        let work = format!("The slowest of {samples} {work}");
        let most = times.iter().copied().max().unwrap_or_default();
        Row {
            note: format!("the median is {:.1?}", median(times)),
            ..Row::timed(work, most, ("one tick", plain_tick), Target::None)
        }
    };
    let keeping = Row {
        note: format!(
            "{megabytes} MB; of {FRAMES} frames {with} uneven, {without} with no history, \
             {backwards} backwards"
        ),
        ..Row::timed(
            format!("A tick with history, {bodies} bodies"),
            tick,
            peer,
            target,
        )
    };
    let seeks = slowest("seeks in ten minutes of that", seeks);
    Ok(vec![
        keeping,
        seeks,
        slowest("steps back in its last 10 s", steps),
    ])
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let mut outcome = Ok(());
    let taken = time(|| outcome = work());
    outcome.map(|()| taken)
}

/// Circles and boxes in a turning drum, which keeps them all moving and in contact.
fn drum(bodies: u32) -> Result<Simulation<()>> {
    let (mut world, columns) = (World::new(), f64::from(bodies).sqrt().ceil() as u32);
    let half = 0.5 * columns as f32;
    let wall = |side: u8| {
        let angle = f32::from(side) * std::f32::consts::FRAC_PI_2;
        let at = Vec2::from_angle(angle) * (half + 0.5);
        (Collider::new(Shape::rect(1.0, 2.0 * half + 2.0)).at(at.x, at.y)).angle(angle)
    };
    let walls = (1..4).map(wall).fold(Body::kinematic(wall(0)), Body::with);
    world.spawn(walls.spin(0.4))?;
    for index in 0..bodies {
        let cell = vec2((index % columns) as f32, (index / columns) as f32);
        let shape = match index % 2 {
            0 => Shape::circle(0.25),
            _ => Shape::rect(0.5, 0.4),
        };
        world.spawn(Body::dynamic(shape).pose(cell * 0.7 - 0.7 * half))?;
    }
    Ok(Simulation::new(world, ()))
}

/// In real time, on the physics thread: how many frames move by over a tenth more or less than they
/// should, once the first two seconds have passed.
fn uneven_frames(simulation: Simulation<()>, backwards: bool) -> Result<(Simulation<()>, usize)> {
    const LEAD_IN: u32 = 120;
    let mut runner = Runner::start(simulation, RunOptions::new())?;
    if backwards {
        runner.control(Control::Rewinding(true))?;
    }
    let (start, mut shown) = (Instant::now(), Vec::new());
    for due in (0..=LEAD_IN + FRAMES).map(|frame| start + FRAME * frame) {
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        shown.push(runner.sample(due).time());
    }
    let steps = shown[LEAD_IN as usize..]
        .windows(2)
        .map(|it| it[0].abs_diff(it[1]));
    let uneven = steps
        .filter(|step| step.abs_diff(FRAME) > FRAME / 10)
        .count();
    Ok((runner.stop()?.0, uneven))
}
