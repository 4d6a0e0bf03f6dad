//! `Gamepads` on Linux, from a mock pad's device to the game's input, and back to its motor.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{FnGame, Gamepads, Input, PadAxis, PadButton, Player};

use crate::evdev::{MockPad, Model, RX, RY, RZ, X, Y, Z, with_mock_pads};
use crate::wait::wait_until;

const ONE: Player = Player::ONE;
/// No list of mappings has this.
const UNKNOWN: [u16; 4] = [3, 0xfff0, 0xfff0, 1];
const TWELVE_IN_A_ROW: &[u16] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];

const XBOX_CLONE: Model = Model {
    id: UNKNOWN,
    axes: &[X, Y, Z, RX, RY, RZ],
    buttons: &[0, 1, 3, 4, 6, 7, 10, 11, 12, 13, 14],
};

/// gilrs has a mapping for it, with `dpdown:+a1,dpleft:-a0,dpright:+a0,dpup:-a1`.
const SFC30: Model = Model {
    id: [3, 0x2dc8, 0xab21, 0x0110],
    axes: &[X, Y],
    buttons: TWELVE_IN_A_ROW,
};

/// A running game that reads the machine's pads, and rumbles for as many seconds as a command says.
struct Game {
    runner: Runner<FnGame>,
    pads: Gamepads,
    inputs: mpsc::Receiver<Input>,
}

impl Game {
    fn start() -> Self {
        let (sender, inputs) = mpsc::channel();
        let simulation = Simulation::from_fn(World::new(), move |tick| {
            if let Some(seconds) = tick.input.command("rumble").and_then(|it| it.number()) {
                tick.rumble(ONE, 1.0, Duration::from_secs_f64(seconds));
            }
            sender.send(tick.input.clone()).ok();
            Ok(())
        });
        let runner = Runner::start(simulation, RunOptions::new()).unwrap();
        let pads = Gamepads::connect(runner.remote());
        Self {
            runner,
            pads,
            inputs,
        }
    }

    #[track_caller]
    fn wait_for(&self, is_wanted: impl Fn(&Input) -> bool) -> Input {
        let mut found = None;
        wait_until(|| {
            found = self.inputs.try_iter().find(&is_wanted);
            found.is_some()
        });
        found.unwrap()
    }

    fn plug_in(&self, model: Model, number: u8) -> MockPad {
        let pad = MockPad::plug_in(model, number);
        self.wait_for(|input| input.has_pad(ONE));
        pad
    }

    fn unplug(&self, pad: MockPad) {
        drop(pad);
        self.wait_for(|input| !input.has_pad(ONE));
    }

    /// The input once the axes have moved. A tap of the pad's first button marks that moment.
    fn after_moving(&self, pad: &MockPad, axes: &[(u16, u8)]) -> Input {
        for &(axis, value) in axes {
            pad.set_axis(axis, value);
        }
        pad.set_button(0, true);
        pad.set_button(0, false);
        // Which one that is depends on the mapping.
        let first = [PadButton::South, PadButton::East];
        self.wait_for(|input| first.iter().any(|it| input.pad(ONE, *it).released))
    }

    fn rumble(&mut self, pad: &MockPad, seconds: f64) {
        self.runner.remote().command("rumble", seconds).unwrap();
        wait_until(|| {
            for rumble in self.runner.sample(Instant::now()).rumbles() {
                self.pads.rumble(rumble);
            }
            !pad.rumbles().is_empty()
        });
    }
}

fn triggers(input: &Input) -> [f32; 2] {
    [PadAxis::LeftTrigger, PadAxis::RightTrigger].map(|axis| input.pad(ONE, axis).value)
}

#[test]
fn a_pad_that_is_plugged_in_again_rumbles() {
    let name = "boundary::gamepads::a_pad_that_is_plugged_in_again_rumbles";
    with_mock_pads(name, "", || {
        let mut game = Game::start();
        // It returns as the same device or another, after its last rumble or in the middle of it.
        for (number, seconds) in [(0, 0.001), (0, 10.0), (0, 10.0), (1, 0.001), (0, 0.001)] {
            let pad = game.plug_in(XBOX_CLONE, number);
            game.rumble(&pad, seconds);
            assert_eq!(pad.rumbles(), [u16::MAX]);
            game.unplug(pad);
        }
    });
}

#[test]
fn a_directional_pad_on_two_axes_has_all_four_directions() {
    use PadButton::{Down, Left, Right, Up};

    let name = "boundary::gamepads::a_directional_pad_on_two_axes_has_all_four_directions";
    // A player's own mapping, which names the directions in the other order.
    let mapping = "03000000f0ff0000f0ff000001000000,Retro,a:b0,\
        dpup:-a1,dpright:+a0,dpleft:-a0,dpdown:+a1,";
    with_mock_pads(name, mapping, || {
        let game = Game::start();
        for id in [SFC30.id, UNKNOWN] {
            let pad = game.plug_in(Model { id, ..SFC30 }, 0);
            for (x, y, wanted) in [
                (127, 127, vec![]),
                (127, 255, vec![Down]),
                (127, 0, vec![Up]),
                (0, 128, vec![Left]),
                (255, 128, vec![Right]),
                (0, 255, vec![Left, Down]),
                (128, 128, vec![]),
            ] {
                let input = game.after_moving(&pad, &[(X, x), (Y, y)]);
                let mut held = vec![Left, Right, Up, Down];
                held.retain(|button| input.pad(ONE, *button).held);
                assert_eq!(held, wanted, "{id:x?} at {x}, {y}");
            }
            game.unplug(pad);
        }
    });
}

#[test]
fn an_unmapped_pad_with_its_right_stick_on_z_and_rz_holds_no_trigger() {
    let name =
        "boundary::gamepads::an_unmapped_pad_with_its_right_stick_on_z_and_rz_holds_no_trigger";
    with_mock_pads(name, "", || {
        let game = Game::start();
        let four_axes = Model {
            axes: &[X, Y, Z, RZ],
            ..XBOX_CLONE
        };
        let six_axes = Model {
            buttons: TWELVE_IN_A_ROW,
            ..XBOX_CLONE
        };
        for model in [four_axes, six_axes] {
            let pad = game.plug_in(model, 0);
            for (z, rz, wanted) in [
                (127, 127, Vec2::ZERO),
                (255, 127, Vec2::X),
                (127, 0, Vec2::Y),
            ] {
                let mut axes = vec![(Z, z), (RZ, rz), (RX, 0), (RY, 0)];
                axes.retain(|(axis, _)| model.axes.contains(axis));
                let input = game.after_moving(&pad, &axes);
                assert_eq!(triggers(&input), [0.0, 0.0], "{model:?}");
                let stick = input.right_stick(ONE);
                assert!(stick.distance(wanted) < 0.02, "{model:?}: {stick}");
            }
            game.unplug(pad);
        }
    });
}

#[test]
fn an_unmapped_xbox_pad_has_its_triggers_on_z_and_rz() {
    let name = "boundary::gamepads::an_unmapped_xbox_pad_has_its_triggers_on_z_and_rz";
    with_mock_pads(name, "", || {
        let game = Game::start();
        let over_bluetooth = Model {
            buttons: &TWELVE_IN_A_ROW[..10],
            ..XBOX_CLONE
        };
        for model in [XBOX_CLONE, over_bluetooth] {
            let pad = game.plug_in(model, 0);
            let input = game.after_moving(&pad, &[(Z, 0), (RZ, 255), (RX, 255), (RY, 127)]);
            assert_eq!(triggers(&input), [0.0, 1.0], "{model:?}");
            assert_eq!(input.right_stick(ONE), Vec2::X, "{model:?}");
            game.unplug(pad);
        }
    });
}

/// When this fails, `is_dpad_axis` in `src/gamepad/layout.rs` can go.
#[test]
fn gilrs_still_gives_a_whole_axis_to_one_direction() {
    let name = "boundary::gamepads::gilrs_still_gives_a_whole_axis_to_one_direction";
    with_mock_pads(name, "", || {
        let _pad = MockPad::plug_in(SFC30, 0);
        let gilrs = gilrs::Gilrs::new().unwrap();
        let (_, pad) = gilrs.gamepads().next().unwrap();
        assert!(pad.button_code(gilrs::Button::DPadUp).is_some());
        assert!(pad.button_code(gilrs::Button::DPadDown).is_none());
    });
}
