//! Prints the figures of docs/online.md. Give `lines`, `rollback`, `late` or `relay` for only those.

#[path = "../../tests/support/crowd.rs"]
mod crowd;
#[path = "../../src/online/protocol.rs"]
#[allow(dead_code, reason = "the load speaks only part of it")]
mod protocol;
mod relay;

use std::time::{Duration, Instant};

use crowd::{Crowd, MS};
use tickframe::{ConnectionState, Harness, Network, Result};

const MINUTE: Duration = Duration::from_secs(60);

/// A name, and what prints its figures.
type Part = (&'static str, fn() -> Result<()>);

fn main() -> Result<()> {
    let words = Vec::from_iter(
        std::env::args()
            .skip(1)
            .filter(|word| !word.starts_with('-')),
    );
    let parts: [Part; 4] = [
        ("lines", lines),
        ("rollback", rollback),
        ("late", late_joiner),
        ("relay", relay::load),
    ];
    let mut chosen = parts
        .into_iter()
        .filter(|(name, _)| words.is_empty() || words.iter().any(|it| it == name));
    chosen.try_for_each(|(_, print)| print())
}

fn lines() -> Result<()> {
    println!(
        "| Round trip, loss | Stalls | Even frames | From a key to the motion | Ticks in a rollback | Sent a second |"
    );
    println!("| --- | --: | --: | --: | --: | --: |");
    for (name, lines) in [
        ("Offline", None),
        ("100 ± 20 ms, none", Some((80 * MS..=120 * MS, 0.0))),
        ("100 ± 20 ms, 1%", Some((80 * MS..=120 * MS, 0.01))),
        ("200 ± 40 ms, 5%", Some((160 * MS..=240 * MS, 0.05))),
        ("400 ± 80 ms, 5%", Some((320 * MS..=480 * MS, 0.05))),
    ] {
        let seen = crowd::play(lines, MINUTE / 2)?;
        let (even, lag, sent) = (
            100.0 * seen.even,
            seen.lag.as_secs_f64() * 1e3,
            seen.bytes_a_second / 1e3,
        );
        println!(
            "| {name} | {} | {even:.1}% | {lag:.0} ms | {:.1} | {sent:.1} kB |",
            seen.stalls, seen.ticks_rerun
        );
    }
    Ok(())
}

/// A room of machines that stir or not, and the real time that the first has taken.
struct Room {
    network: Network,
    machines: Vec<Harness<Crowd>>,
    are_others_stirring: bool,
    spent: Duration,
}

impl Room {
    /// With no round trip, it is one machine offline.
    fn new(count: usize, round_trip: Option<Duration>, are_others_stirring: bool) -> Result<Self> {
        let network = Network::new(1);
        let lines = (0..count).map(|_| round_trip.map(|time| network.line(time..=time, 0.0)));
        let machines = lines
            .map(|line| crowd::machine(line.as_ref()))
            .collect::<Result<_>>()?;
        Ok(Self {
            network,
            machines,
            are_others_stirring,
            spent: Duration::ZERO,
        })
    }

    fn run(&mut self, time: Duration) -> Result<()> {
        self.network.run_with(time, |slice| {
            for (index, machine) in self.machines.iter_mut().enumerate() {
                if index == 0 || self.are_others_stirring {
                    crowd::stir(machine, index as f32);
                }
                let began = Instant::now();
                machine.run(slice, |_| {})?;
                self.spent += began.elapsed() * u32::from(index == 0);
            }
            Ok(())
        })
    }
}

/// The three rooms take turns.
fn rollback() -> Result<()> {
    let round_trip = Some(128 * MS);
    let mut rooms = [
        Room::new(1, None, false)?,
        Room::new(2, round_trip, false)?,
        Room::new(2, round_trip, true)?,
    ];
    for _ in 0..120 {
        rooms.iter_mut().try_for_each(|room| room.run(250 * MS))?;
    }
    let [plain, right, wrong] = [0, 1, 2].map(|index| {
        let room = &rooms[index];
        room.spent.as_secs_f64() / room.machines[0].simulation().ticks() as f64
    });
    let report = rooms[2].machines[0].report();
    let online = report.online.expect("it is in a room");
    let (depth, often) = (
        online.ticks_rerun as f64 / online.rollbacks as f64,
        online.rollbacks as f64 / report.ticks as f64,
    );
    println!(
        "\nA plain tick takes {:.0} µs. A room's takes {:.1} of those, and a rollback of {depth:.1} ticks adds {:.1}.",
        plain * 1e6,
        right / plain,
        (wrong - right) / often / plain
    );
    Ok(())
}

fn late_joiner() -> Result<()> {
    let mut room = Room::new(1, Some(20 * MS), true)?;
    room.run(10 * MINUTE)?;
    let mut late = crowd::machine(Some(&room.network.line(20 * MS..=20 * MS, 0.0)))?;
    late.set_tick_cost(MS / 100..=MS / 100);
    let mut spent = Duration::ZERO;
    while late
        .last_sample()
        .connection()
        .is_none_or(|it| it.state != ConnectionState::Playing)
    {
        room.network.run_with(MS, |slice| {
            let began = Instant::now();
            late.run(slice, |_| {})?;
            spent += began.elapsed();
            room.machines[0].run(slice, |_| {})
        })?;
    }
    let mut plain = crowd::simulation()?;
    let began = Instant::now();
    (0..late.simulation().ticks()).try_for_each(|_| plain.step(&[]))?;
    let ratio = spent.div_duration_f64(began.elapsed());
    println!(
        "\nA late joiner catches up on ten minutes in {spent:.1?}, which is {ratio:.2} times as long as the ticks alone."
    );
    Ok(())
}
