//! What a desktop does to the program: signals, a lost display, and a window manager's own ideas.

use std::fs;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;
use tickframe::Recording;

use crate::support::*;
use crate::x11::Display;

const RED: u32 = 0xff0000;
const ARGS: &str = "drop.json --size 200x200 --no-hud --record run.tfr --report report.json";

#[track_caller]
fn has_whole_files(folder: &TempDir) {
    let recording = Recording::open(folder.path().join("run.tfr")).unwrap();
    assert!(recording.is_complete());
    let report = read_json(folder.path().join("report.json"));
    assert_eq!(report["ticks"], recording.ticks());
}

#[test]
fn two_signals_at_once_as_from_timeout_leave_whole_files() {
    let (display, folder) = (Display::new(), folder());
    let args = format!("{ARGS} --tick-load 100");
    let (program, _) = display.open(&mut tickframe(&folder, &args));
    let script = format!("kill {0}; sleep 0.01; kill {0}", program.0.id());
    Command::new("sh").args(["-c", &script]).status().unwrap();
    program.succeeds();
    has_whole_files(&folder);
}

#[test]
fn a_hang_up_ends_a_run_unless_it_is_under_nohup() {
    for (launcher, goes_on) in [("env", false), ("nohup", true)] {
        let folder = folder();
        let mut command = Command::new(launcher);
        (command
            .current_dir(&folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null()))
        .args((!goes_on).then_some("--default-signal=HUP"))
        .arg(env!("CARGO_BIN_EXE_tickframe"))
        .args("sim drop.json --ticks 999999999999 --track b.csv".split(' '));
        let mut running = Running(command.spawn().unwrap());
        let written = || fs::metadata(folder.path().join("b.csv")).map_or(0, |file| file.len());
        eventually("rows are written", || written() > 0);
        running.signal("HUP");
        let before = written();
        let mut has_ended = || running.0.try_wait().unwrap().is_some();
        eventually("it ends or goes on", || {
            has_ended() || written() > before + 4_000_000
        });
        assert_eq!(has_ended(), !goes_on);
    }
}

#[test]
fn the_end_of_the_x_server_is_an_error_that_leaves_whole_files() {
    for scene in ["drop.json", "square"] {
        let (display, folder) = (Display::new(), folder());
        let mut command = tickframe(&folder, &ARGS.replace("drop.json", scene));
        let (mut program, _) = display.open(command.stderr(Stdio::piped()));
        thread::sleep(Duration::from_secs(2));
        drop(display);
        eventually("it ends", || program.0.try_wait().unwrap().is_some());
        let message = std::io::read_to_string(program.0.stderr.take().unwrap()).unwrap();
        assert_eq!(program.0.wait().unwrap().code(), Some(1), "{message}");
        assert!(message.contains("cannot draw to the window"), "{message}");
        has_whole_files(&folder);
    }
}

#[test]
fn a_window_wider_than_any_picture_goes_on() {
    let (display, folder) = (Display::new(), folder());
    let (program, window) = display.open(&mut tickframe(&folder, ARGS));
    display.shows(100, 158, RED);
    display.xdotool(&format!("windowsize --sync {window} 20000 10 sleep 0.5"));
    display.xdotool(&format!("windowsize --sync {window} 400 400"));
    display.shows(200, 280, RED);
    display.xdotool("key Escape");
    program.succeeds();
}

#[test]
fn a_shortcut_types_nothing_a_wheel_click_counts_once_and_rare_keys_have_names() {
    let (display, folder) = (Display::new(), folder());
    let (program, _) = display.open(&mut tickframe(&folder, ARGS));
    display.shows(100, 158, RED);
    display.xdotool(
        "mousemove 50 50 sleep 0.5 click 4 key ctrl+q shift+w Pause Print Menu Scroll_Lock",
    );
    let recorded = || fs::read_to_string(folder.path().join("run.tfr")).unwrap();
    eventually("it is recorded", || {
        recorded().contains("key-up ScrollLock")
    });
    display.xdotool("key Escape");
    program.succeeds();
    let recorded = recorded();
    let lines =
        |word: &str| Vec::from_iter(recorded.lines().filter_map(|it| it.strip_prefix(word)));
    assert_eq!((lines("text "), lines("wheel ")), (vec!["87"], vec!["0 1"]));
    assert!(
        lines("key-down ")
            .join(" ")
            .contains("Pause PrintScreen ContextMenu ScrollLock")
    );
}

#[test]
fn one_key_leaves_a_fullscreen_that_the_window_manager_made() {
    let (display, folder) = (Display::new(), folder());
    let _manager = display.start_window_manager();
    let (_program, window) = display.open(&mut tickframe(&folder, ARGS));
    let is_wide = || {
        display
            .xdotool(&format!("getwindowgeometry {window}"))
            .contains("1280x800")
    };
    let args = ["-i", "-r", &window, "-b", "add,fullscreen"];
    display.spawn(Command::new("wmctrl").args(args)).succeeds();
    display.shows(640, 630, RED);
    assert!(is_wide());
    display.xdotool("key F11");
    eventually("it is a window again", || !is_wide());
}
