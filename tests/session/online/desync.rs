//! Machines that come to differ are told, and their recordings say where.

use tickframe::prelude::*;
use tickframe::{Difference, MapOptions, Result, TileId};

use super::toy::*;

const WRONG_TICK: u64 = 137;
const MAP: &str = r#"{"type": "map", "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,
  "tilesets": [{"firstgid": 1, "name": "set", "tilewidth": 8, "tileheight": 8, "tilecount": 2, "columns": 2,
                "image": "set.png", "imagewidth": 16, "imageheight": 8}],
  "layers": [{"type": "tilelayer", "name": "ground", "width": 2, "height": 1, "data": [1, 1]}]}"#;

/// Plays `first` on two machines, of which only the second has `twist`.
fn difference(first: &World, twist: Twist) -> Result<Option<Difference>> {
    let (folder, mut table) = (tempfile::tempdir().unwrap(), Table::new(1));
    let paths = ["a.tfr", "b.tfr"].map(|name| folder.path().join(name));
    for (path, twist) in paths.iter().zip([plain, twist]) {
        let mut simulation = toy(first.clone(), twist);
        simulation.record(Recorder::create(path)?)?;
        table.seat(simulation, online());
    }
    table.run(2500);
    let messages = [0, 1].map(|machine| table.connection(machine).desync);
    table.quit(1);
    table.quit(0);
    let difference = Recording::open(&paths[0])?.first_difference(&Recording::open(&paths[1])?);
    for (message, path) in messages.iter().zip(&paths) {
        let is_told = message
            .as_ref()
            .is_some_and(|it| it.contains(path.to_str().unwrap()));
        assert_eq!(is_told, difference.is_some(), "{message:?}");
    }
    Ok(difference)
}

fn when_wrong(
    tick: &mut Tick<'_, Cue>,
    change: impl FnOnce(&mut World) -> Result<()>,
) -> Result<()> {
    if tick.number == WRONG_TICK {
        change(tick.world)
    } else {
        Ok(())
    }
}

#[test]
fn a_desync_in_motion_a_collider_or_a_joint_is_traced_to_its_tick_and_body() -> Result<()> {
    fn ball(world: &mut World) -> Result<tickframe::BodyMut<'_>> {
        world.body_mut(world.find("ball").unwrap())
    }
    assert_eq!(difference(&world(), plain)?, None);
    let cases: [(Twist, &str); 3] = [
        (
            |_, tick| when_wrong(tick, |world| Ok(_ = ball(world)?.set_spin(1e-3))),
            "body 1v0",
        ),
        (
            |_, tick| when_wrong(tick, |world| Ok(_ = ball(world)?.set_friction(0.123))),
            "body 1v0",
        ),
        (
            |_, tick| {
                when_wrong(tick, |world| {
                    let hinge = world.joints().next().unwrap().id();
                    world.set_break_load(hinge, Some(1e6), None)
                })
            },
            "body 0v0",
        ),
    ];
    for (twist, body) in cases {
        let found = difference(&world(), twist)?.unwrap();
        assert_eq!(
            found.to_string(),
            format!("they first differ at tick {WRONG_TICK}, in {body}")
        );
    }
    Ok(())
}

#[test]
fn a_desync_in_the_game_or_in_a_tile_is_traced_too() -> Result<()> {
    let found = difference(&world(), |toy, tick| {
        toy.tally.presses[7] += u32::from(tick.number == WRONG_TICK);
        Ok(())
    })?
    .unwrap();
    assert_eq!(
        (found.tick, found.body, found.game_differs),
        (WRONG_TICK, None, true)
    );

    let folder = tempfile::tempdir().unwrap();
    Image::from_fn(16, 8, |_, _| Color::RED)?.save_png(folder.path().join("set.png"))?;
    std::fs::write(folder.path().join("map.tmj"), MAP).unwrap();
    let level = MapOptions::new()
        .editable(true)
        .open(folder.path().join("map.tmj"))?
        .world();
    let repaint: Twist = |_, tick| {
        when_wrong(tick, |world| {
            world.set_tile("ground", vec2(0.5, -0.5), Some(TileId::from_gid(2)))
        })
    };
    let found = difference(&level, repaint)?.unwrap();
    assert!(
        found.tick == WRONG_TICK && found.to_string().contains("the tiles"),
        "{found}"
    );
    Ok(())
}

#[test]
fn a_spectator_that_differs_troubles_no_player() {
    let mut table = Table::of(1, plain);
    table.seat(
        toy(world(), |toy, _| {
            toy.tally.presses[7] += 1;
            Ok(())
        }),
        online().local_players(0),
    );
    table.run(1500);
    assert_eq!(
        [0, 1].map(|machine| table.connection(machine).desync.is_some()),
        [false, true]
    );
}
