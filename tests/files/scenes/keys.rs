//! The keys mean what version 1 says, in every release.

use std::f32::consts::PI;

use super::*;

#[test]
fn the_version_1_scene_opens_with_its_settings_and_bodies() {
    let world = load(EVERY_KEY);
    assert_eq!(world.body_count(), 14);
    assert_eq!(world.tick_hz(), 120.0);
    assert_eq!(world.gravity(), vec2(0.0, -10.0));
    assert_eq!(world.background(), Color::hex(0xeeeeff));
    assert_eq!(world.fall_limit(), 50.0);

    let camera = Camera::fit(Rect::centered(Vec2::ZERO, vec2(32.0, 18.0)))
        .follow(world.find("ball").unwrap())
        .pan(Vec2::Y)
        .bounds(Rect::new(vec2(-30.0, -5.0), vec2(30.0, 25.0)))
        .pixel_snap(true)
        .letterbox(true);
    assert_eq!(world.camera(), camera);

    assert_eq!(named(&world, "bowl").body_type(), BodyType::Fixed);
    assert_eq!(named(&world, "ball").tag(), u64::MAX);
    assert_near(named(&world, "ball").mass(), 2.0 * PI * 0.25, 1e-4);
    assert_near(named(&world, "hammer").mass(), 0.4 + 8.0 * 0.5, 1e-4);
    assert_near(named(&world, "arrow").angle(), 0.5, 1e-6);
    assert_eq!(named(&world, "arrow").spin(), 2.0);
}

#[test]
fn the_version_1_scene_moves_as_its_joints_and_materials_say() {
    let world = run(load(EVERY_KEY), 6 * 120);
    let height = |name| named(&world, name).position().y;
    assert_near(height("lift"), 1.0 + 0.25 * 6.0, 0.01);
    assert_near(height("pill"), 3.1 + 0.9, 0.02);
    assert_near(height("slider"), 9.0 - 2.0, 0.02);
    assert_near(height("bob"), 12.0 - 3.0, 0.02);
    // Hooke's law: 1 kg at 10 m/s² on 40 N/m.
    assert_near(height("weight"), 8.0 - 0.25, 0.02);
    assert_near(named(&world, "blade").spin(), 1.5, 0.01);
    assert!(height("ball") < 1.0, "the sensor holds nothing up");
    let welded = world.bodies().nth(11).unwrap();
    assert_near(welded.position().y, height("slider") + 0.6, 0.02);
}

#[test]
fn absent_keys_have_the_defaults_of_the_library() {
    let loaded = load(
        r#"{"bodies": [
            {"type": "fixed", "shape": {"rect": [9, 1]}},
            {"shape": {"circle": 0.5}, "position": [0, 2], "spin": 5}
        ]}"#,
    );
    let mut built = World::new();
    built.spawn(Body::fixed(Shape::rect(9.0, 1.0))).unwrap();
    let ball = Body::dynamic(Shape::circle(0.5)).at(0.0, 2.0).spin(5.0);
    built.spawn(ball).unwrap();
    assert_eq!(run(loaded, 90).state_hash(), run(built, 90).state_hash());
}

#[test]
fn every_type_of_joint_holds_with_no_key_but_its_bodies_and_an_anchor() {
    for kind in ["revolute", "prismatic", "weld", "rope", "spring", "wheel"] {
        let world = load(format!(
            r#"{{"bodies": [
                {{"name": "hook", "type": "fixed", "shape": {{"circle": 0.1}}, "position": [0, 3]}},
                {{"name": "load", "shape": {{"circle": 0.5}}}}
            ], "joints": [{{"type": "{kind}", "a": "hook", "b": "load", "anchor": [0, 3]}}]}}"#
        ));
        assert_near(named(&run(world, 120), "load").position().y, 0.0, 0.2);
    }
}

#[test]
fn a_body_that_falls_past_the_limit_is_lost() {
    let json = r#"{"fall_limit": 5, "bodies": [{"name": "stone", "shape": {"circle": 1}}]}"#;
    assert!(!named(&run(load(json), 30), "stone").is_lost());
    assert!(named(&run(load(json), 180), "stone").is_lost());
}
