//! `--record` and `tickframe replay`.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use tickframe::prelude::*;

use crate::support::*;

const SCENE: &str = include_str!("../fixtures/v1/scene.json");

#[test]
fn a_generated_scene_replays_with_its_size_seed_and_rate() {
    let folder = folder();
    let args = "sim pile --ticks 70 --bodies 20 --seed 9 --tick-hz 47.5 --record run.tfr";
    let run = json(&folder, args);
    assert_eq!(json(&folder, "replay run.tfr"), run);
}

#[test]
fn a_scene_replays_after_its_file_is_changed_or_deleted() {
    let folder = folder();
    let scene = folder.path().join("scène.JSON");
    let utf16 = SCENE.encode_utf16().flat_map(u16::to_le_bytes);
    fs::write(&scene, Vec::from_iter(utf16)).unwrap();
    let args = "sim scène.JSON --ticks 100 --tick-hz 100 --record run.tfr";
    let run = json(&folder, args);

    fs::write(&scene, r#"{"bodies": []}"#).unwrap();
    assert_eq!(json(&folder, "replay run.tfr"), run);
    fs::remove_file(&scene).unwrap();
    assert_eq!(json(&folder, "replay run.tfr"), run);
}

#[test]
fn a_killed_run_replays_to_the_state_that_it_had_reached() {
    let folder = folder();
    let open = || Recording::open(folder.path().join("run.tfr"));
    let args = "sim pile --bodies 30 --ticks 999999999999 --record run.tfr";
    let mut command = tickframe(&folder, args);
    let mut running = Running(command.stdout(Stdio::null()).spawn().unwrap());
    eventually("100 ticks are written", || {
        open().is_ok_and(|recording| recording.ticks() >= 100)
    });
    running.0.kill().unwrap();
    running.0.wait().unwrap();

    let recording = open().unwrap();
    assert!(!recording.is_complete());
    let args = format!("sim pile --bodies 30 --ticks {}", recording.ticks());
    assert_eq!(json(&folder, "replay run.tfr"), json(&folder, &args));
}

#[test]
fn a_divergence_exits_with_1_and_a_bad_file_with_2() -> tickframe::Result<()> {
    let folder = folder();
    let path = folder.path().join("run.tfr");
    let fails = |status: i32, cause: &str| {
        let output = tickframe(&folder, "replay run.tfr").output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert!(stderr(&output).contains(cause), "{}", stderr(&output));
        assert!(output.stdout.is_empty());
    };
    json(&folder, "sim pile --ticks 70 --record run.tfr");
    let text = fs::read_to_string(&path).unwrap();
    let press = |key: &str| text.replace("tick 60\n", &format!("key-down {key}\ntick 60\n"));
    fs::write(&path, press("R")).unwrap();
    fails(1, "diverges at tick 60");
    fs::write(&path, press("Hyper")).unwrap();
    fails(2, "key-down Hyper");

    let mut other_game = Simulation::new(World::new(), ());
    other_game.record(Recorder::create(&path)?)?;
    other_game.finish()?;
    fails(2, "another game");
    Ok(())
}

#[test]
fn the_version_1_recording_opens_and_replays() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/recording.tfr");
    let recording = Recording::open(&path).unwrap();
    assert!(recording.is_complete() && recording.ticks() > 100);
    let output = tickframe(&folder(), "replay").arg(path).output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
}

#[test]
fn an_unchecked_replay_notes_the_first_difference_and_plays_to_the_end() {
    let folder = folder();
    let path = folder.path().join("run.tfr");
    json(&folder, "sim pile --ticks 100 --record run.tfr");
    let text = fs::read_to_string(&path).unwrap();
    fs::write(&path, text.replace("tick 60\n", "key-down R\ntick 60\n")).unwrap();

    let run = |args: &str| tickframe(&folder, args).output().unwrap();
    assert!(stderr(&run("replay run.tfr")).contains("add --unchecked"));
    let noted = stderr(&run("replay run.tfr --unchecked"));
    assert_eq!(noted.matches("diverges at tick").count(), 1, "{noted}");
    assert!(noted.contains("diverges at tick 60"), "{noted}");
    assert_eq!(json(&folder, "replay run.tfr --unchecked")["ticks"], 100);
}

#[test]
fn a_replay_to_a_tick_prints_the_state_of_a_run_of_that_length() {
    let folder = folder();
    json(&folder, "sim pile --bodies 20 --ticks 70 --record run.tfr");
    for tick in [0, 1, 31, 70] {
        let run = json(&folder, &format!("sim pile --bodies 20 --ticks {tick}"));
        assert_eq!(json(&folder, &format!("replay run.tfr --to {tick}")), run);
    }
    let beyond = tickframe(&folder, "replay run.tfr --to 71")
        .output()
        .unwrap();
    assert_eq!(beyond.status.code(), Some(2));
    assert!(stderr(&beyond).contains("which is tick 70"));
}

#[test]
fn a_json_map_is_told_by_its_content_and_replays_with_what_was_made_solid() {
    let folder = folder();
    let map = r#"{"orientation": "orthogonal", "width": 9, "height": 9, "tilewidth": 8, "tileheight": 8,
        "layers": [{"type": "objectgroup", "name": "Walls", "objects": [{"y": 32, "width": 72, "height": 8},
        {"width": 8, "height": 8, "properties": {"bodyType": "dynamic"}}]}]}"#;
    fs::write(folder.path().join("level.json"), map).unwrap();
    let plain = tickframe(&folder, "sim level.json --ticks 0")
        .output()
        .unwrap();
    assert!(plain.status.success() && stderr(&plain).contains("--solid Walls"));
    let run = json(
        &folder,
        "sim level.json --ticks 200 --solid walls --record run.tfr",
    );
    assert_eq!(run["bodies"][1]["asleep"], true);
    assert_eq!(json(&folder, "replay run.tfr"), run);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_told_of_while_the_run_goes_on() {
    use std::io::{BufRead, BufReader};

    let folder = folder();
    let mut command = tickframe(&folder, "sim pile --ticks 999999999999 --record /dev/full");
    let mut program = Running(command.stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(program.0.stderr.take().unwrap()).lines();
    let warning = lines.next().unwrap().unwrap();
    assert!(warning.contains("/dev/full records no more"), "{warning}");
}
