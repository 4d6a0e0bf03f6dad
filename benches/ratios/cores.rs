//! A 3840x2160 redraw on every core, beside the same on one.

use std::num::NonZero;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Harness, Renderer, Result, Surface};

use crate::drawing::Scene;
use crate::redraw::in_turns;
use crate::table::{Row, Target, time};

const SIZE: (u32, u32) = (3840, 2160);

pub fn rows() -> Result<Vec<Row>> {
    let (all, one) = (
        Renderer::new(),
        Renderer::new().max_threads(NonZero::<usize>::MIN),
    );
    let times = in_turns([&mut redraw(all)?, &mut redraw(one)?]);
    let (work, peer) = (
        "Redraw, 3840x2160, 10,000 bodies, on every core",
        "one core",
    );
    Ok(vec![Row::timed(
        work,
        times[0],
        (peer, times[1]),
        Target::AsFast(1.6),
    )])
}

/// The same sample each time, so that both sides only paint.
fn redraw(mut renderer: Renderer) -> Result<impl FnMut() -> Duration> {
    let simulation = Simulation::new(Scene::Bodies(10_000).world()?, ());
    let mut harness = Harness::new(simulation, RunOptions::new())?;
    harness.run(Duration::from_secs(3), |_| {})?;
    let mut pixels = vec![0; (SIZE.0 * SIZE.1) as usize];
    Ok(move || {
        let surface = Surface::new(&mut pixels, SIZE.0, SIZE.1).expect("the size is valid");
        time(|| {
            let drawn = renderer.draw(&harness.last_sample(), surface, |_| Ok(()));
            drawn.expect("nothing more is drawn");
        })
    })
}
