//! A run in virtual time. It stands in for the threads and the timers, and for nothing else.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::frames::{FrameOutcome, Frames};
use super::sampler::Sampler;
use super::screen::Screen;
use super::ticker::{self, Job, Next, Ticker};
use super::{Report, RunOptions};
use crate::control::{Control, Request};
use crate::draw::{Display, Frame, Surface};
use crate::error::Result;
use crate::graphics::Image;
use crate::input::{InputEvent, Value};
use crate::math::{Rng, vec2};
use crate::sample::Sample;
use crate::session::Simulation;
use crate::sim::Game;
use crate::time::Loop;

/// Without this, virtual time would stand still in the simple loop.
const LEAST_FRAME_COST: Duration = Duration::from_micros(100);

/// Runs a game through the real scheduling code in virtual time: an hour takes a moment, and the
/// result is the same on every machine.
///
/// Ticks and frames cost what you say they do, drawn from a seeded generator. The frame rate is
/// [`Control::Fps`], or 60.
///
/// ```
/// use std::time::Duration;
/// use tickframe::prelude::*;
/// use tickframe::Harness;
///
/// let ms = Duration::from_millis;
/// let mut world = World::new();
/// world.spawn(Body::kinematic(Shape::circle(0.5)).velocity(1.0, 0.0))?;
/// let options = RunOptions::new().control(Control::Fps(Some(144.0)));
/// let mut harness = Harness::new(Simulation::new(world, ()), options)?;
/// harness.set_tick_cost(ms(2)..=ms(10));
/// harness.run(Duration::from_secs(60), |_frame| {})?;
///
/// let report = harness.report();
/// assert!(report.uneven_frames.total() * 1000 <= report.frames);
/// # Ok::<(), tickframe::Error>(())
/// ```
pub struct Harness<G: Game> {
    ticker: Box<Ticker<G>>,
    sampler: Sampler<G>,
    frames: Frames,
    screen: Screen<G>,
    /// The screen's width and height, and what was last drawn on it.
    size: (u32, u32),
    pixels: Vec<u32>,
    now: Duration,
    physics: VirtualThread,
    /// The main thread is busy or stalled until then.
    main_free: Duration,
    /// How late the timer for the next frame fires.
    frame_lateness: Duration,
    tick_cost: RangeInclusive<Duration>,
    frame_cost: RangeInclusive<Duration>,
    timer_lateness: RangeInclusive<Duration>,
    rng: Rng,
}

/// What the virtual physics thread is doing.
#[derive(Clone, Copy, Debug)]
enum VirtualThread {
    Ticking {
        job: Job,
        began: Duration,
        until: Duration,
    },
    Waiting(Duration),
    Resting(Option<Duration>),
    /// The loop has one thread, or the run has ended.
    Absent,
}

impl<G: Game> Harness<G> {
    /// A run at time zero, in which nothing costs anything yet.
    ///
    /// # Errors
    /// An option is out of range.
    pub fn new(simulation: Simulation<G>, options: RunOptions) -> Result<Self> {
        let frames = Frames::new(&options);
        let (ticker, sampler) = ticker::start(simulation, options)?;
        let free = Duration::ZERO..=Duration::ZERO;
        Ok(Self {
            ticker,
            sampler,
            frames,
            screen: Screen::new(),
            size: (800, 600),
            pixels: Vec::new(),
            now: Duration::ZERO,
            physics: VirtualThread::Waiting(Duration::ZERO),
            main_free: Duration::ZERO,
            frame_lateness: Duration::ZERO,
            tick_cost: free.clone(),
            frame_cost: free.clone(),
            timer_lateness: free,
            rng: Rng::new(0),
        })
    }

    /// Each tick from now on takes a time drawn uniformly from `cost`. On the physics thread, so does each
    /// that a room confirms or runs again.
    pub fn set_tick_cost(&mut self, cost: RangeInclusive<Duration>) {
        self.tick_cost = cost;
    }

    /// Each frame from now on takes a time drawn uniformly from `cost`.
    pub fn set_frame_cost(&mut self, cost: RangeInclusive<Duration>) {
        self.frame_cost = cost;
    }

    /// Each timer from now on, on both threads, fires late by a time drawn from `lateness`.
    pub fn set_timer_lateness(&mut self, lateness: RangeInclusive<Duration>) {
        self.timer_lateness = lateness;
    }

    /// The size of the screen that [`play`](Self::play) draws on. It starts at 800 by 600.
    ///
    /// # Errors
    /// It is too large for an image.
    pub fn set_screen_size(&mut self, width: u32, height: u32) -> Result<()> {
        Image::check_size(width, height)?;
        self.size = (width, height);
        self.pixels.clear();
        self.send(InputEvent::ScreenSize(vec2(width as f32, height as f32)));
        Ok(())
    }

    /// Sends input as a window does: to the frames, and to the game unless a menu takes it. A finger
    /// works the [touch controls](crate::TouchControl) that [`play`](Self::play) last drew, or the pointer.
    pub fn send(&mut self, event: InputEvent) {
        if event.finger().is_some() {
            return self.send_from_device(event);
        }
        for request in self.screen.route(event) {
            // The queue counts what it cannot take.
            self.request(request).ok();
        }
    }

    /// Sends an event of a mouse as a window does. A `ScreenPointer` also moves the pointer in the world,
    /// and a `ButtonDown` picks a body, both by the views that [`play`](Self::play) last drew.
    pub fn send_from_device(&mut self, event: InputEvent) {
        for request in self.screen.route_device(event, &self.sampler.sample()) {
            self.request(request).ok();
        }
    }

    /// See [`Remote::command`](crate::Remote::command).
    ///
    /// # Errors
    /// The name or the [value](Value) is past its limit, or 2,048 commands wait for a tick.
    pub fn command(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        self.request(Request::command(name, value)?)
    }

    /// See [`Runner::control`](crate::Runner::control).
    ///
    /// # Errors
    /// The control's value is out of range, or it needs a [history](crate::Rewind) that the run does
    /// not keep.
    pub fn control(&mut self, control: Control) -> Result<()> {
        self.request(Request::Control(control.validate()?))
    }

    /// Keeps the main thread from drawing for the next `time`, as dragging a window can.
    pub fn stall_frames(&mut self, time: Duration) {
        self.main_free = self.main_free.max(self.now + time);
    }

    /// Lets `time` pass with both threads stopped, as when a laptop sleeps.
    pub fn suspend(&mut self, time: Duration) {
        self.now += time;
    }

    /// Lets `time` pass, and calls `on_frame` with what each frame in it shows.
    ///
    /// # Errors
    /// The error of a tick that failed.
    pub fn run(&mut self, time: Duration, mut on_frame: impl FnMut(&Sample<'_, G>)) -> Result<()> {
        self.run_with(time, |harness| {
            on_frame(&harness.sampler.sample());
            Ok(true)
        })
    }

    /// Like [`run`](Self::run), but with a game's drawing code, which runs when it would in a
    /// window. It sees the input, and what it sends reaches the game, so menus can be tested.
    ///
    /// # Errors
    /// The error of a tick that failed, or what `draw` returns.
    pub fn play(
        &mut self,
        time: Duration,
        mut draw: impl FnMut(&Frame<'_, G>) -> Result<()>,
    ) -> Result<()> {
        self.run_with(time, |harness| harness.draw(&mut draw))
    }

    /// What [`play`](Self::play) last drew, if it has drawn at this size.
    pub fn screenshot(&self) -> Option<Image> {
        let pixels = Vec::from_iter(self.pixels.iter().map(|pixel| pixel | 0xff00_0000));
        (!pixels.is_empty()).then(|| Image::from_premultiplied(self.size.0, self.size.1, pixels))
    }

    /// See [`Runner::stop`](crate::Runner::stop).
    ///
    /// # Errors
    /// The recording, the store or the sound file could not be written.
    pub fn stop(mut self) -> Result<(Simulation<G>, Report)> {
        if let VirtualThread::Ticking { job, began, until } = self.physics {
            self.ticker.complete(job, began, until);
        }
        self.ticker.end();
        let report = self.report();
        let mut simulation = self.ticker.finish()?;
        self.sampler.hand_over(&mut simulation);
        Ok((simulation, report))
    }

    /// `on_frame` says whether it presented the frame.
    fn run_with(
        &mut self,
        time: Duration,
        mut on_frame: impl FnMut(&mut Self) -> Result<bool>,
    ) -> Result<()> {
        let end = self.now + time;
        loop {
            self.frames.configure(&self.sampler.settings(), None);
            let frame_at = (self.frames.due() + self.frame_lateness).max(self.main_free);
            let physics_at = self
                .physics_due()
                .filter(|at| *at <= frame_at.max(self.now));
            let next = physics_at.unwrap_or(frame_at).max(self.now);
            if next > end {
                self.now = end;
                return Ok(());
            }
            self.now = next;
            match physics_at {
                Some(_) => self.run_physics(),
                None => self.run_frame(&mut on_frame)?,
            }
            if let Some(failure) = self.ticker.failure.take() {
                return Err(failure);
            }
        }
    }

    /// Virtual time since the start.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// The simulation, which is ahead of the picture.
    pub fn simulation(&self) -> &Simulation<G> {
        &self.ticker.simulation
    }

    /// The picture that the user is looking at.
    pub fn last_sample(&self) -> Sample<'_, G> {
        self.sampler.sample_again()
    }

    /// The run so far. Under [`run`](Self::run), every frame counts as presented.
    pub fn report(&self) -> Report {
        let ticks = self.simulation().ticks();
        let mut report = Report::new(self.now, ticks, &self.sampler.current_stats());
        self.ticker.report().add_to(&mut report);
        self.frames.add_to(&mut report);
        report
    }

    fn physics_due(&self) -> Option<Duration> {
        match self.physics {
            VirtualThread::Ticking { until, .. } | VirtualThread::Waiting(until) => Some(until),
            VirtualThread::Resting(deadline) => deadline,
            VirtualThread::Absent => None,
        }
    }

    fn run_physics(&mut self) {
        let now = self.now;
        if let VirtualThread::Ticking { job, began, .. } = self.physics {
            self.ticker.complete(job, began, now);
        }
        self.physics = match self.ticker.next_on_thread(now) {
            Next::Run(job) => {
                self.ticker.run(job);
                VirtualThread::Ticking {
                    job,
                    began: now,
                    until: now + self.rng.duration(&self.tick_cost) * self.ticker.steps(),
                }
            }
            Next::Wait(until) => {
                VirtualThread::Waiting(until + self.rng.duration(&self.timer_lateness))
            }
            Next::Rest(deadline) => VirtualThread::Resting(deadline),
            Next::HandOver | Next::Stop => VirtualThread::Absent,
        };
    }

    fn run_frame(&mut self, on_frame: &mut impl FnMut(&mut Self) -> Result<bool>) -> Result<()> {
        let begun = self.frames.begin(self.now);
        let mut now = self.now;
        if matches!(self.physics, VirtualThread::Absent) {
            let clock = || {
                now += self.rng.duration(&self.tick_cost);
                now
            };
            (self.ticker).run_before_frame(begun.due, self.now, &mut self.sampler, clock);
            if self.sampler.settings().run_loop == Loop::Threaded {
                self.physics = VirtualThread::Waiting(now);
            }
        }
        self.sampler.advance(begun.due);
        let presented = on_frame(self)?;
        let done = now + self.rng.duration(&self.frame_cost).max(LEAST_FRAME_COST);
        let outcome = FrameOutcome {
            sampled: now,
            drawn: presented.then_some(done),
            done,
            starved: self.sampler.shown.starved,
            resting: self.sampler.shown.still,
            stats: *self.sampler.sample().stats(),
        };
        self.frames.end(begun, outcome);
        self.main_free = done;
        self.frame_lateness = self.rng.duration(&self.timer_lateness);
        Ok(())
    }

    fn draw(&mut self, draw: impl FnOnce(&Frame<'_, G>) -> Result<()>) -> Result<bool> {
        for request in self.screen.follow_camera() {
            self.request(request).ok();
        }
        let (sample, (width, height)) = (self.sampler.sample(), self.size);
        let (display, is_new) = (Display::new(width, height), self.pixels.is_empty());
        let changed = self.screen.update(&sample, display, is_new, draw, |_| {})?;
        if changed {
            self.pixels.resize(width as usize * height as usize, 0);
            let surface = Surface::new(&mut self.pixels, width, height)?.age(u8::from(!is_new));
            self.screen.picture.renderer.paint_targets();
            self.screen.picture.renderer.rasterise(surface);
        }
        for request in Vec::from_iter(self.screen.requests()) {
            self.request(request)?;
        }
        Ok(changed)
    }

    fn request(&mut self, request: Request) -> Result<()> {
        self.sampler.request(request)?;
        if let VirtualThread::Resting(_) = self.physics {
            self.physics = VirtualThread::Waiting(self.now);
        }
        Ok(())
    }
}

impl<G: Game> fmt::Debug for Harness<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Harness")
            .field("now", &self.now)
            .field("physics", &self.physics)
            .finish_non_exhaustive()
    }
}
