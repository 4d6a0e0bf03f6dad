//! Whatever the network does, every machine ends where the final log leads, and no input is lost.

use tickframe::prelude::*;
use tickframe::{ConnectionState, Harness, Loop, Result, Rng};

use super::toy::*;

const LAST_TICK: u64 = 900;

fn quit_at_the_end(_: &mut Toy, tick: &mut Tick<'_, Cue>) -> Result<()> {
    for player in tick.players() {
        if let Some(body) = tick.input.picked_of(player) {
            tick.world
                .grab_for(player, body, tick.input.pointer_of(player))?;
        }
    }
    if tick.number == LAST_TICK {
        tick.quit();
    }
    Ok(())
}

/// Does one random thing to a random machine, or adds one.
fn disturb(table: &mut Table, rng: &mut Rng, folder: &std::path::Path) -> Result<()> {
    let machine = rng.below(table.machines.len().max(1) as u32) as usize;
    let keys = [Key::Space, Key::A, Key::D, Key::Enter, Key::Right];
    let key = keys[rng.below(5) as usize];
    match rng.below(40) {
        choice if table.machines.is_empty() || (choice < 2 && table.machines.len() < 4) => {
            let mut simulation = toy(world(), quit_at_the_end);
            simulation.record(Recorder::create(
                folder.join(format!("{}.tfr", rng.below(1 << 30))),
            )?)?;
            let least = MS * rng.below(300);
            let line = table
                .network
                .line(least..=least + MS * rng.below(100), rng.range(0.0..0.1));
            table.add(
                simulation,
                online().local_players(rng.below(3) as usize),
                line,
            );
        }
        2 if machine > 0 => drop(table.quit(machine)),
        // A machine that has yet to be let in gives up at once.
        3 | 4 if table.connection(machine).state != ConnectionState::Playing => {}
        3 => table.lines[machine].cut(),
        4 => table.lines[machine].stall(MS * rng.below(4000)),
        5 => table.machines[machine].command("say", "hello")?,
        6 => {
            let ball = table.machines[machine].simulation().world().find("ball");
            table.machines[machine].send(InputEvent::Pointer(vec2(2.0, rng.range(-1.0..0.0))));
            table.machines[machine].send(InputEvent::Picked(ball));
        }
        7..24 => table.machines[machine].send(InputEvent::KeyDown(key)),
        _ => table.machines[machine].send(InputEvent::KeyUp(key)),
    }
    Ok(())
}

#[test]
fn under_any_delays_stalls_joins_and_leaves_every_machine_ends_as_the_final_log_does() -> Result<()>
{
    let mut rollbacks = 0;
    for seed in 0..12 {
        let (folder, mut rng, mut table) = (
            tempfile::tempdir().unwrap(),
            Rng::new(seed),
            Table::new(seed),
        );
        for _ in 0..200 {
            disturb(&mut table, &mut rng, folder.path())?;
            table.run(rng.below(120));
        }
        // This one has guessed nothing until it has run nearly the whole log.
        table.seat(toy(world(), quit_at_the_end), online().local_players(0));
        table.run(12_000);

        let mut ends = Vec::new();
        while !table.machines.is_empty() {
            assert_eq!(table.connection(0).desync, None, "seed {seed}");
            rollbacks += table.connection(0).rollbacks;
            let end = table.quit(0);
            ends.push((
                end.ticks(),
                end.world().state_hash(),
                end.game().tally.clone(),
            ));
        }
        assert!(
            ends.iter().all(|end| *end == ends[0] && end.0 == LAST_TICK),
            "seed {seed}: {ends:?}"
        );
        for file in std::fs::read_dir(&folder).unwrap() {
            let mut straight = toy(world(), quit_at_the_end);
            straight.replay(Recording::open(file.unwrap().path())?)?;
            while !straight.is_finished() {
                straight.step(&[])?;
            }
            let end = (
                straight.ticks(),
                straight.world().state_hash(),
                straight.game().tally.clone(),
            );
            assert!(end.0 < LAST_TICK || end == ends[0], "seed {seed}");
        }
    }
    assert!(rollbacks > 200, "{rollbacks}");
    Ok(())
}

#[test]
fn no_press_or_command_is_lost_or_merged_by_a_stall_or_a_cut() -> Result<()> {
    let mut table = Table::of(2, plain);
    for round in 0..30 {
        match round {
            5 => table.lines[1].stall(400 * MS),
            20 => table.lines[1].cut(),
            _ => {}
        }
        table.tap(1, Key::Space);
        table.machines[1].command("say", round.to_string())?;
        table.run(if round < 20 { 50 } else { 35 });
    }
    table.run(3000);
    for machine in 0..2 {
        let tally = table.tally(machine);
        assert_eq!((tally.presses[1], tally.releases[1]), (30, 30));
        assert_eq!(
            tally.chat,
            Vec::from_iter((0..30).map(|round| (player(2), round.to_string())))
        );
    }
    Ok(())
}

#[test]
fn two_players_at_one_machine_play_with_the_first_two_bindings_whichever_seats_they_get() {
    let mut table = Table::of(1, plain);
    table.seat(toy(world(), plain), online().local_players(2));
    table.seat(toy(world(), plain), online().local_players(0));
    for machine in 0..3 {
        table.tap(machine, Key::Enter);
    }
    table.run(500);
    assert_eq!(table.tally(2).presses[..4], [0, 0, 1, 0]);
    let local =
        |machine: usize| Vec::from_iter(table.machines[machine].last_sample().local_players());
    assert_eq!(
        [0, 1, 2].map(local),
        [vec![player(1)], vec![player(2), player(3)], vec![]]
    );
    assert_eq!(table.connection(2).players().count(), 3);
}

#[test]
fn nobody_waits_for_a_machine_that_sleeps_and_its_keys_come_up() {
    let mut table = Table::of(2, plain);
    table.machines[1].send(InputEvent::KeyDown(Key::Space));
    table.run(300);
    let (mut sleeper, before) = (
        table.machines.remove(1),
        table.machines[0].simulation().ticks(),
    );
    table.run(10_000);
    assert!((table.machines[0].simulation().ticks() - before).abs_diff(600) <= 2);
    assert_eq!(
        (table.connection(0).stalls, table.tally(0).releases[1]),
        (0, 1)
    );

    sleeper.suspend(10_000 * MS);
    table.machines.push(sleeper);
    table.run(3000);
    assert_eq!(table.connection(1).state, ConnectionState::Playing);
    assert_eq!(
        table.tally(1).comings,
        [(player(1), true), (player(2), true)]
    );
    // Its key was down all along, so it is held again.
    table.machines[1].send(InputEvent::KeyUp(Key::Space));
    table.run(500);
    assert_eq!(
        (table.tally(0).presses[1], table.tally(0).releases[1]),
        (1, 2)
    );
}

#[test]
fn a_spectator_does_not_have_to_guess() {
    let mut table = Table::of(1, plain);
    table.seat(toy(world(), plain), online().local_players(0));
    table.run(2000);
    let before = table.connection(1).rollbacks;
    for _ in 0..20 {
        table.tap(0, Key::Space);
        table.run(100);
    }
    assert_eq!(table.connection(1).rollbacks, before);
    assert!(table.tally(1).presses[0] >= 17);
}

#[test]
fn a_machine_with_one_thread_plays_too() -> Result<()> {
    let mut table = Table::of(1, plain);
    table.run(5000);
    let mut simulation = toy(world(), plain);
    simulation.set_online(online().over(&table.network.line(50 * MS..=60 * MS, 0.0)))?;
    let options = RunOptions::new().control(Control::Loop(Loop::Fixed));
    table.machines.push(Harness::new(simulation, options)?);
    table.run(1000);
    table.tap(1, Key::Space);
    table.run(500);
    assert_eq!(table.tally(0).presses[1], 1);
    assert_eq!(table.tally(0), table.tally(1));
    Ok(())
}

#[test]
fn a_machine_whose_clock_is_a_hundredth_off_keeps_in_step_with_no_stall() -> Result<()> {
    for pace in [0.99, 1.01] {
        let mut table = Table::of(2, plain);
        table.network.run_with(20_000 * MS, |slice| {
            table.machines[0].run(slice, |_| {})?;
            table.machines[1].run(slice.mul_f64(pace), |_| {})
        })?;
        let [right, off] = [0, 1].map(|machine| table.machines[machine].simulation().ticks());
        assert!(right.abs_diff(off) <= 3, "{pace}: {right} and {off}");
        assert_eq!(table.connection(1).stalls, 0);
    }
    Ok(())
}

#[test]
fn a_key_that_came_up_while_the_line_was_down_does_not_stick() {
    let mut table = Table::of(2, plain);
    table.lines[1].stall(5000 * MS);
    table.machines[1].send(InputEvent::KeyDown(Key::Space));
    table.run(2000);
    table.machines[1].send(InputEvent::KeyUp(Key::Space));
    table.lines[1].cut();
    table.run(6000);
    assert_eq!(
        (table.tally(0).presses[1], table.tally(0).releases[1]),
        (1, 1)
    );
}

#[test]
fn a_run_that_goes_on_offline_is_told_who_has_gone_and_who_has_come() -> Result<()> {
    // The first two players have bindings.
    for (machines, change) in [(1, (player(2), true)), (3, (player(3), false))] {
        let mut run = Table::of(machines, plain).quit(0);
        let before = run.game().tally.comings.len();
        (0..2).try_for_each(|_| run.step(&[]))?;
        assert_eq!(run.game().tally.comings[before..], [change]);
        assert_eq!(run.game().pucks.iter().flatten().count(), 2);
    }
    Ok(())
}
