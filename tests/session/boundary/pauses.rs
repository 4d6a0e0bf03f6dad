//! What runs a tick while the game is paused, and what the game sees when a menu closes.

use tickframe::prelude::*;
use tickframe::{Harness, Input, Loop, PadAxis, PadButton, Player, Result, Ui};

use super::support::*;

const LOOPS: [Loop; 4] = [Loop::Threaded, Loop::Fixed, Loop::Variable, Loop::Simple];

/// Keeps each tick's input, and pauses on Escape.
#[derive(Default)]
struct Witness(Vec<Input>);

impl Game for Witness {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        self.0.push(tick.input.clone());
        if tick.input.pressed(Key::Escape) {
            tick.control(Control::Paused(true))?;
        }
        Ok(())
    }

    fn status(&self) {}
}

struct PausedGame {
    harness: Harness<Witness>,
    /// `None` for a game that shows no menu.
    ui: Option<Ui>,
}

impl PausedGame {
    fn new(simulation: Simulation<Witness>, run_loop: Loop, ui: Option<Ui>) -> Result<Self> {
        let options = RunOptions::new().control(Control::Loop(run_loop));
        let mut harness = Harness::new(simulation, options)?;
        harness.set_frame_cost(ms(8)..=ms(8));
        let mut game = Self { harness, ui };
        game.send(&[InputEvent::KeyDown(Key::Escape)])?;
        game.send(&[InputEvent::KeyUp(Key::Escape)])?;
        Ok(game)
    }

    /// Gives the number of ticks that ran.
    fn send(&mut self, events: &[InputEvent]) -> Result<u64> {
        let before = self.harness.simulation().ticks();
        events.iter().for_each(|event| self.harness.send(*event));
        self.harness.play(ms(100), |frame| {
            let Some(ui) = self.ui.as_mut().filter(|_| frame.settings().paused) else {
                return Ok(());
            };
            ui.show(frame, "Paused", |menu| {
                if menu.button("Resume") || menu.back() {
                    frame.control(Control::Paused(false))?;
                }
                Ok(())
            })
        })?;
        Ok(self.harness.simulation().ticks() - before)
    }

    fn seen(&self) -> &[Input] {
        &self.harness.simulation().game().0
    }
}

fn witness() -> Simulation<Witness> {
    Simulation::new(World::new(), Witness::default())
}

fn pointer_at(x: f32) -> [InputEvent; 2] {
    let at = vec2(x, 5.0);
    [InputEvent::ScreenPointer(at), InputEvent::Pointer(at)]
}

#[test]
fn behind_a_modal_menu_only_a_command_runs_a_tick() -> Result<()> {
    for run_loop in LOOPS {
        let mut game = PausedGame::new(witness(), run_loop, Some(Ui::new()))?;
        for event in [
            InputEvent::ButtonDown(Button::Left),
            InputEvent::KeyDown(Key::A),
            InputEvent::KeyUp(Key::A),
            InputEvent::ScreenSize(vec2(640.0, 480.0)),
            InputEvent::PadAxis(Player::ONE, PadAxis::RightX, 0.9),
            InputEvent::FocusLost,
        ] {
            assert_eq!(game.send(&[event])? + game.send(&pointer_at(9.0))?, 0);
        }
        game.harness.command("retry", ())?;
        assert_eq!(game.send(&[])?, 1, "{run_loop:?}");
        let seen = game.seen().last().unwrap();
        assert!(seen.command("retry").is_some() && seen.pointer().x == 9.0);
    }
    Ok(())
}

#[test]
fn with_no_menu_a_press_a_release_or_a_drag_runs_a_tick_and_a_move_does_not() -> Result<()> {
    for run_loop in LOOPS {
        let mut game = PausedGame::new(witness(), run_loop, None)?;
        assert_eq!(game.send(&pointer_at(1.0))?, 0);
        assert_eq!(game.send(&[InputEvent::ButtonDown(Button::Left)])?, 1);
        assert_eq!(game.seen().last().unwrap().pointer().x, 1.0);
        assert_eq!(game.send(&pointer_at(2.0))?, 1);
        assert_eq!(game.send(&[InputEvent::ButtonUp(Button::Left)])?, 1);
        assert_eq!(game.send(&pointer_at(3.0))?, 0);
        assert_eq!(game.send(&[InputEvent::Wheel(Vec2::Y)])?, 1);
    }
    Ok(())
}

#[test]
fn what_is_down_when_a_menu_closes_is_held_but_not_pressed_and_that_replays() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.tfr");
    for run_loop in LOOPS {
        let mut simulation = witness();
        simulation.record(Recorder::create(&path)?)?;
        let mut game = PausedGame::new(simulation, run_loop, Some(Ui::new()))?;
        let before = game.seen().len();
        game.send(&[
            InputEvent::KeyDown(Key::D),
            InputEvent::PadDown(Player::TWO, PadButton::West),
            InputEvent::PadAxis(Player::TWO, PadAxis::RightX, 1.0),
            InputEvent::ButtonDown(Button::Right),
        ])?;
        game.send(&[InputEvent::KeyDown(Key::Enter)])?;
        game.send(&[])?;
        let last = game.seen().last().unwrap();
        assert!(last.held(Key::D) && last.pad(Player::TWO, PadButton::West).held);
        assert_eq!(last.right_stick(Player::TWO), Vec2::X);
        assert!(!last.held(Key::Enter) && !last.button_held(Button::Right));
        assert!(
            game.seen()[before..]
                .iter()
                .all(|it| it.any_pressed().is_none())
        );

        game.send(&[InputEvent::KeyUp(Key::D)])?;
        assert!(!game.seen().last().unwrap().held(Key::D));
        let (played, _) = game.harness.stop()?;
        let mut replayed = witness();
        replayed.replay(Recording::open(&path)?)?;
        (0..played.ticks()).try_for_each(|_| replayed.step(&[]))?;
        assert!(replayed.game().0 == played.game().0, "{run_loop:?}");
    }
    Ok(())
}

#[test]
fn the_key_that_closes_a_menu_does_not_open_it_again() -> Result<()> {
    let mut game = PausedGame::new(witness(), Loop::Threaded, Some(Ui::new()))?;
    game.send(&[InputEvent::KeyDown(Key::Escape)])?;
    assert_eq!(game.send(&[])?, 6);
    assert!(!game.seen().last().unwrap().held(Key::Escape));
    Ok(())
}
