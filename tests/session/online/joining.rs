//! Who is let into a room, and what becomes of those who go.

use tickframe::prelude::*;
use tickframe::{ConnectionState, Online, Result, Rewind};

use super::toy::*;

fn refusal(table: &mut Table, simulation: Simulation<Toy>, online: Online) -> String {
    table.add(simulation, online, table.network.line(MS..=MS, 0.0));
    let refusal = table.failure(500);
    table.machines.pop();
    refusal
}

#[test]
fn another_game_version_or_level_is_refused_by_name() {
    let mut table = Table::new(1);
    table.seat(toy(world(), plain), online().level("meadow").max_players(2));
    let named = |game: &str, version: &str| Online::new(game, version).room(URL.parse().unwrap());
    let mut icy = world();
    icy.body_mut(icy.find("ball").unwrap())
        .unwrap()
        .set_friction(0.0);
    let mut slow = world();
    slow.set_tick_hz(30.0).unwrap();
    for (world, online, words) in [
        (
            world(),
            named("chess\u{1b}[2J", "1"),
            "another game: toy, where this is chess[2J",
        ),
        (
            world(),
            named("toy", "2"),
            "another version of the game: 1, where this is 2",
        ),
        (icy, online().level("rink"), "another level: meadow ("),
        (slow, online(), "another tick rate: 60, where this is 30"),
        (
            world(),
            online(),
            "another number of seats: 2, where this is 8",
        ),
        (
            world(),
            online().max_players(2).local_players(2),
            "has seats for 1 more",
        ),
    ] {
        let refusal = refusal(&mut table, toy(world, plain), online);
        assert!(
            refusal.starts_with(URL) && refusal.contains(words),
            "{refusal}"
        );
    }
    table.seat(toy(world(), plain), online().max_players(2));
    assert!(refusal(&mut table, toy(world(), plain), online().max_players(2)).contains("is full"));
    assert_eq!(table.tally(0).comings.len(), 2);
}

#[test]
fn other_physics_and_another_protocol_are_refused_by_name() {
    let mut table = Table::of(1, plain);
    let older_physics = |hello: &mut Vec<u8>| {
        let at = hello.windows(9).position(|bytes| bytes == b"revision ");
        at.into_iter().for_each(|at| hello[at + 9] = b'0');
    };
    let newer_protocol = |hello: &mut Vec<u8>| hello[1] = 99;
    let changes = [
        (
            older_physics as fn(&mut Vec<u8>),
            "another physics revision",
        ),
        (newer_protocol, "this game speaks 99"),
    ];
    for (change, words) in changes {
        let (line, mut is_first) = (table.network.line(MS..=MS, 0.0), true);
        line.tamper_sent(move |message| {
            if std::mem::take(&mut is_first) {
                change(message);
            }
        });
        table.add(toy(world(), plain), online(), line);
        let refusal = table.failure(500);
        assert!(refusal.contains(words), "{refusal}");
        table.machines.pop();
    }
}

#[test]
fn a_late_joiner_sees_its_progress_and_records_from_tick_zero() -> Result<()> {
    let (folder, mut table) = (tempfile::tempdir().unwrap(), Table::of(1, plain));
    table.tap(0, Key::Space);
    table.run(30_000);
    let mut late = toy(world(), plain);
    late.record(Recorder::create(folder.path().join("late.tfr"))?)?;
    table.add(late, online(), table.network.line(40 * MS..=40 * MS, 0.0));
    table.machines[1].set_tick_cost(MS / 2..=MS / 2);
    let mut shares = Vec::new();
    table.watch(2000, |_, frame| {
        if let Some(ConnectionState::CatchingUp(share)) = frame.connection().map(|it| &it.state) {
            shares.push(*share);
        }
    });
    assert!(
        shares.len() > 30 && shares[0] < 0.1 && shares[shares.len() - 1] > 0.9,
        "{shares:?}"
    );
    assert_eq!(table.connection(1).state, ConnectionState::Playing);
    assert_eq!(table.tally(1), table.tally(0));

    let end = table.quit(1);
    let mut replay = toy(world(), plain);
    replay.set_rewind(Rewind::new());
    replay.replay(Recording::open(folder.path().join("late.tfr"))?)?;
    replay.seek(end.ticks())?;
    assert_eq!(replay.world().state_hash(), end.world().state_hash());
    // Taken over, it is played at this machine's keyboard.
    replay.seek(100)?;
    replay.take_over();
    replay.step(&[InputEvent::KeyDown(Key::Space)])?;
    assert_eq!(replay.game().tally.presses[0], 2);
    Ok(())
}

#[test]
fn a_seat_is_freed_at_once_by_quitting_and_after_a_minute_by_silence() {
    let mut table = Table::of(3, plain);
    table.quit(1);
    table.run(300);
    assert_eq!(table.tally(0).comings[3..], [(player(2), false)]);
    let silent = table.machines.remove(1);
    table.run(50_000);
    table.seat(toy(world(), plain), online());
    assert_eq!(table.tally(0).comings[4..], [(player(2), true)]);
    table.run(20_000);
    assert_eq!(table.tally(0).comings[5..], [(player(3), false)]);
    table.machines.push(silent);
    assert!(
        table
            .failure(5000)
            .contains("has given this machine's seats up")
    );
}

#[test]
fn when_the_relay_dies_a_player_is_told_and_keeps_the_recording() -> Result<()> {
    let (folder, mut table) = (tempfile::tempdir().unwrap(), Table::new(1));
    let (mut simulation, path) = (toy(world(), plain), folder.path().join("run.tfr"));
    simulation.record(Recorder::create(&path)?)?;
    table.seat(simulation, online());
    table.run(1000);
    table.network.stop_relay();
    table.run(2000);
    assert_eq!(table.connection(0).state, ConnectionState::Reconnecting);
    let failure = table.failure(30_000);
    assert!(
        failure.contains("the relay is lost") && failure.contains("run.tfr"),
        "{failure}"
    );
    let recording = Recording::open(&path)?;
    assert!(recording.is_complete() && !recording.ends_in_failure() && recording.ticks() > 60);

    let failure = refusal(
        &mut Table {
            machines: Vec::new(),
            ..table
        },
        toy(world(), plain),
        online(),
    );
    assert!(failure.contains("cannot be reached"), "{failure}");
    Ok(())
}

#[test]
fn what_no_room_could_take_is_refused_before_the_run() {
    for (online, words) in [
        (
            online().local_players(3),
            "player 3 of this machine has nothing",
        ),
        (online().max_players(9), "most players"),
        (online().max_players(1).local_players(2), "number of seats"),
    ] {
        let refusal = toy(world(), plain)
            .set_online(online)
            .unwrap_err()
            .to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
    let mut by_hand = toy(world(), plain);
    by_hand.set_online(online()).unwrap();
    assert!(
        by_hand
            .step(&[])
            .unwrap_err()
            .to_string()
            .contains("`Harness`")
    );
}
