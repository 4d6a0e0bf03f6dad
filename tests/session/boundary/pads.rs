use std::sync::mpsc;

use tickframe::prelude::*;
use tickframe::{Binding, Bindings, Harness, Input, PadAxis, PadButton, Player, Result, Rng};

use super::support::*;

const ONE: Player = Player::ONE;
const TWO: Player = Player::TWO;

/// A game that hands out the input of each tick.
fn watcher(bindings: Bindings) -> (Simulation<tickframe::FnGame>, mpsc::Receiver<Input>) {
    let (sender, seen) = mpsc::channel();
    let mut simulation = Simulation::from_fn(World::new(), move |tick| {
        if let Some(name) = tick.input.command("rebind").and_then(|value| value.text()) {
            tick.rebind(ONE, "jump", name.parse()?)?;
        }
        sender
            .send(tick.input.clone())
            .map_err(tickframe::Error::game)
    });
    simulation.set_bindings(bindings);
    (simulation, seen)
}

fn after(bindings: &Bindings, events: &[InputEvent]) -> Input {
    let (mut simulation, seen) = watcher(bindings.clone());
    simulation.step(events).unwrap();
    seen.recv().unwrap()
}

#[test]
fn a_stick_rises_from_its_dead_zone_without_turning() {
    for degrees in (0..360_u16).step_by(15) {
        let direction = Vec2::from_angle(f32::from(degrees).to_radians());
        for (reach, wanted) in [(0.14, 0.0), (0.575, 0.5), (1.0, 1.0)] {
            let [x, y] = (direction * reach).to_array();
            let events = [(PadAxis::LeftX, x), (PadAxis::LeftY, y)];
            let input = after(
                &Bindings::new(),
                &events.map(|(axis, at)| InputEvent::PadAxis(TWO, axis, at)),
            );
            assert!(input.left_stick(TWO).distance(direction * wanted) < 0.01);
            assert_eq!(input.left_stick(ONE), Vec2::ZERO);
        }
    }
}

#[test]
fn a_stick_that_trembles_at_rest_wakes_nothing() -> Result<()> {
    let (simulation, seen) = watcher(Bindings::new());
    let mut harness = Harness::new(simulation, RunOptions::new().idle(true))?;
    harness.send(InputEvent::PadConnected(ONE));
    harness.run(ms(200), |_| {})?;
    assert!(seen.try_iter().last().unwrap().has_pad(ONE));
    let mut rng = Rng::new(1);
    for axis in PadAxis::ALL.iter().cycle().take(200) {
        harness.send(InputEvent::PadAxis(ONE, *axis, rng.range(-0.1..0.1)));
        harness.run(ms(10), |_| {})?;
    }
    assert_eq!(seen.try_iter().count(), 0);
    Ok(())
}

#[test]
fn unplugging_releases_what_that_pad_held() -> Result<()> {
    let (mut simulation, seen) = watcher(Bindings::new());
    for player in [ONE, TWO] {
        let pulled = InputEvent::PadAxis(player, PadAxis::RightTrigger, 1.0);
        simulation.step(&[InputEvent::PadDown(player, PadButton::South), pulled])?;
    }
    simulation.step(&[InputEvent::PadDisconnected(ONE)])?;
    let input = seen.try_iter().last().unwrap();
    for binding in [
        Binding::from(PadButton::South),
        PadAxis::RightTrigger.into(),
    ] {
        let (gone, kept) = (input.pad(ONE, binding), input.pad(TWO, binding));
        assert_eq!((gone.released, gone.held, gone.value), (true, false, 0.0));
        assert_eq!((kept.released, kept.held, kept.value), (false, true, 1.0));
    }
    assert!(!input.has_pad(ONE) && input.has_pad(TWO));
    Ok(())
}

#[test]
fn every_pull_of_a_trigger_is_seen_once_even_between_slow_ticks_or_in_a_flood() -> Result<()> {
    for (pulls, wanted) in [(5, 5..6), (5000, 200..1024)] {
        let (simulation, seen) = watcher(Bindings::new().bind("fire", PadAxis::RightTrigger));
        let mut harness = Harness::new(simulation, RunOptions::new())?;
        for at in [0.2, 0.6, 0.45, 0.9, 0.3, 0.0]
            .into_iter()
            .cycle()
            .take(6 * pulls)
        {
            harness.send(InputEvent::PadAxis(ONE, PadAxis::RightTrigger, at));
        }
        harness.run(ms(20_000), |_| {})?;
        let fire = Vec::from_iter(seen.try_iter().map(|input| input.action("fire").unwrap()));
        let pressed = fire.iter().filter(|it| it.pressed).count();
        assert!(wanted.contains(&pressed), "{pressed}");
        assert_eq!(fire.last(), Some(&Default::default()));
    }
    Ok(())
}

#[test]
fn each_player_has_own_keys_and_an_own_pad_but_a_lone_player_has_every_pad() -> Result<()> {
    let alone = Bindings::new()
        .pair("steer", Key::A, Key::D)
        .axis("steer", PadAxis::LeftX);
    let both = alone
        .clone()
        .player(TWO)
        .pair("steer", Key::Left, Key::Right)
        .axis("steer", PadAxis::LeftX);
    let steering = |input: Input| [ONE, TWO].map(|it| input.action_of(it, "steer").unwrap().value);
    let second_pad = [InputEvent::PadAxis(TWO, PadAxis::LeftX, -1.0)];
    assert_eq!(steering(after(&both, &second_pad)), [0.0, -1.0]);
    let keys = [Key::D, Key::Left, Key::Right].map(InputEvent::KeyDown);
    assert_eq!(steering(after(&both, &keys)), [1.0, 0.0]);
    assert_eq!(after(&alone, &second_pad).action("steer")?.value, -1.0);
    let typo = after(&alone, &[]).action("stear").unwrap_err().to_string();
    assert!(
        typo.contains("\"stear\"") && typo.contains("\"steer\""),
        "{typo}"
    );
    Ok(())
}

#[test]
fn rebinding_to_a_key_in_use_swaps_the_two_and_keeps_the_pad() -> Result<()> {
    let bindings = Bindings::new()
        .bind("jump", Key::Space)
        .bind("jump", PadButton::South);
    let (mut simulation, seen) = watcher(bindings.bind("fire", Key::F));
    simulation.command("rebind", "f")?;
    simulation.step(&[])?;
    simulation.step(&[InputEvent::KeyDown(Key::F)])?;
    let input = seen.try_iter().last().unwrap();
    assert!(input.action("jump")?.pressed && !input.action("fire")?.pressed);
    assert_eq!(input.bindings().of(ONE, "fire"), [Key::Space.into()]);
    assert_eq!(simulation.saved("bind.1.jump").text(), Some("F, Pad South"));
    Ok(())
}

#[test]
fn every_key_and_binding_parses_from_what_it_prints() -> Result<()> {
    for key in Key::ALL {
        assert_eq!(key.to_string().to_uppercase().parse::<Key>()?, *key);
        assert_eq!(key.to_string().parse::<Binding>()?, (*key).into());
    }
    let others = [
        Button::Left.into(),
        PadButton::Left.into(),
        Binding::Negative(PadAxis::RightY),
        PadAxis::RightY.into(),
        PadAxis::LeftTrigger.into(),
    ];
    for binding in others {
        assert_eq!(
            binding.to_string().to_lowercase().parse::<Binding>()?,
            binding
        );
    }
    assert!(
        "Spcae"
            .parse::<Key>()
            .unwrap_err()
            .to_string()
            .contains("\"Spcae\"")
    );
    Ok(())
}

#[test]
fn presses_and_releases_pair_up_whenever_an_action_is_rebound() -> Result<()> {
    let keys = [Key::Space, Key::F, Key::J];
    let bindings = Bindings::new()
        .bind("jump", Key::Space)
        .bind("fire", Key::F);
    let (mut simulation, seen) = watcher(bindings);
    let (mut rng, mut is_down) = (Rng::new(5), [false; 3]);
    let (mut is_held, mut presses) = ([false; 2], 0);
    for _ in 0..2000 {
        if rng.below(4) == 0 {
            simulation.command("rebind", keys[rng.below(3) as usize].to_string())?;
        }
        let index = rng.below(3) as usize;
        is_down[index] ^= true;
        let event = if is_down[index] {
            InputEvent::KeyDown
        } else {
            InputEvent::KeyUp
        };
        simulation.step(&[event(keys[index])])?;
        let input = seen.recv().unwrap();
        for (name, was_held) in ["jump", "fire"].into_iter().zip(&mut is_held) {
            let action = input.action(name)?;
            let balance = i32::from(action.pressed) - i32::from(action.released);
            assert_eq!(
                i32::from(*was_held) + balance,
                i32::from(action.held),
                "{action:?}"
            );
            assert_eq!(action.value, f32::from(action.held));
            let is_bound = input.bindings().of(ONE, name).contains(&keys[index].into());
            assert_eq!(action.pressed, is_down[index] && is_bound);
            *was_held = action.held;
            presses += u32::from(action.pressed);
        }
    }
    assert!(presses > 500);
    Ok(())
}
