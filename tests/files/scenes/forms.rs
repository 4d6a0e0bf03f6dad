//! Each form gives the same run as the clean file.

use super::*;

const CLEAN: &str = r##"{
  "version": 1,
  "tick_hz": 50,
  "bodies": [
    {"name": "ground", "type": "fixed", "shape": {"rect": [20, 1]}},
    {"name": "bäll // /* ,]", "shape": {"circle": 0.5}, "position": [0, 2], "color": "#00ff7f"},
    {"name": "arm", "shape": {"rect": [2, 1]}, "position": [3, 4], "linear_damping": 1, "bullet": true}
  ],
  "joints": [{"type": "revolute", "a": "ground", "b": "arm", "anchor": [2, 4]}]
}"##;

#[track_caller]
fn assert_same(form: impl AsRef<[u8]>) {
    assert_ne!(form.as_ref(), CLEAN.as_bytes());
    let hash = |world| run(world, 40).state_hash();
    assert_eq!(hash(load(form)), hash(load(CLEAN)));
}

#[test]
fn a_byte_order_mark_and_other_line_ends_change_nothing() {
    assert_same(format!("\u{feff}{CLEAN}"));
    assert_same(CLEAN.replace('\n', "\r\n"));
    assert_same(format!("// old Mac\n{CLEAN}").replace('\n', "\r"));
    assert_same(CLEAN.replace("  ", "\u{a0}\t"));
}

#[test]
fn utf16_is_read_in_either_order_with_or_without_a_mark() {
    for text in [CLEAN.to_owned(), format!("\u{feff}{CLEAN}")] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_same(Vec::from_iter(text.encode_utf16().flat_map(order)));
        }
    }
}

#[test]
fn comments_and_trailing_commas_change_nothing() {
    assert_same(CLEAN.replace('\n', " // it's \"größer\" [\n"));
    assert_same(CLEAN.replace(": ", ": /* a\n * b */ ") + "// end");
    assert_same(CLEAN.replace('}', ",}").replace("4]", "4, /* c */ ]"));
}

#[test]
fn what_looks_like_a_comment_inside_quotes_is_kept() {
    assert!(load(CLEAN).find("bäll // /* ,]").is_some());
    let world = load(CLEAN.replace("bäll", r#"\"\u00e4\\"#));
    assert!(world.find("\"ä\\ // /* ,]").is_some());
}

#[test]
fn letter_case_does_not_matter_in_keys_or_values() {
    assert_same(CLEAN.to_uppercase());
    assert_same(CLEAN.replace("true", "True"));
    assert_same(CLEAN.replace("linear_damping", "linearDamping"));
    assert_same(CLEAN.replace(r#""b": "arm""#, r#""b": "Arm""#));
}

#[test]
fn a_number_may_be_spelled_in_any_way_that_json_allows() {
    assert_same(CLEAN.replace("1,", "1.0,").replace("50", "5E1"));
    assert_same(CLEAN.replace("0.5", "0.50000000000000000000001"));
}

#[test]
fn null_is_the_same_as_no_key() {
    assert_same(CLEAN.replace("\"bullet\"", "\"spin\": null, \"bullet\""));
}

#[test]
fn a_path_may_have_spaces_accents_and_capitals() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ma scène 1.JSON");
    std::fs::write(&path, CLEAN).unwrap();
    let opened = World::open(path).unwrap();
    assert_eq!(opened.state_hash(), load(CLEAN).state_hash());
}
