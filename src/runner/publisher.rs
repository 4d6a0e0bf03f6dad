//! Fills recycled packets from a session, and stamps each with its place on the timeline.

use std::time::Duration;

use crate::sample::Packet;
use crate::session::Session;
use crate::sim::Game;
use crate::snapshot::Snapshot;
use crate::time::{InputAge, Schedule, Stamp};

/// When a tick ran, in real time.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TickTimes {
    pub due: Duration,
    /// How long after that it was meant to begin.
    pub held: Duration,
    pub began: Duration,
    pub ended: Duration,
}

#[derive(Default)]
pub(super) struct Publisher {
    /// That of the last packet, and the simulated time in the stretch that it covers.
    stamp: Stamp,
    simulated: Duration,
    /// The last tick in which time passed, and where it left the timeline.
    last_tick: TickTimes,
    timeline: Duration,
    /// How long the last tick took.
    pub tick_time: Duration,
    input_age: InputAge,
    /// The ticks that no packet holds yet, and the time that they simulated.
    pub unpublished_ticks: u32,
    unpublished_time: Duration,
    /// How many packets have been filled. It numbers the inspections.
    filled: u64,
}

impl Publisher {
    pub(super) fn new(schedule: &Schedule) -> Self {
        let start = schedule.timeline();
        Self {
            stamp: Stamp {
                from: start,
                to: start,
                ..Stamp::default()
            },
            timeline: start,
            ..Self::default()
        }
    }

    pub(super) fn last_published(&self) -> Duration {
        self.stamp.published
    }

    /// `schedule` has moved past the tick.
    pub(super) fn note_tick(&mut self, times: TickTimes, dt: Duration, schedule: &Schedule) {
        self.unpublished_ticks += 1;
        self.unpublished_time += dt;
        self.tick_time = times.ended - times.began;
        if !dt.is_zero() {
            let span = schedule.timeline().saturating_sub(self.timeline);
            self.input_age.note_tick(times.due, times.began, span);
            (self.last_tick, self.timeline) = (times, schedule.timeline());
        }
    }

    /// Makes the stamp of a packet that is published `now`. `resting` says that no tick is due.
    pub(super) fn stamp(&mut self, schedule: &Schedule, now: Duration, resting: bool) {
        self.unpublished_ticks = 0;
        let simulated = std::mem::take(&mut self.unpublished_time);
        // A snapshot that takes no time keeps the stretch of the one that it replaces.
        if schedule.timeline() > self.stamp.to {
            self.stamp.from = self.stamp.to;
            self.stamp.to = schedule.timeline();
            (self.stamp.due, self.stamp.held) = (self.last_tick.due, self.last_tick.held);
            self.simulated = simulated;
        }
        self.stamp = Stamp {
            published: now,
            rested: schedule.rested(),
            dropped: schedule.dropped(),
            behind: !resting && now >= schedule.due() + self.stamp.held,
            resting,
            ..self.stamp
        };
        if resting {
            self.input_age.note_rest();
        }
    }

    /// A packet of the session as it stands, with the last stamp. It reuses `recycled`.
    pub(super) fn fill<G: Game>(
        &mut self,
        recycled: Option<Box<Packet<G::Status>>>,
        session: &Session<G>,
    ) -> Box<Packet<G::Status>> {
        let mut packet = recycled.unwrap_or_else(|| {
            Box::new(Packet {
                snapshot: Snapshot::default(),
                status: session.shown.status.clone(),
                stamp: self.stamp,
                tick: 0,
                continuity: session.shown.continuity,
                rewinds: 0,
                tick_time: Duration::ZERO,
                input_age: None,
                simulated: Duration::ZERO,
                rewind_status: None,
                connection: None,
                inspection: None,
            })
        });
        self.filled += 1;
        packet.snapshot.update_from(session.picture());
        packet.status.clone_from(&session.shown.status);
        packet.stamp = self.stamp;
        packet.tick = session.state.tick;
        packet.continuity = session.shown.continuity;
        packet.rewinds = session.shown.rewinds;
        packet.tick_time = self.tick_time;
        packet.input_age = self.input_age.mean();
        packet.simulated = self.simulated;
        packet.rewind_status = session.rewind_status();
        packet.connection.clone_from(&session.shown.connection);
        packet.inspection = session.inspect(self.filled).map(Box::new);
        packet
    }
}
