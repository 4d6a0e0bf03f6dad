//! A saved world goes on as it would have, and a failed save loses nothing.

use std::fs;

use tickframe::Renderer;

use super::*;

#[test]
fn a_saved_scene_runs_like_the_original() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.json");
    load(EVERY_KEY).save(&path).unwrap();
    let saved = run(World::open(&path).unwrap(), 120);
    let original = run(load(EVERY_KEY), 120);
    assert_eq!(saved.body_count(), original.body_count());
    for (saved, original) in saved.bodies().zip(original.bodies()) {
        let distance = saved.position().distance(original.position());
        assert!(distance < 1e-3, "{:?} is {distance} off", saved.name());
    }
}

#[test]
fn a_carved_body_looks_the_same_when_it_is_opened() -> tickframe::Result<()> {
    let mut world = World::new();
    world.set_camera(Camera::new(Vec2::ZERO, 5.0))?;
    let block = Shape::rect(4.0, 4.0);
    let look = Look::shape(block.clone(), Color::BLACK);
    let block = world.spawn(Body::dynamic(block).look(look))?;
    world.carve(block, &Shape::circle(0.7), vec2(0.3, 0.2), 0.0)?;
    let [saved, carved] = [reopened(&world), world].map(|world| {
        let mut simulation = Simulation::new(world, ());
        Renderer::new().screenshot(&simulation.sample(), 97, 97, |_| Ok(()))
    });
    let (saved, carved) = (saved?, carved?);
    for (saved, carved) in saved.pixels().iter().zip(carved.pixels()) {
        assert!(
            (saved & 0xff).abs_diff(carved & 0xff) <= 2,
            "{saved:x} {carved:x}"
        );
    }
    Ok(())
}

#[test]
fn a_hinge_saved_while_bent_keeps_its_limits() {
    let mut world = World::new();
    let post = world.spawn(Body::fixed(Shape::circle(0.1))).unwrap();
    let arm = Body::dynamic(Shape::rect(2.0, 0.2)).at(1.0, 0.0);
    let arm = world.spawn(arm.name("arm")).unwrap();
    let hinge = Joint::revolute(post, arm, Vec2::ZERO).limits(-0.8, 0.1);
    world.join(hinge).unwrap();

    let bent = run(world, 15);
    assert!((-0.7..-0.1).contains(&named(&bent, "arm").angle()));
    let angle = named(&run(reopened(&bent), 120), "arm").angle();
    assert!((angle + 0.8).abs() < 0.02, "it rests at {angle}");
}

#[test]
fn joints_saved_while_stretched_keep_their_travel_and_length() {
    let midway = run(load(EVERY_KEY), 40);
    let world = run(reopened(&midway), 600);
    for (name, rest) in [("slider", 7.0), ("bob", 9.0), ("weight", 7.75)] {
        let height = named(&world, name).position().y;
        assert!((height - rest).abs() < 0.02, "{name} rests at {height}");
    }
}

#[test]
fn a_sprite_is_left_out_and_its_body_is_kept() {
    let image = Image::from_fn(1, 1, |_, _| Color::RED).unwrap();
    let hero = Body::dynamic(Shape::circle(0.5)).look(Look::sprite(Sprite::new(&image)));
    let mut world = World::new();
    world.spawn(hero).unwrap();
    assert!(!world.to_json().contains("look"));
    assert_eq!(reopened(&world).body_count(), 1);
}

#[test]
fn a_scene_that_would_not_open_again_does_not_replace_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.json");
    fs::write(&path, "old").unwrap();
    let mut world = World::new();
    for _ in 0..500 {
        world.spawn(Body::dynamic(Shape::circle(1.0))).unwrap();
    }
    let message = world.save(&path).unwrap_err().to_string();
    assert!(message.contains("would not open again"), "{message}");
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
}

#[test]
fn a_read_only_file_or_a_missing_folder_is_an_error_that_names_the_path() {
    let folder = tempfile::tempdir().unwrap();
    let locked = folder.path().join("locked.json");
    fs::write(&locked, "old").unwrap();
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    for path in [&locked, &folder.path().join("gone/scene.json")] {
        let message = World::new().save(path).unwrap_err().to_string();
        assert!(message.contains(path.to_str().unwrap()), "{message}");
    }
    assert_eq!(fs::read_to_string(&locked).unwrap(), "old");
}

#[cfg(unix)]
#[test]
fn a_save_never_writes_into_the_old_file_and_keeps_links_working() {
    let folder = tempfile::tempdir().unwrap();
    let [file, link, old] = ["file", "link", "old"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    fs::hard_link(&file, &old).unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();

    load(EVERY_KEY).save(&link).unwrap();
    assert_eq!(World::open(&file).unwrap().body_count(), 14);
    assert_eq!(fs::read_to_string(&old).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}
