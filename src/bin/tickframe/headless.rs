//! A scene or a recording with no window, as fast as it goes.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use tickframe::prelude::*;

use crate::args::{DataArgs, SimArgs, Size};
use crate::data::DataFiles;
use crate::exit::{self, Exit, Outcome};
use crate::game::SceneGame;
use crate::output;
use crate::picture::{self, Painter};
use crate::source::Source;

/// A run that is over sooner needs no progress bar.
const LONG_RUN: Duration = Duration::from_millis(500);

pub fn simulate(args: &SimArgs) -> Outcome<()> {
    let source = Source::from_args(&args.scene)?;
    let record = args.scene.record.as_deref();
    let (png, [track, track_joints, gif]) = (args.png.as_deref(), args.data.paths());
    output::check_paths(&source, &[record, png, track, track_joints, gif])?;
    let size = picture::size(args.size, &source, png.or(gif).is_some())?;
    let recorder = record.map(|path| source.recorder(Some(path))).transpose()?;
    let game = SceneGame::without_input(&source);
    let mut simulation = Simulation::new(source.world, game);
    if let Some(recorder) = recorder {
        simulation.record(recorder).map_err(Exit::refused)?;
    }
    let ran = run(&mut simulation, args.ticks, &args.data, size);
    ran.and(simulation.finish().map_err(Exit::failed))?;
    if let Some(path) = png {
        let picture = Painter::new(size).draw(&mut simulation)?;
        picture.save_png(path).map_err(Exit::failed)?;
    }
    output::print_state(&simulation, simulation.game().joint_numbers())
}

/// Replays the first `ticks` ticks. `size` is that of the GIF.
pub fn replay(
    source: &Source,
    recording: Recording,
    ticks: u64,
    data: &DataArgs,
    size: Size,
) -> Outcome<()> {
    let mut simulation = Simulation::new(source.world.clone(), SceneGame::new(source, None));
    simulation.replay(recording).map_err(Exit::run_failed)?;
    let ran = run(&mut simulation, ticks, data, size);
    if let Some(divergence) = simulation.divergence() {
        exit::warn(divergence);
    }
    ran?;
    output::print_state(&simulation, simulation.game().joint_numbers())
}

/// The files are completed however the run ends.
fn run(
    simulation: &mut Simulation<SceneGame>,
    ticks: u64,
    data: &DataArgs,
    size: Size,
) -> Outcome<()> {
    let mut files = DataFiles::create(simulation, data, size)?;
    let ran = step_until(simulation, ticks, &mut files);
    files.finish(simulation).and(ran)
}

fn step_until(
    simulation: &mut Simulation<SceneGame>,
    ticks: u64,
    files: &mut DataFiles,
) -> Outcome<()> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&interrupted);
    crate::interrupt::on_interrupt(move || flag.store(true, Ordering::Relaxed));
    let began = io::stderr().is_terminal().then(Instant::now);
    // Dropping the bar clears it.
    let mut bar = None;
    while simulation.ticks() < ticks && !simulation.is_finished() {
        if interrupted.load(Ordering::Relaxed) {
            return Err(Exit::interrupted(simulation.ticks()));
        }
        simulation.step(&[]).map_err(Exit::run_failed)?;
        files.after_tick(simulation)?;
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
