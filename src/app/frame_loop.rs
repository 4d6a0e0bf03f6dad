//! A run in an open window: when the next frame is, and what happens in it.

use std::time::Duration;

use winit::event::{DeviceEvent, WindowEvent};
use winit::event_loop::ActiveEventLoop;

use super::config::Config;
use super::hud::Hud;
use super::platform;
use super::resolution::{FrameCost, Governor};
use super::setup::Prepared;
use super::timers::{Timer, Timers};
use super::user_input::UserInput;
use super::window::Window;
use crate::control::{Control, Request, Settings};
use crate::draw::{Display, Frame};
use crate::error::Result;
#[cfg(feature = "gamepad")]
use crate::gamepad::Gamepads;
use crate::graphics::Cursor;
use crate::input::InputQueue;
use crate::link::Shared;
use crate::runner::{FrameOutcome, Frames, Report, Runner, Screen};
use crate::sample::Sample;
use crate::sim::Game;
use crate::time::{Instant, Loop, Rate};

/// A compositor or a browser that has held a redraw back for this long is not showing the window.
const WITHHELD: Duration = Duration::from_millis(250);
const CHECK_EVERY: Duration = Duration::from_millis(250);

pub(super) type Draw<'a, G> = &'a mut dyn FnMut(&Frame<'_, G>) -> Result<()>;

pub(super) struct FrameLoop<'a, G: Game> {
    window: Window,
    runner: Runner<G>,
    frames: Frames,
    screen: Screen<G>,
    draw: Draw<'a, G>,
    hud: Hud,
    governor: Governor,
    input: UserInput,
    /// Events from other threads. They come through here so that menus see them.
    remote_input: Shared<InputQueue>,
    #[cfg(feature = "gamepad")]
    gamepads: Gamepads,
    timers: Timers,
    /// The picture has come to rest, and nothing has happened since.
    still: bool,
    /// A compositor or a browser was asked for a redraw that has not come yet.
    awaiting_redraw: bool,
    /// The next redraw comes when the display wants a frame, and so tells its phase.
    is_led: bool,
    pause_when_hidden: bool,
    was_hidden: bool,
}

impl<'a, G: Game> FrameLoop<'a, G> {
    /// The clock starts here, with the world built and the window open.
    pub(super) fn start(
        window: Window,
        game: Prepared<G>,
        draw: Draw<'a, G>,
        config: &Config,
    ) -> Result<Self> {
        let mut frame_loop = Self {
            window,
            frames: Frames::new(&config.options),
            screen: Screen::new(),
            draw,
            hud: Hud::new(config.hud_note.clone()),
            governor: Governor::new(),
            input: UserInput::default(),
            remote_input: Shared::default(),
            #[cfg(feature = "gamepad")]
            gamepads: Gamepads::connect(config.remote.clone()),
            runner: game.start(config.options.clone())?,
            still: false,
            timers: Timers::default(),
            awaiting_redraw: false,
            is_led: false,
            // A hidden tab gets no frames, and hardly any timers.
            pause_when_hidden: config.pause_when_hidden || cfg!(web),
            was_hidden: false,
        };
        frame_loop.timers.set(Timer::Close, config.close_after);
        frame_loop
            .screen
            .expect_touch(frame_loop.window.is_touch_screen());
        frame_loop.input.send_size(&frame_loop.window);
        frame_loop.route_input();
        let (events, closer) = (frame_loop.remote_input.clone(), config.closer.clone());
        let runner = frame_loop.runner.remote();
        config.remote.connect(move |request| {
            match request {
                Request::Event(event) => events.with(|events| events.push(event)),
                Request::Control(Control::Quit) => closer.close(),
                other => runner.request(other)?,
            }
            closer.wake();
            Ok(())
        });
        Ok(frame_loop)
    }

    /// `is_closing` says that the window has been asked to close.
    pub(super) fn is_over(&mut self, is_closing: bool) -> bool {
        let now = self.runner.elapsed();
        let is_closing = is_closing || self.timers.expire(Timer::Close, now);
        // A page cannot block until its worker has stopped, so it goes on drawing meanwhile.
        #[cfg(worker)]
        if self.runner.has_worker() {
            if is_closing && self.timers.get(Timer::WorkerHung).is_none() {
                self.runner.control(Control::Quit).ok();
                (self.timers).set(Timer::WorkerHung, Some(now + crate::runner::PATIENCE));
            }
            return self.runner.is_finished() || self.timers.expire(Timer::WorkerHung, now);
        }
        self.runner.is_finished() || is_closing
    }

    /// The physics has published something, or another thread has sent something.
    pub(super) fn wake(&mut self) {
        self.still = false;
        self.remote_input.with(|events| {
            while !events.is_empty() {
                events.take(&mut self.input.events, false);
            }
        });
        for event in self.input.events.drain(..) {
            send(&self.runner, self.screen.route(event));
        }
    }

    pub(super) fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        self.window.handle(event);
        self.input.handle(event, &self.window);
        self.route_input();
        if *event == WindowEvent::RedrawRequested {
            if std::mem::take(&mut self.awaiting_redraw) && std::mem::take(&mut self.is_led) {
                let started = self.runner.started();
                (self.frames).follow(platform::frame_time().saturating_duration_since(started));
            }
            self.timers.set(Timer::Withheld, None);
            // Windows sends nothing else while the window is being resized.
            if !self.window.is_hidden() && self.runner.elapsed() >= self.frames.due() {
                self.frame()?;
            }
        }
        Ok(())
    }

    pub(super) fn handle_device(&mut self, event: &DeviceEvent) {
        self.input.handle_device(event, &self.window);
    }

    /// Does what is due, and says when to be called again, unless an event comes first.
    pub(super) fn poll(&mut self, event_loop: &ActiveEventLoop) -> Result<Option<Instant>> {
        let now = self.runner.elapsed();
        if (self.timers).restart(Timer::WindowCheck, now, CHECK_EVERY) {
            self.window.check();
        }
        if let Some(fullscreen) = self.window.take_switch() {
            self.runner.control(Control::Fullscreen(fullscreen))?;
            self.still = false;
        }
        let settings = self.runner.settings();
        self.window.set_fullscreen(settings.fullscreen);
        self.frames.configure(&settings, self.window.monitor_hz);
        // A browser's redraw always waits for the display.
        self.is_led |= cfg!(web) && follows_display(&settings);
        self.timers.expire(Timer::Withheld, now);
        let withheld = self.awaiting_redraw && self.timers.get(Timer::Withheld).is_none();
        let hidden = self.window.is_hidden() || withheld;
        self.follow_visibility(hidden)?;
        for timer in [Timer::Redraw, Timer::Tick] {
            self.still &= !self.timers.expire(timer, now);
        }
        if hidden {
            self.tick_while_hidden(now);
        } else if self.wants_frame() && (self.is_led || self.frames.due() <= now) {
            self.begin_frame(now)?;
        }
        let overlay = &mut self.screen.picture.renderer.overlay;
        let cursor = if settings.viewer {
            &Cursor::ARROW
        } else {
            &*overlay.cursor.get_mut()
        };
        self.window.set_cursor(cursor, event_loop);
        self.window.set_text_area(overlay.text_area.get());
        let wanted = !hidden && self.wants_frame();
        (self.timers).set(Timer::Frame, wanted.then(|| self.frames.due()));
        let started = self.runner.started();
        Ok(self.timers.next().and_then(|at| started.checked_add(at)))
    }

    /// Closes the window first, so that a tick that hangs cannot keep it open.
    pub(super) fn finish(mut self) -> (Report, Result<()>) {
        let display = self.display(1.0);
        drop(self.window);
        #[cfg(worker)]
        if self.runner.has_worker() {
            // Far enough on for the picture to reach the last tick.
            self.runner
                .advance(self.runner.elapsed() + Duration::from_secs(1));
            let (sample, _) = self.runner.current();
            let drawn = draw_last_cues(&mut self.screen, &sample, display, self.draw);
            send(&self.runner, self.screen.requests());
            let (mut report, outcome) = self.runner.finish_in_worker();
            self.frames.add_to(&mut report);
            return (report, outcome.and(drawn));
        }
        let (mut report, simulation) = self.runner.finish();
        self.frames.add_to(&mut report);
        let outcome = simulation.and_then(|mut simulation| {
            let mut sample = simulation.sample();
            sample.settings = self.runner.settings();
            draw_last_cues(&mut self.screen, &sample, display, self.draw)?;
            for request in self.screen.requests() {
                if let Request::Save(save) = request {
                    simulation.session.save(save)?;
                }
            }
            simulation.finish()
        });
        (report, outcome)
    }

    fn route_input(&mut self) {
        for event in self.input.events.drain(..) {
            let requests = self.screen.route_device(event, &self.runner.last_sample());
            send(&self.runner, requests);
        }
    }

    fn display(&self, reduction: f32) -> Display {
        Display {
            scale_factor: self.window.scale_factor(),
            reduction,
            ..Display::new(self.window.size.width, self.window.size.height)
        }
    }

    fn wants_frame(&self) -> bool {
        !self.awaiting_redraw && (!self.still || self.window.exposed || self.screen.has_input())
    }

    fn begin_frame(&mut self, now: Duration) -> Result<()> {
        if !self.window.signals_frames {
            // There, a redraw event is left to mean that the system has lost the pixels.
            return self.frame();
        }
        self.window.request_redraw();
        self.awaiting_redraw = true;
        self.timers.set(Timer::Withheld, Some(now + WITHHELD));
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        let woke = self.runner.elapsed();
        let begun = self.frames.begin(woke);
        self.runner.advance(begun.due);
        let sampled = self.runner.elapsed();
        send(&self.runner, self.screen.follow_camera());
        let (sample, starved) = self.runner.current();
        let settings = *sample.settings();
        #[cfg(feature = "gamepad")]
        sample
            .rumbles()
            .for_each(|rumble| self.gamepads.rumble(rumble));

        let (mut drawn, follows) = (None, follows_display(&settings));
        let period = self.frames.period().filter(|_| settings.dynamic_resolution);
        if period.is_none() {
            self.governor = Governor::new();
        }
        let reduction = self.governor.reduction(woke);
        let (display, mut cost) = (self.display(reduction), FrameCost::default());
        let hud = |frame: &Frame<'_, G>| self.hud.draw(frame);
        if (self.screen).update(&sample, display, self.window.exposed, &mut *self.draw, hud)? {
            let (renderer, runner) = (&mut self.screen.picture.renderer, &self.runner);
            // Wayland says that a window is hidden only by holding back a throttled redraw.
            let throttle = follows
                || self.pause_when_hidden
                    && (self.timers).restart(Timer::VisibilityCheck, woke, CHECK_EVERY);
            let listed = runner.elapsed();
            renderer.paint_targets();
            cost.targets = runner.elapsed() - listed;
            self.window
                .present(settings.partial_redraw, throttle, |surface| {
                    let began = runner.elapsed();
                    let area = renderer.rasterise(surface);
                    cost.surface = *drawn.insert(runner.elapsed()) - began;
                    area
                })?;
        }
        let done = self.runner.elapsed();
        if drawn.is_some() {
            cost.total = done - sampled;
            self.hud.note_frame(cost.total);
            if let Some(period) = period {
                self.governor.note_frame(cost, period);
            }
        }
        let outcome = FrameOutcome {
            sampled,
            drawn,
            done,
            starved,
            resting: sample.is_still(),
            stats: *sample.stats(),
        };
        self.frames.end(begun, outcome);

        self.still = sample.is_still() && settings.draw_on_change;
        for request in self.screen.requests() {
            self.runner.request(request)?;
            self.still = false;
        }
        if self.still {
            self.frames.interrupt();
        }
        self.is_led = self.window.signals_frames && follows && drawn.is_some() && !self.still;
        // While the picture moves, the next frame sees to both.
        let if_still = |at: Option<Duration>| at.filter(|_| self.still);
        let redraws = [self.screen.picture.redraw_at, self.governor.wake_at()];
        (self.timers).set(Timer::Redraw, if_still(redraws.into_iter().flatten().min()));
        (self.timers).set(Timer::Tick, if_still(self.runner.wake_after()));
        Ok(())
    }

    fn follow_visibility(&mut self, hidden: bool) -> Result<()> {
        if std::mem::replace(&mut self.was_hidden, hidden) == hidden {
            return Ok(());
        }
        self.frames.interrupt();
        self.window.exposed = true;
        if self.pause_when_hidden {
            self.runner.request(Request::Hidden(hidden))?;
        }
        Ok(())
    }

    /// A loop with one thread ticks in its frames, so it needs a stand-in for them.
    fn tick_while_hidden(&mut self, now: Duration) {
        if self.runner.settings().run_loop == Loop::Threaded {
            return;
        }
        let mut wanted = Some(now);
        if (self.timers).restart(Timer::HiddenTickGap, now, Rate::DEFAULT.period()) {
            self.runner.run_due_ticks(now);
            wanted = self.runner.wake_after();
        }
        let earliest = self.timers.get(Timer::HiddenTickGap);
        self.timers
            .set(Timer::Tick, wanted.and(wanted.max(earliest)));
    }
}

/// The drawing code runs once more, unseen, so that it misses no cue.
fn draw_last_cues<G: Game>(
    screen: &mut Screen<G>,
    sample: &Sample<'_, G>,
    display: Display,
    draw: Draw<'_, G>,
) -> Result<()> {
    if !sample.cues.0.is_empty() {
        screen.update(sample, display, false, draw, |_| {})?;
    }
    Ok(())
}

fn send<G: Game>(runner: &Runner<G>, requests: impl Iterator<Item = Request>) {
    for request in requests {
        // The queue counts what it cannot take.
        runner.request(request).ok();
    }
}

fn follows_display(settings: &Settings) -> bool {
    settings.fps.is_none() && settings.run_loop != Loop::Simple
}
