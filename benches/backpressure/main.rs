//! What each kind of link does to a producer whose reader cannot keep up, on two real threads.
//!
//! criterion times publishing. It gives no percentile, age or memory, so each case that it runs is
//! then run for another second, for a table in Markdown at the end.

mod links;
mod session;

#[path = "../../tests/support/heap.rs"]
mod heap;
#[allow(unused)]
#[path = "../../src/link/mod.rs"]
mod link;

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode};

use links::Kind;
use session::{Session, TICK};

const BODIES: [usize; 3] = [150, 2_000, 10_000];
/// The time from one of the reader's frames to the next.
const READERS: [(&str, Duration); 4] = [
    ("faster", Duration::from_micros(250)),
    ("as fast", TICK),
    ("10x slower", Duration::from_millis(10)),
    ("stalled", Duration::from_millis(450)),
];
const TABLE_RUN: Duration = Duration::from_secs(1);

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .nresamples(2_000)
        .warm_up_time(Duration::from_millis(30))
        .measurement_time(Duration::from_millis(150))
        .configure_from_args();
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    let wants_table = std::env::args().any(|argument| argument == "--bench");
    let mut rows = Vec::new();
    for bodies in BODIES {
        let mut group = criterion.benchmark_group(format!("{bodies} bodies"));
        group.sampling_mode(SamplingMode::Flat);
        for (reader, frame) in READERS {
            for (link, kind) in Kind::ALL {
                let mut session = None;
                group.bench_function(BenchmarkId::new(reader, link), |bencher| {
                    let session =
                        session.get_or_insert_with(|| Session::start(kind, bodies, frame));
                    bencher.iter_custom(|ticks| (0..ticks).map(|_| session.publish()).sum());
                });
                if session.map(Session::finish).is_some() && wants_table {
                    let figures = figures(kind, bodies, frame);
                    rows.push(format!("| {bodies} | {reader} | {link} | {figures} |"));
                }
            }
        }
    }
    criterion.final_summary();
    if !rows.is_empty() {
        println!(
            "| Bodies | Reader | Link | Publish, median µs | 99th percentile µs | Age, median ms \
             | Ticks a second | Dropped | Peak kB |\n\
             | ---: | --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |\n{}",
            rows.join("\n")
        );
    }
}

fn figures(kind: Kind, bodies: usize, frame: Duration) -> String {
    let mut times = Vec::with_capacity(2 * TABLE_RUN.div_duration_f64(TICK) as usize);
    let mut session = Session::start(kind, bodies, frame);
    let start = Instant::now();
    // The producer makes every buffer, and none is freed before the end.
    let ((), usage) = heap::measure(|| {
        while start.elapsed() < TABLE_RUN {
            times.push(session.publish());
        }
    });
    let rate = times.len() as f64 / start.elapsed().as_secs_f64();
    let (dropped, mut ages) = session.finish();
    format!(
        "{:.1} | {:.1} | {:.1} | {rate:.0} | {:.0}% | {}",
        quantile(&mut times, 0.5) * 1e6,
        quantile(&mut times, 0.99) * 1e6,
        quantile(&mut ages, 0.5) * 1e3,
        100.0 * dropped as f64 / times.len() as f64,
        usage.peak_bytes / 1000,
    )
}

/// In seconds.
fn quantile(times: &mut [Duration], share: f64) -> f64 {
    times.sort_unstable();
    let time = times.get((times.len() as f64 * share) as usize);
    time.map_or(f64::NAN, Duration::as_secs_f64)
}
