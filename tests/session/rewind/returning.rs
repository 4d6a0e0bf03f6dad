//! Coming back from the past: to the right speed, the right pause and a live game.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Harness, Result, Rewind, Ui};

use super::support::*;

/// Escape pauses it, and a command restarts its count. At the given tick it applies the control.
#[derive(Clone, Default)]
struct Arcade {
    at_tick: Option<(u64, Control)>,
    restarts: u32,
}

impl Game for Arcade {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        if let Some((_, control)) = self.at_tick.filter(|(at, _)| *at == tick.number) {
            tick.control(control)?;
        }
        if tick.input.pressed(Key::Escape) {
            tick.control(Control::Paused(true))?;
        }
        if tick.input.command("restart").is_some() {
            self.restarts += 1;
            tick.control(Control::Paused(false))?;
        }
        Ok(())
    }

    fn status(&self) {}
}

struct Player {
    harness: Harness<Arcade>,
    ui: Ui,
}

impl Player {
    fn new(at_tick: Option<(u64, Control)>) -> Result<Self> {
        let game = Arcade {
            at_tick,
            restarts: 0,
        };
        let mut simulation = Simulation::new(World::new(), game);
        simulation.set_rewind(Rewind::new());
        let mut harness = Harness::new(simulation, RunOptions::new())?;
        harness.set_screen_size(320, 240)?;
        let ui = Ui::new();
        Ok(Self { harness, ui })
    }

    fn wait(&mut self, time: Duration) -> Result<()> {
        self.harness.play(time, |frame| {
            if !frame.settings().paused {
                return Ok(());
            }
            self.ui.show(frame, "Paused", |menu| {
                if menu.button("Start again") {
                    frame.command("restart", ())?;
                }
                Ok(())
            })
        })
    }

    fn tap(&mut self, keys: &[Key]) -> Result<()> {
        for &key in keys {
            for event in [InputEvent::KeyDown(key), InputEvent::KeyUp(key)] {
                self.harness.send(event);
                self.wait(SECOND / 10)?;
            }
        }
        Ok(())
    }

    fn settings(&self) -> tickframe::Settings {
        *self.harness.last_sample().settings()
    }
}

#[test]
fn closing_the_viewer_leaves_the_speed_that_the_game_had_at_that_tick() -> Result<()> {
    for (keys, speed) in [
        (&[Key::F9, Key::Home, Key::Enter][..], 1.0),
        (
            &[Key::F9, Key::Minus, Key::Home, Key::Equal, Key::Enter],
            1.0,
        ),
        (&[Key::F9, Key::Equal, Key::Escape], 0.2),
        (&[Key::F9, Key::Home, Key::End, Key::Enter], 0.2),
    ] {
        let mut player = Player::new(Some((60, Control::TimeScale(0.2))))?;
        player.wait(2 * SECOND)?;
        player.tap(keys)?;
        assert_eq!(player.settings().time_scale, speed, "{keys:?}");
    }
    Ok(())
}

#[test]
fn the_past_plays_up_to_where_the_game_paused_itself_and_stops_there() -> Result<()> {
    for way_back in [Control::Paused(false), Control::Seek(u64::MAX)] {
        let mut player = Player::new(Some((60, Control::Paused(true))))?;
        player.wait(2 * SECOND)?;
        // A tick in which no time passes is then the last.
        player.harness.command("other", ())?;
        player.wait(SECOND / 10)?;
        for control in [Control::Seek(10), Control::Paused(false)] {
            player.harness.control(control)?;
        }
        player.wait(SECOND / 5)?;
        player.harness.control(way_back)?;
        player.wait(2 * SECOND)?;
        assert_eq!(player.harness.simulation().ticks(), 61);
        assert!(player.settings().paused);

        player.harness.control(Control::Paused(false))?;
        player.wait(SECOND)?;
        assert!(player.harness.simulation().ticks() > 110);
    }
    Ok(())
}

#[test]
fn a_pause_that_the_game_has_left_behind_does_not_stop_it_again() -> Result<()> {
    let mut player = Player::new(Some((60, Control::Paused(true))))?;
    for control in [Control::Paused(false), Control::Seek(10)] {
        player.wait(2 * SECOND)?;
        player.harness.control(control)?;
    }
    player.wait(5 * SECOND)?;
    assert!(player.harness.simulation().ticks() > 300);
    Ok(())
}

#[test]
fn a_command_in_each_frame_outlasts_a_long_past_and_pushes_out_no_other() -> Result<()> {
    let mut player = Player::new(None)?;
    player.harness.run(60 * SECOND, |_| {})?;
    player.harness.control(Control::Seek(0))?;
    player.harness.command("restart", ())?;
    player.harness.play(62 * SECOND, |frame| {
        frame.redraw_after(Duration::ZERO);
        frame.command("aim", ())
    })?;
    let simulation = player.harness.simulation();
    assert!(simulation.ticks() > 3700 && simulation.game().restarts == 1);
    assert!(player.harness.last_sample().stats().input_dropped > 2000);
    Ok(())
}

#[test]
fn after_the_viewer_closes_in_the_past_a_key_acts_in_the_live_game() -> Result<()> {
    let mut player = Player::new(None)?;
    player.wait(10 * SECOND)?;
    player.tap(&[Key::F9])?;
    let last = player.harness.simulation().ticks();
    player.tap(&[Key::Home, Key::Escape])?;
    player.wait(SECOND)?;
    assert!((60..90).contains(&player.harness.simulation().ticks()));

    player.tap(&[Key::F9, Key::F9])?;
    assert!(player.harness.simulation().ticks() < 120);
    player.tap(&[Key::Escape])?;
    assert!(player.settings().paused && player.harness.simulation().ticks() > last);
    Ok(())
}

#[test]
fn after_the_viewer_closes_in_the_past_a_menu_acts_in_the_live_game() -> Result<()> {
    let mut player = Player::new(None)?;
    player.wait(10 * SECOND)?;
    player.tap(&[Key::Escape, Key::F9, Key::Home, Key::F9, Key::Enter])?;
    let simulation = player.harness.simulation();
    assert!(simulation.game().restarts == 1 && simulation.ticks() > 600);
    assert!(!player.settings().paused);
    Ok(())
}

#[test]
fn a_key_returns_to_the_game_though_the_viewer_closed_before_its_seek_arrived() -> Result<()> {
    let mut player = Player::new(None)?;
    player.wait(10 * SECOND)?;
    player.tap(&[Key::F9])?;
    player.harness.set_tick_cost(SECOND / 20..=SECOND / 20);
    player.harness.control(Control::Seek(23))?;
    player.tap(&[Key::Escape])?;
    assert!(player.harness.simulation().ticks() > 600);
    player.wait(2 * SECOND)?;
    assert!(player.harness.simulation().ticks() < 100);
    player
        .harness
        .set_tick_cost(Duration::ZERO..=Duration::ZERO);
    player.tap(&[Key::A])?;
    assert!(player.harness.simulation().ticks() > 600);
    Ok(())
}

#[test]
fn an_edit_by_hand_outlasts_a_rewind_that_begins_just_after_it() -> Result<()> {
    let mut simulation = Simulation::new(World::new(), Arcade::default());
    simulation.set_rewind(Rewind::new());
    run(&mut simulation, 100)?;
    simulation.game_mut().restarts = 7;
    let options = RunOptions::new().control(Control::Rewinding(true));
    let mut harness = Harness::new(simulation, options)?;
    harness.run(SECOND / 2, |_| {})?;
    assert_eq!(harness.simulation().game().restarts, 0);
    harness.control(Control::Rewinding(false))?;
    harness.run(SECOND, |_| {})?;
    assert_eq!(harness.simulation().game().restarts, 7);
    Ok(())
}
