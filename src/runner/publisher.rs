//! Fills recycled buffers from the world and sends them down the link.

use std::time::Duration;

use super::mailbox::Mailbox;
use super::options::Callback;
use crate::link::{Sender, Shared};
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

pub(super) struct Publisher<G: Game> {
    sender: Sender<Packet<G::Status>>,
    on_publish: Option<Callback>,
    last: Stamp,
    last_simulated: Duration,
    /// The last tick in which time passed, and where it left the timeline.
    tick: (TickTimes, Duration),
    tick_time: Duration,
    input_age: InputAge,
    /// The ticks that no snapshot holds yet, and the time that they simulated.
    unpublished: (u32, Duration),
    /// How many packets have been filled. It numbers the inspections.
    filled: u64,
}

impl<G: Game> Publisher<G> {
    /// Also returns the packet of the world as it starts.
    pub(super) fn new(
        sender: Sender<Packet<G::Status>>,
        on_publish: Option<Callback>,
        session: &Session<G>,
        schedule: &Schedule,
    ) -> (Self, Box<Packet<G::Status>>) {
        let start = schedule.timeline();
        let mut publisher = Self {
            sender,
            on_publish,
            last: Stamp {
                from: start,
                to: start,
                ..Stamp::default()
            },
            last_simulated: Duration::ZERO,
            tick: (TickTimes::default(), start),
            tick_time: Duration::ZERO,
            input_age: InputAge::default(),
            unpublished: (0, Duration::ZERO),
            filled: 0,
        };
        let first = publisher.fill(session);
        (publisher, first)
    }

    pub(super) fn unpublished(&self) -> u32 {
        self.unpublished.0
    }

    pub(super) fn last_published(&self) -> Duration {
        self.last.published
    }

    /// `schedule` has moved past the tick.
    pub(super) fn note_tick(&mut self, times: TickTimes, dt: Duration, schedule: &Schedule) {
        self.unpublished = (self.unpublished.0 + 1, self.unpublished.1 + dt);
        self.tick_time = times.ended - times.began;
        if !dt.is_zero() {
            let span = schedule.timeline().saturating_sub(self.tick.1);
            self.input_age.note_tick(times.due, times.began, span);
            self.tick = (times, schedule.timeline());
        }
    }

    pub(super) fn publish(
        &mut self,
        session: &Session<G>,
        schedule: &Schedule,
        mailbox: &Shared<Mailbox<G::Cue>>,
        now: Duration,
        resting: bool,
    ) {
        let (_, simulated) = std::mem::take(&mut self.unpublished);
        // A snapshot that takes no time keeps the stretch of the one that it replaces.
        if schedule.timeline() > self.last.to {
            self.last.from = self.last.to;
            self.last.to = schedule.timeline();
            (self.last.due, self.last.held) = (self.tick.0.due, self.tick.0.held);
            self.last_simulated = simulated;
        }
        self.last = Stamp {
            published: now,
            rested: schedule.rested(),
            dropped: schedule.dropped(),
            behind: !resting && now >= schedule.due() + self.last.held,
            resting,
            ..self.last
        };
        if resting {
            self.input_age.note_rest();
        }
        let packet = self.fill(session);
        let queued = self.sender.send(packet);
        let wants_wake = mailbox.with(|mailbox| {
            mailbox.snapshots_dropped = self.sender.dropped();
            mailbox.max_queued = mailbox.max_queued.max(queued);
            std::mem::take(&mut mailbox.wants_wake)
        });
        if wants_wake {
            self.wake_host();
        }
    }

    pub(super) fn wake_host(&self) {
        if let Some(wake) = &self.on_publish {
            wake();
        }
    }

    fn fill(&mut self, session: &Session<G>) -> Box<Packet<G::Status>> {
        let mut packet = self.sender.recycled().unwrap_or_else(|| {
            Box::new(Packet {
                snapshot: Snapshot::default(),
                status: session.shown.status.clone(),
                stamp: self.last,
                tick: 0,
                continuity: session.shown.continuity,
                rewinds: 0,
                tick_time: Duration::ZERO,
                input_age: None,
                simulated: Duration::ZERO,
                rewind_status: None,
                inspection: None,
            })
        });
        packet.snapshot.update_from(session.state.world.snapshot());
        packet.status.clone_from(&session.shown.status);
        packet.stamp = self.last;
        packet.tick = session.state.tick;
        packet.continuity = session.shown.continuity;
        packet.rewinds = session.shown.rewinds;
        packet.tick_time = self.tick_time;
        packet.input_age = self.input_age.mean();
        packet.simulated = self.last_simulated;
        self.filled += 1;
        packet.rewind_status = session.rewind_status();
        packet.inspection = session.inspect(self.filled).map(Box::new);
        packet
    }
}
