//! Recordings that are cut off, damaged or made up.

use std::fs;

use super::*;

use crate::mutation;

const HEADER: &str = "tickframe recording 1\nengine 0.1.0\nphysics any\nstart\n";

#[track_caller]
fn assert_refused(content: &str, cause: &str) {
    let (_folder, path) = scratch();
    fs::write(&path, content).unwrap();
    let message = Recording::open(&path).unwrap_err().to_string();
    assert!(message.contains("run.tfr"), "{message}");
    assert!(message.contains(cause), "no `{cause}` in: {message}");
}

#[test]
fn a_file_cut_at_any_byte_replays_up_to_the_cut() {
    let (_folder, path) = scratch();
    let run = record(&path, 1, 35);
    let whole = fs::read_to_string(&path).unwrap();
    let first_entry = whole.find("start\n").unwrap() + "start\n".len();
    let mut reached = 0;
    for length in 1..first_entry {
        assert_refused(&whole[..length], "cut off");
    }
    for length in first_entry..whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        assert!(!Recording::open(&path).unwrap().is_complete());
        let replayed = replay(toy(), &path).unwrap();
        assert!(replayed.ticks() >= reached);
        reached = replayed.ticks();
        assert_eq!(replayed.game().seen, run.game().seen[..reached as usize]);
    }
    assert_eq!(reached, 35);
}

#[test]
fn another_kind_of_file_or_a_newer_format_is_called_that() {
    assert_refused("", "empty");
    assert_refused("{\"bodies\": []}", "not a Tickframe recording");
    assert_refused("tickframe recording 2\n???", "version 2 is newer");
}

#[test]
fn a_tiny_file_cannot_claim_a_long_run_or_a_long_tick() {
    let cases = [
        ("rate 60\ndt 1\ntick 99999999999\n", "line 7: tick 9999"),
        ("rate 60\ndt 1\ntick 200\ntick 400\n", "after the last hash"),
        ("rate 60\ndt 1\ntick 5\ntick 5\n", "cannot follow"),
        ("dt 10000000001\n", "line 5: \"dt 10000000001\""),
        ("rate 0\n", "out of range"),
        ("pointer NaN 0\n", "out of range"),
        ("tick 1\n", "before the first tick"),
        ("end\ntick 1\n", "after the end"),
        (
            "rate 60\ndt 1\ntick 5\nback 5\n",
            "cannot go back from tick 5",
        ),
        ("rate 60\ndt 1\ntick 5\nback 2\ntick 3\n", "after `back`"),
    ];
    for (entries, cause) in cases {
        assert_refused(&format!("{HEADER}{entries}"), cause);
    }
    let huge = "attach 18446744073709551615 \"a\"\n";
    assert_refused(&HEADER.replace("start\n", huge), "cut off");
}

#[test]
fn converted_line_ends_are_named_as_the_likely_cause() {
    let (_folder, path) = scratch();
    record(&path, 1, 5);
    let text = fs::read_to_string(&path).unwrap();
    assert_refused(&text.replace('\n', "\r\n"), "line ends");
}

#[test]
fn no_mutation_of_a_recording_panics_or_hangs() {
    let (_folder, path) = scratch();
    record(&path, 2, 70);
    let original = fs::read(&path).unwrap();
    let words = "0,1,2,30,70,255,999999,-1,1e38,9999999999,18446744073709551615,\n,end\n,é";
    let words: Vec<&str> = words.split(',').collect();
    let (mut refused, mut diverged) = (0, 0);
    for seed in 0..1500 {
        let mutant = mutation::mutate(&original, &words, &mut Rng::new(seed));
        fs::write(&path, mutant).unwrap();
        match replay(toy(), &path) {
            Err(Error::File { .. }) => refused += 1,
            Err(Error::Diverged { .. }) => diverged += 1,
            Err(error) => assert!(!error.to_string().contains("panicked"), "{seed}: {error}"),
            Ok(_) => {}
        }
    }
    assert!(refused > 20 && diverged > 20, "{refused}, {diverged}");
}
