//! What a run amounted to.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use hdrhistogram::Histogram;

use super::ticker::Ticker;
use super::trace::{self, Trace};
use crate::error::Error;
use crate::sample::Stats;
use crate::sim::Game;

/// What a run amounted to.
///
/// The figures about frames are zero for a [`Runner`](crate::Runner), whose host draws them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// Real time from the start to the end.
    pub duration: Duration,
    /// The number of the last tick that ran to its end.
    pub ticks: u64,
    /// The [state](crate::World::state_hash) at the end, unless a tick hung.
    pub hash: Option<u64>,
    /// The first tick at which an [unchecked](crate::Recording::unchecked) replay differed.
    pub diverged_at: Option<u64>,
    /// Frames presented.
    pub frames: u64,
    /// Frames that did not come, or did not advance, evenly.
    pub uneven_frames: UnevenFrames,
    /// How long ticks took.
    pub tick_time: Percentiles,
    /// How long frames took from the snapshots to the finished pixels.
    pub draw_time: Percentiles,
    /// The same, with presenting.
    pub frame_time: Percentiles,
    /// How far the picture was behind the physics.
    pub delay: Percentiles,
    /// The counts of what was queued and dropped, at the end.
    pub stats: Stats,
    pub(super) tick_trace: Trace,
    pub(super) frame_trace: Trace,
}

/// Uneven frames, by their cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnevenFrames {
    /// A snapshot came too late, or on one thread the ticks held the frame up.
    pub tick_late: u64,
    /// Drawing or presenting took too long.
    pub frame_slow: u64,
    /// The system woke the main thread late.
    pub woke_late: u64,
}

/// The spread of a duration, to three significant figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Percentiles {
    /// The median.
    pub p50: Duration,
    /// The 99th percentile.
    pub p99: Duration,
    /// The greatest.
    pub max: Duration,
}

impl UnevenFrames {
    /// All of them.
    pub fn total(&self) -> u64 {
        self.tick_late + self.frame_slow + self.woke_late
    }
}

impl Report {
    /// Writes both threads as a Chrome trace, which Perfetto opens. It has events only if the run
    /// had [`RunOptions::trace`](crate::RunOptions::trace).
    ///
    /// # Errors
    /// What `out` returns.
    pub fn write_trace(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        let threads = [("physics", &self.tick_trace), ("main", &self.frame_trace)];
        trace::write(threads, &mut out)?;
        out.flush()
    }

    pub(super) fn new(duration: Duration, ticks: u64, stats: &Stats) -> Self {
        Self {
            duration,
            ticks,
            stats: *stats,
            ..Self::default()
        }
    }

    pub(super) fn add_ticks<G: Game>(&mut self, ticker: &Ticker<G>) {
        self.hash = Some(ticker.simulation.world().state_hash());
        if let Some(Error::Diverged { tick, .. }) = ticker.simulation.divergence() {
            self.diverged_at = Some(*tick);
        }
        self.tick_time = ticker.tick_times.percentiles();
        self.tick_trace = ticker.trace.clone();
    }
}

/// Durations up to an hour, in fixed memory.
#[derive(Debug)]
pub(super) struct Timings(Histogram<u64>);

impl Timings {
    pub(super) fn new() -> Self {
        const HOUR: u64 = 3_600_000_000_000;
        Self(Histogram::new_with_bounds(1, HOUR, 3).expect("the bounds are valid"))
    }

    pub(super) fn record(&mut self, time: Duration) {
        self.0.saturating_record(time.as_nanos() as u64);
    }

    pub(super) fn percentiles(&self) -> Percentiles {
        let at = |quantile: f64| Duration::from_nanos(self.0.value_at_quantile(quantile));
        Percentiles {
            p50: at(0.5),
            p99: at(0.99),
            max: at(1.0),
        }
    }
}
