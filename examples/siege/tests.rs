//! The game as a player meets it, by keys and commands, with no window.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Harness, Network, Player, Result, check_determinism};

use crate::assets::Assets;
use crate::game::{Phase, Siege};
use crate::kinds::{SCENERY, tag};
use crate::knight::LIVES;
use crate::menus::Menus;
use crate::ragdoll::MOST_RAGDOLLS;
use crate::rubble::MOST_PIECES;
use crate::sea::FLOOD;
use crate::{hud, online, picture};

use InputEvent::{KeyDown, KeyUp};

type Run = Simulation<Siege>;

static ASSETS: LazyLock<Arc<Assets>> = LazyLock::new(|| Arc::new(Assets::open().unwrap()));

fn title() -> Result<Run> {
    let (world, game) = Siege::new(&ASSETS)?;
    Ok(Simulation::new(world, game))
}

/// A round whose countdown has just ended.
fn fight(level: usize, knights: usize, people: usize) -> Result<Run> {
    let mut run = title()?;
    run.command("level", level)?;
    run.command("knights", knights)?;
    run.command("people", people)?;
    run.command("fight", ())?;
    wait_until(&mut run, 130, |run| run.game().phase == Phase::Fight)?;
    Ok(run)
}

#[track_caller]
fn wait_until(run: &mut Run, most_ticks: u32, mut is_done: impl FnMut(&Run) -> bool) -> Result<()> {
    for _ in 0..most_ticks {
        run.step(&[])?;
        if is_done(run) {
            return Ok(());
        }
    }
    panic!("it had not happened after {most_ticks} ticks");
}

fn wait(run: &mut Run, ticks: u32) -> Result<()> {
    (0..ticks).try_for_each(|_| run.step(&[]))
}

fn hold(run: &mut Run, key: Key, ticks: u32) -> Result<()> {
    run.step(&[KeyDown(key)])?;
    wait(run, ticks)?;
    run.step(&[KeyUp(key)])
}

fn blue(run: &Run) -> BodyId {
    run.game().round.knights[0].body.expect("blue is in play")
}

fn count(run: &Run, tag: u64) -> usize {
    run.world().bodies().filter(|it| it.tag() == tag).count()
}

fn ground_area(run: &Run) -> f32 {
    let ground = run.world().bodies().filter(|it| it.tag() == tag::GROUND);
    ground.map(|body| body.area()).sum()
}

/// A point of the first level, in metres from its bottom left corner.
fn in_keeps(x: f32, y: f32) -> Vec2 {
    ASSETS.levels[0].sea.min + vec2(x, y)
}

#[test]
fn towers_stand_and_knights_start_on_dry_land_on_each_level() -> Result<()> {
    for (index, level) in ASSETS.levels.iter().enumerate() {
        let mut run = fight(index, 4, 4)?;
        wait(&mut run, 120)?;
        for built in level.world.bodies().filter(|it| it.tag() == tag::BLOCK) {
            let moved = run.world().body(built.id())?.position() - built.position();
            assert!(moved.length() < 0.3, "{}: {moved}", level.title);
        }
        for knight in &run.game().round.knights {
            assert!(knight.is_standing, "{}", level.title);
            assert_eq!(knight.health, 1.0, "{}", level.title);
        }
    }
    Ok(())
}

#[test]
fn bombing_ones_own_feet_carves_the_ground_and_loses_on_each_level() -> Result<()> {
    for level in 0..ASSETS.levels.len() {
        let mut run = fight(level, 2, 2)?;
        let whole = ground_area(&run);
        run.step(&[KeyDown(Key::S)])?;
        wait(&mut run, 60)?;
        while run.game().phase != Phase::Results {
            assert!(run.ticks() < 3600, "level {level} does not end");
            hold(&mut run, Key::F, 5)?;
            wait(&mut run, 45)?;
        }
        let status = run.game().status();
        assert_eq!(status.winner, Some(Player::TWO), "level {level}");
        assert_eq!(status.knights[0].lives, 0);
        assert!(ground_area(&run) < whole - 5.0);
    }
    Ok(())
}

#[test]
fn a_bomb_shatters_a_tower() -> Result<()> {
    let mut run = fight(0, 2, 2)?;
    let blocks = count(&run, tag::BLOCK);
    hold(&mut run, Key::A, 1)?;
    hold(&mut run, Key::F, 5)?;
    wait_until(&mut run, 60, |run| count(run, tag::SHARD) > 0)?;
    let broken = blocks - count(&run, tag::BLOCK);
    assert!(broken > 0 && count(&run, tag::SHARD) >= 3 * broken);
    Ok(())
}

#[test]
fn the_hook_lifts_a_knight_until_its_key_comes_up() -> Result<()> {
    let mut run = fight(0, 2, 2)?;
    let start = run.world().body(blue(&run))?.position();
    hold(&mut run, Key::W, 10)?;
    run.step(&[KeyDown(Key::G)])?;
    wait(&mut run, 90)?;
    let lifted = run.world().body(blue(&run))?.position() - start;
    assert!(lifted.y > 4.0, "{lifted}");
    run.step(&[KeyUp(Key::G)])?;
    assert_eq!(run.world().joints().count(), 0);
    Ok(())
}

#[test]
fn the_hook_comes_loose_when_its_rock_is_carved_away() -> Result<()> {
    let mut run = fight(0, 2, 2)?;
    hold(&mut run, Key::W, 10)?;
    run.step(&[KeyDown(Key::G)])?;
    let rope = |run: &Run| run.game().round.knights[0].hook.rope;
    let (end, hole) = (rope(&run).expect("it caught").end, Shape::circle(0.5));
    let rock = run.world().bodies_in(&hole, end, SCENERY)?[0];
    run.world_mut().carve(rock, &hole, end, 0.0)?;
    run.step(&[])?;
    assert!(rope(&run).is_none());
    Ok(())
}

#[test]
fn a_knight_who_drowns_leaves_a_ragdoll_that_floats_and_comes_back() -> Result<()> {
    let mut run = fight(0, 2, 2)?;
    let body = blue(&run);
    run.world_mut()
        .body_mut(body)?
        .teleport(in_keeps(20.0, 4.0));
    wait_until(&mut run, 600, |run| !run.world().contains(body))?;
    wait(&mut run, 180)?;
    let round = &run.game().round;
    let surface = round.sea.surface(run.world())?;
    assert_eq!(round.ragdolls.parts().count(), 6);
    for part in round.ragdolls.parts() {
        assert!((run.world().body(part)?.position().y - surface).abs() < 0.8);
    }
    let knight = &round.knights[0];
    assert_eq!((knight.lives, knight.health), (LIVES - 1, 1.0));
    Ok(())
}

#[test]
fn the_flood_ends_a_round_in_which_nobody_moves() -> Result<()> {
    let mut run = fight(2, 2, 2)?;
    wait_until(&mut run, 9000, |run| run.game().phase == Phase::Results)?;
    assert!(run.world().time() > FLOOD);
    Ok(())
}

#[test]
fn a_brawl_of_four_ends_and_its_wreckage_stays_bounded() -> Result<()> {
    let mut run = fight(1, 4, 1)?;
    run.game_mut().round.hand_to_computer(Player::ONE);
    let (mut shards, mut parts) = (0, 0);
    wait_until(&mut run, 12_000, |run| {
        shards = shards.max(count(run, tag::SHARD));
        parts = parts.max(run.game().round.ragdolls.parts().count());
        run.game().phase == Phase::Results
    })?;
    assert!((MOST_PIECES / 2..=MOST_PIECES).contains(&shards));
    assert_eq!(parts, 6 * MOST_RAGDOLLS);
    Ok(())
}

#[test]
fn a_fight_repeats_exactly() -> Result<()> {
    let mut has_shards = false;
    check_determinism(
        || fight(0, 4, 1),
        300,
        |run| {
            has_shards |= count(run, tag::SHARD) > 0;
            match run.ticks() {
                130 => vec![KeyDown(Key::A), KeyDown(Key::F)],
                135 => vec![KeyUp(Key::A), KeyUp(Key::F)],
                200 => vec![KeyDown(Key::W), KeyDown(Key::G)],
                _ => vec![],
            }
        },
    )?;
    assert!(has_shards);
    Ok(())
}

#[test]
fn commands_that_are_out_of_range_or_out_of_turn_do_no_harm() -> Result<()> {
    let mut run = fight(99, 99, 0)?;
    let before = run.game().status().choices;
    assert_eq!((before.level, before.knights, before.people), (2, 4, 1));
    run.command("level", "first")?;
    run.command("fight", ())?;
    run.step(&[])?;
    assert_eq!(run.game().phase, Phase::Fight);
    assert_eq!(run.game().status().choices, before);
    Ok(())
}

#[test]
fn the_menus_start_a_round_pause_it_and_end_it() -> Result<()> {
    let mut run = Harness::new(title()?, RunOptions::new())?;
    run.set_screen_size(160, 90)?;
    let mut menus = Menus::new(&ASSETS, &online());
    let mut after = |keys: &[Key]| -> Result<(Phase, bool)> {
        for event in keys.iter().flat_map(|key| [KeyDown(*key), KeyUp(*key)]) {
            run.send(event);
            run.play(Duration::from_millis(50), |frame| {
                picture::draw(frame, &ASSETS);
                hud::draw(frame)?;
                menus.show(frame)
            })?;
        }
        let shown = run.last_sample();
        Ok((shown.status().phase, shown.settings().paused))
    };
    assert_eq!(after(&[Key::X])?, (Phase::Title, false));
    assert_eq!(after(&[Key::Enter])?, (Phase::Countdown, false));
    assert_eq!(after(&[Key::Escape])?, (Phase::Countdown, true));
    let end_the_round = [Key::Down, Key::Down, Key::Enter];
    assert_eq!(after(&end_the_round)?, (Phase::Title, false));
    Ok(())
}

#[test]
fn two_machines_agree_on_a_whole_round() -> Result<()> {
    let ms = Duration::from_millis;
    let (network, mut machines) = (Network::new(1), Vec::new());
    for _ in 0..2 {
        let (mut run, line) = (title()?, network.line(ms(60)..=ms(100), 0.01));
        run.set_online(online().room("ws://relay/siege".parse()?).over(&line))?;
        machines.push(Harness::new(run, RunOptions::new())?);
        network.run(&mut machines, ms(800), |_, _| {})?;
    }
    machines[1].command("fight", ())?;
    // The second machine plays red with the first player's keys, and bombs its own feet.
    machines[1].send(KeyDown(Key::S));
    network.run(&mut machines, ms(3200), |_, _| {})?;
    let is_over = |machine: &Harness<Siege>| machine.simulation().game().phase == Phase::Results;
    while !machines.iter().all(is_over) {
        assert!(machines[0].now() < ms(60_000), "the round does not end");
        for (event, time) in [(KeyDown(Key::F), 100), (KeyUp(Key::F), 750)] {
            machines[1].send(event);
            network.run(&mut machines, ms(time), |_, _| {})?;
        }
    }
    for machine in &machines {
        let winner = machine.simulation().game().status().winner;
        assert_eq!(winner, Some(Player::ONE));
        assert_eq!(machine.report().online.expect("a room").desync, None);
    }
    assert!(machines[0].report().online.expect("a room").rollbacks > 0);
    Ok(())
}
