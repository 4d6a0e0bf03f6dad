//! `check_determinism`, and a game's own state in a recording.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Instant;

use tickframe::prelude::*;
use tickframe::{Error, Result, StateHasher, check_determinism};

/// Space applies its rule.
#[derive(Clone)]
struct Suspect {
    rule: fn(&mut Suspect, &mut World) -> Result<()>,
    score: u32,
    began: Instant,
    map: HashMap<u32, u32>,
    shared: Arc<AtomicU32>,
}

impl Game for Suspect {
    type Status = Option<BodyId>;
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        self.score += u32::from(tick.input.command("bonus").is_some());
        if let Some(body) = tick.input.picked() {
            tick.world.body_mut(body)?.apply_force(Vec2::X);
        }
        match tick.input.pressed(Key::Space) {
            true => (self.rule)(self, tick.world),
            false => Ok(()),
        }
    }

    fn status(&self) -> Option<BodyId> {
        None
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        self.score.hash(hasher);
    }
}

fn level() -> Result<World> {
    let mut world = World::new();
    world.spawn(Body::fixed(Shape::rect(20.0, 1.0)))?;
    world.spawn(Body::dynamic(Shape::circle(0.5)).at(0.0, 3.0).name("ball"))?;
    Ok(world)
}

fn start(rule: fn(&mut Suspect, &mut World) -> Result<()>) -> Result<Simulation<Suspect>> {
    let game = Suspect {
        rule,
        score: 0,
        began: Instant::now(),
        map: (0..40).map(|key| (key, key)).collect(),
        shared: Arc::default(),
    };
    Ok(Simulation::new(level()?, game))
}

fn script(run: &mut Simulation<Suspect>) -> Vec<InputEvent> {
    match run.ticks() {
        5 => run.command("bonus", ()).map(|()| vec![]).unwrap(),
        10 | 50 => vec![InputEvent::Picked(run.world().find("ball"))],
        41 => vec![InputEvent::KeyDown(Key::Space)],
        _ => vec![],
    }
}

#[track_caller]
fn assert_caught(rule: fn(&mut Suspect, &mut World) -> Result<()>, words: [&str; 2]) {
    let error = check_determinism(|| start(rule), 100, script).unwrap_err();
    assert!(matches!(error, Error::Diverged { tick: 42, .. }), "{error}");
    let message = error.to_string();
    assert!(words.iter().all(|it| message.contains(it)), "{message}");
}

#[test]
fn a_game_that_repeats_passes_even_if_it_builds_a_new_world() -> Result<()> {
    let restart = |_: &mut Suspect, world: &mut World| level().map(|level| *world = level);
    check_determinism(|| start(restart), 100, script)
}

#[test]
fn a_game_that_reads_the_clock_is_caught_at_its_tick_and_body() {
    let kick = |game: &mut Suspect, world: &mut World| {
        let (ball, nanoseconds) = (world.find("ball"), game.began.elapsed().subsec_nanos());
        let speed = (nanoseconds % 1_000_003) as f32 * 1e-5;
        world.body_mut(ball.unwrap())?.set_velocity(Vec2::X * speed);
        Ok(())
    };
    assert_caught(kick, ["body \"ball\" has the position", "clock"]);
}

#[test]
fn a_game_that_iterates_a_hash_map_is_caught_though_its_clones_agree() {
    let spawn = |game: &mut Suspect, world: &mut World| {
        let crate_at = |x: &u32| Body::fixed(Shape::circle(0.1)).at(*x as f32, 9.0);
        (game.map.values()).try_for_each(|x| world.spawn(crate_at(x)).map(drop))
    };
    assert_caught(spawn, ["has the position", "HashMap"]);
}

#[test]
fn a_game_whose_clone_shares_state_is_caught_by_its_own_hash() {
    let count = |game: &mut Suspect, _: &mut World| {
        game.score = game.shared.fetch_add(1, Ordering::Relaxed);
        Ok(())
    };
    assert_caught(count, ["the game's state differs", "shares state"]);
}

#[test]
fn a_replay_notices_a_wrong_score_while_every_body_agrees() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.tfr");
    let mut run = start(|_, _| Ok(()))?;
    run.record(Recorder::create(&path)?)?;
    for _ in 0..100 {
        let events = script(&mut run);
        run.step(&events)?;
    }
    run.finish()?;
    let replay = |mut replay: Simulation<Suspect>| {
        replay.replay(Recording::open(&path)?)?;
        (0..100).try_for_each(|_| replay.step(&[]))
    };
    replay(start(|_, _| Ok(()))?)?;
    let cheat = |game: &mut Suspect, _: &mut World| {
        game.score += 1;
        Ok(())
    };
    let error = replay(start(cheat)?).unwrap_err();
    assert!(matches!(error, Error::Diverged { tick: 60, .. }), "{error}");
    assert!(error.to_string().contains("the game's state"), "{error}");
    Ok(())
}
