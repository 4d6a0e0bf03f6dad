//! What 0.1.1 stored opens whole.

use std::hash::Hash;
use std::path::PathBuf;

use tickframe::prelude::*;
use tickframe::{MapOptions, PadButton, Player, Result, StateHasher, Value};

use crate::boundary::support::puck;

fn fixture(name: &str) -> PathBuf {
    super::fixtures().join("0.1.1").join(name)
}

#[test]
fn the_scene_keeps_every_value() -> Result<()> {
    super::keeps_every_value(&fixture("scene.json"))
}

#[test]
fn the_store_gives_every_kind_of_value_and_its_bindings() -> Result<()> {
    let mut run = puck();
    let _folder = super::give_store(&mut run, &fixture("store.json"))?;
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
