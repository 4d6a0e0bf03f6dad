//! The picture's side of every loop: it receives snapshots and chooses the instant to show.

use std::cell::Cell;
use std::sync::Arc;
use std::time::Duration;

use super::mailbox::Mailbox;
use crate::control::{Request, Settings};
use crate::error::Result;
use crate::input::{Rumble, Saved};
use crate::link::{Receiver, Shared};
use crate::sample::{Cues, MOST_CUES};
use crate::sample::{Interpolation, Packet, Sample, SnapshotBuffer, Stats};
use crate::session::Simulation;
use crate::sim::Game;
use crate::time::{Cadence, FrameTime, Playback};

pub(super) struct Sampler<G: Game> {
    pub mailbox: Shared<Mailbox<G::Cue>>,
    pub shown: FrameTime,
    receiver: Receiver<Packet<G::Status>>,
    buffer: SnapshotBuffer<G::Status>,
    playback: Playback,
    cadence: Cadence,
    cues: Cues<G::Cue>,
    rumbles: Cues<Rumble>,
    saved: Saved,
    load_error: Option<Arc<str>>,
    save_error: Option<Arc<str>>,
    settings: Settings,
    stats: Stats,
    now: Duration,
    /// How often the picture has jumped or stepped backwards, and whether the last frame did.
    rewinds: u64,
    rewound: bool,
}

impl<G: Game> Sampler<G> {
    pub(super) fn new(
        receiver: Receiver<Packet<G::Status>>,
        mailbox: Shared<Mailbox<G::Cue>>,
        first: Box<Packet<G::Status>>,
    ) -> Self {
        let state = mailbox.with(|mailbox| mailbox.state.clone());
        Self {
            saved: state.saved,
            rewinds: first.rewinds,
            rewound: false,
            mailbox,
            load_error: None,
            save_error: None,
            shown: FrameTime::default(),
            receiver,
            playback: Playback::new(first.stamp),
            cadence: Cadence::default(),
            buffer: SnapshotBuffer::new(first),
            cues: Cues::with_capacity(MOST_CUES),
            rumbles: Cues::with_capacity(MOST_CUES),
            settings: state.settings,
            stats: Stats::default(),
            now: Duration::ZERO,
        }
    }

    pub(super) fn request(&self, request: Request) -> Result<()> {
        self.mailbox.with(|mailbox| mailbox.request(request))
    }

    pub(super) fn settings(&self) -> Settings {
        self.mailbox.with(|mailbox| mailbox.state.settings)
    }

    pub(super) fn has_ended(&self) -> bool {
        self.mailbox.with(|mailbox| mailbox.state.has_ended)
    }

    /// Prepares a simulation whose run has ended to be sampled by hand. It gets the cues that no
    /// frame has had, and its elapsed time goes on from the last frame's.
    pub(super) fn hand_over(&self, simulation: &mut Simulation<G>) {
        simulation.elapsed = simulation.elapsed.max(self.now);
        let cues = &mut simulation.session.shown.cues;
        self.mailbox.with(|it| it.cues.release_overdue(cues));
        simulation.is_sampled = false;
    }

    /// Takes what waits in the link into the buffer, and says how many that was.
    pub(super) fn receive(&mut self) -> usize {
        let mut received = 0;
        for packet in self.receiver.drain() {
            received += 1;
            self.playback.observe(packet.stamp);
            if let Some(unneeded) = self.buffer.push(packet) {
                self.receiver.recycle(unneeded);
            }
        }
        received
    }

    /// Moves the picture on to what a frame due at `now` shows.
    pub(super) fn advance(&mut self, now: Duration) {
        // Ask to be woken before reading the link, or a snapshot could arrive between the two and
        // wake nobody.
        self.mailbox.with(|mailbox| mailbox.wants_wake = true);
        let queued = self.receive();
        self.settings = self.settings();
        let Settings {
            run_loop,
            smoothing,
            delay,
            ..
        } = self.settings;
        self.now = self.now.max(now);
        self.shown = self.playback.advance(now, run_loop, smoothing, delay);
        let instant = self.shown.instant;
        while let Some(passed) = self.buffer.pop_before(instant) {
            self.receiver.recycle(passed);
        }
        let (_, later, _) = self.buffer.around(instant);
        self.rewound = later.rewinds != self.rewinds;
        self.rewinds = later.rewinds;
        let received = self.buffer.latest().tick;
        self.cadence.note_frame(self.now);
        let forecast = (self.cadence.forecast(instant)).filter(|_| self.shown.steady);
        self.cues.clear();
        self.rumbles.clear();
        self.mailbox.with(|mailbox| {
            mailbox.cues.release(instant, received, &mut self.cues);
            mailbox
                .rumbles
                .release(instant, received, &mut self.rumbles);
            mailbox.forecast = forecast;
            self.saved.clone_from(&mailbox.state.saved);
            self.save_error.clone_from(&mailbox.state.save_error);
            self.load_error.clone_from(&mailbox.load_error);
        });
        self.stats = Stats {
            queued,
            ..self.current_stats()
        };
    }

    pub(super) fn current_stats(&self) -> Stats {
        let latest = self.buffer.latest();
        self.mailbox.with(|mailbox| Stats {
            ticks: latest.tick,
            tick_time: latest.tick_time,
            overloaded: self.shown.overloaded,
            delay: self.shown.delay,
            lag: self.lag(),
            awake: latest.snapshot.awake().len(),
            queued: 0,
            max_queued: mailbox.max_queued,
            snapshots_dropped: mailbox.snapshots_dropped,
            input_dropped: mailbox.input.dropped() + mailbox.state.input_dropped,
            cues_dropped: mailbox.cues.dropped,
            time_dropped: latest.stamp.dropped,
        })
    }

    fn lag(&self) -> Duration {
        let latest = self.buffer.latest();
        // On one thread, the frame waits for its ticks.
        let waited = latest.stamp.published.saturating_sub(self.now);
        let age = latest.input_age.filter(|_| !latest.stamp.resting);
        let lag = age.map_or(0.0, |age| age + (self.shown.delay + waited).as_secs_f64());
        Duration::from_secs_f64(lag.max(0.0))
    }

    /// [`Self::sample`] without its cues, each of which is given out once.
    pub(super) fn sample_again(&self) -> Sample<'_, G> {
        Sample {
            cues: (&[], &[]),
            rumbles: &[],
            rewound: false,
            ..self.sample()
        }
    }

    /// What the last [`Self::advance`] arrived at.
    pub(super) fn sample(&self) -> Sample<'_, G> {
        let (before, after, alpha) = self.buffer.around(self.shown.instant);
        let beyond = self.shown.beyond;
        // After a drop the two snapshots are farther apart than the stretch that `beyond` is of.
        let stretch = after.stamp.to - after.stamp.from;
        let share = stretch.div_duration_f32(after.stamp.to - before.stamp.to);
        let way = if after.tick < before.tick { -1.0 } else { 1.0 };
        let ahead = way * after.simulated.as_secs_f32() * beyond;
        let is_related = before.continuity == after.continuity;
        let has_sought = !is_related && before.rewinds != after.rewinds;
        let earlier = if is_related { before } else { after };
        Sample {
            interpolation: Interpolation::new(&earlier.snapshot, &after.snapshot, alpha, ahead),
            previous_status: &if has_sought { after } else { before }.status,
            status: &after.status,
            alpha: alpha + beyond * share.min(1.0),
            cues: (&self.cues.items, &self.cues.moments),
            rumbles: &self.rumbles.items,
            saved: &self.saved,
            load_error: self.load_error.as_ref(),
            save_error: self.save_error.as_ref(),
            connection: self.buffer.latest().connection.as_ref(),
            tick: after.tick,
            elapsed: self.now,
            still: self.shown.still,
            rewound: self.rewound,
            rewind_status: self.buffer.latest().rewind_status,
            inspection: after.inspection.as_deref(),
            stats: self.stats,
            settings: self.settings,
            reads: Cell::default(),
        }
    }
}
