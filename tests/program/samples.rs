//! The samples with no window. Their commands are written into recordings.

use std::collections::HashSet;
use std::fs;

use serde_json::Value;
use tempfile::TempDir;
use tickframe::Image;

use crate::support::*;

/// Each sample, in the order of the list, with those of its sliders that move bodies or use the
/// generator.
pub const SAMPLES: &[(&str, &[&str])] = &[
    ("timing", &[]),
    ("pile", &["Gravity", "Bounce"]),
    ("ragdolls", &["Ragdolls", "Muscle"]),
    ("bridge", &["Each crate", "Strength"]),
    ("wrecking-ball", &["Ball", "Floors"]),
    ("car", &["Throttle", "Grip"]),
    ("winch", &["Rope", "Trolley"]),
    ("water", &["Density of the water", "Current"]),
    ("carving", &["Meteors a minute"]),
    ("shattering", &["Pieces", "Breaks at"]),
    ("slicing", &["Kick"]),
    ("planet", &["Surface gravity", "Moons"]),
    ("lights", &[]),
    ("ten-thousand", &["Bodies"]),
    ("square", &[]),
    ("grid", &[]),
];

/// Long enough for the first impacts, where a tick is quick.
fn length(name: &str) -> u64 {
    if name == "ten-thousand" { 31 } else { 120 }
}

/// Records a run of `name`.
fn record(folder: &TempDir, name: &str, ticks: u64) -> Value {
    let options = "--bodies 12 --tick-hz 60 --record run.tfr";
    json(folder, &format!("sim {name} --ticks {ticks} {options}"))
}

/// The end of that run, had `commands` come in tick 30.
fn replay_with(folder: &TempDir, commands: &[(&str, Value)]) -> Value {
    let text = fs::read_to_string(folder.path().join("run.tfr")).unwrap();
    let lines = commands
        .iter()
        .map(|it| format!("command {}\n", serde_json::json!(it)));
    // Input belongs to the first tick after the line before it, and a slow run writes more such lines.
    let (before, after) = text.split_once("tick 30\n").unwrap();
    let start = before.split("\ntick ").next().unwrap().trim_end();
    let edited = format!(
        "{start}\ntick 29\n{}tick 30\n{after}",
        String::from_iter(lines)
    );
    fs::write(folder.path().join("edited.tfr"), edited).unwrap();
    json(folder, "replay edited.tfr --unchecked")
}

#[test]
fn the_list_has_a_line_for_each_and_each_runs_and_draws() {
    let folder = folder();
    let list = tickframe(&folder, "list").output().unwrap().stdout;
    let list = String::from_utf8(list).unwrap();
    let names = Vec::from_iter(
        list.lines()
            .filter_map(|line| Some(line.split_once(' ')?.0)),
    );
    assert_eq!(names, Vec::from_iter(SAMPLES.iter().map(|(name, _)| *name)));
    let mut pictures = HashSet::new();
    for name in names {
        json(&folder, &format!("sim {name} --ticks 5 --png out.png"));
        let picture = Image::open(folder.path().join("out.png")).unwrap();
        assert_eq!((picture.width(), picture.height()), (640, 480));
        let is_bright = |pixel: &u32| pixel.to_le_bytes()[..3].iter().any(|level| *level > 0xc0);
        assert!(
            picture.pixels().iter().any(is_bright),
            "{name} shows only its backdrop"
        );
        assert!(pictures.insert(picture.pixels().to_vec()), "{name}");
    }
}

#[test]
fn each_replays_and_is_the_same_when_it_is_opened_from_another() {
    let (folder, other) = (folder(), folder());
    for (name, _) in SAMPLES {
        let ticks = if *name == "ten-thousand" { 3 } else { 120 };
        let run = record(&folder, name, ticks);
        assert_eq!(json(&folder, "replay run.tfr"), run, "{name}");

        record(&other, "car", 29 + ticks);
        let switched = replay_with(&other, &[("open", (*name).into())]);
        for key in ["hash", "joints"] {
            assert_eq!(switched[key], run[key], "{name}");
        }
    }
}

#[test]
fn a_slider_stops_at_its_ends_and_changes_the_run() {
    let folder = folder();
    for (name, sliders) in SAMPLES.iter().filter(|(_, sliders)| !sliders.is_empty()) {
        record(&folder, name, length(name));
        for slider in *sliders {
            let command = format!("{name}/{slider}");
            let hash =
                |value: f64| replay_with(&folder, &[(&command, value.into())])["hash"].clone();
            let least = hash(-1e5);
            assert_ne!(least, hash(1e300), "{command}");
            assert_eq!(least, hash(-1e300), "{command}");
        }
    }
}

#[test]
fn a_restart_keeps_the_sliders() {
    let folder = folder();
    record(&folder, "pile", 90);
    let end = replay_with(
        &folder,
        &[("pile/Gravity", 0.into()), ("open", "pile".into())],
    );
    let start = json(&folder, "sim pile --bodies 12 --ticks 0");
    for index in 0..15 {
        assert_eq!(
            end["bodies"][index]["position"],
            start["bodies"][index]["position"]
        );
    }
}

#[test]
fn a_command_that_means_nothing_does_nothing() {
    let folder = folder();
    let run = record(&folder, "pile", 60);
    let commands = [
        ("open", "nothing".into()),
        ("open", 3.into()),
        ("pile/Gravity", "much".into()),
        ("pile/Colour", 1.into()),
        ("bridge/Gravity", 0.into()),
    ];
    assert_eq!(replay_with(&folder, &commands), run);
}
