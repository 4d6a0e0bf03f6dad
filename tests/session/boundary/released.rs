//! What 0.1.1 stored opens whole.

use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use tickframe::prelude::*;
use tickframe::{MapOptions, PadButton, Player, Result, StateHasher, Store, Value};

use super::support::puck;

fn fixture(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/0.1.1");
    folder.join(name)
}

/// Whether `whole` has all that `part` has.
fn contains(whole: &Json, part: &Json) -> bool {
    match (whole, part) {
        (_, Json::Object(part)) => part.iter().all(|(key, it)| contains(&whole[key], it)),
        (Json::Array(whole), Json::Array(part)) => {
            whole.len() == part.len() && whole.iter().zip(part).all(|(a, b)| contains(a, b))
        }
        (Json::Number(whole), Json::Number(part)) => whole.as_f64() == part.as_f64(),
        _ => whole == part,
    }
}

#[test]
fn the_scene_keeps_every_value() -> Result<()> {
    let text = fs::read_to_string(fixture("scene.json")).unwrap();
    let (_comment, written) = text.split_once('\n').unwrap();
    let kept = World::from_json(&text)?.to_json();
    let [whole, part] = [&kept, written].map(|json| serde_json::from_str(json).unwrap());
    assert!(contains(&whole, &part), "{kept}");
    Ok(())
}

#[test]
fn the_store_gives_every_kind_of_value_and_its_bindings() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.json");
    fs::copy(fixture("store.json"), &path).unwrap();
    let mut run = puck();
    run.set_store(Store::at(path)?)?;
    run.step(&[InputEvent::KeyDown(Key::J)])?;
    assert_eq!(run.game().jumps, 1);
    for (name, value) in [
        ("best", Value::from(4200.0)),
        ("checkpoint", vec2(1.5, -2.0).into()),
        ("hard", true.into()),
        ("name", "Zoë \"Z\"".into()),
        ("volume.music", 0.5.into()),
    ] {
        assert_eq!(run.saved(name), &value, "{name}");
    }
    Ok(())
}

/// Notes what reaches it. The recording holds hashes of the notes, so their words must stay.
#[derive(Clone, Default)]
struct Witness(Vec<String>);

impl Game for Witness {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        let (input, mut notes) = (tick.input, Vec::new());
        notes.extend(input.commands().iter().map(|it| it.name.to_string()));
        notes.extend(tick.saved("name").text().map(str::to_owned));
        let pad = input.pad(Player::ONE, PadButton::South);
        notes.extend(pad.released.then(|| "south".into()));
        let is_pushed = input.left_stick(Player::ONE).x < 0.0;
        notes.extend(is_pushed.then(|| "left".into()));
        if let Some(files) = input.reloaded() {
            tick.world.reload(files, &MapOptions::new())?;
            notes.push("reload".into());
        }
        notes.retain(|note| !self.0.contains(note));
        self.0.extend(notes);
        Ok(())
    }

    fn status(&self) {}

    fn hash_state(&self, hasher: &mut StateHasher) {
        self.0.hash(hasher);
    }
}

/// It has so many bodies that it is checked by digests.
fn witness() -> Result<Simulation<Witness>> {
    let mut world = World::new();
    for x in (0..1100_u16).map(f32::from) {
        world.spawn(Body::dynamic(Shape::circle(0.25)).at(x, 0.0))?;
    }
    Ok(Simulation::new(world, Witness::default()))
}

#[test]
fn the_recording_replays_with_every_kind_of_entry() -> Result<()> {
    let mut run = witness()?;
    run.replay(Recording::open(fixture("recording.tfr"))?)?;
    while !run.is_finished() {
        run.step(&[])?;
    }
    // The command "undone" was sent too, in ticks that the run went back over.
    assert_eq!(
        run.game().0,
        ["Zoë \"Z\"", "south", "left", "kept", "reload"]
    );
    assert_eq!(run.world().body_count(), 1);
    Ok(())
}
