//! What would make machines differ is an error that names the remedy, and only a final tick can fail.

use tickframe::prelude::*;
use tickframe::{Error, Player, Result};

use super::toy::*;

#[test]
fn what_differs_from_machine_to_machine_fails_an_online_tick_and_no_other() {
    let cases: [(Twist, &str); 11] = [
        (|_, tick| Ok(_ = tick.input.held(Key::A)), "rules.rs"),
        (
            |_, tick| Ok(_ = tick.input.button_pressed(Button::Left)),
            "`Input::action_of`",
        ),
        (
            |_, tick| Ok(_ = tick.input.left_stick(Player::ONE)),
            "`Input::action_of`",
        ),
        (|_, tick| Ok(_ = tick.input.text()), "`Frame::command`"),
        (
            |_, tick| Ok(_ = tick.input.screen_size()),
            "the screen's size",
        ),
        (
            |_, tick| Ok(_ = tick.input.pointer()),
            "`Input::pointer_of`",
        ),
        (|_, tick| Ok(_ = tick.saved("best")), "`Frame::saved`"),
        (|_, tick| tick.save("best", 1), "`Tick::save_for`"),
        (
            |_, tick| tick.control(Control::TimeScale(0.5)),
            "the flow of time",
        ),
        (
            |_, tick| tick.control(Control::Paused(true)),
            "`Frame::control`",
        ),
        (|_, tick| tick.world.set_tick_hz(30.0), "60 Hz"),
    ];
    for (twist, words) in cases {
        toy(world(), twist).step(&[]).unwrap();
        let mut table = Table::new(1);
        table.add(
            toy(world(), twist),
            online(),
            table.network.line(MS..=MS, 0.0),
        );
        let failure = table.failure(500);
        assert!(
            failure.starts_with("tick 1 failed") && failure.contains(words),
            "{failure}"
        );
    }
}

#[test]
fn a_tick_that_fails_only_on_a_wrong_guess_ends_no_run() {
    // The second player always lets go in time, but the first machine guesses that the key stays down.
    let mut table = Table::of(2, |toy, tick| {
        let is_late = toy.tally.presses[0] > 0 && tick.input.action_of(player(2), "fire")?.held;
        if is_late {
            Err(Error::game("too late"))
        } else {
            Ok(())
        }
    });
    table.machines[1].send(InputEvent::KeyDown(Key::Space));
    table.run(500);
    table.machines[1].send(InputEvent::KeyUp(Key::Space));
    table.run(50);
    table.tap(0, Key::Space);
    table.run(1000);
    assert_eq!(table.tally(0), table.tally(1));
    assert_eq!(table.tally(0).presses[..2], [1, 1]);

    table.machines[1].send(InputEvent::KeyDown(Key::Space));
    assert!(table.failure(1000).contains("too late"));
}

#[test]
fn a_frames_pause_stops_nobody_and_other_changes_of_time_are_refused() -> Result<()> {
    let mut table = Table::of(2, plain);
    table.machines[0].control(Control::Paused(true))?;
    let before = table.machines[0].simulation().ticks();
    table.run(1000);
    assert!(table.machines[0].simulation().ticks() - before >= 58);
    let is_paused = |machine: usize| table.machines[machine].last_sample().settings().paused;
    assert_eq!([0, 1].map(is_paused), [true, false]);
    for control in [
        Control::Step,
        Control::TimeScale(2.0),
        Control::TickHz(30.0),
        Control::Seek(0),
    ] {
        let refusal = table.machines[0].control(control).unwrap_err().to_string();
        assert!(refusal.contains("all players of a room share"), "{refusal}");
    }
    Ok(())
}

#[test]
fn what_is_typed_never_leaves_the_machine() {
    let mut table = Table::of(1, plain);
    let (sender, sent) = std::sync::mpsc::channel();
    table.lines[0].tamper_sent(move |message| {
        let message = postcard::from_bytes(message).ok();
        if let Some(super::protocol::ToRelay::Input { events, .. }) = message {
            sender.send(events).unwrap();
        }
    });
    table.tap(0, Key::P);
    table.machines[0].send(InputEvent::Text('p'));
    table.machines[0].send(InputEvent::ScreenSize(vec2(640.0, 480.0)));
    table.run(300);
    assert!(sent.try_recv().is_err());
    table.tap(0, Key::Space);
    table.run(300);
    assert_eq!(sent.try_iter().count(), 1);
}
