//! A simulation that is stepped by hand.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Error, Harness, PadAxis, Player, Result, Rewind, Rng, Store};

use super::support::*;
use crate::wait::wait_until;

/// One tick of a straight run: its `dt`, its events, and whether it has the command.
type Turn = (Duration, Vec<InputEvent>, bool);

fn play(simulation: &mut Simulation<Toy>, (dt, events, has_command): &Turn) -> Result<()> {
    if *has_command {
        simulation.command("drop", ())?;
    }
    // A world built again is unrelated to the one that the events were made for.
    let ball = simulation.world().find("ball");
    let events = events.iter().map(|event| match event {
        InputEvent::Picked(_) => InputEvent::Picked(ball),
        other => *other,
    });
    simulation.step_by(*dt, &Vec::from_iter(events))
}

#[test]
fn any_play_seek_branch_and_pause_ends_as_its_surviving_input_does() -> Result<()> {
    let (_folder, path) = scratch();
    let let_go = [
        InputEvent::FocusLost,
        InputEvent::PadDisconnected(Player::ONE),
        InputEvent::Pointer(Vec2::ZERO),
    ];
    for seed in 0..40 {
        let mut rng = Rng::new(seed);
        let budget = [256 << 20, 1 << 20][seed as usize % 2];
        let mut run = rewinding(Toy::default(), Rewind::new().budget(budget));
        run.record(Recorder::create(&path)?)?;
        let (mut surviving, mut has_sought) = (Vec::<Turn>::new(), false);
        for _ in 0..30 {
            let dt = Duration::from_millis([0, 5, 16, 16][rng.below(4) as usize]);
            match rng.below(5) {
                0 | 1 => {
                    run.seek(rng.below(surviving.len() as u32 + 1).into())?;
                    has_sought = true;
                }
                2 => {
                    run.take_over();
                    surviving.truncate(run.ticks() as usize);
                }
                _ => {}
            }
            for _ in 0..rng.below(40) {
                let mut turn = (dt, random_events(&mut rng, run.world()), false);
                if run.ticks() == surviving.len() as u64 {
                    turn.2 = rng.chance(0.02);
                    // So that what survives does not depend on what was held meanwhile.
                    if std::mem::take(&mut has_sought) {
                        turn.1 = let_go.to_vec();
                    }
                    surviving.push(turn.clone());
                }
                play(&mut run, &turn)?;
                assert!(run.rewind_status().unwrap().bytes <= budget);
            }
        }
        run.take_over();
        run.finish()?;
        let mut straight = plain(Toy::default());
        for turn in &surviving[..run.ticks() as usize] {
            play(&mut straight, turn)?;
        }
        assert_eq!(state(&run), state(&straight), "seed {seed}");
        assert_eq!(state(&replay(&path)?), state(&straight), "seed {seed}");
    }
    Ok(())
}

#[test]
fn a_replay_goes_to_any_tick_played_or_not() -> Result<()> {
    let (_folder, path) = scratch();
    let states = record(&path, Toy::default(), 500)?;
    let mut replay = toy();
    replay.replay(Recording::open(&path)?)?;
    for tick in [300, 299, 0, 17, 500, 420, 1] {
        replay.seek(tick)?;
        assert_eq!(state(&replay), states[tick as usize]);
        assert_eq!(replay.is_finished(), tick == 500);
        replay.step(&[InputEvent::KeyDown(Key::Space)])?;
        assert_eq!(state(&replay), states[500.min(tick as usize + 1)]);
    }
    replay.take_over();
    run(&mut replay, 600)?;
    assert_eq!(replay.ticks(), 602);
    Ok(())
}

#[test]
fn a_seek_through_a_divergence_fails_there() -> Result<()> {
    let (_folder, path) = scratch();
    record(&path, Toy::default(), 200)?;
    let changed = Toy {
        changed_from: Some(70),
        ..Toy::default()
    };
    let mut replay = rewinding(changed, Rewind::new());
    replay.replay(Recording::open(&path)?)?;
    assert!(matches!(
        replay.seek(150),
        Err(Error::Diverged { tick: 90, .. })
    ));
    Ok(())
}

#[test]
fn ticks_that_run_again_emit_nothing_unless_a_replay_is_wanted() -> Result<()> {
    for repeats in [false, true] {
        let mut game = rewinding(Toy::default(), Rewind::new().repeat_effects(repeats));
        run(&mut game, 40)?;
        game.step(&[InputEvent::KeyDown(Key::Space)])?;
        run(&mut game, 9)?;
        assert!(!game.sample().rewound());
        game.seek(45)?;
        game.seek(39)?;
        let sample = game.sample();
        assert!(sample.rewound() && sample.cues().is_empty() && sample.rumbles().count() == 0);
        run(&mut game, 13)?;
        let sample = game.sample();
        let first = if repeats { 40 } else { 51 };
        assert_eq!(sample.cues(), Vec::from_iter(first..=52));
        assert_eq!(sample.rumbles().count(), usize::from(repeats));
        assert!(!sample.rewound());
    }
    Ok(())
}

#[test]
fn the_first_new_tick_sees_what_is_held_now() -> Result<()> {
    let stick = InputEvent::PadAxis(Player::ONE, PadAxis::LeftX, 1.0);
    let pushes_after = |early: InputEvent, late: InputEvent| -> Result<u32> {
        let mut game = toy();
        game.step(&[early])?;
        run(&mut game, 20)?;
        game.step(&[late])?;
        game.seek(10)?;
        game.take_over();
        let before = game.game().pushes;
        run(&mut game, 5)?;
        Ok(game.game().pushes - before)
    };
    let (down, up) = (InputEvent::KeyDown(Key::Left), InputEvent::KeyUp(Key::Left));
    assert_eq!(pushes_after(down, up)?, 0);
    assert_eq!(pushes_after(up, down)?, 5);
    assert_eq!(pushes_after(up, stick)?, 5);
    let unplug = InputEvent::PadDisconnected(Player::ONE);
    assert_eq!(pushes_after(stick, unplug)?, 0);
    Ok(())
}

#[test]
fn saved_values_are_not_lost_by_going_back() -> Result<()> {
    let (folder, _) = scratch();
    let path = folder.path().join("store.json");
    let mut game = toy();
    game.set_store(Store::at(&path)?)?;
    for _ in 0..3 {
        game.command("drop", ())?;
        run(&mut game, 10)?;
    }
    game.seek(5)?;
    run(&mut game, 10)?;
    assert_eq!(game.saved("drops").number(), Some(2.0));
    game.finish()?;
    assert!(
        std::fs::read_to_string(&path)
            .unwrap()
            .contains("\"drops\": 3")
    );
    game.take_over();
    game.command("drop", ())?;
    game.step(&[])?;
    assert_eq!(game.saved("drops").number(), Some(4.0));
    Ok(())
}

#[test]
fn changes_between_ticks_are_part_of_the_history() -> Result<()> {
    let (mut game, mut states) = (toy(), vec![]);
    for tick in 0..100 {
        if tick % 33 == 7 {
            (game.world_mut()).spawn(Body::dynamic(Shape::circle(0.3)).at(0.1, 9.0))?;
            game.game_mut().pushes += 1;
        }
        states.push(state(&game));
        game.step(&[])?;
    }
    for tick in [80, 41, 6, 7] {
        game.seek(tick)?;
        assert_eq!(state(&game), states[tick as usize]);
    }
    run(&mut game, 90)?;
    assert_eq!(state(&game), states[97]);
    Ok(())
}

#[test]
fn a_failed_run_goes_back_to_before_its_failure() -> Result<()> {
    let broken = Toy {
        fails_at: Some(50),
        ..Toy::default()
    };
    let mut game = rewinding(broken, Rewind::new());
    assert!(matches!(
        run(&mut game, 99),
        Err(Error::Tick { tick: 50, .. })
    ));
    game.seek(49)?;
    game.game_mut().fails_at = None;
    run(&mut game, 11)?;
    assert_eq!(game.ticks(), 60);
    Ok(())
}

#[test]
fn a_tick_that_cannot_be_reached_is_refused_with_the_reason() -> Result<()> {
    let refusal = |mut game: Simulation<Toy>, tick| {
        run(&mut game, 100).unwrap();
        let message = game.seek(tick).unwrap_err().to_string();
        run(&mut game, 1).unwrap();
        assert_eq!(game.ticks(), 101);
        message
    };
    assert!(refusal(plain(Toy::default()), 5).contains("keeps no history"));
    assert!(refusal(toy(), 101).contains("from tick 0 to 100"));
    let cramped = rewinding(Toy::default(), Rewind::new().budget(1000));
    assert!(refusal(cramped, 5).contains("too large to rewind"));
    Ok(())
}

#[test]
fn a_run_that_ends_in_the_past_keeps_its_whole_recording_checked_to_the_end() -> Result<()> {
    let (_folder, path) = scratch();
    for tick in [0, 50] {
        let (mut game, mut rng) = (toy(), Rng::new(1));
        game.record(Recorder::create(&path)?)?;
        for _ in 0..100 {
            game.step(&random_events(&mut rng, game.world()))?;
        }
        let latest = state(&game);
        game.seek(tick)?;
        run(&mut game, 5)?;
        game.finish()?;
        assert!(Recording::open(&path)?.is_complete());
        assert_eq!(state(&replay(&path)?), latest);

        let mut changed = plain(Toy {
            changed_from: Some(99),
            ..Toy::default()
        });
        changed.replay(Recording::open(&path)?)?;
        let divergence = run(&mut changed, 100);
        assert!(matches!(divergence, Err(Error::Diverged { tick: 100, .. })));
    }
    Ok(())
}

#[test]
fn a_frame_s_save_in_the_past_reaches_the_file_while_the_run_stays_there() -> Result<()> {
    let (folder, _) = scratch();
    let path = folder.path().join("store.json");
    let mut game = toy();
    game.set_store(Store::at(&path)?)?;
    run(&mut game, 100)?;
    game.seek(10)?;
    let mut harness = Harness::new(game, RunOptions::new().control(Control::Paused(true)))?;
    harness.play(SECOND, |frame| frame.save("volume.master", 0.25))?;
    wait_until(|| std::fs::read_to_string(&path).is_ok_and(|text| text.contains("0.25")));
    assert_eq!(harness.simulation().ticks(), 10);
    Ok(())
}
