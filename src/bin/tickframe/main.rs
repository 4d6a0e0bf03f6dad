//! The `tickframe` program. It uses the library's public API alone.

mod args;
mod exit;
mod headless;
mod keys;
mod load;
mod look_around;
mod output;
mod player;
mod scenes;
mod source;
mod windowed;

use std::process::ExitCode;

use clap::Parser;
use tickframe::Recording;

use args::{Args, Command};
use exit::{Exit, Outcome};
use source::Source;

fn main() -> ExitCode {
    run(Args::parse()).map_or_else(Exit::report, |()| ExitCode::SUCCESS)
}

fn run(args: Args) -> Outcome<()> {
    match args.command {
        None => {
            let source = Source::from_args(&args.scene)?;
            windowed::play(
                &source,
                args.scene.record.as_deref(),
                args.size,
                &args.window,
            )
        }
        Some(Command::Sim(sim)) => headless::simulate(&sim),
        Some(Command::Replay(replay)) => {
            let mut recording = Recording::open(&replay.file).map_err(Exit::refused)?;
            if replay.unchecked {
                recording = recording.unchecked();
            }
            let source = Source::from_recording(&recording, &replay.file)?;
            if !recording.is_complete() {
                exit::warn(format_args!(
                    "{} is cut off after tick {}, as a killed run leaves it",
                    replay.file.display(),
                    recording.ticks()
                ));
            }
            // The window keeps its world to itself, so the bodies come from a second, fast run.
            let ticks = match replay.window {
                true => windowed::replay(&source, &recording, replay.size, &replay.window_args)?,
                false => recording.ticks(),
            };
            headless::replay(&source, recording, ticks)
        }
        Some(Command::List) => output::print_scenes(),
    }
}
