//! A `Runner` in a process of its own, playing through a real sound server.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tickframe::prelude::*;
use tickframe::{Error, Result};

use super::support::*;
use crate::pulse::{Server, direct, until};

/// Not a test: the others run it as their game. It obeys a word on each line of its input.
#[test]
#[ignore = "the other tests here run it"]
fn game() -> Result<()> {
    let (effect, music) = (tone(400.0, 1.0), tone(1000.0, 1.0));
    let mut game = Simulation::from_fn(World::new(), move |tick| {
        if tick.input.command("slowly").is_some() {
            tick.control(Control::TimeScale(0.5))?;
        }
        if tick.input.command("effect").is_some() {
            tick.play(&effect).looped(true).volume(0.5);
        }
        if tick.input.command("music").is_some() {
            tick.play(&music).looped(true).volume(0.5).music(true);
        }
        Ok(())
    });
    let past = std::env::var("TICKFRAME_GAME").ok();
    for word in past.iter().flat_map(|words| words.split_whitespace()) {
        game.command(word, ())?;
        game.step(&[])?;
    }
    let runner = Runner::start(game, RunOptions::new().idle(true))?;
    let lines = past.map(|_| std::io::stdin().lines());
    for line in lines.into_iter().flatten() {
        match line.map_err(Error::game)?.as_str() {
            "pause" => runner.control(Control::TogglePause)?,
            "slow" => runner.control(Control::TimeScale(0.5))?,
            word => runner.remote().command(word, ())?,
        }
    }
    runner.stop().map(drop)
}

fn start(folder: &Path) -> Child {
    start_after(folder, "")
}

/// The game obeys the words in `past` before it gets its runner.
fn start_after(folder: &Path, past: &str) -> Child {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["--ignored", "--exact", "sound::device::game"])
        .env("TICKFRAME_GAME", past);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    direct(&mut command, folder).spawn().unwrap()
}

fn tell(game: &mut Child, word: &str) {
    writeln!(game.stdin.as_mut().unwrap(), "{word}").unwrap();
}

/// Waits until just these of 200, 400 and 1,000 Hz are heard.
#[track_caller]
fn hears(server: &Server, wanted: [bool; 3]) {
    until(|| {
        let heard = server.heard();
        let levels =
            [200.0, 400.0, 1000.0].map(|hz| level(&heard[heard.len() - 2400..], 48_000, hz));
        (levels.iter().zip(wanted)).all(|(level, on)| (level - 0.25 * f32::from(on)).abs() < 0.02)
    });
}

fn has_stream(folder: &Path) -> bool {
    let mut list = Command::new("pactl");
    !direct(&mut list, folder)
        .args(["list", "short", "sink-inputs"])
        .output()
        .unwrap()
        .stdout
        .is_empty()
}

#[test]
fn a_pause_holds_effects_and_slow_motion_lowers_them_but_music_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let (server, mut game) = (Server::start(folder.path()), start(folder.path()));
    tell(&mut game, "effect");
    hears(&server, [false, true, false]);
    tell(&mut game, "pause");
    hears(&server, [false; 3]);
    until(|| !has_stream(folder.path()));
    for (word, wanted) in [
        ("music", [false, false, true]),
        ("pause", [false, true, true]),
        ("slow", [true, false, true]),
    ] {
        tell(&mut game, word);
        hears(&server, wanted);
    }
    let ended = game.wait_with_output().unwrap();
    assert!(ended.status.success());
    assert_eq!(String::from_utf8_lossy(&ended.stderr), "");
}

#[test]
fn a_simulation_that_has_already_run_goes_on_with_its_loops_and_at_its_speed() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    let game = start_after(folder.path(), "effect music slowly");
    hears(&server, [true, false, true]);
    assert!(game.wait_with_output().unwrap().status.success());
}

#[test]
fn with_no_device_there_is_one_warning_and_sound_comes_with_each_new_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = start(folder.path());
    tell(&mut game, "music");
    let mut first = [0; 8];
    game.stderr
        .as_mut()
        .unwrap()
        .read_exact(&mut first)
        .unwrap();
    assert_eq!(&first, b"warning:");
    for _ in 0..2 {
        hears(&Server::start(folder.path()), [false, false, true]);
    }
    let ended = game.wait_with_output().unwrap();
    assert!(ended.status.success());
    let rest = String::from_utf8_lossy(&ended.stderr);
    // A device that worked for some seconds earns a warning of its own when it goes.
    assert!(
        rest.lines().count() <= 3 && !rest.contains("ALSA lib"),
        "{rest}"
    );
}
