//! The physics side of every loop. A driver asks it what is next, runs that, and tells it the time.
//! `plan` has the answer to that question.

use std::time::Duration;

use super::mailbox::{Mailbox, THE_END};
use super::publisher::{Publisher, TickTimes};
use super::sampler::Sampler;
use super::sound::SoundOut;
use super::timings::Timings;
use super::trace::{Trace, Track};
use super::{Report, RunOptions};
use crate::control::{Request, Settings};
use crate::error::{Error, Result, warn};
use crate::input::InputEvent;
use crate::link::{self, Shared};
use crate::session::Simulation;
use crate::sim::Game;
use crate::time::{Hold, Loop, Schedule};

/// On one thread, a frame waits this long for a seek.
const RESIMULATION_A_FRAME: Duration = Duration::from_millis(8);
/// How often a long seek shows how far it has got.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Next {
    /// Call [`Ticker::run`], then [`Ticker::complete`].
    Tick(Job),
    /// Ask again at this time.
    Wait(Duration),
    /// Ask again when there is input or a control, or at the deadline.
    Rest(Option<Duration>),
    /// The loop has changed, and the other kind of driver takes over.
    HandOver,
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Work {
    Tick,
    /// A tick is undone, in the time that one takes.
    StepBack,
    /// A recorded tick runs again, for a seek. It has no place on the timeline.
    Resimulate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Job {
    pub work: Work,
    pub dt: Duration,
    pub due: Duration,
    pub held: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// Ticks are due. In every other mode, the sampler has been told that none is.
    Running,
    /// Nothing moves, so no tick runs until there is input, or until the game's deadline.
    Idle {
        until: Option<Duration>,
    },
    /// Time is stopped. Input runs a tick that takes none, as does the game's deadline, but not
    /// before `next_edit`.
    Paused {
        next_edit: Duration,
        until: Option<Duration>,
    },
    /// The run waits to reach another tick, or has been rewound to its first.
    Seeking,
    /// A tick failed, and its half-done state is never published.
    Failed,
    Ended,
}

pub(super) struct Ticker<G: Game> {
    pub simulation: Simulation<G>,
    pub failure: Option<Error>,
    pub sound: SoundOut,
    tick_times: Timings,
    trace: Trace,
    pub options: RunOptions,
    pub mailbox: Shared<Mailbox<G::Cue>>,
    publisher: Publisher<G>,
    pub schedule: Schedule,
    pub hold: Hold,
    pub settings: Settings,
    pub events: Vec<InputEvent>,
    pub mode: Mode,
    /// The last tick's `wake_after`, unless that only kept the run from idling. It holds if a pause
    /// comes from outside.
    pub deadline: Option<Duration>,
    /// How often the run had jumped or stepped backwards, when that was last passed on.
    jumps: u64,
}

/// Both sides of a run whose time zero is now.
pub(super) fn start<G: Game>(
    mut simulation: Simulation<G>,
    options: RunOptions,
) -> Result<(Box<Ticker<G>>, Sampler<G>)> {
    options.validate()?;
    simulation.session.shown.cues.clear();
    simulation.session.shown.rumbles.clear();
    let mut mailbox = Mailbox::new(&simulation.session);
    for control in &options.controls {
        mailbox.request(Request::Control(*control))?;
    }
    mailbox.deliver(&mut simulation.session);
    let settings = mailbox.settings;
    let world = &mut simulation.session.state.world;
    world.set_debug(settings.debug_view);
    world.refresh_snapshot();
    let mut schedule = Schedule::new(world.rate().scaled(settings.time_scale));
    if !settings.run_loop.has_schedule() {
        schedule.start_at_zero();
    }
    let mailbox = Shared::new(mailbox);
    let (sender, receiver) = link::connect(options.link);
    let on_publish = options.on_publish.clone();
    let (publisher, first) = Publisher::new(sender, on_publish, &simulation.session, &schedule);
    let sampler = Sampler::new(receiver, mailbox.clone(), first, settings);
    let ticker = Ticker {
        jumps: simulation.session.shown.rewinds,
        simulation,
        failure: None,
        sound: SoundOut::default(),
        tick_times: Timings::new(),
        trace: Trace::new(options.trace),
        options,
        mailbox,
        publisher,
        schedule,
        hold: Hold::new(),
        settings,
        events: Vec::new(),
        mode: Mode::Running,
        deadline: None,
    };
    Ok((Box::new(ticker), sampler))
}

impl<G: Game> Ticker<G> {
    /// What the physics thread does next.
    pub(super) fn next_on_thread(&mut self, now: Duration) -> Next {
        self.plan(now, true)
    }

    /// In a loop with one thread, runs the ticks that come before a frame. `clock` gives the time
    /// after each. Returns when to run this again, even if the picture is still.
    pub(super) fn run_before_frame(
        &mut self,
        frame_due: Duration,
        began: Duration,
        sampler: &mut Sampler<G>,
        mut clock: impl FnMut() -> Duration,
    ) -> Option<Duration> {
        let mut now = began;
        let mut ticks = 0;
        while ticks < self.options.catch_up_ticks {
            let job = match self.plan(frame_due, false) {
                Next::Tick(job) => job,
                Next::Wait(until) => return Some(until),
                Next::Rest(deadline) => return deadline,
                Next::HandOver | Next::Stop => return None,
            };
            let tick_began = now;
            self.run(job);
            now = clock();
            self.complete(job, tick_began, now);
            sampler.receive();
            if self.mode == Mode::Failed {
                self.stop(now);
                return None;
            }
            if job.work == Work::Resimulate {
                if now - began >= RESIMULATION_A_FRAME {
                    return Some(now);
                }
                continue;
            }
            ticks += 1;
            if !self.settings.run_loop.has_schedule() || self.mode != Mode::Running {
                // Whatever the tick asked for is seen by the next frame.
                return Some(now);
            }
            if now - began >= self.options.catch_up_time {
                break;
            }
        }
        self.schedule.drop_due_ticks(frame_due);
        self.publish(now);
        Some(self.schedule.due())
    }

    /// Runs the game and the physics. This is the part that takes time.
    pub(super) fn run(&mut self, job: Job) {
        self.failure = match job.work {
            Work::Tick => self.tick(job.dt).err(),
            Work::Resimulate => self.simulation.session.resimulate().err(),
            Work::StepBack => {
                self.simulation.session.step_back();
                None
            }
        };
        if self.failure.is_some() {
            self.mode = Mode::Failed;
        }
    }

    fn tick(&mut self, dt: Duration) -> Result<()> {
        self.events.clear();
        self.mailbox.with(|mailbox| {
            mailbox.input.take(&mut self.events, false);
            // In the past they wait, where their number is bounded.
            if self.simulation.session.is_live() {
                for message in mailbox.messages.drain() {
                    self.simulation.session.send(message).unwrap_or_else(warn);
                }
            }
        });
        // Every window begins by sending its size.
        let is_users = |event: &InputEvent| !matches!(event, InputEvent::ScreenSize(_));
        if self.events.iter().any(is_users) || self.simulation.session.has_messages() {
            self.hold.note_input();
        }
        self.simulation.session.tick(dt, &self.events)
    }

    /// Passes on what the tick that ran from `began` to `now` produced.
    pub(super) fn complete(&mut self, job: Job, began: Duration, now: Duration) {
        if self.mode == Mode::Failed {
            return;
        }
        if job.work == Work::Resimulate {
            return self.complete_resimulation(now);
        }
        let tick = self.simulation.ticks();
        self.tick_times.record(now - began);
        if !job.held.is_zero() {
            // Spans on one thread must not overlap, and the tick before may have been held too.
            let from = job.due.max(self.trace.last_end()).min(began);
            self.trace.span(Track::Hold, from..began, tick);
        }
        self.trace.span(Track::Tick, began..now, tick);
        let times = TickTimes {
            due: job.due,
            held: job.held,
            began,
            ended: now,
        };
        let mut longest_hold = Duration::ZERO;
        if self.settings.run_loop == Loop::Threaded {
            self.hold.note_tick(now.saturating_sub(job.due + job.held));
            longest_hold = self.hold.longest(&self.schedule);
        }
        // A replay's own `dt` may be zero, and such ticks should not hold it up.
        let dt = match job.work {
            Work::StepBack => job.dt,
            _ => self.simulation.session.state.dt,
        };
        if !dt.is_zero() && self.settings.run_loop.has_schedule() {
            self.schedule.advance();
        }
        self.publisher.note_tick(times, dt, &self.schedule);
        self.post_requests();
        let at = (!dt.is_zero()).then(|| self.schedule.due());
        (self.sound).after_tick(
            &self.simulation.session,
            &self.settings,
            times,
            longest_hold,
            at,
        );
        self.mode = self.mode_after_tick(now);
        if self.mode != Mode::Running
            || !self.simulation.session.output.controls.is_empty()
            || self.publisher.unpublished() >= self.options.publish_every
        {
            self.publish(now);
        }
    }

    fn complete_resimulation(&mut self, now: Duration) {
        let has_arrived = self.simulation.session.shown.rewinds != self.jumps;
        if has_arrived {
            self.post_requests();
            self.sound.after_seek(&self.simulation.session, now);
        }
        let is_news = has_arrived
            || self.simulation.session.resimulation().is_none()
            || now >= self.publisher.last_published() + PROGRESS_INTERVAL;
        if is_news && self.mode != Mode::Running {
            self.publish(now);
        }
    }

    pub(super) fn add_to(&self, report: &mut Report) {
        report.hash = Some(self.simulation.world().state_hash());
        if let Some(Error::Diverged { tick, .. }) = self.simulation.divergence() {
            report.diverged_at = Some(*tick);
        }
        report.tick_time = self.tick_times.percentiles();
        report.tick_trace = self.trace.clone();
    }

    /// Ends the run, and hands back the simulation with the cues that no frame has seen.
    pub(super) fn finish(mut self) -> Result<Simulation<G>> {
        self.mailbox.with(|mailbox| {
            mailbox.ended = true;
            mailbox.deliver(&mut self.simulation.session);
            mailbox
                .cues
                .release(THE_END, &mut self.simulation.session.shown.cues);
            for message in mailbox.messages.drain() {
                self.simulation.session.send(message).unwrap_or_else(warn);
            }
        });
        self.simulation.is_sampled = false;
        self.simulation.session.stop_travelling();
        self.failure.map_or_else(|| self.simulation.finish(), Err)?;
        Ok(self.simulation)
    }

    /// Lets a [`Remote`](super::Remote) wake the calling thread, or no thread.
    pub(super) fn set_thread(&self, thread: Option<std::thread::Thread>) {
        self.mailbox.with(|mailbox| mailbox.thread = thread);
    }

    fn mode_after_tick(&mut self, now: Duration) -> Mode {
        let wake_after = self.simulation.session.output.wake_after;
        let period = self.simulation.world().rate().period();
        let until = wake_after.and_then(|wait| now.checked_add(wait));
        self.deadline = until.filter(|_| wake_after > Some(period));
        match self.mode {
            // Even if the tick ended the pause: the next plan restarts the schedule.
            Mode::Paused { next_edit, .. } => Mode::Paused { next_edit, until },
            _ if self.simulation.session.play.is_rewinding() => Mode::Running,
            _ if self.simulation.session.play.is_stopped() => Mode::Paused {
                next_edit: now,
                until,
            },
            _ if self.options.idle
                && wake_after.is_none_or(|wait| wait > period)
                && self.simulation.session.is_at_rest() =>
            {
                Mode::Idle { until }
            }
            _ => Mode::Running,
        }
    }

    /// Hands over the last tick's cues, and those of its controls that the simulation left.
    fn post_requests(&mut self) {
        let (simulation, at) = (&mut self.simulation, self.schedule.timeline());
        let has_jumped =
            std::mem::replace(&mut self.jumps, simulation.session.shown.rewinds) != self.jumps;
        self.mailbox.with(|mailbox| {
            if has_jumped {
                mailbox.cues.make_all_due();
                mailbox.rumbles.make_all_due();
            }
            for &control in &simulation.session.output.controls {
                if !control.is_for_simulation() {
                    mailbox.apply(control);
                }
            }
            mailbox.deliver(&mut simulation.session);
            mailbox.ticks = simulation.ticks();
            mailbox.cues.post(&mut simulation.session.shown.cues, at);
            mailbox
                .rumbles
                .post(&mut simulation.session.shown.rumbles, at);
            mailbox.follow_saved(simulation.session.saved());
            self.settings.paused = mailbox.settings.paused;
        });
    }

    /// Enters a mode in which no tick is due, and tells the sampler unless it knows.
    pub(super) fn rest(&mut self, mode: Mode, now: Duration) {
        if std::mem::replace(&mut self.mode, mode) == Mode::Running {
            self.publish(now);
        }
    }

    pub(super) fn publish(&mut self, now: Duration) {
        // The game may have put in another world, which does not know of the debug view.
        self.simulation
            .session
            .state
            .world
            .set_debug(self.settings.debug_view);
        self.publisher.publish(
            &self.simulation.session,
            &self.schedule,
            &self.mailbox,
            now,
            self.mode != Mode::Running,
        );
    }

    pub(super) fn stop(&mut self, now: Duration) -> Next {
        if self.mode != Mode::Ended {
            self.rest(Mode::Ended, now);
            self.mailbox.with(|mailbox| mailbox.ended = true);
            self.publisher.wake_host();
        }
        Next::Stop
    }
}
