//! A scene or a recording with no window, as fast as it goes.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use tickframe::prelude::*;
use tickframe::{Recording, Renderer};

use crate::args::{SimArgs, Size};
use crate::exit::{self, Exit, Outcome};
use crate::output;
use crate::player::Player;
use crate::scenes::LessonView;
use crate::source::Source;

/// A run that is over sooner needs no progress bar.
const LONG_RUN: Duration = Duration::from_millis(500);

pub fn simulate(args: &SimArgs) -> Outcome<()> {
    let source = Source::from_args(&args.scene)?;
    let record = args.scene.record.as_deref();
    output::check_paths(&source, &[record, args.png.as_deref()])?;
    let png = match &args.png {
        Some(path) => Some((path, picture_size(args.size, &source)?)),
        None => None,
    };
    let recorder = record.map(|path| source.recorder(Some(path))).transpose()?;
    let mut simulation = Simulation::new(source.world, Player::without_input(source.lesson));
    if let Some(recorder) = recorder {
        simulation.record(recorder).map_err(Exit::refused)?;
    }
    let ran = run(&mut simulation, args.ticks);
    ran.and(simulation.finish().map_err(Exit::failed))?;
    if let Some((path, Size { width, height })) = png {
        let draw = |frame: &Frame<Player>| LessonView::default().draw(frame);
        let mut renderer = Renderer::new().parallax(false);
        let picture = renderer.screenshot(&simulation.sample(), width, height, draw);
        let saved = picture.and_then(|picture| picture.save_png(path));
        saved.map_err(Exit::failed)?;
    }
    output::print_bodies(&simulation)
}

/// Replays the first `ticks` ticks.
pub fn replay(source: &Source, recording: Recording, ticks: u64) -> Outcome<()> {
    let mut simulation = Simulation::new(source.world.clone(), Player::new(source, None));
    simulation.replay(recording).map_err(Exit::run_failed)?;
    let ran = run(&mut simulation, ticks);
    if let Some(divergence) = simulation.divergence() {
        exit::warn(divergence);
    }
    ran?;
    output::print_bodies(&simulation)
}

fn picture_size(asked: Option<Size>, source: &Source) -> Outcome<Size> {
    match (asked, source.pixel_size) {
        (Some(size), _) => Ok(size),
        (None, None) => Ok(Size::DEFAULT),
        (None, Some((width, height))) => Size::new(width, height).map_err(|limit| {
            Exit::refused(format_args!(
                "the map is {width}x{height} pixels, but {limit}; choose a --size"
            ))
        }),
    }
}

fn run(simulation: &mut Simulation<Player>, ticks: u64) -> Outcome<()> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&interrupted);
    exit::on_interrupt(move || flag.store(true, Ordering::Relaxed));
    let began = io::stderr().is_terminal().then(Instant::now);
    // Dropping the bar clears it.
    let mut bar = None;
    while simulation.ticks() < ticks && !simulation.is_finished() {
        if interrupted.load(Ordering::Relaxed) {
            return Err(Exit::interrupted(simulation.ticks()));
        }
        simulation.step(&[]).map_err(Exit::run_failed)?;
        if began.is_some_and(|began| began.elapsed() > LONG_RUN) {
            let bar = bar.get_or_insert_with(|| progress_bar(ticks));
            bar.set_position(simulation.ticks());
        }
    }
    Ok(())
}

fn progress_bar(ticks: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} ticks, {eta} left");
    ProgressBar::new(ticks).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
