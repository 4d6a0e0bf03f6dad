//! The keys for wheels, servos, conveyors, joints that break, substeps and sleep.

use std::f32::consts::TAU;

use super::*;

const MACHINES: &str = include_str!("machines.json");

#[track_caller]
fn assert_settled(world: &World) {
    // Hooke's law: 2 kg at 10 m/s² on 80 N/m.
    assert_near(named(world, "wheel").position().y, 4.0 - 0.25, 0.005);
    assert_near(named(world, "wheel").spin(), 3.0, 0.01);
    assert_near(named(world, "arm").angle(), 8.0 - TAU, 0.01);
    assert_near(named(world, "parcel").velocity().x, 1.5, 0.01);
    // The load weighs 10 N, and its rope bears 9.
    assert_near(named(world, "load").position().y, 0.5, 0.02);
    assert_eq!(world.joints().count(), 2);
    assert!(!named(world, "arm").is_asleep());
    assert_eq!(world.substeps(), 8);
}

#[test]
fn machines_move_as_their_keys_say() {
    assert_settled(&run(load(MACHINES), 300));
}

#[test]
fn machines_saved_at_any_moment_settle_in_the_same_place() {
    for ticks in [0, 10, 45, 100, 200] {
        let midway = run(load(MACHINES), ticks);
        assert_settled(&run(reopened(&midway), 300));
    }
}

#[test]
fn a_wheel_saved_while_compressed_keeps_its_travel_and_its_limits() {
    let sagged = run(load(MACHINES), 300);
    let mut world = reopened(&sagged);
    assert_near(world.joints().next().unwrap().position(), -0.25, 0.005);
    world.set_gravity(vec2(0.0, -100.0)).unwrap();
    assert_near(named(&run(world, 60), "wheel").position().y, 3.5, 0.01);
}

#[test]
fn a_wheel_is_upright_and_has_the_defaults_of_a_spring() {
    let loaded = load(
        r#"{"bodies": [{"type": "fixed", "shape": {"circle": 1}}, {"shape": {"circle": 1}}],
            "joints": [{"type": "wheel", "a": 0, "b": 1}]}"#,
    );
    let mut built = World::new();
    let a = built.spawn(Body::fixed(Shape::circle(1.0))).unwrap();
    let b = built.spawn(Body::dynamic(Shape::circle(1.0))).unwrap();
    let wheel = Joint::wheel(a, b, Vec2::ZERO, Vec2::Y, 100.0, 1.0);
    built.join(wheel).unwrap();
    assert_eq!(run(loaded, 30).state_hash(), run(built, 30).state_hash());
}

#[test]
fn a_scene_that_cannot_sleep_stays_awake() {
    let asleep = |can_sleep: bool| {
        let scene = format!(
            r#"{{"can_sleep": {can_sleep}, "bodies": [
                {{"type": "fixed", "shape": {{"rect": [9, 1]}}}},
                {{"name": "box", "shape": {{"rect": [1, 1]}}, "position": [0, 1]}}]}}"#
        );
        named(&run(load(scene), 120), "box").is_asleep()
    };
    assert_eq!([true, false].map(asleep), [true, false]);
}

#[test]
fn a_scene_that_uses_none_of_these_keys_is_saved_without_them() {
    let saved = load(EVERY_KEY).to_json();
    let keys = "substeps can_sleep lost surface_speed _rule break_ target";
    for key in keys.split(' ') {
        assert!(!saved.contains(key), "{key} in {saved}");
    }
}

#[test]
fn a_wrong_value_is_refused_with_its_key_and_its_line() {
    for (right, wrong, words) in [
        (r#"eps": 8"#, r#"eps": 0"#, ["line 3", "substeps"]),
        (r#"eps": 8"#, r#"eps": 65"#, ["substeps", "64"]),
        (r#"eps": 8"#, r#"eps": 2.5"#, ["substeps", "whole"]),
        (
            r#""substeps"#,
            r#""max_substeps": 6, "substeps"#,
            ["max_substeps", "8"],
        ),
        (
            r#"eps": 8"#,
            r#"eps": 8, "max_substeps": 65"#,
            ["max_substeps", "64"],
        ),
        ("false", "0", ["\"arm\"", "can_sleep must be true"]),
        ("true", "\"yes\"", ["\"gone\"", "lost must be true"]),
        ("1.5", "1e9", ["\"belt\"", "surface_speed"]),
        (r#""max""#, r#""mix""#, ["line 11", "friction_rule"]),
        (r#"ce": 9"#, r#"ce": -9"#, ["joints[0]", "break_force"]),
        ("500", "-1", ["joints[2]", "break_torque"]),
        ("80", "0", ["joints[1]", "stiffness"]),
        (r#"get": 8"#, r#"get": 1e9"#, ["joints[2]", "target"]),
        (r#""damping": 10"#, r#""axis": [0, 0]"#, ["line 18", "axis"]),
        (r#""damping""#, r#""length""#, ["joints[1]", "length needs"]),
    ] {
        assert_refused(MACHINES.replace(right, wrong), &words);
    }
}
