//! The choices that a user has about timing.

use serde::{Deserialize, Serialize};

/// How ticks and frames take turns. The same game runs under each.
///
/// In an online room, [`Self::Variable`] and [`Self::Simple`] give way to [`Self::Fixed`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Loop {
    /// Ticks run on their own thread at a fixed rate, so neither side can slow the other.
    #[default]
    Threaded,
    /// Each frame first runs the ticks that are due. Input shows sooner, but a slow tick delays
    /// the frame. It is also the fallback when no thread can be started.
    Fixed,
    /// One tick a frame. Its `dt` is the measured time, at most 50 ms, times the time scale. Runs
    /// differ from each other.
    Variable,
    /// One tick of the fixed `dt` and one frame, as fast as the machine can go.
    Simple,
}

/// How a frame is made from the snapshots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Smoothing {
    /// Between the two snapshots around a slightly past instant. Even and true, but a tick behind.
    #[default]
    Interpolate,
    /// Carry the latest snapshot on at its velocities. No delay, but a bounce overshoots.
    Extrapolate,
    /// Show the latest snapshot. It judders unless ticks and frames keep exactly in step.
    None,
}

/// How far behind the present an interpolated frame is, in the threaded loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Delay {
    /// One tick, plus as much as ticks have recently been late. Late ticks do not show.
    #[default]
    Adaptive,
    /// One tick: always between the two latest snapshots. A late tick shows as a stutter.
    Tick,
}

impl Loop {
    /// Whether ticks keep a schedule of their own, rather than following the frames.
    pub(crate) fn has_schedule(self) -> bool {
        matches!(self, Self::Threaded | Self::Fixed)
    }
}
