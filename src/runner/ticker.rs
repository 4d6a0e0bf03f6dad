//! The physics side of every loop. A driver asks it what is next, runs that, and tells it the time.

use std::time::Duration;

use super::RunOptions;
use super::mailbox::Mailbox;
use super::publisher::Publisher;
use super::report::Timings;
use super::trace::{Trace, Track};
use super::viewer::Viewer;
use crate::error::{Error, Result};
use crate::input::InputEvent;
use crate::link::{self, Shared};
use crate::sim::{Control, Game, Settings, Simulation};
use crate::time::{Loop, Rate, Schedule};

/// The variable loop's longest step, before the time scale. Stacks fall apart at longer ones.
const LONGEST_VARIABLE_STEP: Duration = Duration::from_millis(50);
/// While paused, input runs at most one tick in this time.
const EDIT_INTERVAL: Duration = Duration::from_millis(8);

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
pub(super) struct Job {
    dt: Duration,
    due: Duration,
}

/// The ticks that run before one frame, in a loop with one thread.
#[derive(Debug)]
pub(super) struct Burst {
    frame_due: Duration,
    began: Duration,
    ticks: u32,
    /// When a frame is needed for the ticker's sake, even if the picture is still.
    pub wake_at: Option<Duration>,
}

impl Burst {
    pub(super) fn new(frame_due: Duration, now: Duration) -> Self {
        Self {
            frame_due,
            began: now,
            ticks: 0,
            wake_at: None,
        }
    }
}

/// What the mailbox held when a plan was made.
struct Inbox {
    stop: bool,
    has_step: bool,
    has_input: bool,
}

pub(super) struct Ticker<G: Game> {
    pub simulation: Simulation<G>,
    pub failure: Option<Error>,
    pub tick_times: Timings,
    pub trace: Trace,
    options: RunOptions,
    mailbox: Shared<Mailbox<G::Cue>>,
    publisher: Publisher<G>,
    schedule: Schedule,
    settings: Settings,
    events: Vec<InputEvent>,
    /// The viewer has been told that no tick is due.
    resting: bool,
    /// While idle, the deadline that the game asked for, if any.
    idle: Option<Option<Duration>>,
    next_edit: Duration,
}

/// Both sides of a run whose time zero is now.
pub(super) fn start<G: Game>(
    mut simulation: Simulation<G>,
    options: RunOptions,
) -> Result<(Box<Ticker<G>>, Viewer<G>)> {
    options.validate()?;
    let mut mailbox = Mailbox::new(simulation.world().tick_hz(), simulation.ticks());
    for control in &options.controls {
        mailbox.apply(*control);
    }
    let settings = mailbox.settings;
    let world = simulation.world_mut();
    world.set_rate(mailbox.new_rate.take().unwrap_or(world.rate()));
    world.set_debug(settings.debug_view);
    world.refresh_snapshot();
    let mut schedule = Schedule::new(world.rate().scaled(settings.time_scale));
    if !settings.run_loop.has_schedule() {
        schedule.start_at_zero();
    }
    let mailbox = Shared::new(mailbox);
    let (sender, receiver) = link::connect(options.link);
    let on_publish = options.on_publish.clone();
    let (publisher, first) = Publisher::new(sender, on_publish, &simulation, &schedule);
    let viewer = Viewer::new(receiver, mailbox.clone(), first, settings);
    let ticker = Ticker {
        simulation,
        failure: None,
        tick_times: Timings::new(),
        trace: Trace::new(options.trace),
        options,
        mailbox,
        publisher,
        schedule,
        settings,
        events: Vec::new(),
        resting: false,
        idle: None,
        next_edit: Duration::ZERO,
    };
    Ok((Box::new(ticker), viewer))
}

impl<G: Game> Ticker<G> {
    /// What the physics thread does next.
    pub(super) fn next_on_thread(&mut self, now: Duration) -> Next {
        self.plan(now, true)
    }

    /// The next tick to run before a frame, if the loop has one thread.
    pub(super) fn next_in_burst(&mut self, burst: &mut Burst, now: Duration) -> Option<Job> {
        let settings = self.settings;
        if burst.ticks > 0 && (!settings.run_loop.has_schedule() || self.resting) {
            // Whatever the tick asked for is seen by the next frame.
            burst.wake_at = Some(now);
            return None;
        }
        let spent = now.saturating_sub(burst.began) >= self.options.catch_up_time;
        if burst.ticks >= self.options.catch_up_ticks || (burst.ticks > 0 && spent) {
            self.schedule.drop_due_ticks(burst.frame_due);
            self.publish(now);
            return None;
        }
        burst.ticks += 1;
        burst.wake_at = match self.plan(burst.frame_due, false) {
            Next::Tick(job) => return Some(job),
            Next::Wait(until) => Some(until),
            Next::Rest(deadline) => deadline,
            Next::HandOver | Next::Stop => None,
        };
        None
    }

    /// Runs the game and the physics. This is the part that takes time.
    pub(super) fn run(&mut self, job: Job) {
        self.events.clear();
        self.mailbox
            .with(|mailbox| mailbox.input.take(&mut self.events));
        self.failure = self.simulation.step_by(job.dt, &self.events).err();
    }

    /// Passes on what the tick that ran from `began` to `now` produced.
    pub(super) fn complete(&mut self, job: Job, began: Duration, now: Duration) {
        if self.failure.is_some() {
            return;
        }
        let tick = self.simulation.ticks();
        self.tick_times.record(now - began);
        self.trace.span(Track::Tick, began..now, tick);
        // A replay's own `dt` may be zero, and such ticks should not hold it up.
        let dt = self.simulation.last_dt();
        if !dt.is_zero() && self.settings.run_loop.has_schedule() {
            self.schedule.advance();
        }
        self.publisher.note_tick(job.due, dt, now - began);
        let paused = self.post_requests();

        let requests = &self.simulation.requests;
        let period = self.simulation.world().rate().period();
        let may_idle = self.options.idle
            && requests.wake_after.is_none_or(|wait| wait > period)
            && self.simulation.is_at_rest();
        self.idle = may_idle.then(|| requests.wake_after.and_then(|wait| now.checked_add(wait)));
        self.resting = paused || may_idle || job.dt.is_zero();
        if self.resting
            || !requests.controls.is_empty()
            || self.publisher.unpublished() >= self.options.publish_every
        {
            self.publish(now);
        }
    }

    fn plan(&mut self, now: Duration, on_thread: bool) -> Next {
        let inbox = self.read_mailbox(now);
        if inbox.stop || self.simulation.is_finished() || self.failure.is_some() {
            return self.stop(now);
        }
        if on_thread != (self.settings.run_loop == Loop::Threaded) {
            return Next::HandOver;
        }
        if self.settings.paused && !inbox.has_step {
            return self.plan_paused(now, inbox.has_input);
        }
        if let Some(deadline) = self.idle
            && !(inbox.has_input || inbox.has_step || deadline.is_some_and(|at| at <= now))
        {
            return Next::Rest(deadline);
        }
        self.idle = None;
        if std::mem::take(&mut self.resting) {
            self.schedule.resume(now);
        }
        let next = self.plan_tick(now);
        if inbox.has_step && matches!(next, Next::Tick(_)) {
            self.mailbox
                .with(|mailbox| mailbox.steps = mailbox.steps.saturating_sub(1));
        }
        next
    }

    fn plan_tick(&mut self, now: Duration) -> Next {
        let Settings {
            run_loop,
            time_scale,
            ..
        } = self.settings;
        let rate = self.simulation.world().rate();
        let mut dt = rate.period();
        if run_loop.has_schedule() {
            if now < self.schedule.due() {
                return Next::Wait(self.schedule.due());
            }
            self.schedule.set_rate(rate.scaled(time_scale));
            self.schedule.limit_lateness(now, self.lateness_cap());
        } else if run_loop == Loop::Variable {
            let elapsed = self.schedule.advance_to(now, LONGEST_VARIABLE_STEP);
            // No time has been measured for the first tick after a rest.
            let step = Some(elapsed).filter(|elapsed| !elapsed.is_zero());
            let step = step.unwrap_or(dt.min(LONGEST_VARIABLE_STEP));
            dt = step.mul_f64(time_scale).max(Duration::from_micros(1));
        } else {
            self.schedule.advance_to(now, dt);
        }
        let due = self.schedule.due();
        Next::Tick(Job { dt, due })
    }

    fn plan_paused(&mut self, now: Duration, has_input: bool) -> Next {
        self.idle = None;
        if !self.resting {
            self.resting = true;
            self.publish(now);
        }
        if !has_input || self.simulation.replayer.is_some() {
            return Next::Rest(None);
        }
        if now < self.next_edit {
            return Next::Wait(self.next_edit);
        }
        self.next_edit = now + EDIT_INTERVAL;
        Next::Tick(Job {
            dt: Duration::ZERO,
            due: now,
        })
    }

    /// On one thread a tick cannot run before its frame, and that wait is not lateness.
    fn lateness_cap(&self) -> Duration {
        let frame_rate = self
            .settings
            .fps
            .and_then(|fps| Rate::from_hz("", fps).ok());
        let waits_for_frame = frame_rate.filter(|_| self.settings.run_loop == Loop::Fixed);
        let wait = waits_for_frame.map_or(Duration::ZERO, Rate::period);
        self.options.lateness_cap.saturating_add(wait)
    }

    fn read_mailbox(&mut self, now: Duration) -> Inbox {
        let debugged = self.settings.debug_view;
        let (new_rate, inbox) = self.mailbox.with(|mailbox| {
            self.settings = mailbox.settings;
            let inbox = Inbox {
                stop: mailbox.stop,
                has_step: mailbox.steps > 0,
                has_input: !mailbox.input.is_empty(),
            };
            (mailbox.new_rate.take(), inbox)
        });
        if let Some(rate) = new_rate {
            self.simulation.world_mut().set_rate(rate);
        }
        if self.settings.debug_view != debugged && self.resting {
            self.publish(now);
        }
        inbox
    }

    /// Hands over the last tick's controls and cues, and says whether the run is now paused.
    fn post_requests(&mut self) -> bool {
        let (tick, tick_hz) = (self.simulation.ticks(), self.simulation.world().tick_hz());
        let replaying = self.simulation.replayer.is_some();
        let requests = &mut self.simulation.requests;
        let at = self.schedule.timeline();
        self.mailbox.with(|mailbox| {
            for &control in &requests.controls {
                match control {
                    // The simulation has applied it.
                    Control::TickHz(_) => {}
                    // A recording holds its pauses as ticks, and nothing would end them here.
                    Control::Paused(_) | Control::TogglePause | Control::Step if replaying => {}
                    _ => mailbox.apply(control),
                }
            }
            if mailbox.new_rate.is_none() {
                mailbox.settings.tick_hz = tick_hz;
            }
            mailbox.ticks = tick;
            mailbox.post_cues(&mut requests.cues, tick, at);
            mailbox.settings.paused && mailbox.steps == 0
        })
    }

    fn publish(&mut self, now: Duration) {
        // The game may have put in another world, which does not know of the debug view.
        let world = self.simulation.world_mut();
        world.set_debug(self.settings.debug_view);
        self.publisher.publish(
            &self.simulation,
            &self.schedule,
            &self.mailbox,
            now,
            self.resting,
        );
    }

    fn stop(&mut self, now: Duration) -> Next {
        if self.mailbox.with(|mailbox| mailbox.ended) {
            return Next::Stop;
        }
        if self.failure.is_none() && !self.resting {
            self.resting = true;
            self.publish(now);
        }
        self.mailbox.with(|mailbox| mailbox.ended = true);
        self.publisher.wake_host();
        Next::Stop
    }
}
