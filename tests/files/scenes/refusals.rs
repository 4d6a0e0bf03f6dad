//! A bad file is refused with the place and the cause.

use super::*;

use crate::mutation;

/// A scene whose second body, on line 3, has these keys.
fn with_body(keys: &str) -> String {
    let first = r#"{"name": "post", "type": "fixed", "shape": {"circle": 1}}"#;
    format!("{{\"bodies\": [\n{first},\n{{\"name\": \"ball\", {keys}}}\n]}}")
}

fn with_joint(keys: &str) -> String {
    let bodies = ["post", "ball", "twin", "twin"]
        .map(|name| format!(r#"{{"name": "{name}", "shape": {{"circle": 1}}}}"#))
        .join(",");
    format!("{{\"bodies\": [{bodies}],\n\"joints\": [{{{keys}}}]}}")
}

#[test]
fn an_error_names_the_file_the_line_the_column_and_the_body() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.json");
    let json = with_body("/* größe */ \"shape\": {\"circle\": -1}");
    std::fs::write(&path, json.replace('\n', "\r\n")).unwrap();
    let expected = "line 3, column 50: body \"ball\" (bodies[1]): \
                    circle radius must be positive, but is -1";
    assert_eq!(
        World::open(&path).unwrap_err().to_string(),
        format!("{}: {expected}", path.display())
    );
}

#[test]
fn an_unknown_key_or_word_suggests_the_nearest() {
    let cases = [
        (r#""postion": [0, 0]"#, "did you mean \"position\""),
        (r#""colour": "red""#, "did you mean \"color\""),
        (r#""shape": {"rectangle": [1, 1]}"#, "did you mean \"rect\""),
        (r#""type": "kinematik""#, "did you mean \"kinematic\""),
        (r#""shape": {"box": 1}"#, "one of: circle, rect"),
    ];
    for (keys, advice) in cases {
        assert_refused(with_body(keys), &["line 3", "ball", advice]);
    }
    assert_refused(r#"{"bodys": []}"#, &["bodys", "did you mean \"bodies\""]);
}

#[test]
fn a_repeated_key_is_refused_in_any_letter_case() {
    assert_refused(with_body(r#""Name": "b""#), &["\"name\" is given twice"]);
}

#[test]
fn a_missing_key_is_named() {
    assert_refused("{}", &["\"bodies\" is missing"]);
    assert_refused(
        r#"{"bodies": [{}]}"#,
        &["bodies[0]", "\"shape\" is missing"],
    );
}

#[test]
fn a_bad_value_is_refused_by_name() {
    let cases = [
        (r#""spin": 1e999"#, "spin must be a finite number"),
        (r#""position": [1e7, 0]"#, "position must be from"),
        (r#""position": [1, 2, 3]"#, "position must be [x, y]"),
        (r#""position": [1, "2"]"#, "must be [x, y] in numbers"),
        (r#""density": 0"#, "density must be positive"),
        (r#""density": "2""#, "without quotes"),
        (r#""friction": -1"#, "friction must be from 0"),
        (r#""sensor": 1"#, "sensor must be true or false"),
        (r#""color": "blue""#, "#rrggbb"),
        (r#""tag": 1.5"#, "tag must be a whole number"),
        (r#""layers": [32]"#, "from 0 to 31"),
        (r#""shape": "circle""#, "such as {\"circle\": 0.5}"),
        (r#""shape": {"circle": 1, "rect": [1, 1]}"#, "one shape"),
        (r#""shape": {"rect": [1, 0]}"#, "height must be positive"),
        (r#""shape": {"capsule": [1, -1]}"#, "capsule radius"),
        (r#""shape": {"chain": [[1, 1]]}"#, "chain point count"),
        (r#""shape": {"polygon": []}"#, "polygon point count"),
        (r#""shape": {"polygon": [[0,0],[1,1],[2,2]]}"#, "degenerate"),
        (
            r#""shape": {"polygon": [[0,0],[1,1],[1,0],[0,1]]}"#,
            "crosses itself",
        ),
    ];
    for (keys, cause) in cases {
        assert_refused(with_body(keys), &["line 3", "\"ball\" (bodies[1])", cause]);
    }
    assert_refused(r#"{"tick_hz": 0, "bodies": []}"#, &["column 13", "0.1"]);
    assert_refused(r#"{"camera": {"height": 0}, "bodies": []}"#, &["height"]);
}

#[test]
fn a_slip_in_the_syntax_says_what_to_type() {
    let cases = [
        (r#""spin": NaN"#, "column 26: a number must be finite"),
        (r#""spin": -Infinity"#, "column 26: a number must be finite"),
        (r#""spin": .5"#, "write the number .5 as 0.5"),
        (r#""type": fixed"#, "`fixed` is not a number"),
        (r#""type": 'fixed'"#, "straight double quotes"),
        (r#""type": “fixed”"#, "straight double quotes"),
        (r#"spin: 1"#, "a key in double quotes"),
        (r#""spin": 1 "angle": 2"#, "column 28: expected `,`"),
        (r#""type": "fixed"#, "closing quote"),
        (r#""position": [,]"#, "expected value"),
        ("/* never closed", "column 18: this comment is never closed"),
    ];
    for (keys, cause) in cases {
        assert_refused(with_body(keys), &["line 3", cause]);
    }
    assert_refused(b"{\n\"b\xe4ll\"", &["line 2, column 3", "not UTF-8"]);
    assert_refused("```json\n{}\n```", &["remove the ``` lines"]);
    assert_refused("{\"bodies\": []}{}", &["more text"]);
}

#[test]
fn a_bad_joint_is_refused_by_name() {
    let cases = [
        (r#""b": "bal""#, "has that name; did you mean \"ball\""),
        (r#""b": "twin""#, "ambiguous: bodies[2] and bodies[3]"),
        (r#""b": "post""#, "\"post\" to itself"),
        (r#""b": 4"#, "an index below 4"),
        (r#""b": 1, "limits": [0, 1]"#, "a revolute or a prismatic"),
        (r#""b": 1, "stiffness": 5"#, "stiffness needs a spring"),
    ];
    for (keys, cause) in cases {
        let json = with_joint(&format!(r#""type": "weld", "a": "post", {keys}"#));
        assert_refused(json, &["line 2", "joints[0]", cause]);
    }
}

#[test]
fn a_newer_version_is_named_before_the_keys_that_it_added() {
    let json = r#"{"fluids": [], "version": 2, "bodies": []}"#;
    assert_refused(json, &["version 2 is newer"]);
    assert_refused(r#"{"version": 2}"#, &["version 2 is newer"]);
    assert_refused(r#"{"version": 0}"#, &["version must be 1"]);
}

#[test]
fn a_tiled_map_in_json_form_gets_advice() {
    let json = r#"{"height": 2, "tiledversion": "1.11", "version": "1.10", "type": "map"}"#;
    assert_refused(json, &["Tiled", ".tmx"]);
}

#[test]
fn an_empty_or_cut_off_file_is_called_that() {
    assert_refused("", &["empty"]);
    assert_refused("\u{feff} // nothing\n", &["empty"]);
    let json = with_body(r#""shape": {"circle": 0.5}, "spin": -1e1, "bullet": true /* ä */"#);
    for length in 1..json.len() {
        let start = &json.as_bytes()[..length];
        if !start.ends_with(b" /") {
            assert_refused(start, &["cut off"]);
        }
    }
}

#[test]
fn what_is_not_a_file_is_refused_without_waiting() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = |path: &std::path::Path| World::open(path).unwrap_err().to_string();
    assert!(refusal(folder.path()).contains("is a folder"));
    assert!(refusal(&folder.path().join("gone.json")).contains("gone.json: no such file"));
    if cfg!(unix) {
        let pipe = folder.path().join("pipe.json");
        let made = std::process::Command::new("mkfifo").arg(&pipe).status();
        assert!(made.unwrap().success());
        assert!(refusal(&pipe).contains("a device or a pipe"));
    }
}

#[test]
fn no_mutation_of_a_scene_panics_or_hangs() {
    let words = "0 1 -1 0.0001 1e-30 999999 1e38 1e999 null true [ ] { } , \" \\ /* // é 7 300";
    let words: Vec<&str> = words.split(' ').collect();
    let mut opened = 0;
    for seed in 0..3000 {
        let bytes = mutation::mutate(EVERY_KEY.as_bytes(), &words, &mut Rng::new(seed));
        let Ok(world) = World::from_json(bytes) else {
            continue;
        };
        opened += 1;
        let mut simulation = Simulation::new(world, ());
        if let Err(error) = (0..3).try_for_each(|_| simulation.step(&[])) {
            assert!(!error.to_string().contains("panicked"), "{seed}: {error}");
        }
    }
    assert!(opened > 100, "only {opened} mutants reached the physics");
}
