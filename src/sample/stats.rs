//! How a run is doing.

use std::time::Duration;

/// How a run is doing, as of one sample. Counts are since its start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The number of the latest tick received.
    pub ticks: u64,
    /// How long that tick took.
    pub tick_time: Duration,
    /// Whether ticks cannot keep their rate, so that the game runs in slow motion.
    pub overloaded: bool,
    /// How far the picture is behind the physics.
    pub delay: Duration,
    /// The mean time from input to the motion that it causes, as ticks and frames now run. Drawing
    /// and the display add their own. It is zero in a rest.
    pub lag: Duration,
    /// Bodies that are awake.
    pub awake: usize,
    /// Snapshots that were waiting for this sample.
    pub queued: usize,
    /// The most snapshots that have waited at once.
    pub max_queued: usize,
    /// Snapshots that a newer one replaced before they were read.
    pub snapshots_dropped: u64,
    /// Input events refused because 1,024 were waiting, or for not being finite; and commands that
    /// gave way to newer ones while the run was in the past.
    pub input_dropped: u64,
    /// Cues refused because 4,096 were waiting.
    pub cues_dropped: u64,
    /// Real time that was given up, rather than caught up.
    pub time_dropped: Duration,
}
