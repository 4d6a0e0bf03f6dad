//! The session's side of every loop. A driver asks it what is next, runs that, and tells it the time.
//!
//! `plan` answers that question, and `exchange` has what the ticker hears from frames and tells them.

use std::time::Duration;

use super::RunOptions;
use super::mailbox::Mailbox;
use super::message::ToSession;
use super::port::Port;
use super::publisher::{Publisher, TickTimes};
use super::report::TicksReport;
use super::sampler::Sampler;
use super::sound::SoundOut;
use super::timings::Timings;
use super::trace::{Trace, Track};
use crate::control::{Control, Request, Settings};
use crate::error::{Error, Result};
use crate::input::{InputEvent, InputQueue};
use crate::link::{self, Receiver, Shared};
use crate::sample::Packet;
use crate::session::Simulation;
use crate::sim::Game;
use crate::time::{Hold, Loop, Schedule};

/// On one thread, a frame gives a seek this much time.
const RESIMULATION_A_FRAME: Duration = Duration::from_millis(8);
/// How often a long seek shows how far it has got.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(30);

pub(super) type Snapshots<G> = Receiver<Packet<<G as Game>::Status>>;

/// What a driver is to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Next {
    /// Call [`Ticker::run`], then [`Ticker::complete`].
    Run(Job),
    /// Ask again at this time.
    Wait(Duration),
    /// Ask again when there is a request, or at the deadline.
    Rest(Option<Duration>),
    /// The loop has changed, and the other kind of driver takes over.
    HandOver,
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Work {
    Tick,
    /// Time runs backwards by one tick, which takes as long on the timeline as that tick did.
    StepBack,
    /// A recorded tick runs again, for a seek. It has no place on the timeline.
    Resimulate,
    /// A final tick of a room that was missed. It has no place on the timeline either.
    CatchUp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Job {
    pub work: Work,
    pub dt: Duration,
    pub due: Duration,
    /// How long after `due` it waited for more input.
    pub held: Duration,
}

/// Whether the schedule runs. In every state but the first, frames have been told that no tick is due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Activity {
    Ticking,
    /// Nothing moves, so no tick runs until there is input, or until the game's deadline.
    Idle,
    /// The session lets no time pass: it is paused, seeks, or has been rewound to its first tick.
    Waiting,
    /// A tick failed, and its half-done state is never published.
    Failed,
    Ended,
}

pub(super) struct Ticker<G: Game> {
    pub simulation: Simulation<G>,
    pub failure: Option<Error>,
    pub activity: Activity,
    pub is_told_to_stop: bool,
    pub options: RunOptions,
    pub settings: Settings,
    /// The time scale, apart from what was chosen in the viewer. It holds again when that closes.
    pub game_time_scale: f64,
    /// The same for the debug view.
    pub game_debug_view: bool,

    pub port: Port<G>,
    pub incoming: ToSession,
    /// Events wait here, and each tick takes its share into `events`.
    pub input: InputQueue,
    pub events: Vec<InputEvent>,
    /// See [`Request::Modal`].
    pub is_behind_menu: bool,
    /// See [`Request::Hidden`].
    pub is_hidden: bool,
    pub publisher: Publisher,
    pub sound: SoundOut,
    /// The last tick that ran to its end.
    pub completed_tick: u64,
    /// The session's count of rewinds, as frames were last told it.
    pub sent_rewinds: u64,

    pub schedule: Schedule,
    pub hold: Hold,
    /// When the game asked to be woken from a pause or from idling.
    pub deadline: Option<Duration>,
    /// While the run is paused, input runs no tick before this time.
    pub next_paused_tick: Duration,
    tick_times: Timings,
    trace: Trace,
}

/// Both sides of a run whose time zero is now.
pub(super) fn start<G: Game>(
    simulation: Simulation<G>,
    options: RunOptions,
) -> Result<(Box<Ticker<G>>, Sampler<G>)> {
    let (mut ticker, receiver) = start_ticker(simulation, options)?;
    let first = ticker.publisher.fill(None, &ticker.simulation.session);
    let sampler = Sampler::new(receiver, ticker.port.mailbox.clone(), first);
    Ok((ticker, sampler))
}

/// The session's side alone, and where its snapshots arrive.
pub(super) fn start_ticker<G: Game>(
    simulation: Simulation<G>,
    options: RunOptions,
) -> Result<(Box<Ticker<G>>, Snapshots<G>)> {
    options.validate()?;
    let has_history = simulation.rewind_status().is_some();
    let mailbox = Shared::new(Mailbox::new(
        has_history,
        simulation.session.can_enter_rooms(),
    ));
    let (snapshots, receiver) = link::connect(options.link);
    let port = Port {
        mailbox,
        snapshots,
        on_publish: options.on_publish.clone(),
    };
    let mut ticker = Box::new(Ticker::new(simulation, options, port));
    ticker.apply_options()?;
    ticker.send();
    Ok((ticker, receiver))
}

impl<G: Game> Ticker<G> {
    fn new(mut simulation: Simulation<G>, options: RunOptions, port: Port<G>) -> Self {
        // The cues of ticks that were run by hand are not this run's.
        simulation.session.shown.cues.clear();
        simulation.session.shown.rumbles.clear();
        Self {
            failure: None,
            activity: Activity::Ticking,
            is_told_to_stop: false,
            settings: Settings::default(),
            game_time_scale: 1.0,
            game_debug_view: false,
            port,
            incoming: ToSession::default(),
            input: InputQueue::default(),
            events: Vec::new(),
            is_behind_menu: false,
            is_hidden: false,
            publisher: Publisher::default(),
            sound: SoundOut::default(),
            completed_tick: simulation.ticks(),
            sent_rewinds: simulation.session.shown.rewinds,
            schedule: Schedule::new(simulation.world().rate()),
            hold: Hold::new(),
            deadline: None,
            next_paused_tick: Duration::ZERO,
            tick_times: Timings::new(),
            trace: Trace::new(options.trace),
            simulation,
            options,
        }
    }

    /// Applies the first controls, which decide the schedule and the first snapshot.
    fn apply_options(&mut self) -> Result<()> {
        for control in self.options.controls.clone() {
            self.apply(Request::Control(control))?;
        }
        // A simulation that has already run goes on at the speed, and with the loops, of its last tick.
        let state = &self.simulation.session.state;
        self.sound.start_loops(&state.loops);
        if let Some(scale) = state.time_scale {
            self.apply(Request::Control(Control::TimeScale(scale)))?;
        }
        let world = &mut self.simulation.session.state.world;
        world.set_debug(self.settings.debug_view);
        world.refresh_snapshot();
        self.schedule = Schedule::new(world.rate().scaled(self.settings.time_scale));
        if !self.settings.run_loop.has_schedule() {
            self.schedule.start_at_zero();
        }
        self.publisher = Publisher::new(&self.schedule);
        Ok(())
    }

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
                Next::Run(job) => job,
                Next::Wait(until) => return Some(until),
                Next::Rest(deadline) => return deadline,
                Next::HandOver | Next::Stop => return None,
            };
            let tick_began = now;
            self.run(job);
            now = clock();
            self.complete(job, tick_began, now);
            sampler.receive();
            if self.activity == Activity::Failed {
                self.stop(now);
                return None;
            }
            if matches!(job.work, Work::Resimulate | Work::CatchUp) {
                if now - began >= RESIMULATION_A_FRAME {
                    return Some(now);
                }
                continue;
            }
            ticks += 1;
            if !self.settings.run_loop.has_schedule() || self.activity != Activity::Ticking {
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
            Work::CatchUp => self.simulation.session.catch_up().err(),
            Work::StepBack => {
                self.simulation.session.step_back();
                None
            }
        };
        if self.failure.is_some() {
            self.activity = Activity::Failed;
        }
    }

    fn tick(&mut self, dt: Duration) -> Result<()> {
        let session = &mut self.simulation.session;
        self.events.clear();
        self.input.take(&mut self.events, false);
        // Every window begins by sending its size, which is not the user's doing.
        let is_users = |event: &InputEvent| !matches!(event, InputEvent::ScreenSize(_));
        if self.events.iter().any(is_users) || session.commands_waiting() > 0 {
            self.hold.note_input();
        }
        session.tick(dt, &self.events)
    }

    /// Passes on what the job that ran from `began` to `now` produced.
    pub(super) fn complete(&mut self, job: Job, began: Duration, now: Duration) {
        if self.activity == Activity::Failed {
            return;
        }
        self.completed_tick = self.simulation.ticks();
        match job.work {
            Work::Resimulate => return self.complete_resimulation(now),
            Work::CatchUp => return self.complete_jump(now),
            Work::Tick | Work::StepBack => {}
        }
        let times = TickTimes {
            due: job.due,
            held: job.held,
            began,
            ended: now,
        };
        self.measure(times);
        // A recorded tick has its own `dt`. If that is zero, it should not hold a replay up.
        let dt = match job.work {
            Work::StepBack => job.dt,
            _ if self.simulation.session.is_in_room() => job.dt,
            _ => self.simulation.session.state.dt,
        };
        let mut longest_hold = Duration::ZERO;
        if self.settings.run_loop == Loop::Threaded {
            self.hold.note_tick(now.saturating_sub(job.due + job.held));
            longest_hold = self.hold.longest(&self.schedule);
        }
        if !dt.is_zero() && self.settings.run_loop.has_schedule() {
            self.schedule.advance();
        }
        self.publisher.note_tick(times, dt, &self.schedule);
        self.exchange_after_job();

        let session = &self.simulation.session;
        let heard_at = (!dt.is_zero()).then(|| self.schedule.due());
        (self.sound).after_tick(session, times, longest_hold, heard_at);
        let has_controls = !session.output.controls.is_empty();
        self.choose_activity(now);
        if self.activity != Activity::Ticking
            || has_controls
            || self.publisher.unpublished_ticks >= self.options.publish_every
        {
            self.publish(now);
        }
    }

    fn measure(&mut self, times: TickTimes) {
        let tick = self.simulation.ticks();
        self.tick_times.record(times.ended - times.began);
        if !times.held.is_zero() {
            // Spans on one thread must not overlap, and the tick before may have been held too.
            let from = times.due.max(self.trace.last_end()).min(times.began);
            self.trace.span(Track::Hold, from..times.began, tick);
        }
        self.trace.span(Track::Tick, times.began..times.ended, tick);
    }

    fn complete_resimulation(&mut self, now: Duration) {
        let has_arrived = self.simulation.session.shown.rewinds != self.sent_rewinds;
        let is_done = self.simulation.session.resimulation().is_none();
        if has_arrived || is_done {
            self.exchange_after_job();
        }
        if has_arrived {
            self.sound.after_jump(&self.simulation.session, now);
        }
        let has_progress = now >= self.publisher.last_published() + PROGRESS_INTERVAL;
        if (has_arrived || is_done || has_progress) && self.activity != Activity::Ticking {
            self.publish(now);
        }
    }

    /// Passes on the cues, the sounds and the controls of a change to the present that took no time.
    pub(super) fn complete_jump(&mut self, now: Duration) {
        self.completed_tick = self.simulation.ticks();
        self.exchange_after_job();
        if !self.simulation.session.output.sounds.list.is_empty() {
            self.sound.after_jump(&self.simulation.session, now);
        }
    }

    /// How many ticks the last job ran.
    pub(super) fn steps(&self) -> u32 {
        self.simulation.session.steps.max(1)
    }

    /// Requests that came during the job are applied after its own controls, as they came later.
    fn exchange_after_job(&mut self) {
        self.apply_output_controls();
        self.receive();
        self.send();
    }

    fn choose_activity(&mut self, now: Duration) {
        let session = &self.simulation.session;
        let wake_after = session.output.wake_after;
        let period = session.state.world.rate().period();
        let wants_next_tick = wake_after.is_some_and(|wait| wait <= period);
        self.activity = match self.activity {
            // Even if the tick ended the pause, since the next plan must restart the schedule.
            Activity::Waiting => Activity::Waiting,
            _ if session.play.is_rewinding() => Activity::Ticking,
            _ if session.play.is_stopped() => Activity::Waiting,
            _ if self.options.idle && !wants_next_tick && session.is_at_rest() => Activity::Idle,
            _ => Activity::Ticking,
        };
        // A `wake_after` that only keeps the run from idling must not wake it from a later pause.
        let is_met = wants_next_tick && self.activity == Activity::Ticking;
        let deadline = wake_after.and_then(|wait| now.checked_add(wait));
        self.deadline = deadline.filter(|_| !is_met);
    }

    /// Stops the schedule. If it was running, publishes a snapshot that tells the frames so.
    pub(super) fn rest(&mut self, activity: Activity, now: Duration) {
        if std::mem::replace(&mut self.activity, activity) == Activity::Ticking {
            self.publish(now);
        }
    }

    pub(super) fn stop(&mut self, now: Duration) -> Next {
        if self.activity != Activity::Ended {
            self.rest(Activity::Ended, now);
            self.send();
            self.port.wake_host();
        }
        Next::Stop
    }

    pub(super) fn report(&self) -> TicksReport {
        let diverged_at = match self.simulation.divergence() {
            Some(Error::Diverged { tick, .. }) => Some(*tick),
            _ => None,
        };
        TicksReport {
            hash: self.simulation.world().state_hash(),
            diverged_at,
            online: self.simulation.session.shown.connection.clone(),
            tick_time: self.tick_times.percentiles(),
            tick_trace: self.trace.clone(),
        }
    }

    /// Ends the run. The simulation keeps the requests that no tick has seen.
    pub(super) fn end(&mut self) {
        // In this order, since the mailbox takes no more commands once it has heard of the end.
        self.activity = Activity::Ended;
        self.send();
        self.receive();
        if self.failure.is_none() {
            let session = &mut self.simulation.session;
            let (rewinds, was_in_room) = (session.shown.rewinds, session.is_in_room());
            self.failure = session.settle().err();
            if session.shown.rewinds != rewinds || was_in_room {
                self.completed_tick = self.simulation.ticks();
                self.send();
            }
        }
    }

    /// Completes the files of a run that has [ended](Self::end), and hands back its simulation.
    pub(super) fn finish(mut self) -> Result<Simulation<G>> {
        self.failure.map_or(Ok(()), Err)?;
        self.simulation.finish()?;
        Ok(self.simulation)
    }
}
