//! The snapshots from the shown instant on, in a bounded pool.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::control::Connection;
use crate::history::RewindStatus;
use crate::inspection::Inspection;
use crate::snapshot::Snapshot;
use crate::time::Stamp;

/// Enough for every tick of a 240 Hz game under a delay of 60 ms. Beyond it they are thinned.
const CAPACITY: usize = 16;

/// Counts the breaks in a run: a seek, or a world that was replaced. Two snapshots may be blended
/// only if theirs is the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Continuity(u64);

impl Continuity {
    pub(crate) fn interrupt(&mut self) {
        self.0 += 1;
    }
}

/// What one tick publishes.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Packet<S> {
    /// Only its changes cross to a page, beside the packet.
    #[serde(skip)]
    pub snapshot: Snapshot,
    pub status: S,
    pub stamp: Stamp,
    pub tick: u64,
    pub continuity: Continuity,
    /// How often the run has arrived from a seek, or stepped backwards.
    pub rewinds: u64,
    pub tick_time: Duration,
    /// See [`InputAge::mean`](crate::time::InputAge::mean).
    pub input_age: Option<f64>,
    /// Simulated time in the stretch that the stamp covers.
    pub simulated: Duration,
    pub rewind_status: Option<RewindStatus>,
    pub connection: Option<Connection>,
    pub inspection: Option<Box<Inspection>>,
}

/// Never empty, and in strictly rising order of time.
#[derive(Debug)]
pub(crate) struct SnapshotBuffer<S>(VecDeque<Box<Packet<S>>>);

impl<S> SnapshotBuffer<S> {
    pub(crate) fn new(first: Box<Packet<S>>) -> Self {
        let mut packets = VecDeque::with_capacity(CAPACITY + 1);
        packets.push_back(first);
        Self(packets)
    }

    pub(crate) fn latest(&self) -> &Packet<S> {
        &self.0[self.0.len() - 1]
    }

    /// Returns a packet that is no longer needed.
    pub(crate) fn push(&mut self, packet: Box<Packet<S>>) -> Option<Box<Packet<S>>> {
        // An edit during a pause takes no time, so it replaces what it edited.
        let replaced = self.0.pop_back_if(|last| last.stamp.to >= packet.stamp.to);
        self.0.push_back(packet);
        if self.0.len() <= CAPACITY {
            return replaced;
        }
        let gap_without = |index: &usize| self.0[index + 1].stamp.to - self.0[index - 1].stamp.to;
        let least_missed = (2..CAPACITY).min_by_key(gap_without)?;
        self.0.remove(least_missed)
    }

    /// Takes out a packet that neither `instant` nor any later one needs.
    pub(crate) fn pop_before(&mut self, instant: Duration) -> Option<Box<Packet<S>>> {
        let passed = self.0.len() > 2 && self.0[1].stamp.to < instant;
        self.0.pop_front_if(|_| passed)
    }

    /// The two oldest packets, and how far `instant` is from the first to the second.
    pub(crate) fn around(&self, instant: Duration) -> (&Packet<S>, &Packet<S>, f32) {
        let before = &self.0[0];
        let Some(after) = self.0.get(1) else {
            return (before, before, 1.0);
        };
        let into = instant.saturating_sub(before.stamp.to);
        let alpha = into.div_duration_f64(after.stamp.to - before.stamp.to);
        (before, after, alpha.min(1.0) as f32)
    }
}
