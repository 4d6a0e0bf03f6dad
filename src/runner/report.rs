//! What a run amounted to.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Percentiles;
use super::trace::{self, Trace};
use crate::control::Connection;
use crate::sample::Stats;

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
    /// From input to the motion that it causes: [`Stats::lag`], with drawing and presenting.
    pub lag: Percentiles,
    /// The counts of what was queued and dropped, at the end.
    pub stats: Stats,
    /// How the run stood with its room, if it ended in one.
    pub online: Option<Connection>,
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
}

/// The part of a [`Report`] that the ticker knows. A worker sends it to its page.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct TicksReport {
    pub hash: u64,
    pub diverged_at: Option<u64>,
    pub online: Option<Connection>,
    pub tick_time: Percentiles,
    pub tick_trace: Trace,
}

impl TicksReport {
    pub(super) fn add_to(self, report: &mut Report) {
        report.hash = Some(self.hash);
        report.diverged_at = self.diverged_at;
        report.online = self.online;
        report.tick_time = self.tick_time;
        report.tick_trace = self.tick_trace;
    }
}
