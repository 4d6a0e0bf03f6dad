//! A level that takes the place of a running one.

use tickframe::prelude::*;
use tickframe::{MapOptions, Result};

#[test]
fn a_reload_keeps_the_view_of_the_level_after_the_origin_was_shifted() -> Result<()> {
    const SCENE: &str = r#"{"bodies": [{"type": "fixed", "shape": {"circle": 1}}]}"#;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.tfr");
    let header = "tickframe recording 1\nengine 0\nphysics 0\nstart\nrate 60\ndt 1000\ntick 1";
    let reload = format!("reload 1\nattach {} \"a\"\n{SCENE}\ntick 2", SCENE.len());
    std::fs::write(&path, format!("{header}\n{reload}\nend\n")).unwrap();

    let mut world = World::from_json(SCENE)?;
    let bounds = Rect::centered(Vec2::ZERO, Vec2::splat(50.0));
    let view = Camera::new(vec2(3.0, 2.0), 7.0).bounds(bounds);
    world.set_camera(view)?;
    let mut game = Simulation::from_fn(world, |tick| match tick.input.reloaded() {
        Some(files) => tick.world.reload(files, &MapOptions::new()),
        None => tick.world.shift_origin(vec2(500.0, -20.0)),
    });
    game.replay(Recording::open(&path)?)?;
    game.step(&[])?;
    assert_eq!(game.world().camera().center, vec2(-497.0, 22.0));
    game.step(&[])?;
    assert_eq!(game.world().camera(), view);
    Ok(())
}

#[test]
fn a_reload_of_no_files_is_refused() {
    let files = serde_json::from_str(r#"{"list": []}"#).unwrap();
    let error = World::new().reload(&files, &MapOptions::new()).unwrap_err();
    assert!(error.to_string().contains("at least one file"), "{error}");
}
