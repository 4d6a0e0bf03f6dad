//! The window around the samples, with real clicks and keys.

use std::fs;

use tempfile::TempDir;

use crate::room::relay;
use crate::samples::SAMPLES;
use crate::support::*;
use crate::window::falls_silent;
use crate::x11::Display;

const PAGE: u32 = 0x10131f;
const CHOSEN: u32 = 0x2e3652;
const ACCENT: u32 = 0xffc45c;
const NOTICE: u32 = 0xf6ead2;
const WINDOW: &str = "--bodies 12 --size 860x700";
/// The height of the sliders, and a point near the top of a notice.
const DOCK_Y: usize = 676;
const NOTICE_AT: (usize, usize) = (511, 95);

fn row_y(name: &str) -> usize {
    70 + 32 * SAMPLES.iter().position(|(it, _)| *it == name).unwrap()
}

fn click(display: &Display, x: usize, y: usize) {
    display.xdotool(&format!("mousemove {x} {y} click 1"));
}

#[track_caller]
fn shows_chosen(display: &Display, name: &str) {
    display.shows(155, row_y(name), CHOSEN);
}

#[track_caller]
fn records(folder: &TempDir, file: &str, text: &str) {
    eventually(&format!("{file} has {text}"), || {
        fs::read_to_string(folder.path().join(file)).is_ok_and(|it| it.contains(text))
    });
}

/// Ends the program, and returns the end of the replay of `STEM.tfr`, which must be that of its report.
#[track_caller]
fn replays(program: Running, folder: &TempDir, stem: &str) -> serde_json::Value {
    program.signal("INT");
    program.succeeds();
    let report = read_json(folder.path().join(format!("{stem}.json")));
    let replayed = json(folder, &format!("replay {stem}.tfr"));
    for key in ["ticks", "hash"] {
        assert_eq!(replayed[key], report[key]);
    }
    replayed
}

#[test]
fn a_click_through_every_sample_and_its_sliders_replays() {
    let (display, folder) = (Display::new(), folder());
    let args = format!("{WINDOW} --record run.tfr --report run.json");
    let (program, _) = display.open(&mut tickframe(&folder, &args));
    shows_chosen(&display, "pile");
    for (name, _) in SAMPLES {
        click(&display, 80, row_y(name));
        shows_chosen(&display, name);
        // Until the picture reaches the new sample, the sliders are those of the last.
        let mut places = [200, 420].into_iter().cycle();
        eventually(&format!("a slider of {name} is recorded"), || {
            click(&display, places.next().unwrap(), DOCK_Y);
            display.xdotool("sleep 0.15");
            let text = fs::read_to_string(folder.path().join("run.tfr")).unwrap();
            text.contains(&format!("[\"{name}/"))
        });
    }
    replays(program, &folder, "run");
}

#[test]
fn a_rewind_goes_back_to_the_sample_before_and_the_run_goes_on_from_there() {
    let (display, folder) = (Display::new(), folder());
    let args = format!("{WINDOW} --record run.tfr --report run.json");
    let (program, _) = display.open(&mut tickframe(&folder, &args));
    shows_chosen(&display, "pile");
    display.xdotool("key Down");
    records(&folder, "run.tfr", r#"["open","ragdolls"]"#);
    display.xdotool("key F9");
    eventually("the viewer opens", || display.pixel(2, 300) != PAGE);
    display.xdotool("key Home sleep 0.5 key Return");
    records(&folder, "run.tfr", "\nback ");
    display.xdotool("key Right");
    let end = replays(program, &folder, "run");
    assert_eq!(end["bodies"].as_array().unwrap().len(), 12 + 3);
}

#[test]
fn the_window_suits_the_screen_and_a_still_pile_in_it_wakes_no_thread() {
    let (display, folder) = (Display::new(), folder());
    let (program, window) = display.open(&mut tickframe(&folder, "--bodies 4"));
    let geometry = display.xdotool(&format!("getwindowgeometry {window}"));
    assert!(geometry.contains("1024x640"), "{geometry}");
    display.shows(2, 2, PAGE);
    display.xdotool("key Right mousemove 80 200");
    falls_silent(&program);
}

#[test]
fn on_a_phones_screen_the_list_is_one_click_away() {
    let (display, folder) = (Display::new(), folder());
    let args = "--bodies 4 --size 390x780 --record run.tfr";
    let (_program, _) = display.open(&mut tickframe(&folder, args));
    display.shows(338, 18, ACCENT);
    click(&display, 338, 30);
    display.shows(300, 120, CHOSEN);
    click(&display, 300, 165);
    records(&folder, "run.tfr", r#"["open","ragdolls"]"#);
}

#[test]
fn the_timing_sample_says_why_it_cannot_be_rewound_and_gives_the_threads_back() {
    let (display, folder) = (Display::new(), folder());
    let args = format!("timing {WINDOW} --record run.tfr");
    let (_program, _) = display.open(&mut tickframe(&folder, &args));
    let [one_thread, two_threads] = [212, 288];
    display.shows(two_threads, 654, ACCENT);
    click(&display, one_thread, DOCK_Y);
    display.shows(one_thread, 654, ACCENT);
    display.xdotool("key F9");
    display.shows(NOTICE_AT.0, NOTICE_AT.1, NOTICE);

    display.xdotool("key Down");
    records(&folder, "run.tfr", "\nrate 30\n");
    eventually("the switch has gone", || {
        display.pixel(one_thread, 683) == PAGE
    });
    display.xdotool("key Up");
    display.shows(two_threads, 654, ACCENT);
}

#[test]
fn a_room_shares_the_sample_and_its_sliders_with_a_late_joiner() {
    let (folder, displays) = (folder(), [Display::new(), Display::new()]);
    let (_relay, url) = relay(&folder);
    let open = |index: usize| {
        let args = format!("{WINDOW} --room {url}/a --record {index}.tfr --report {index}.json");
        displays[index].open(&mut tickframe(&folder, &args)).0
    };
    let first = open(0);
    records(&folder, "0.tfr", "\ntick ");
    click(&displays[0], 80, row_y("wrecking-ball"));
    records(&folder, "0.tfr", "wrecking-ball");
    // The second slider, to its left end: one floor.
    eventually("the slider is recorded", || {
        click(&displays[0], 482, DOCK_Y);
        displays[0].xdotool("sleep 0.2");
        fs::read_to_string(folder.path().join("0.tfr"))
            .unwrap()
            .contains("/Floors")
    });

    let second = open(1);
    shows_chosen(&displays[1], "wrecking-ball");
    records(&folder, "1.tfr", "/Floors");
    click(&displays[1], 80, row_y("timing"));
    displays[1].shows(NOTICE_AT.0, NOTICE_AT.1, NOTICE);
    for (program, stem) in [(first, "0"), (second, "1")] {
        // The ground, the pivot, the ball, and three bays of two pillars and a slab.
        let end = replays(program, &folder, stem);
        assert_eq!(end["bodies"].as_array().unwrap().len(), 3 + 9);
    }
    let compared = tickframe(&folder, "compare 0.tfr 1.tfr").output().unwrap();
    assert!(compared.status.success(), "{}", stderr(&compared));

    for name in ["timing", "ten-thousand"] {
        let output = tickframe(&folder, &format!("{name} --room {url}/b"))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(stderr(&output).contains("cannot be shared in a room: "));
    }
}

#[test]
fn a_sample_that_follows_a_slow_one_runs_at_its_own_rate_from_its_first_tick() {
    let (display, folder) = (Display::new(), folder());
    let args = format!("grid {WINDOW} --record run.tfr --report run.json");
    let (program, _) = display.open(&mut tickframe(&folder, &args));
    shows_chosen(&display, "grid");
    click(&display, 80, row_y("pile"));
    records(&folder, "run.tfr", "\nrate 30\n");
    falls_silent(&program);
    let end = replays(program, &folder, "run");
    assert_eq!(
        end["hash"],
        json(&folder, "sim --bodies 12 --ticks 900")["hash"]
    );
}
