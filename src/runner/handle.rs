//! A run in real time, for a host that has its own loop and renderer.

use std::fmt;
use std::time::Duration;

use super::RunOptions;
use super::remote::Remote;
use super::report::Report;
use super::sampler::Sampler;
use super::thread::PhysicsThread;
use super::ticker::{self, Ticker};
#[cfg(worker)]
use super::worker::{self, WorkerDriver};
use crate::control::{Control, Request, Settings};
use crate::error::{Error, Result};
use crate::input::InputEvent;
use crate::sample::Sample;
use crate::session::Simulation;
use crate::sim::Game;
use crate::time::{Instant, Loop};

/// How long a stop waits for the tick in progress before it calls that tick hung.
pub(crate) const PATIENCE: Duration = Duration::from_secs(3);

/// A simulation running in real time on its own thread, with no window.
///
/// Call [`sample`](Self::sample) once a frame and draw what it gives. Dropping the runner stops
/// the thread and joins it. `examples/own_renderer.rs` has a whole host loop, which sends input and
/// sleeps while the picture is still. In a browser, `Instant` is that of the `web-time` crate.
///
/// ```
/// use std::time::Instant;
/// use tickframe::prelude::*;
///
/// let mut world = World::new();
/// world.spawn(Body::dynamic(Shape::circle(0.5)))?;
/// let mut runner = Runner::start(Simulation::new(world, ()), RunOptions::new())?;
/// for body in runner.sample(Instant::now()).bodies() {
///     println!("draw {:?} at {}", body.look, body.pose.position);
/// }
/// let (simulation, report) = runner.stop()?;
/// assert_eq!(simulation.ticks(), report.ticks);
/// # Ok::<(), tickframe::Error>(())
/// ```
pub struct Runner<G: Game> {
    sampler: Sampler<G>,
    driver: Driver<G>,
    start: Instant,
    wake_at: Option<Duration>,
    remote: Remote,
}

enum Driver<G: Game> {
    Thread(PhysicsThread<G>),
    /// Ticks run inside `sample`.
    Inline(Box<Ticker<G>>),
    /// See [`worker`].
    #[cfg(worker)]
    Worker,
    Gone,
}

impl<G: Game> Runner<G> {
    /// Starts the clock, and the thread. If no thread can be started, the loop is [`Loop::Fixed`].
    ///
    /// # Errors
    /// An option is out of range.
    pub fn start(simulation: Simulation<G>, options: RunOptions) -> Result<Self> {
        let (mute, wake_host) = (options.mute, options.on_publish.clone());
        let (mut ticker, sampler) = ticker::start(simulation, options)?;
        let (start, remote, mailbox) = (Instant::now(), Remote::new(), sampler.mailbox.clone());
        if !mute {
            ticker.sound.switch_on(start);
        }
        remote.connect(move |request| {
            let (taken, thread) = mailbox.with(|it| {
                let error = it.load_error.clone();
                let taken = it.request(request);
                // A new load error needs a frame and no tick, so it wakes the host.
                (taken, it.thread.clone().filter(|_| it.load_error == error))
            });
            match (thread, &wake_host) {
                (Some(thread), _) => thread.unpark(),
                (None, Some(wake_host)) => wake_host(),
                (None, None) => {}
            }
            taken
        });
        let mut runner = Self {
            sampler,
            driver: Driver::Inline(ticker),
            start,
            remote,
            wake_at: None,
        };
        runner.follow_loop_setting();
        Ok(runner)
    }

    /// Like [`start`](Self::start), but the ticks run in `driver`'s worker if that is ready.
    #[cfg(worker)]
    pub(crate) fn start_with(
        driver: WorkerDriver<G>,
        simulation: Simulation<G>,
        options: RunOptions,
    ) -> Result<Self> {
        if !driver.is_ready() {
            return Self::start(simulation, options);
        }
        let (ticker, sampler) = ticker::start(simulation, options)?;
        let (start, remote, mailbox) = (Instant::now(), Remote::new(), sampler.mailbox.clone());
        driver.begin(*ticker);
        remote.connect(move |request| {
            mailbox.with(|it| it.request(request))?;
            worker::flush();
            Ok(())
        });
        Ok(Self {
            sampler,
            driver: Driver::Worker,
            start,
            remote,
            wake_at: None,
        })
    }

    /// The world as a frame due at `now` should show it. For even motion, pass the time at which
    /// the frame was due, not the time at which your thread woke.
    ///
    /// In the threaded loop it neither blocks nor allocates. In the others it first runs the
    /// ticks that are due.
    pub fn sample(&mut self, now: Instant) -> Sample<'_, G> {
        self.advance(now.saturating_duration_since(self.start));
        self.sampler.sample()
    }

    /// The latest sample again, without its cues: the picture that the user is looking at, to
    /// [pick](Sample::pick) from.
    pub fn last_sample(&self) -> Sample<'_, G> {
        self.sampler.sample_again()
    }

    /// Queues input for the next tick. It does not block. Pointer moves merge; beyond 1,024
    /// waiting events, presses are dropped and counted, but no release is.
    pub fn send(&self, event: InputEvent) {
        // The queue counts what it cannot take.
        self.request(Request::Event(event)).ok();
    }

    /// A handle with which any thread can send this run input, commands and controls.
    pub fn remote(&self) -> Remote {
        self.remote.clone()
    }

    /// Changes the run. It does not block.
    ///
    /// # Errors
    /// The control's value is out of range, or it needs a [history](crate::Rewind) that the run does
    /// not keep.
    pub fn control(&self, control: Control) -> Result<()> {
        self.request(Request::Control(control.validate()?))
    }

    /// How the run is set now. A tick may change that at any time.
    pub fn settings(&self) -> Settings {
        self.sampler.settings()
    }

    /// In a loop with one thread, when to sample next even though the picture is still.
    pub fn wake_at(&self) -> Option<Instant> {
        self.start.checked_add(self.wake_at?)
    }

    /// Whether the game has quit or failed. [`stop`](Self::stop) then says which.
    pub fn is_finished(&self) -> bool {
        self.sampler.has_ended() || matches!(self.driver, Driver::Gone)
    }

    /// Ends the run after the tick in progress, completes any recording, and hands the simulation
    /// back. Its next [sample](Simulation::sample) has the cues that no sample has had yet.
    ///
    /// # Errors
    /// The error that ended the run, or [`Error::Hung`] if a tick does not return within 3 s.
    pub fn stop(mut self) -> Result<(Simulation<G>, Report)> {
        let (report, simulation) = self.finish();
        Ok((simulation?, report))
    }

    #[cfg(feature = "window")]
    pub(crate) fn started(&self) -> Instant {
        self.start
    }

    /// [`Self::wake_at`], as time since the start.
    #[cfg(feature = "window")]
    pub(crate) fn wake_after(&self) -> Option<Duration> {
        self.wake_at
    }

    pub(crate) fn request(&self, request: Request) -> Result<()> {
        self.sampler.request(request)?;
        self.nudge();
        Ok(())
    }

    /// Real time since the start.
    pub(crate) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    pub(crate) fn advance(&mut self, due: Duration) {
        self.run_due_ticks(due);
        self.sampler.advance(due);
        // A thread reads the forecast of the next frames by itself.
        #[cfg(worker)]
        worker::flush();
    }

    /// In a loop with one thread, runs the ticks that come before a frame due at `due`.
    pub(crate) fn run_due_ticks(&mut self, due: Duration) {
        self.follow_loop_setting();
        let threaded = self.settings().run_loop == Loop::Threaded;
        self.wake_at = match &mut self.driver {
            Driver::Inline(ticker) => {
                let clock = || self.start.elapsed();
                ticker.run_before_frame(due, clock(), &mut self.sampler, clock)
            }
            // The thread is on its way out, and the next sample takes over from it.
            _ => (!threaded).then_some(due),
        };
        // A tick may have chosen the threaded loop, and a hidden window will not sample again.
        self.follow_loop_setting();
    }

    /// What the last [`Self::advance`] arrived at, and whether a late tick made it uneven.
    #[cfg(feature = "window")]
    pub(crate) fn current(&self) -> (Sample<'_, G>, bool) {
        (self.sampler.sample(), self.sampler.shown.starved)
    }

    pub(crate) fn finish(&mut self) -> (Report, Result<Simulation<G>>) {
        let duration = self.elapsed();
        // Quitting is never refused.
        self.control(Control::Quit).ok();
        let ticks = || self.sampler.mailbox.with(|mailbox| mailbox.state.tick);
        let mut ticker = match std::mem::replace(&mut self.driver, Driver::Gone) {
            Driver::Inline(ticker) => Ok(ticker),
            Driver::Thread(thread) if !thread.wait(PATIENCE) => {
                Err(Error::Hung { tick: ticks() + 1 })
            }
            Driver::Thread(thread) => thread.join().ok_or_else(|| lost_thread(ticks())),
            _ => Err(lost_thread(ticks())),
        };
        if let Ok(ticker) = &mut ticker {
            ticker.end();
        }
        let ticks = ticks();
        self.sampler.receive();
        let mut report = Report::new(duration, ticks, &self.sampler.current_stats());
        let simulation = ticker.and_then(|ticker| {
            ticker.report().add_to(&mut report);
            let mut simulation = ticker.finish()?;
            self.sampler.hand_over(&mut simulation);
            Ok(simulation)
        });
        (report, simulation)
    }

    #[cfg(worker)]
    pub(crate) fn has_worker(&self) -> bool {
        matches!(self.driver, Driver::Worker)
    }

    /// A page cannot wait, so the worker must have [finished](Self::is_finished), or it counts as hung.
    /// Its simulation stays there.
    #[cfg(worker)]
    pub(crate) fn finish_in_worker(&mut self) -> (Report, Result<()>) {
        self.driver = Driver::Gone;
        self.sampler.receive();
        let ticks = self.sampler.mailbox.with(|mailbox| mailbox.state.tick);
        let mut report = Report::new(self.elapsed(), ticks, &self.sampler.current_stats());
        let outcome = worker::finish(&mut report);
        (report, outcome)
    }

    fn nudge(&self) {
        match &self.driver {
            Driver::Thread(thread) => thread.nudge(),
            #[cfg(worker)]
            Driver::Worker => worker::flush(),
            Driver::Inline(_) | Driver::Gone => {}
        }
    }

    fn follow_loop_setting(&mut self) {
        let threaded = self.settings().run_loop == Loop::Threaded && !self.sampler.has_ended();
        if matches!(&self.driver, Driver::Thread(thread) if thread.is_finished())
            && let Driver::Thread(thread) = std::mem::replace(&mut self.driver, Driver::Gone)
        {
            self.driver = thread.join().map_or(Driver::Gone, Driver::Inline);
        }
        self.driver = match std::mem::replace(&mut self.driver, Driver::Gone) {
            Driver::Inline(ticker) if threaded => match PhysicsThread::spawn(ticker, self.start) {
                Ok(thread) => Driver::Thread(thread),
                Err(ticker) => {
                    self.control(Control::Loop(Loop::Fixed)).ok();
                    ticker.map_or(Driver::Gone, Driver::Inline)
                }
            },
            unchanged => unchanged,
        };
    }
}

fn lost_thread(tick: u64) -> Error {
    Error::Tick {
        tick,
        cause: Box::new(Error::Panic("while its snapshot was published".to_owned())),
        recording: None,
        unrecorded: None,
    }
}

impl<G: Game> Drop for Runner<G> {
    fn drop(&mut self) {
        if !matches!(self.driver, Driver::Gone) {
            // Whoever wants the outcome calls `stop`.
            drop(self.finish());
        }
    }
}

impl<G: Game> fmt::Debug for Runner<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner")
            .field("settings", &self.settings())
            .finish_non_exhaustive()
    }
}
