//! Games that have no code for recordings play and resume them, as the environment says.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;
use tickframe::Recording;

use crate::cargo::build_example;
use crate::support::*;
use crate::x11::Display;

const RED: u32 = 0xff0000;
const ARGS: &str = "drop.json --size 200x200 --no-hud --report report.json";

fn resumed(folder: &TempDir) -> Command {
    let mut command = tickframe(folder, ARGS);
    command.env("TICKFRAME_RESUME", "last.tfr");
    command
}

fn count_lines(path: &Path, line: &str) -> usize {
    let text = fs::read_to_string(path).unwrap_or_default();
    text.lines().filter(|it| *it == line).count()
}

/// What a game that must fail prints.
fn failure(display: &Display, command: &mut Command, keys: &str) -> String {
    let mut game = match keys {
        "" => display.spawn(command.stderr(Stdio::piped())),
        _ => display.open(command.stderr(Stdio::piped())).0,
    };
    display.xdotool(keys);
    eventually("it ends", || game.0.try_wait().unwrap().is_some());
    assert!(!game.0.wait().unwrap().success());
    std::io::read_to_string(game.0.stderr.take().unwrap()).unwrap()
}

#[test]
fn a_changed_game_runs_the_last_input_and_hands_over_with_no_key_held() {
    let (display, folder) = (Display::new(), folder());
    let last = folder.path().join("last.tfr");
    let (first, _) = display.open(&mut resumed(&folder));
    display.shows(100, 158, RED);
    display.xdotool("keydown q");
    eventually("the key is recorded", || {
        count_lines(&last, "key-down Q") == 1 && Recording::open(&last).is_ok()
    });
    // As a tool that restarts a game does it.
    first.signal("KILL");
    drop(first);
    display.xdotool("keyup q");
    let ticks = Recording::open(&last).unwrap().ticks();

    let changed = DROP.replace("[0, 3]", "[2, 3]");
    fs::write(folder.path().join("drop.json"), changed).unwrap();
    let (second, _) = display.open(&mut resumed(&folder));
    display.shows(140, 158, RED);
    display.xdotool("key w");
    eventually("it records on", || count_lines(&last, "key-up W") == 1);
    display.xdotool("key Escape");
    second.succeeds();

    let counts = ["key-down Q", "key-up Q"].map(|line| count_lines(&last, line));
    assert_eq!(counts, [1, 1]);
    assert!(Recording::open(&last).unwrap().ticks() > ticks);
    let report = read_json(folder.path().join("report.json"));
    assert_eq!(json(&folder, "replay last.tfr")["hash"], report["hash"]);
}

#[test]
fn a_crash_file_opens_in_the_viewer_and_a_resume_that_fails_keeps_it() {
    let (display, folder) = (Display::new(), folder());
    let program = build_example("hunt");
    let hunt = || {
        let mut command = Command::new(&program);
        command.env("TMPDIR", folder.path());
        command
    };
    let message = failure(&display, &mut hunt(), "keydown Right");
    display.xdotool("keyup Right");
    let (cause, whereabouts) = message.trim().split_once('\n').unwrap();
    let crash = Path::new(whereabouts.split_once(" is in ").unwrap().1);
    let bytes = fs::read(crash).unwrap();

    let again = failure(&display, hunt().env("TICKFRAME_RESUME", crash), "");
    assert!(
        again.contains(cause) && again.contains("is unchanged"),
        "{again}"
    );
    assert!(fs::read(crash).unwrap() == bytes);

    // Only the viewer saves a scene, and it names the tick that it stands at.
    let before = Recording::open(crash).unwrap().ticks() - 1;
    let mut replay = hunt();
    replay.env("TICKFRAME_REPLAY", crash).current_dir(&folder);
    let (mut viewer, _) = display.open(replay.stderr(Stdio::piped()));
    eventually("the tick before the failure is saved", || {
        display.xdotool("key s");
        folder.path().join(format!("tick-{before}.json")).exists()
    });
    let said = viewer.0.stderr.take().unwrap();
    drop(viewer);
    let said = std::io::read_to_string(said).unwrap();
    assert!(said.contains("a wheel is below the road"), "{said}");
}

#[test]
fn a_game_that_records_to_the_file_that_it_is_to_play_leaves_it_whole() {
    let (display, folder) = (Display::new(), folder());
    let args = format!("{ARGS} --record last.tfr");
    let (first, _) = display.open(&mut tickframe(&folder, &args));
    display.shows(100, 158, RED);
    display.xdotool("key Escape");
    first.succeeds();
    let read = || {
        let report = read_json(folder.path().join("report.json"));
        let bytes = fs::read(folder.path().join("last.tfr")).unwrap();
        (report["hash"].clone(), bytes)
    };
    let played = read();

    fs::remove_file(folder.path().join("report.json")).unwrap();
    let mut replay = tickframe(&folder, &args);
    display
        .spawn(replay.env("TICKFRAME_REPLAY", "last.tfr"))
        .succeeds();
    assert!(read() == played);
}

#[test]
fn a_file_that_cannot_be_resumed_is_refused_and_kept() {
    let (display, folder) = (Display::new(), folder());
    let last = folder.path().join("last.tfr");
    fs::write(&last, "My notes").unwrap();
    let message = failure(&display, &mut resumed(&folder), "");
    assert!(
        message.contains("last.tfr: is not a Tickframe recording"),
        "{message}"
    );
    let relay = tickframe::Relay::start(([127, 0, 0, 1], 0).into()).unwrap();
    let room = ["--room".to_owned(), format!("{}/room", relay.url())];
    let message = failure(&display, resumed(&folder).args(room), "");
    assert!(message.contains("cannot be resumed in a room"), "{message}");
    assert_eq!(fs::read_to_string(&last).unwrap(), "My notes");

    let message = failure(
        &display,
        resumed(&folder).env("TICKFRAME_REPLAY", "a.tfr"),
        "",
    );
    assert!(
        message.contains("together with TICKFRAME_RESUME"),
        "{message}"
    );
}
