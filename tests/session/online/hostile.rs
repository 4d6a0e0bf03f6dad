//! Damaged and dishonest messages harm only the machine that sends or gets them.

use tickframe::prelude::*;
use tickframe::{ConnectionState, Rng};

use super::protocol::{self, Event, ToRelay, Value};
use super::toy::*;
use crate::heap;

fn mutate(message: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.below(message.len() as u32) as usize;
    match rng.below(6) {
        0 => message[at] = rng.below(256) as u8,
        1 => message[at] ^= 1 << rng.below(8),
        2 => message.truncate(at),
        3 => drop(message.splice(at..at, message[at..].to_vec())),
        4 => drop(message.remove(at)),
        // A very large number, or a very long list.
        _ => drop(
            message.splice(
                at..=at,
                [0xff; 9][rng.below(9) as usize..]
                    .iter()
                    .copied()
                    .chain([1]),
            ),
        ),
    }
}

#[test]
fn no_mutation_of_a_message_makes_anything_panic_hang_or_allocate_much_or_troubles_another_machine()
{
    let mut refusals = 0;
    for seed in 0..300 {
        let (mut rng, mut table) = (Rng::new(seed), Table::new(seed));
        table.add(
            toy(world(), plain),
            online(),
            table.network.line(MS..=MS, 0.0),
        );
        table.run(20);
        let line = table.network.line(MS..=10 * MS, 0.0);
        let mut wait = rng.below(14);
        let damage = move |message: &mut Vec<u8>| {
            wait = wait.saturating_sub(1);
            if wait == 0 {
                mutate(message, &mut rng);
                wait = 1 + rng.below(6);
            }
        };
        if seed % 2 == 0 {
            line.tamper_sent(damage);
        } else {
            line.tamper_received(damage);
        }
        table.add(toy(world(), plain), online(), line);
        // A log that claims to be hours long is then run at a finite speed.
        table.machines[1].set_tick_cost(MS..=MS);
        let ((), usage) = heap::measure(|| {
            for round in 0..12 {
                table.tap(round % 2, Key::Space);
                table.machines[1].send(InputEvent::Pointer(Vec2::splat(round as f32)));
                table.machines[1].command("say", "hello").unwrap();
                let ran = table.network.run_with(50 * MS, |slice| {
                    table.machines[0].run(slice, |_| {}).unwrap();
                    table.machines[1].run(slice, |_| {})
                });
                if let Err(error) = ran {
                    assert!(
                        matches!(error, tickframe::Error::Online(_)),
                        "seed {seed}: {error}"
                    );
                    refusals += 1;
                    break;
                }
            }
        });
        assert!(usage.peak_bytes < 8 << 20, "seed {seed}: {usage:?}");
        let honest = table.connection(0);
        assert_eq!(
            (honest.state, honest.stalls),
            (ConnectionState::Playing, 0),
            "seed {seed}"
        );
    }
    assert!(refusals > 100, "{refusals}");
}

#[test]
fn input_for_another_seat_or_out_of_range_gets_its_sender_dropped_and_reaches_no_tick() {
    let fire = Event::Action {
        index: 0,
        flags: 3,
        level: 127,
    };
    let long = Event::Command("say".to_owned(), Value::Text("a".repeat(5000)));
    for (seat, event, words) in [
        (0, fire.clone(), "not its own"),
        (1, Event::Left, "not its own"),
        (8, fire, "out of range"),
        (1, Event::Pointer([f32::NAN, 0.0]), "out of range"),
        (
            1,
            Event::Command("say".to_owned(), Value::Number(f64::INFINITY)),
            "out of range",
        ),
        (1, long, "out of range"),
    ] {
        let mut table = Table::of(2, plain);
        table.lines[1].tamper_sent(move |message| {
            if let Ok(ToRelay::Input { tick, .. }) = postcard::from_bytes(message) {
                *message = protocol::encode(&ToRelay::Input {
                    tick,
                    events: vec![(seat, event.clone())],
                });
            }
        });
        table.tap(1, Key::Space);
        let failure = table.failure(500);
        assert!(
            failure.contains("dropped this machine") && failure.contains(words),
            "{failure}"
        );
        table.machines.pop();
        table.run(300);
        let comings = vec![(player(1), true), (player(2), true), (player(2), false)];
        assert_eq!(
            *table.tally(0),
            Tally {
                comings,
                ..Tally::default()
            }
        );
    }
}

#[test]
fn an_honest_machine_with_many_long_commands_is_slowed_and_not_dropped() {
    let mut table = Table::of(2, plain);
    for _ in 0..40 {
        table.machines[1].command("say", "a".repeat(4096)).unwrap();
    }
    table.run(2000);
    assert!((5..20).contains(&table.tally(0).chat.len()));
    table.run(10_000);
    assert_eq!(table.tally(0).chat.len(), 40);
}

#[test]
fn a_flooder_that_keeps_coming_back_gains_nothing_and_leaves_a_newcomer_a_working_seat() {
    let mut table = Table::of(1, plain);
    let mut floods = 0;
    for _ in 0..20 {
        let line = table.network.line(MS..=MS, 0.0);
        line.tamper_sent(|message| {
            if let Ok(ToRelay::Ping { .. }) = postcard::from_bytes(message) {
                let events = vec![
                    (
                        1,
                        Event::Command("say".to_owned(), Value::Text("a".repeat(4000)))
                    );
                    7
                ];
                *message = protocol::encode(&ToRelay::Input { tick: 0, events });
            }
        });
        table.add(toy(world(), plain), online(), line);
        floods += u32::from(
            table
                .network
                .run(&mut table.machines, 20 * MS, |_, _| {})
                .is_err(),
        );
        table.quit(1);
        table.run(5);
    }
    table.run(300);
    // The second seat's allowance held two such messages, and then the seat was not given out.
    assert!(
        floods >= 17 && table.tally(0).chat.len() <= 21,
        "{floods}: {}",
        table.tally(0).chat.len()
    );
    table.seat(toy(world(), plain), online());
    table.tap(1, Key::Space);
    table.run(300);
    assert_eq!(table.tally(0).presses.iter().sum::<u32>(), 1);
}
