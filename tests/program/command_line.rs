//! The commands that need no window, and the ways to call them wrongly.

use std::fs;
use std::process::Stdio;

use tickframe::Image;

use crate::support::*;

#[test]
fn sim_lists_every_body_in_order_and_draws_the_last_tick() {
    let folder = folder();
    let result = json(
        &folder,
        "sim drop.json --ticks 300 --png out.png --size 200x200",
    );
    assert_eq!(result["ticks"], 300);
    assert_eq!(result["hash"].as_str().unwrap().len(), 16);
    let (floor, ball) = (&result["bodies"][0], &result["bodies"][1]);
    assert_eq!(
        (&floor["name"], &floor["type"]),
        (&"floor".into(), &"fixed".into())
    );
    assert_eq!(
        (&ball["type"], &ball["asleep"]),
        (&"dynamic".into(), &true.into())
    );
    assert!((ball["position"][1].as_f64().unwrap() + 2.0).abs() < 0.01);

    let picture = Image::open(folder.path().join("out.png")).unwrap();
    let column = [40, 140, 180].map(|y| picture.pixels()[y * 200 + 100]);
    assert_eq!(column, [0xffffffff, 0xffff0000, 0xff808080]);
}

#[test]
fn the_tick_rate_sets_how_far_a_tick_goes() {
    let result = json(&folder(), "sim drop.json --ticks 100 --tick-hz 200");
    let speed = result["bodies"][1]["velocity"][1].as_f64().unwrap();
    assert!((speed + 9.81 * 0.5).abs() < 1e-3, "{speed}");
}

#[test]
fn a_wrong_call_exits_with_2_and_names_the_cause() {
    let folder = folder();
    fs::write(
        folder.path().join("bad.json"),
        DROP.replace(r#""circle": 1"#, r#""circle": -1"#),
    )
    .unwrap();
    for (args, cause) in [
        ("pyle", "Did you mean `pile`?"),
        ("sim gird --ticks 1", "Did you mean `grid`?"),
        ("missing.json", "missing.json"),
        ("sim bad.json --ticks 1", "ball"),
        ("sim pile", "--ticks"),
        ("--tick-hz 0", "--tick-hz"),
        ("--tick-hz nan", "--tick-hz"),
        ("--fps -3", "--fps"),
        ("--size 0x10", "--size"),
        ("--size 16384x16384", "--size"),
        ("--bodies 99999999", "--bodies"),
        ("--tick-load 9..3", "--tick-load"),
        ("--loop fast", "threaded"),
        ("--png a.png", "--png"),
        ("replay drop.json", "drop.json"),
        ("run.tfr", "tickframe replay"),
        ("tiles.tsx", "a map that uses it"),
        ("--report nowhere/report.json", "nowhere/report.json"),
        ("--trace .", "cannot write"),
        (
            "sim pile --ticks 99999999 --png nowhere/a.png",
            "nowhere/a.png",
        ),
        ("sim pile --ticks 99999999 --record nowhere/a", "nowhere/a"),
        ("drop.json --report drop.json", "already"),
    ] {
        let output = tickframe(&folder, args).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{args}");
        assert!(
            stderr(&output).contains(cause),
            "{args}: {}",
            stderr(&output)
        );
        assert!(output.stdout.is_empty());
    }
    assert_eq!(
        fs::read_to_string(folder.path().join("drop.json")).unwrap(),
        DROP
    );
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_what_to_install_and_keeps_an_old_recording() {
    let folder = folder();
    fs::write(folder.path().join("old.tfr"), "precious").unwrap();
    let output = tickframe(&folder, "--record old.tfr").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let message = stderr(&output);
    assert!(message.contains("libxkbcommon-x11-0") && message.contains("`tickframe sim`"));
    assert!(
        !message.contains("panicked") && !message.contains(".rs:"),
        "{message}"
    );
    assert_eq!(
        fs::read(folder.path().join("old.tfr")).unwrap(),
        b"precious"
    );
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = folder();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = tickframe(&folder, "sim pile --ticks 1 --bodies 2000");
    let output = command
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{}",
        stderr(&output)
    );
}

#[test]
fn a_recording_keeps_the_level_and_the_walls_that_were_chosen() {
    use crate::projects::*;

    let folder = folder();
    let room = |name: &str, x: i32| {
        let dynamic = vec![field("bodyType", "String", "dynamic".into())];
        let layers = vec![
            things(vec![entity(name, [0, 0, 4, 4], dynamic)]),
            ground(&[".", ".", "1"]),
        ];
        level(name, [x, 0, 4, 12], layers)
    };
    let path = folder.path().join("game.ldtk");
    fs::write(
        &path,
        project(vec![room("Hill", 0), room("Cave", 40)]).to_string(),
    )
    .unwrap();
    let run = json(
        &folder,
        "sim game.ldtk --level Cave --solid earth --ticks 90 --record run.tfr",
    );
    let [_, fallen] = &run["bodies"].as_array().unwrap()[..] else {
        panic!("{run}");
    };
    assert_eq!(fallen["name"], "Cave");
    assert!((fallen["position"][1].as_f64().unwrap() + 1.5).abs() < 0.02);

    let unknown = tickframe(&folder, "sim game.ldtk --level Sky --ticks 0")
        .output()
        .unwrap();
    assert_eq!(unknown.status.code(), Some(2));
    assert!(stderr(&unknown).contains("Hill, Cave"));
    fs::remove_file(path).unwrap();
    assert_eq!(json(&folder, "replay run.tfr"), run);
}

#[test]
fn no_output_overwrites_a_file_that_a_map_uses() {
    let folder = folder();
    json(&folder, "sim drop.json --ticks 0 --png level.png");
    let art = fs::read(folder.path().join("level.png")).unwrap();
    let map = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
        <imagelayer><image source="level.png"/></imagelayer></map>"#;
    fs::write(folder.path().join("level.tmx"), map).unwrap();
    // The map itself is sound, so only the output can be what is refused.
    json(&folder, "sim level.tmx --ticks 0");
    for option in ["--png", "--record"] {
        let args = format!("sim level.tmx --ticks 0 {option} level.png");
        let output = tickframe(&folder, &args).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert_eq!(fs::read(folder.path().join("level.png")).unwrap(), art);
    }
}
