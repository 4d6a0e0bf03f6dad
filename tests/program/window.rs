//! The real window, with real key and mouse events, checked by its pixels.

use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use crate::support::*;
use crate::x11::Display;

const RED: u32 = 0xff0000;
const WHITE: u32 = 0xffffff;
const GREY: u32 = 0x808080;
const EMPTY_CELL: u32 = 0x4a5680;
const CORAL: u32 = 0xff7a6b;

/// Opens `drop.json`, and waits until the ball lies on the floor.
fn landed(display: &Display, folder: &TempDir, args: &str) -> (Running, String) {
    let opened = display.open(&mut tickframe(
        folder,
        &format!("drop.json --size 200x200 {args}"),
    ));
    display.shows(100, 158, RED);
    opened
}

#[track_caller]
pub fn falls_silent(program: &Running) {
    eventually("no thread wakes", || {
        let before = program.context_switches("");
        thread::sleep(Duration::from_millis(700));
        program.context_switches("") == before
    });
}

#[test]
fn the_window_shows_the_scene_and_survives_any_size() {
    let (display, folder) = (Display::new(), folder());
    let (program, window) = landed(&display, &folder, "--no-hud");
    display.shows(100, 40, WHITE);
    display.shows(20, 180, GREY);

    display.xdotool(&format!("windowsize --sync {window} 1 1"));
    display.xdotool(&format!("windowsize --sync {window} 400 400"));
    for (x, y, colour) in [
        (200, 280, RED),
        (200, 80, WHITE),
        (10, 390, GREY),
        (100, 158, WHITE),
    ] {
        display.shows(x, y, colour);
    }
    falls_silent(&program);
    display.xdotool(&format!(
        "windowunmap --sync {window} windowmap --sync {window}"
    ));
    display.shows(200, 280, RED);
    display.xdotool(&format!("windowfocus --sync {window} key Escape"));
    program.succeeds();
}

#[test]
fn a_sleeping_scene_wakes_no_thread_even_with_the_hud_and_a_key_wakes_it() {
    for run_loop in ["threaded", "fixed", "simple"] {
        let (display, folder) = (Display::new(), folder());
        let (program, _) = landed(&display, &folder, &format!("--no-hud --loop {run_loop}"));
        display.xdotool("key h");
        eventually("the HUD shows", || display.pixel(2, 2) != WHITE);
        falls_silent(&program);
        display.xdotool("key h");
        display.shows(2, 2, WHITE);

        display.xdotool("key space");
        falls_silent(&program);
        display.xdotool("key r");
        display.shows(100, 40, RED);
        display.xdotool("key space");
        display.shows(100, 158, RED);
    }
}

#[test]
fn the_hash_is_that_of_sim_under_any_link_loop_rate_or_load() {
    let (display, folder) = (Display::new(), folder());
    for options in [
        "--link channel --fps 144 --tick-load 3..20",
        "--link triple --frame-load 100 --publish-every 3",
        "--loop fixed --fps 24 --smoothing extrapolate --delay tick",
        "--loop simple",
    ] {
        let args = format!("pile --seconds 1 --report report.json --trace trace.json {options}");
        display.spawn(&mut tickframe(&folder, &args)).succeeds();
        let report = read_json(folder.path().join("report.json"));
        assert!(report["frames"].as_u64().unwrap() > 0);
        let alone = json(&folder, &format!("sim pile --ticks {}", report["ticks"]));
        assert_eq!(report["hash"], alone["hash"], "{options}");
        assert!(read_json(folder.path().join("trace.json"))["traceEvents"].is_array());
    }
}

#[test]
fn a_run_with_keys_pauses_and_a_restart_replays_to_the_same_hash() {
    let (display, folder) = (Display::new(), folder());
    let (program, _) = landed(
        &display,
        &folder,
        "--no-hud --record run.tfr --report report.json",
    );
    display.xdotool("key space");
    falls_silent(&program);
    display.xdotool("key r");
    display.shows(100, 40, RED);
    // Without the pause the ball would land before the program fell silent.
    falls_silent(&program);
    assert_eq!(display.pixel(100, 40), RED);
    display.xdotool("mousemove 100 40 click 1 key period period bracketleft l l space");
    display.shows(100, 158, RED);
    // Ctrl-C still writes both files.
    program.signal("INT");
    program.succeeds();

    let report = read_json(folder.path().join("report.json"));
    let replayed = json(&folder, "replay run.tfr");
    assert_eq!(
        (&replayed["ticks"], &replayed["hash"]),
        (&report["ticks"], &report["hash"])
    );

    let in_window = "replay run.tfr --window --loop simple --report again.json";
    let mut command = tickframe(&folder, in_window);
    display
        .spawn(command.stdout(std::process::Stdio::null()))
        .succeeds();
    assert_eq!(
        read_json(folder.path().join("again.json"))["hash"],
        report["hash"]
    );
}

#[test]
fn the_grid_presents_one_frame_a_tick() {
    let (display, folder) = (Display::new(), folder());
    let args = "grid --size 660x306 --no-hud --report report.json";
    let program = display.spawn(&mut tickframe(&folder, args));
    // A cell is 60 pixels wide, and each tick colours one of the 30.
    let is_empty =
        |cell: &usize| display.pixel(60 + cell % 10 * 60, 60 + cell / 10 * 60) == EMPTY_CELL;
    eventually("the grid shows", || is_empty(&29));
    let (mut empty, mut single_ticks) = (0, 0);
    eventually("three ticks have each had a frame of their own", || {
        let before = std::mem::replace(&mut empty, (0..30).filter(is_empty).count());
        single_ticks += u64::from(before == empty + 1);
        single_ticks == 3
    });
    program.signal("INT");
    program.succeeds();

    let report = read_json(folder.path().join("report.json"));
    let [frames, ticks] = ["frames", "ticks"].map(|name| report[name].as_u64().unwrap());
    // The three spare are the first frame, and those that the window's opening may ask for.
    assert!(
        (single_ticks + 1..=ticks + 3).contains(&frames),
        "{frames} frames, {ticks} ticks"
    );
}

#[test]
fn a_dense_display_magnifies_the_hud_and_not_the_size_asked_for() {
    let (display, folder) = (Display::new(), folder());
    let mut command = tickframe(&folder, "drop.json --size 700x700");
    let (_program, _) = display.open(command.env("WINIT_X11_SCALE_FACTOR", "2"));
    display.shows(690, 690, GREY);
    assert_eq!(display.pixel(710, 690), 0);
    assert_ne!(display.pixel(450, 2), WHITE);
}

#[test]
fn with_no_thread_to_be_had_it_falls_back_to_the_fixed_loop() {
    let (display, folder) = (Display::new(), folder());
    let mut command = tickframe(&folder, "drop.json --size 200x200 --no-hud");
    // No system has room for a stack of this size.
    let (program, _) = display.open(command.env("RUST_MIN_STACK", (1_u64 << 60).to_string()));
    display.shows(100, 158, RED);
    display.xdotool("key Escape");
    program.succeeds();
}

#[test]
fn a_minimised_window_draws_nothing_and_does_not_spin() {
    let (display, folder) = (Display::new(), folder());
    let _manager = display.start_window_manager();
    let mut command = tickframe(
        &folder,
        "square --size 640x480 --no-hud --report report.json",
    );
    let (program, window) = display.open(&mut command);
    let square_moves = || {
        for red in [true, false] {
            eventually("the square passes the screen's middle", || {
                (display.pixel(640, 365) == CORAL) == red
            });
        }
    };
    square_moves();

    display.xdotool(&format!("windowminimize --sync {window}"));
    eventually("only the physics wakes", || {
        let counts = || ["tickframe", "physics"].map(|name| program.context_switches(name));
        let before = counts();
        thread::sleep(Duration::from_millis(700));
        let [main, physics] = counts();
        main == before[0] && physics > before[1]
    });

    display.xdotool(&format!("windowactivate --sync {window}"));
    square_moves();
    // The manager asks the window to close, as its close button does.
    display.xdotool("key alt+F4");
    program.succeeds();
    assert!(read_json(folder.path().join("report.json"))["hash"].is_string());
}

#[test]
fn a_drag_of_empty_space_pans_and_the_wheel_zooms() {
    let (display, folder) = (Display::new(), folder());
    let (_program, _) = landed(&display, &folder, "--no-hud");
    display.xdotool("mousemove 160 110 mousedown 1 mousemove 120 30 mouseup 1");
    display.shows(60, 60, RED);
    display.shows(100, 140, WHITE);
    display.shows(60, 30, WHITE);
    display.xdotool("mousemove 60 60 click --repeat 6 4");
    display.shows(60, 30, RED);
}

#[test]
fn a_body_is_grabbed_and_another_added_and_that_replays_unless_the_hand_was_off() {
    let (display, folder) = (Display::new(), folder());
    let (program, _) = landed(&display, &folder, "--no-hud --record run.tfr");
    display.xdotool("mousemove 100 140 mousedown 1 mousemove 60 60");
    display.shows(60, 60, RED);
    display.shows(100, 190, GREY);
    display.xdotool("key space mouseup 1 mousemove 150 40 click 3");
    eventually("a body is added", || display.pixel(150, 40) != WHITE);
    display.xdotool("key Escape");
    program.succeeds();

    let replay = |arguments: &str| {
        let output = tickframe(&folder, arguments).output().unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        let state: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        state["bodies"].as_array().unwrap().clone()
    };
    // The same clicks, as the first release would have recorded them.
    let text = std::fs::read_to_string(folder.path().join("run.tfr")).unwrap();
    let old = text.replace(r#","hand":true"#, &" ".repeat(12));
    std::fs::write(folder.path().join("old.tfr"), old).unwrap();
    let (new, old) = (
        replay("replay run.tfr"),
        replay("replay old.tfr --unchecked"),
    );
    assert_eq!(new.len(), old.len() + 1);
    assert_ne!(new[..old.len()], old);
}

#[test]
fn a_replay_opens_at_a_tick_goes_back_saves_that_moment_and_waits_at_its_end() {
    let (display, folder) = (Display::new(), folder());
    json(&folder, "sim drop.json --ticks 200 --record run.tfr");
    let args = "replay run.tfr --window --from 150 --size 640x480 --report r.json";
    let (program, _) = display.open(&mut tickframe(&folder, args));
    // The head of the timeline, three quarters along.
    display.shows(465, 410, 0xffc23f);
    display.xdotool("key Home sleep 0.2 key Right");
    display.shows(33, 410, 0xffc23f);
    display.xdotool("key s");
    let saved = folder.path().join("tick-1.json");
    eventually("the scene is saved", || saved.exists());
    display.xdotool("key space");
    display.shows(609, 410, 0xffc23f);
    falls_silent(&program);
    program.signal("TERM");
    program.succeeds();
    assert_eq!(read_json(folder.path().join("r.json"))["ticks"], 200);
    let [moment, run] = ["tick-1.json --ticks 0", "drop.json --ticks 1"]
        .map(|args| json(&folder, &format!("sim {args}"))["bodies"].clone());
    assert_eq!(moment, run);
}

#[test]
fn a_watched_scene_follows_its_file_shows_an_error_and_still_replays() {
    let (display, folder) = (Display::new(), folder());
    let args = "--no-hud --watch --record run.tfr --report r.json";
    let (program, _) = landed(&display, &folder, args);
    let save = |text: &str| std::fs::write(folder.path().join("drop.json"), text).unwrap();
    save(&DROP[..100]);
    display.shows(2, 2, 0xa01818);
    display.shows(100, 158, RED);
    save(
        &DROP
            .replace("#ff0000", "#0000ff")
            .replace("\"height\": 10", "\"height\": 99"),
    );
    display.shows(2, 2, WHITE);
    display.shows(100, 158, 0x0000ff);
    falls_silent(&program);
    display.xdotool("key Escape");
    program.succeeds();
    let hash = &read_json(folder.path().join("r.json"))["hash"];
    assert_eq!(&json(&folder, "replay run.tfr")["hash"], hash);
}
