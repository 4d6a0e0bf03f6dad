//! Ticking and drawing 150 awake bodies, with and without 10,000 asleep beside them.

use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{Harness, Rng, Surface};

use crate::plan::{Piece, Plan};
use crate::table::{Row, Target, mean_step, time};

const AWAKE: u32 = 150;
const SLEEPERS_A_SIDE: u32 = 100;
const SIZE: (u32, u32) = (1920, 1080);
/// The sleepers drop off within these ticks, and the pile stays awake for the rest.
const SETTLING_TICKS: usize = 30;
const TICKS: usize = 60;
const ROUNDS: usize = 7;

pub fn rows() -> tickframe::Result<Vec<Row>> {
    let mut alone = Plan::pile(AWAKE)?;
    alone.camera = Camera::new(vec2(18.0, 9.0), 36.0);
    let plans = [among_sleepers(&alone), alone];
    let (mut ticks, mut frames) = ([vec![], vec![]], [vec![], vec![]]);
    for _ in 0..ROUNDS {
        for (side, plan) in plans.iter().enumerate() {
            ticks[side].push(time_ticks(plan)?);
            frames[side].push(time_frames(plan)?);
        }
    }
    let [tick, frame] = [ticks, frames].map(|sides| sides.map(|side| mean_step(&side)));
    let row = |work, [among, alone]: [Duration; 2], target| {
        Row::timed(work, among, ("the 150 alone", alone), target)
    };
    let both = [0, 1].map(|side| tick[side] + frame[side]);
    Ok(vec![
        row(
            "A tick and a frame, 150 awake, 10,000 asleep",
            both,
            Target::Cost(2.0),
        ),
        row("Of that, the tick", tick, Target::None),
    ])
}

/// Weightless bodies fill the right half of the screen, with ids among those of the pile.
fn among_sleepers(pile: &Plan) -> Plan {
    let mut plan = pile.clone();
    let mut rng = Rng::new(1);
    for index in 0..SLEEPERS_A_SIDE * SLEEPERS_A_SIDE {
        let (column, row) = (index % SLEEPERS_A_SIDE, index / SLEEPERS_A_SIDE);
        let position = vec2(16.0, -7.5) + 0.33 * vec2(column as f32, row as f32);
        let shape = match index % 2 {
            0 => Shape::circle(0.1),
            _ => Shape::rect(0.2, 0.2),
        };
        let sleeper = Piece {
            fixed: false,
            pose: position.into(),
            gravity_scale: 0.0,
            look: Look::shape(shape, Color::GRAY),
        };
        let place = rng.below(plan.pieces.len() as u32 + 1);
        plan.pieces.insert(place as usize, sleeper);
    }
    plan
}

/// Whole ticks, each published and received.
fn time_ticks(plan: &Plan) -> tickframe::Result<Vec<Duration>> {
    let mut runner = plan.runner()?;
    let mut times: Vec<_> = (0..SETTLING_TICKS + TICKS)
        .map(|_| time(|| _ = runner.sample(Instant::now())))
        .collect();
    assert_only_the_pile_is_awake(runner.last_sample().stats().awake);
    Ok(times.split_off(SETTLING_TICKS))
}

/// Two frames a tick, each of which redraws only what changed.
fn time_frames(plan: &Plan) -> tickframe::Result<Vec<Duration>> {
    let mut harness = Harness::new(Simulation::new(plan.world()?, ()), RunOptions::new())?;
    harness.run(plan.period() * SETTLING_TICKS as u32, |_| {})?;
    let mut renderer = crate::drawing::one_thread();
    let mut pixels = vec![0; (SIZE.0 * SIZE.1) as usize];
    let mut times = Vec::new();
    harness.run(plan.period() * TICKS as u32, |sample| {
        assert_only_the_pile_is_awake(sample.stats().awake);
        let surface = Surface::new(&mut pixels, SIZE.0, SIZE.1).expect("the size is valid");
        times.push(time(|| {
            (renderer.draw(sample, surface.age(1), |_| Ok(()))).expect("nothing more is drawn");
        }));
    })?;
    // The first frame draws everything.
    Ok(times.split_off(1))
}

/// A few of the first to land may doze off.
fn assert_only_the_pile_is_awake(awake: usize) {
    let expected = AWAKE * 9 / 10..=AWAKE;
    assert!(expected.contains(&(awake as u32)), "{awake} are awake");
}
