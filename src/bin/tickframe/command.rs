//! Runs the command that the arguments name.

use tickframe::Recording;

use crate::args::{Args, Command, ReplayArgs};
use crate::exit::{self, Exit, Outcome};
use crate::source::Source;
use crate::{headless, output, picture, room, windowed};

pub fn run(args: Args) -> Outcome<()> {
    match &args.command {
        None => windowed::play(&args),
        Some(Command::Sim(sim)) => headless::simulate(sim),
        Some(Command::Replay(args)) => replay(args),
        Some(Command::List) => output::print_samples(),
        Some(Command::Relay(args)) => room::relay(args),
        Some(Command::Compare { first, second }) => room::compare(first, second),
    }
}

fn replay(args: &ReplayArgs) -> Outcome<()> {
    let mut recording = Recording::open(&args.file).map_err(Exit::refused)?;
    if args.unchecked {
        recording = recording.unchecked();
    }
    let source = Source::from_recording(&recording, &args.file)?;
    if !recording.is_complete() {
        exit::warn(format_args!(
            "{} is cut off after tick {}, as a killed run leaves it",
            args.file.display(),
            recording.ticks()
        ));
    }
    if let Some(tick) = args.to {
        recording = recording.up_to(tick).map_err(Exit::refused)?;
    }
    if let Some(tick) = args.from {
        recording.clone().up_to(tick).map_err(Exit::refused)?;
    }
    let mut outputs = args.data.paths().to_vec();
    let window = &args.window_args;
    if args.window {
        outputs.extend([window.report.as_deref(), window.trace.as_deref()]);
    }
    output::check_paths(&source, &outputs)?;
    let gif_size = picture::size(args.size, &source, args.data.gif.is_some())?;

    // The window keeps its world to itself, so the JSON and the files come from a second, fast run.
    let ticks = if args.window {
        windowed::replay(&source, &recording, args.from, args.size, window)?
    } else {
        recording.ticks()
    };
    headless::replay(&source, recording, ticks, &args.data, gif_size)
}
