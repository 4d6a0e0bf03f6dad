//! Cues, sounds and saves happen once, and only for ticks that finally happened.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Result, Value};

use super::toy::*;

/// A shot counts only while the first player does not run. The other machines learn that late.
fn shoot(toy: &mut Toy, tick: &mut Tick<'_, Cue>) -> Result<()> {
    let is_truce = tick.input.action("run")?.held;
    for player in tick.players() {
        if tick.input.action_of(player, "fire")?.pressed && !is_truce {
            tick.emit(Cue(player, tick.number));
            tick.play(&toy.click);
            tick.rumble(player, 1.0, Duration::from_secs(1));
            tick.save_for(player, "shots", toy.tally.presses[player.index()])?;
        }
    }
    Ok(())
}

#[test]
fn no_cue_or_save_comes_from_a_tick_that_was_only_guessed() {
    let mut table = Table::of(2, shoot);
    let (mut cues, mut rumbles) = ([vec![], vec![]], [vec![], vec![]]);
    let mut watch = |table: &mut Table, millis: u32| {
        table.watch(millis, |machine, frame| {
            cues[machine].extend_from_slice(frame.cues());
            rumbles[machine].extend(frame.rumbles().map(|it| it.player));
        });
    };
    table.tap(1, Key::Space);
    watch(&mut table, 500);
    table.machines[0].send(InputEvent::KeyDown(Key::D));
    watch(&mut table, 50);
    table.tap(1, Key::Space);
    watch(&mut table, 500);

    assert_eq!(table.tally(1).presses[1], 2);
    assert!(cues[0] == cues[1] && cues[0].len() == 1, "{cues:?}");
    // It is the second machine's first pad.
    assert_eq!(rumbles, [vec![], vec![player(1)]]);
    let saved = |machine: usize| table.machines[machine].last_sample().saved("shots").clone();
    assert_eq!([0, 1].map(saved), [Value::None, 1.into()]);
}

#[test]
fn a_player_who_takes_over_a_seat_gets_none_of_its_old_saves_or_cues() {
    let mut table = Table::of(2, shoot);
    table.tap(1, Key::Space);
    table.run(500);
    table.quit(1);
    table.run(500);
    table.add(
        toy(world(), shoot),
        online(),
        table.network.line(MS..=MS, 0.0),
    );
    table.watch(1000, |_, frame| assert_eq!(frame.cues(), []));
    assert_eq!(table.tally(1).presses[1], 1);
    assert_eq!(*table.machines[1].last_sample().saved("shots"), Value::None);
}

#[test]
fn an_early_cue_reaches_its_own_player_at_once_and_everyone_once() {
    let mut table = Table::of(2, |_, tick| {
        if tick.input.action("fire")?.pressed {
            tick.emit_at_once(player(1), Cue(player(1), 0));
        }
        Ok(())
    });
    let mut counts = [0, 0];
    table.lines[0].stall(300 * MS);
    table.tap(0, Key::Space);
    table.watch(70, |machine, frame| counts[machine] += frame.cues().len());
    assert_eq!(counts, [1, 0]);
    table.watch(1500, |machine, frame| counts[machine] += frame.cues().len());
    assert_eq!(counts, [1, 1]);
}

/// The sum of all samples that a machine with `twist` has played, once `play` has run its table.
fn loudness(twist: Twist, play: impl FnOnce(&mut Table)) -> Result<f32> {
    let (folder, mut table) = (tempfile::tempdir().unwrap(), Table::of(1, twist));
    let (mut listener, path) = (toy(world(), twist), folder.path().join("heard.wav"));
    listener.record_sound(&path)?;
    table.seat(listener, online());
    play(&mut table);
    table.quit(1);
    let samples = hound::WavReader::open(path).unwrap().into_samples::<i16>();
    Ok(samples.map(|sample| f32::from(sample.unwrap())).sum())
}

#[test]
fn each_sound_plays_once_however_often_its_tick_is_run_and_wherever_that_is_moved() -> Result<()> {
    let one = loudness(shoot, |table| {
        table.tap(1, Key::Space);
        table.run(500);
    })?;
    let many = loudness(shoot, |table| {
        for round in 0..40 {
            if round % 10 == 3 {
                table.lines[round / 10 % 2].stall(300 * MS);
            }
            table.tap(round % 2, Key::Space);
            table.run(70);
        }
        table.run(1000);
        assert!(table.connection(1).rollbacks >= 15);
    })?;
    assert!(
        one > 0.0 && (many / one - 40.0).abs() < 0.1,
        "{}",
        many / one
    );
    Ok(())
}

#[test]
fn a_loop_that_was_only_guessed_stops() -> Result<()> {
    let hum: Twist = |toy, tick| {
        if tick.input.action_of(player(2), "fire")?.pressed && !tick.input.action("run")?.held {
            tick.play(&toy.click).looped(true);
        }
        Ok(())
    };
    let [real, guessed] = [Key::P, Key::D].map(|key| {
        loudness(hum, |table| {
            table.machines[0].send(InputEvent::KeyDown(key));
            table.run(50);
            table.tap(1, Key::Space);
            table.run(3000);
        })
    });
    let (real, guessed) = (real?, guessed?);
    assert!(
        guessed > 0.0 && guessed < real / 20.0,
        "{guessed} of {real}"
    );
    Ok(())
}

#[test]
fn a_loop_whose_start_is_moved_by_a_stall_plays_on() -> Result<()> {
    let hum: Twist = |toy, tick| {
        if tick.input.action_of(player(2), "fire")?.pressed {
            tick.play(&toy.click).looped(true);
        }
        Ok(())
    };
    let [plain, stalled] = [0, 200].map(|stall| {
        loudness(hum, |table| {
            table.lines[1].stall(stall * MS);
            table.tap(1, Key::Space);
            table.run(3000);
        })
    });
    assert!((stalled? / plain? - 1.0).abs() < 0.05);
    Ok(())
}
