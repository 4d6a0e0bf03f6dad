//! What 0.2.0 stored opens whole.

use std::hash::Hash;
use std::path::PathBuf;

use tickframe::prelude::*;
use tickframe::{Bindings, Player, Result, StateHasher, TouchControl, Value};

fn fixture(name: &str) -> PathBuf {
    super::fixtures().join("0.2.0").join(name)
}

#[test]
fn the_scene_keeps_every_value() -> Result<()> {
    super::keeps_every_value(&fixture("scene.json"))
}

#[test]
fn the_carved_scene_keeps_every_value() -> Result<()> {
    super::keeps_every_value(&fixture("carved.json"))
}

#[test]
fn the_store_gives_every_kind_of_value_and_its_bindings() -> Result<()> {
    let mut run = witness()?;
    let _folder = super::give_store(&mut run, &fixture("store.json"))?;
    run.step(&[InputEvent::KeyDown(Key::J)])?;
    assert!(run.game().0.contains(&"1 fires".to_owned()));
    assert_eq!(run.saved("seed").whole(), Some(u64::MAX - 1));
    for (name, value) in [
        ("best", Value::from(4200.5)),
        ("checkpoint", vec2(1.5, -2.0).into()),
        ("hard", true.into()),
        ("name", "Zoë \"Z\"".into()),
    ] {
        assert_eq!(run.saved(name), &value, "{name}");
    }
    Ok(())
}

/// Notes what reaches it. The recordings hold hashes of the notes, so their words must stay.
#[derive(Clone, Default)]
struct Witness(Vec<String>);

impl Game for Witness {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        let (input, mut notes) = (tick.input, Vec::new());
        let mut note = |player: Player, what: &str| {
            notes.push(format!("{} {what}", player.index() + 1));
        };
        tick.joined().for_each(|player| note(player, "joins"));
        tick.left().for_each(|player| note(player, "leaves"));
        for command in input.commands() {
            note(command.player, &command.name);
        }
        for player in tick.players() {
            let (fire, run) = (
                input.action_of(player, "fire")?,
                input.action_of(player, "run")?,
            );
            for (is_so, what) in [
                (fire.pressed, "fires"),
                (fire.held && !fire.pressed, "holds"),
                (run.value < 0.0, "runs"),
                (input.pointer_of(player).x > 0.0, "points"),
                (input.picked_of(player).is_some(), "picks"),
            ] {
                if is_so {
                    note(player, what);
                }
            }
        }
        // A tick in a room cannot read the fingers.
        if self.0.iter().any(|it| it == "1 touch") {
            for finger in input.fingers() {
                note(
                    Player::ONE,
                    &format!("touches {} {}", finger.screen_position, finger.position),
                );
            }
        }
        notes.retain(|note| !self.0.contains(note));
        self.0.extend(notes);
        Ok(())
    }

    fn status(&self) {}

    fn bindings(&self) -> Bindings {
        Bindings::new()
            .bind("fire", Key::Space)
            .pair("run", Key::A, Key::D)
            .touch(TouchControl::horizontal_stick("run"))
            .touch(TouchControl::button("fire", "Fire"))
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        self.0.hash(hasher);
    }
}

fn witness() -> Result<Simulation<Witness>> {
    let mut world = World::new();
    world.spawn(Body::dynamic(Shape::circle(0.25)))?;
    Ok(Simulation::new(world, Witness::default()))
}

fn replayed(name: &str) -> Result<String> {
    let mut run = witness()?;
    run.replay(Recording::open(fixture(name))?)?;
    while !run.is_finished() {
        run.step(&[])?;
    }
    Ok(run.game().0.join("; "))
}

const IN_THE_ROOM: &str =
    "1 joins; 2 joins; 2 waves; 2 fires; 2 runs; 2 points; 2 picks; 2 holds; 2 leaves";

#[test]
fn a_room_that_went_on_offline_and_by_touch_replays() -> Result<()> {
    let offline = "1 touch; 1 touches [10, 20] [1, 2]; 1 touches [30, 20] [1, 2]; 1 runs; 1 holds";
    assert_eq!(
        replayed("recording.tfr")?,
        format!("{IN_THE_ROOM}; {offline}")
    );
    Ok(())
}

#[test]
fn the_recordings_of_a_desync_replay_and_say_where_they_differ() -> Result<()> {
    assert_eq!(replayed("desync-a.tfr")?, IN_THE_ROOM);
    let [ours, theirs] = ["desync-a.tfr", "desync-b.tfr"].map(|it| Recording::open(fixture(it)));
    let difference = ours?.first_difference(&theirs?).unwrap();
    assert_eq!((difference.tick, difference.body.is_some()), (137, true));
    Ok(())
}
