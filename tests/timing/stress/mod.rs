//! The engine under more than a game would ask of it.
//!
//! Each test has a long twin: `cargo test --release --test timing stress -- --ignored`. They wait for
//! ticks and never for time, so a slow machine only makes them slower.

mod churn;
mod floods;
mod piles;
mod readers;
mod restarts;

use std::thread;
use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{Link, Smoothing};

const LINKS: [Link; 2] = [Link::Channel, Link::Triple];

/// Ten times real time, with each sample showing exactly the latest snapshot.
fn hurried(link: Link) -> RunOptions {
    RunOptions::new()
        .link(link)
        .control(Control::TimeScale(10.0))
        .control(Control::Smoothing(Smoothing::None))
}

/// The limit only turns a deadlock into a failure.
#[track_caller]
fn wait_until(mut done: impl FnMut() -> bool) {
    let limit = Instant::now() + Duration::from_secs(600);
    while !done() {
        assert!(Instant::now() < limit, "it never happened");
        thread::sleep(Duration::from_micros(100));
    }
}
