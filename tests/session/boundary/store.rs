use std::fs;
use std::path::Path;

use tickframe::prelude::*;
use tickframe::{Harness, Loop, Result, Store};

use super::support::*;
use crate::wait::wait_until;

const JUMP: [InputEvent; 2] = [InputEvent::KeyDown(Key::J), InputEvent::KeyUp(Key::J)];
const SAVED: &str = r#"{"version": 1, "values": {"best": 1, "strength": 2.5, "bind.1.jump": "J"}}"#;

fn stored(path: &Path) -> Result<Simulation<Puck>> {
    let mut simulation = puck();
    simulation.set_store(Store::at(path)?)?;
    Ok(simulation)
}

fn value(path: &Path, name: &str) -> Option<f64> {
    let mut simulation = stored(path).unwrap();
    simulation.step(&[]).unwrap();
    simulation.saved(name).number()
}

#[test]
fn a_replay_takes_what_was_read_from_the_recording_and_writes_nothing() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let [path, recording] = ["store.json", "run.tfr"].map(|name| folder.path().join(name));
    fs::write(&path, SAVED).unwrap();
    let mut run = stored(&path)?;
    run.record(Recorder::create(&recording)?)?;
    (0..3).try_for_each(|_| run.step(&JUMP))?;
    run.finish()?;
    assert_eq!(value(&path, "best"), Some(3.0));

    let other = r#"{"values": {"strength": 9}}"#;
    fs::write(&path, other).unwrap();
    let replayed = replay(stored(&path)?, &recording);
    assert_eq!(replayed.world().state_hash(), run.world().state_hash());
    assert_eq!(replayed.saved("best").number(), Some(3.0));
    drop(replayed);
    assert_eq!(fs::read_to_string(&path).unwrap(), other);
    Ok(())
}

#[test]
fn a_damaged_file_is_set_aside_whole() -> Result<()> {
    let twice = SAVED.replace("strength", "best");
    for damaged in ["", &SAVED[..30], "[1]", "\0\0\0\0", &twice] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("store.json");
        fs::write(&path, damaged).unwrap();
        let mut run = stored(&path)?;
        run.step(&[InputEvent::KeyDown(Key::Space)])?;
        run.finish()?;
        assert_eq!(
            (value(&path, "best"), value(&path, "strength")),
            (Some(1.0), None)
        );
        let files = fs::read_dir(&folder)
            .unwrap()
            .map(|file| file.unwrap().path());
        let others = files
            .filter(|file| *file != path)
            .map(|file| fs::read_to_string(file).unwrap());
        assert_eq!(Vec::from_iter(others), [damaged]);
    }
    Ok(())
}

#[test]
fn a_newer_format_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.json");
    fs::write(&path, r#"{"version": 2, "profiles": []}"#).unwrap();
    assert!(Store::at(&path).unwrap_err().to_string().contains("newer"));
    assert!(path.exists());
    assert!(
        Store::open("../game")
            .unwrap_err()
            .to_string()
            .contains("\"../game\"")
    );
}

#[test]
fn a_reader_never_sees_half_a_file_and_two_copies_keep_each_other_s_values() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/store.json");
    let counter = |name: &'static str| -> Result<_> {
        let mut game = Simulation::from_fn(World::new(), move |tick| {
            tick.save("padding", format!("{:4000}", tick.number))?;
            tick.save(name, tick.number as f64)
        });
        game.set_store(Store::at(&path)?)?;
        Ok(game)
    };
    let mut games = [counter("a")?, counter("b")?];
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            (0..40).try_for_each(|turn| {
                games[turn % 2]
                    .step(&[])
                    .and_then(|()| games[turn % 2].finish())
            })
        });
        while !writer.is_finished() {
            if let Ok(text) = fs::read_to_string(&path) {
                serde_json::from_str::<serde_json::Value>(&text).unwrap();
            }
        }
        writer.join().unwrap()
    })?;
    assert_eq!(
        (value(&path, "a"), value(&path, "b")),
        (Some(20.0), Some(20.0))
    );
    Ok(())
}

#[test]
fn a_write_that_fails_does_not_stop_the_game_and_is_tried_again() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.json");
    let mut run = stored(&path)?;
    fs::create_dir(&path).unwrap();
    run.step(&[InputEvent::KeyDown(Key::Space)])?;
    assert!(run.finish().unwrap_err().to_string().contains("store.json"));
    fs::remove_dir(&path).unwrap();
    run.step(&[])?;
    run.finish()?;
    assert_eq!(value(&path, "best"), Some(1.0));
    Ok(())
}

#[test]
fn a_restored_checkpoint_keeps_its_commands_and_loses_no_saved_value() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.json");
    fs::write(&path, SAVED).unwrap();
    let mut run = stored(&path)?;
    run.command("retry", ())?;
    let start = run.checkpoint();
    for jumps in [0, 5, 2] {
        run.restore(&start)?;
        (0..jumps).try_for_each(|_| run.step(&JUMP))?;
        assert_eq!(run.game().jumps, jumps);
    }
    assert_eq!(run.game().commands.len(), 1);
    run.finish()?;
    assert_eq!(value(&path, "best"), Some(5.0));
    Ok(())
}

#[test]
fn a_whole_number_of_any_size_is_read_back_exactly() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.json");
    for seed in [0, 1 << 53, (1 << 53) + 1, u64::MAX - 1, u64::MAX] {
        let mut game = Simulation::from_fn(World::new(), move |tick| tick.save_best("seed", seed));
        game.set_store(Store::at(&path)?)?;
        game.step(&[])?;
        game.finish()?;
        let mut next = stored(&path)?;
        next.step(&[])?;
        assert_eq!(next.saved("seed").whole(), Some(seed));
    }
    Ok(())
}

#[test]
fn an_entry_that_cannot_be_used_is_skipped_alone_and_stays_in_the_file() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.json");
    let too_long = format!("\"{}\"", "x".repeat(5000));
    for wrong in [
        "\"Jay\"",
        "7",
        "{}",
        "[1,2,3]",
        "-9007199254740993",
        &too_long,
    ] {
        fs::write(&path, SAVED.replace("\"J\"", wrong)).unwrap();
        let mut run = stored(&path)?;
        // The default key is in force again.
        run.step(&[
            InputEvent::KeyDown(Key::Space),
            InputEvent::KeyUp(Key::Space),
        ])?;
        run.step(&[InputEvent::KeyDown(Key::Space)])?;
        run.finish()?;
        assert_eq!(value(&path, "strength"), Some(2.5));
        assert_eq!(value(&path, "best"), Some(2.0));
        assert!(fs::read_to_string(&path).unwrap().contains(wrong));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
    Ok(())
}

#[test]
fn a_file_that_is_deleted_or_damaged_during_a_run_gets_all_that_the_game_has() -> Result<()> {
    let spoilers: [fn(&Path); 2] = [
        |path| fs::remove_file(path).unwrap(),
        |path| fs::write(path, "{").unwrap(),
    ];
    for spoil in spoilers {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("store.json");
        fs::write(&path, SAVED).unwrap();
        let mut run = stored(&path)?;
        run.step(&JUMP)?;
        spoil(&path);
        run.step(&JUMP)?;
        run.finish()?;
        assert_eq!(value(&path, "best"), Some(2.0));
        assert_eq!(value(&path, "strength"), Some(2.5));
    }
    Ok(())
}

#[test]
fn a_best_score_gives_way_only_to_a_higher_one_or_to_a_plain_save() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.json");
    let copy = || -> Result<_> {
        let mut game = Simulation::from_fn(World::new(), |tick| {
            if tick.input.command("reset").is_some() {
                tick.save("best", 0)?;
            }
            let score = tick.input.command("score").cloned();
            score.map_or(Ok(()), |score| tick.save_best("best", score))
        });
        game.set_store(Store::at(&path)?)?;
        Ok(game)
    };
    let mut copies = [copy()?, copy()?];
    for (index, resets, score, best) in [
        (0, false, 173, 173.0),
        (1, false, 0, 173.0),
        (0, false, 20, 173.0),
        (1, false, 174, 174.0),
        (0, true, 5, 5.0),
    ] {
        let game = &mut copies[index];
        if resets {
            game.command("reset", ())?;
        }
        game.command("score", score)?;
        game.step(&[])?;
        game.finish()?;
        assert_eq!(value(&path, "best"), Some(best));
    }
    copies[0].command("score", "high")?;
    let refusal = copies[0].step(&[]).unwrap_err().to_string();
    assert!(refusal.contains("the best score \"best\" must be a number"));
    Ok(())
}

#[test]
fn a_paused_player_is_told_of_a_failing_write_until_it_works_by_itself() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.json");
    let paused = RunOptions::new().control(Control::Paused(true));
    let mut harness = Harness::new(stored(&path)?, paused)?;
    let has_banner = |harness: &mut Harness<Puck>, time| {
        harness.play(time, |_| Ok(())).unwrap();
        harness.screenshot().unwrap().pixels()[0] == 0xffa0_1818
    };
    fs::create_dir(&path).unwrap();
    assert!(!has_banner(&mut harness, ms(100)));
    tap(&mut harness, Key::Space);
    wait_until(|| has_banner(&mut harness, ms(100)));
    assert!(!has_banner(&mut harness, ms(9000)));
    let error = harness.last_sample().save_error().unwrap();
    assert!(error.contains("store.json: is a folder"), "{error}");

    fs::remove_dir(&path).unwrap();
    wait_until(|| {
        harness.run(ms(100), |_| {}).unwrap();
        harness.last_sample().save_error().is_none()
    });
    assert_eq!(value(&path, "best"), Some(1.0));
    Ok(())
}

#[test]
fn a_game_starts_though_its_damaged_store_cannot_be_set_aside() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    // Any addition makes the name too long.
    let path = folder.path().join("s".repeat(250));
    fs::write(&path, "{").unwrap();
    let mut run = stored(&path)?;
    run.step(&[InputEvent::KeyDown(Key::Space)])?;
    assert!(
        run.sample()
            .save_error()
            .unwrap()
            .contains("cannot be set aside")
    );
    assert!(run.finish().is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), "{");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    Ok(())
}

#[test]
fn what_a_frame_saves_after_the_game_has_quit_is_kept() -> Result<()> {
    for run_loop in [Loop::Threaded, Loop::Fixed] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("store.json");
        let mut game = Simulation::from_fn(World::new(), |tick| {
            tick.emit(());
            tick.quit();
            Ok(())
        });
        game.set_store(Store::at(&path)?)?;
        let mut harness = Harness::new(game, RunOptions::new().control(Control::Loop(run_loop)))?;
        harness.play(ms(200), |frame| match frame.cues() {
            [] => Ok(()),
            _ => frame.save_best("best", 9),
        })?;
        harness.stop()?;
        assert_eq!(value(&path, "best"), Some(9.0), "{run_loop:?}");
    }
    Ok(())
}
