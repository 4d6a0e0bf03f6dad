//! The engine under more than a game would ask of it.
//!
//! Each test has a long twin: `cargo test --release --test timing stress -- --ignored`. They wait for
//! ticks and never for time, so a slow machine only makes them slower.

mod churn;
mod floods;
mod piles;
mod readers;
mod restarts;

use tickframe::prelude::*;
use tickframe::{Link, Smoothing};

use crate::wait::wait_until;

const LINKS: [Link; 2] = [Link::Channel, Link::Triple];

/// Ten times real time, with each sample showing exactly the latest snapshot.
fn hurried(link: Link) -> RunOptions {
    RunOptions::new()
        .link(link)
        .control(Control::TimeScale(10.0))
        .control(Control::Smoothing(Smoothing::None))
}
