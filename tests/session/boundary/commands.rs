use std::sync::mpsc;
use std::time::Instant;

use tickframe::prelude::*;
use tickframe::{Harness, Loop, Player, Result, Rng, Value};

use super::support::*;
use crate::mutation::mutate;

#[test]
fn a_command_wakes_a_paused_or_idle_game_in_every_loop() -> Result<()> {
    for kind in [Loop::Threaded, Loop::Fixed, Loop::Variable, Loop::Simple] {
        for rest in [Control::Paused(true), Control::Paused(false)] {
            let options = RunOptions::new().idle(true).control(Control::Loop(kind));
            let (sender, seen) = mpsc::channel();
            let game = Simulation::from_fn(World::new(), move |tick| {
                sender
                    .send(tick.input.command("spawn").cloned())
                    .map_err(tickframe::Error::game)
            });
            let mut harness = Harness::new(game, options.control(rest))?;
            harness.run(ms(500), |_| {})?;
            assert!(seen.try_iter().count() <= 1);
            harness.command("spawn", vec2(1.0, 2.0))?;
            harness.run(ms(100), |_| {})?;
            assert_eq!(
                Vec::from_iter(seen.try_iter().flatten()),
                [Value::Point(vec2(1.0, 2.0))]
            );
        }
    }
    Ok(())
}

#[test]
fn commands_from_many_threads_arrive_once_and_in_order() -> Result<()> {
    let runner = Runner::start(puck(), RunOptions::new().control(Control::Paused(true)))?;
    std::thread::scope(|scope| {
        for name in ["a", "b", "c"] {
            let remote = runner.remote();
            scope.spawn(move || (0..200).for_each(|count| remote.command(name, count).unwrap()));
        }
    });
    let (mut simulation, _) = runner.stop()?;
    // Those that no tick had taken yet come back with the simulation.
    simulation.step(&[])?;
    for name in ["a", "b", "c"] {
        let own = simulation.game().commands.iter().filter(|it| it.0 == name);
        assert!(own.map(|it| it.1.clone()).eq((0..200).map(Value::from)));
    }
    Ok(())
}

#[test]
fn a_command_tells_a_host_with_one_thread_to_sample() -> Result<()> {
    let (sender, woken) = mpsc::channel();
    let options = RunOptions::new()
        .control(Control::Loop(Loop::Fixed))
        .control(Control::Paused(true));
    let mut runner = Runner::start(puck(), options.on_publish(move || _ = sender.send(())))?;
    runner.sample(Instant::now());
    woken.try_iter().count();
    runner.remote().command("retry", ())?;
    assert_eq!(woken.try_iter().count(), 1);
    Ok(())
}

#[test]
fn a_paused_game_is_woken_when_it_asked_to_be() -> Result<()> {
    for kind in [Loop::Threaded, Loop::Fixed] {
        let game = Simulation::from_fn(World::new(), |tick| match tick.number {
            1..=3 => {
                tick.wake_after(ms(1000));
                tick.control(Control::Paused(true))
            }
            _ => tick.control(Control::Paused(false)),
        });
        let mut harness = Harness::new(game, RunOptions::new().control(Control::Loop(kind)))?;
        for ticks in 1..=3 {
            harness.run(ms(900), |_| {})?;
            assert_eq!(harness.simulation().ticks(), ticks);
        }
        harness.run(ms(1400), |_| {})?;
        assert!(harness.simulation().ticks() > 60);
    }
    Ok(())
}

#[test]
fn a_command_past_a_limit_is_refused_by_name() {
    let mut simulation = puck();
    let mut refusal =
        |name: &str, value: Value| simulation.command(name, value).unwrap_err().to_string();
    assert!(refusal("speed", f32::NAN.into()).contains("\"speed\" must be finite"));
    assert!(refusal("chat", "x".repeat(4097).into()).contains("4096"));
    assert!(refusal(&"n".repeat(129), Value::None).contains("128"));
    let taken = (0..3000).take_while(|_| simulation.command("flood", ()).is_ok());
    assert_eq!(taken.count(), 2048);
}

fn record_values(path: &std::path::Path) -> Result<Simulation<Puck>> {
    let text = "a \"b\"\n\\ \u{0}é\u{2028} ";
    let values: [Value; 10] = [
        ().into(),
        true.into(),
        0.1_f32.into(),
        (-0.0).into(),
        1e300.into(),
        7.into(),
        Value::Whole(7),
        u64::MAX.into(),
        text.into(),
        vec2(0.1, -3e-9).into(),
    ];
    let mut simulation = puck();
    simulation.record(Recorder::create(path)?)?;
    for value in values {
        simulation.command(text, value)?;
        simulation.step(&[
            InputEvent::PadAxis(Player::TWO, tickframe::PadAxis::LeftX, 0.731),
            InputEvent::PadDown(Player::ONE, tickframe::PadButton::South),
            InputEvent::PadDisconnected(Player::ONE),
        ])?;
    }
    simulation.finish()?;
    Ok(simulation)
}

#[test]
fn every_kind_of_value_replays_exactly() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.tfr");
    let run = record_values(&path)?;
    let mut other = puck();
    other.command("live input is ignored", ())?;
    let replayed = replay(other, &path);
    assert_eq!(
        format!("{:?}", replayed.game().commands),
        format!("{:?}", run.game().commands)
    );
    assert_eq!(
        (replayed.game().commands.len(), replayed.game().jumps),
        (10, 10)
    );
    Ok(())
}

#[test]
fn no_damage_to_the_new_entries_causes_a_panic() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.tfr");
    record_values(&path)?;
    let original = std::fs::read(&path).unwrap();
    let words = ["0", "9", "NaN", "1e999", "null", "[", "\"", "save", "LeftY"];
    let (mut rng, mut refused) = (Rng::new(1), 0);
    for _ in 0..1000 {
        std::fs::write(&path, mutate(&original, &words, &mut rng)).unwrap();
        let mut simulation = puck();
        let mut played = Recording::open(&path).and_then(|it| simulation.replay(it));
        while played.is_ok() && !simulation.is_finished() {
            played = simulation.step(&[]);
        }
        refused += u32::from(played.is_err());
        assert!(!played.is_err_and(|why| why.to_string().contains("panicked")));
    }
    assert!((300..1000).contains(&refused));
    Ok(())
}
