//! `--track`, `--track-joints`, `--gif` and `--every`, and the joints in the JSON.

use std::collections::BTreeMap;
use std::fs;
use std::process::Stdio;

use serde_json::json;
use tempfile::TempDir;
use tickframe::Image;

use crate::animation::{length, play};
use crate::support::*;

const FILES: &str = "--track b.csv --track-joints j.csv --gif run.gif --size 64x48";

/// Two loads of 10 N hang from a hook. The first rope bears only 9 N.
const ROPES: &str = r#"{"gravity": [0, -10], "bodies": [
    {"type": "fixed", "shape": {"circle": 0.1}},
    {"shape": {"rect": [1, 1]}, "position": [-2, -2]},
    {"shape": {"rect": [1, 1]}, "position": [2, -2]}
], "joints": [
    {"type": "rope", "a": 0, "b": 1, "anchor": [-2, 0], "length": 2.5, "break_force": 9},
    {"type": "rope", "a": 0, "b": 2, "anchor": [2, 0]}
]}"#;

fn with_ropes() -> TempDir {
    let folder = folder();
    fs::write(folder.path().join("ropes.json"), ROPES).unwrap();
    folder
}

fn column(folder: &TempDir, file: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_path(folder.path().join(file)).unwrap();
    let headers = reader.headers().unwrap();
    let index = headers.iter().position(|header| header == name).unwrap();
    let rows = reader.records();
    rows.map(|row| row.unwrap()[index].to_owned()).collect()
}

fn numbers(folder: &TempDir, file: &str, name: &str) -> Vec<f64> {
    let cells = column(folder, file, name);
    cells.iter().map(|cell| cell.parse().unwrap()).collect()
}

fn files(folder: &TempDir) -> [Vec<u8>; 3] {
    ["b.csv", "j.csv", "run.gif"].map(|name| fs::read(folder.path().join(name)).unwrap())
}

#[test]
fn the_track_of_a_falling_ball_is_a_parabola_in_every_nth_tick() {
    let folder = folder();
    json(
        &folder,
        &format!("sim drop.json --ticks 45 --every 10 {FILES}"),
    );
    let [bodies, joints, _] = files(&folder);
    assert!(bodies.starts_with(b"tick,time,body,name,x,y,angle,vx,vy,spin\n"));
    let header = b"tick,time,joint,type,position,speed,force_x,force_y,torque\n";
    assert_eq!(joints, header);

    assert_eq!(column(&folder, "b.csv", "tick"), ["10", "20", "30", "40"]);
    assert_eq!(column(&folder, "b.csv", "body"), ["1"; 4]);
    assert_eq!(column(&folder, "b.csv", "name"), ["ball"; 4]);
    let [time, y, vy] = ["time", "y", "vy"].map(|name| numbers(&folder, "b.csv", name));
    for row in 0..4 {
        let t = (row + 1) as f64 / 6.0;
        assert!((time[row] - t).abs() < 1e-6);
        assert!((y[row] - (3.0 - 9.81 * t * t / 2.0)).abs() < 0.02);
        assert!((vy[row] + 9.81 * t).abs() < 1e-3);
    }
}

#[test]
fn a_joint_reports_its_load_and_keeps_its_number_when_another_breaks() {
    let folder = with_ropes();
    let result = json(&folder, "sim ropes.json --ticks 60 --track-joints j.csv");
    let [rope] = result["joints"].as_array().unwrap().as_slice() else {
        panic!("{result}");
    };
    assert_eq!((&rope["joint"], &rope["type"]), (&json!(1), &json!("rope")));
    for (value, name, expected) in [
        (&rope["position"], "position", 2.0),
        (&rope["speed"], "speed", 0.0),
        (&rope["force"][0], "force_x", 0.0),
        (&rope["force"][1], "force_y", 10.0),
        (&rope["torque"], "torque", 0.0),
    ] {
        assert!((value.as_f64().unwrap() - expected).abs() < 0.02, "{rope}");
        assert_eq!(numbers(&folder, "j.csv", name).pop(), value.as_f64());
    }
    let joints = column(&folder, "j.csv", "joint").concat();
    assert!(joints.starts_with("0101") && joints.ends_with("1111"));
}

#[test]
fn a_name_survives_and_is_never_a_formula() {
    let formulas = ["=1+1", "+1", "-a", "@b", "\tc", "\rd", " =e"];
    let texts = ["a,b", "say \"hi\"", "two\nlines", "é=", ""];
    let names = formulas.iter().chain(&texts);
    let bodies = names.map(|name| json!({"name": name, "shape": {"circle": 1}}));
    let scene = json!({"bodies": Vec::from_iter(bodies)});
    let folder = folder();
    fs::write(folder.path().join("names.json"), scene.to_string()).unwrap();
    json(&folder, "sim names.json --ticks 1 --track b.csv");
    let cells = column(&folder, "b.csv", "name");
    let (guarded, plain) = cells.split_at(formulas.len());
    assert_eq!(guarded, formulas.map(|name| format!("'{name}")));
    assert_eq!(plain, texts);
}

#[test]
fn the_gif_lasts_as_long_as_the_run() {
    let folder = folder();
    for (args, hundredths, frames) in [
        ("--ticks 120", 200, 60),
        ("--ticks 120 --every 6", 200, 20),
        ("--ticks 120 --every 50", 200, 3),
        ("--ticks 120 --every 500", 200, 1),
        ("--ticks 2000 --tick-hz 1000", 200, 100),
        ("--ticks 3 --tick-hz 0.5", 600, 3),
        ("--ticks 0", 2, 1),
    ] {
        json(&folder, &format!("sim drop.json {args} {FILES}"));
        let shown = play(folder.path().join("run.gif"));
        assert_eq!(
            (length(&shown), shown.len()),
            (hundredths, frames),
            "{args}"
        );
        assert_eq!(shown[0].pixels.len(), 64 * 48);
        assert!(shown[0].pixels.contains(&0xff808080), "{args}");
    }
}

#[test]
fn the_gif_ends_on_the_picture_of_the_last_tick() {
    let folder = folder();
    let args = "sim drop.json --ticks 41 --gif run.gif --png last.png --size 100x100";
    json(&folder, args);
    let last = Image::open(folder.path().join("last.png")).unwrap();
    let shown = play(folder.path().join("run.gif"));
    assert!(shown[0].pixels != last.pixels());
    assert!(shown.last().unwrap().pixels == last.pixels());
}

#[test]
fn the_files_do_not_change_a_run_and_its_replay_writes_the_same() {
    let folder = with_ropes();
    let plain = json(&folder, "sim ropes.json --ticks 70 --record run.tfr");
    let run = |command: &str| json(&folder, &format!("{command} --every 3 {FILES}"));
    assert_eq!(run("sim ropes.json --ticks 70"), plain);
    let written = files(&folder);
    fs::remove_file(folder.path().join("b.csv")).unwrap();
    assert_eq!(run("replay run.tfr"), plain);
    assert!(files(&folder) == written);
}

/// Records 60 ticks of `scene`, and writes the files of a replay in which R is pressed halfway.
fn replay_with_a_restart(folder: &TempDir, scene: &str) {
    json(folder, &format!("sim {scene} --ticks 60 --record run.tfr"));
    let path = folder.path().join("run.tfr");
    let mut text = fs::read_to_string(&path).unwrap();
    // The recorder ends a line of ticks whenever it flushes, so only those with a hash are certain.
    let hash = text.find("tick 30\n").unwrap() + "tick 30\n".len();
    let tick_31 = hash + text[hash..].find('\n').unwrap() + 1;
    text.insert_str(tick_31, "key-down R\n");
    fs::write(&path, text).unwrap();
    json(folder, &format!("replay run.tfr --unchecked {FILES}"));
}

#[track_caller]
fn assert_halves_agree(folder: &TempDir, file: &str, name: &str) {
    let cells = column(folder, file, name);
    let (before, after) = cells.split_at(cells.len() / 2);
    assert!(!before.is_empty());
    assert_eq!(before, after, "{name}");
}

#[test]
fn a_sample_that_restarts_numbers_its_bodies_and_joints_as_before() {
    let folder = folder();
    replay_with_a_restart(&folder, "bridge");
    assert_halves_agree(&folder, "b.csv", "body");
    assert_halves_agree(&folder, "j.csv", "joint");
}

#[test]
fn the_number_of_a_removed_body_is_given_to_no_other() {
    let folder = folder();
    json(&folder, "sim carving --ticks 400 --every 5 --track b.csv");
    let [bodies, heights] = ["body", "y"].map(|name| numbers(&folder, "b.csv", name));
    // Meteors fall from the sky and are removed where they land, so no body ever rises.
    let mut last_heights = BTreeMap::new();
    for (body, height) in bodies.into_iter().zip(heights) {
        let last = last_heights.insert(body as u64, height);
        assert!(last.is_none_or(|last| height < last), "body {body} rose");
    }
    // The hills and the bedrock are 0 and 1.
    assert_eq!(Vec::from_iter(last_heights.into_keys()), [2, 3, 4, 5]);
}

#[test]
fn after_a_restart_numbers_stay_and_time_goes_on() {
    let folder = with_ropes();
    replay_with_a_restart(&folder, "ropes.json");

    assert_halves_agree(&folder, "b.csv", "body");
    assert_halves_agree(&folder, "b.csv", "y");
    assert_halves_agree(&folder, "j.csv", "joint");
    assert!((numbers(&folder, "b.csv", "time").pop().unwrap() - 1.0).abs() < 1e-6);
    let shown = play(folder.path().join("run.gif"));
    assert_eq!(length(&shown), 100);
    assert!(shown[0].pixels != shown[14].pixels && shown[0].pixels == shown[15].pixels);

    // A replay that diverges keeps what led up to that.
    let mut checked = tickframe(&folder, &format!("replay run.tfr {FILES}"));
    assert_eq!(checked.output().unwrap().status.code(), Some(1));
    assert_eq!(numbers(&folder, "b.csv", "tick").pop(), Some(59.0));
    assert!(length(&play(folder.path().join("run.gif"))) >= 98);
}

#[test]
#[cfg(target_os = "linux")]
fn a_replay_in_a_window_writes_the_same_files() {
    let (display, folder) = (crate::x11::Display::new(), with_ropes());
    let args = format!("sim ropes.json --ticks 90 --record run.tfr {FILES}");
    json(&folder, &args);
    let written = files(&folder);
    fs::remove_file(folder.path().join("b.csv")).unwrap();
    let mut command = tickframe(&folder, &format!("replay run.tfr --window {FILES}"));
    let (program, _) = display.open(command.stdout(Stdio::null()));
    program.succeeds();
    assert!(files(&folder) == written);
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_whole_files() {
    let folder = with_ropes();
    let args = format!("sim ropes.json --ticks 999999999999 {FILES}");
    let mut command = tickframe(&folder, &args);
    let mut running = Running(command.stderr(Stdio::null()).spawn().unwrap());
    eventually("rows are written", || {
        fs::metadata(folder.path().join("b.csv")).is_ok_and(|file| file.len() > 0)
    });
    running.signal("INT");
    assert_eq!(running.0.wait().unwrap().code(), Some(130));

    let interrupted = files(&folder);
    let ticks = column(&folder, "b.csv", "tick").pop().unwrap();
    json(&folder, &format!("sim ropes.json --ticks {ticks} {FILES}"));
    assert!(files(&folder) == interrupted);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_ends_the_run_with_the_file_and_the_cause() {
    let folder = with_ropes();
    for option in ["--track", "--track-joints", "--gif"] {
        for ticks in [1, u64::MAX] {
            let args = format!("sim ropes.json --ticks {ticks} --size 64x48 {option} /dev/full");
            let output = tickframe(&folder, &args).output().unwrap();
            assert_eq!(output.status.code(), Some(1), "{args}");
            let message = stderr(&output);
            assert!(message.contains("/dev/full: No space left"), "{message}");
        }
    }
}

#[test]
fn no_file_overwrites_an_input_or_another_output() {
    let folder = folder();
    json(&folder, "sim drop.json --ticks 1 --record run.tfr");
    for (args, cause) in [
        ("sim drop.json --ticks 1 --track drop.json", "already"),
        ("sim pile --ticks 1 --track a --track-joints ./a", "already"),
        ("sim pile --ticks 1 --gif a --png a", "already"),
        ("sim pile --ticks 1 --gif nowhere/a", "nowhere/a"),
        ("sim pile --ticks 1 --track a --every 0", "--every"),
        ("replay run.tfr --gif run.tfr", "already"),
        ("replay run.tfr --window --track a --report a", "already"),
        ("replay run.tfr --size 9x9", "--gif"),
    ] {
        let output = tickframe(&folder, args).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{args}");
        assert!(stderr(&output).contains(cause), "{}", stderr(&output));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    assert_eq!(json(&folder, "replay run.tfr")["ticks"], 1);
}

#[test]
fn a_scene_far_from_the_origin_gets_a_warning() {
    let folder = folder();
    let far = DROP.replace("[0, 3]", "[500000, 3]");
    fs::write(folder.path().join("far.json"), far).unwrap();
    let said = |args| stderr(&tickframe(&folder, args).output().unwrap());
    assert!(said("sim far.json --ticks 1").starts_with("warning: body \"ball\""));
    assert_eq!(said("sim drop.json --ticks 1"), "");
}
