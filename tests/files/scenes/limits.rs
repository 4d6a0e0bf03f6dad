//! Past a limit a file is refused in little memory; below it, size alone is no fault.

use super::*;

use crate::heap;

#[track_caller]
fn assert_refused_cheaply(json: &str, words: &[&str]) {
    let ((), usage) = heap::measure(|| assert_refused(json, words));
    assert!(usage.peak_bytes < 200 << 20, "{usage:?}");
}

fn scene(count: usize, body: impl Fn(usize) -> String) -> String {
    let bodies: Vec<String> = (0..count).map(body).collect();
    format!("{{\"bodies\": [{}]}}", bodies.join(",\n"))
}

fn grid(count: usize, spacing: f32) -> String {
    scene(count, |index| {
        let [x, y] = [index % 100, index / 100].map(|cell| cell as f32 * spacing);
        format!(r#"{{"shape": {{"circle": 0.5}}, "position": [{x}, {y}]}}"#)
    })
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(65 << 20).unwrap();
    let (opened, usage) = heap::measure(|| World::open(file.path()));
    assert!(opened.unwrap_err().to_string().contains("limit of 64 MB"));
    assert!(usage.peak_bytes < 1 << 20);
}

#[test]
fn deep_nesting_is_refused() {
    assert_refused_cheaply(&"[".repeat(1_000_000), &["column 33", "nesting"]);
}

#[test]
fn too_many_bodies_or_points_are_refused() {
    let bodies = scene(250_001, |_| "{}".to_owned());
    assert_refused_cheaply(&bodies, &["more bodies than the limit of 250000"]);
    let outline = |kind: &str, count: usize| {
        let points = "[0,0],".repeat(count);
        scene(1, |_| format!(r#"{{"shape": {{"{kind}": [{points}]}}}}"#))
    };
    assert_refused_cheaply(&outline("polygon", 1025), &["1024"]);
    assert_refused_cheaply(&outline("chain", 1_000_001), &["more points"]);
}

#[test]
fn a_thousand_joints_are_the_limit_on_a_dynamic_body_but_not_on_a_fixed_one() {
    let ropes = (1..=1001).map(|b| format!(r#"{{"type": "rope", "a": 0, "b": {b}}}"#));
    let joints = format!(r#"{{"joints": [{}],"#, Vec::from_iter(ropes).join(","));
    let json = grid(1002, 2.0).replacen('{', &joints, 1);
    assert_refused(&json, &["bodies[0]", "more joints than the limit of 1000"]);
    let fixed = json.replacen(r#""shape""#, r#""type": "fixed", "shape""#, 1);
    assert_eq!(load(fixed).body_count(), 1002);
}

#[test]
fn bodies_stacked_on_one_point_are_refused() {
    for (count, spacing) in [(500, 0.0), (50_000, 0.0), (2000, 0.001), (20_000, 0.2)] {
        assert_refused_cheaply(&grid(count, spacing), &["bodies[", "overlap"]);
    }
    let wall = |_| r#"{"type": "fixed", "shape": {"rect": [1, 1]}}"#.to_owned();
    assert_refused_cheaply(&scene(20_000, wall), &["overlap near [0, 0]"]);
}

#[test]
fn a_stack_cannot_hide_in_a_large_scene() {
    let stack = r#"{"shape": {"circle": 0.5}, "position": [-5, 7]},"#.repeat(500);
    let json = grid(20_000, 2.0).replacen('[', &format!("[{stack}"), 1);
    assert_refused_cheaply(&json, &["overlap near [-5, 7]"]);
}

/// A body with this many corners, alternately 1 m and `inner` from its centre.
fn gear(corners: usize, inner: f32, x: f32) -> String {
    let corners = (0..corners).map(|corner| {
        let direction = Vec2::from_angle(std::f32::consts::TAU * corner as f32 / corners as f32);
        (direction * [1.0, inner][corner % 2]).to_string()
    });
    let corners = Vec::from_iter(corners).join(",");
    format!(r#"{{"shape": {{"polygon": [{corners}]}}, "position": [{x}, 0]}}"#)
}

#[test]
fn a_few_intricate_outlines_on_one_point_are_refused_but_not_side_by_side() {
    assert_refused_cheaply(&scene(12, |_| gear(1000, 0.5, 0.0)), &["overlap"]);
    let meshed = scene(200, |index| gear(60, 0.9, index as f32 * 1.9));
    assert_eq!(load(meshed).body_count(), 200);
}

#[test]
fn crowded_but_real_scenes_open() {
    assert_eq!(load(grid(100, 0.0)).body_count(), 100);

    let zone = r#"{"type": "fixed", "sensor": true, "shape": {"rect": [500, 500]}},"#;
    let packed = grid(10_000, 0.8).replacen('[', &format!("[{}", zone.repeat(5)), 1);
    assert_eq!(load(packed).body_count(), 10_005);

    let slanted_planks = scene(3000, |index| {
        let x = index as f32 * 0.1;
        format!(r#"{{"shape": {{"rect": [10, 0.05]}}, "angle": 0.8, "position": [{x}, 0]}}"#)
    });
    assert_eq!(load(slanted_planks).body_count(), 3000);
}

#[test]
fn memory_per_body_does_not_grow_with_the_scene() {
    let [small, large] = [1000, 100_000].map(|count| {
        let json = grid(count, 1.5);
        heap::measure(|| load(&json)).1.peak_bytes / count as isize
    });
    assert!(large < 2 * small, "{large} bytes a body against {small}");
}
