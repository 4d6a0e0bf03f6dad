//! A run in an open window: when the next frame is, and what happens in it.

use std::time::{Duration, Instant};

use winit::event::WindowEvent;

use super::builder::Config;
use super::hud::Hud;
use super::painter::{Draw, Painter};
use super::user_input::UserInput;
use super::window::Window;
use crate::error::Result;
use crate::runner::{FrameOutcome, Frames, Report, Runner};
use crate::sim::{Control, Game, Simulation};
use crate::time::{Loop, Rate};

/// A Wayland compositor that has held a redraw back for this long is not showing the window.
const WITHHELD: Duration = Duration::from_millis(250);
const MINIMISED_CHECK: Duration = Duration::from_millis(250);

pub(super) struct Session<'a, G: Game> {
    window: Window,
    runner: Runner<G>,
    frames: Frames,
    painter: Painter<'a, G>,
    input: UserInput,
    /// The picture has come to rest, and nothing has happened since.
    still: bool,
    /// When a Wayland compositor was asked for the redraw that has not come yet.
    awaiting_redraw: Option<Duration>,
    next_minimised_check: Duration,
    next_hidden_ticks: Duration,
    pause_when_hidden: bool,
    was_hidden: bool,
    /// The pause is ours, so it ends when the window is back.
    paused_for_hiding: bool,
}

impl<'a, G: Game> Session<'a, G> {
    /// The clock starts here, with the world built and the window open.
    pub(super) fn start(
        window: Window,
        simulation: Simulation<G>,
        draw: Draw<'a, G>,
        config: &Config,
    ) -> Result<Self> {
        let mut session = Self {
            window,
            frames: Frames::new(&config.options),
            painter: Painter::new(draw, Hud::new(config.hud_note.clone())),
            input: UserInput::new(),
            runner: Runner::start(simulation, config.options.clone())?,
            still: false,
            awaiting_redraw: None,
            next_minimised_check: Duration::ZERO,
            next_hidden_ticks: Duration::ZERO,
            pause_when_hidden: config.pause_when_hidden,
            was_hidden: false,
            paused_for_hiding: false,
        };
        session.input.send_size(&session.window, &session.runner);
        Ok(session)
    }

    pub(super) fn started(&self) -> Instant {
        self.runner.started()
    }

    pub(super) fn is_finished(&self) -> bool {
        self.runner.is_finished()
    }

    /// The physics has published something.
    pub(super) fn wake(&mut self) {
        self.still = false;
    }

    pub(super) fn handle(&mut self, event: &WindowEvent) -> Result<()> {
        self.window.handle(event);
        self.input.handle(event, &self.window, &self.runner);
        if *event == WindowEvent::RedrawRequested {
            self.awaiting_redraw = None;
            // Windows sends nothing else while the window is being resized.
            if !self.window.is_hidden() && self.runner.elapsed() >= self.frames.due() {
                self.frame()?;
            }
        }
        Ok(())
    }

    /// Does what is due, and says when to be called again, unless an event comes first.
    pub(super) fn poll(&mut self) -> Result<Option<Duration>> {
        let now = self.runner.elapsed();
        let settings = self.runner.settings();
        self.window.set_fullscreen(settings.fullscreen);
        self.frames.configure(&settings, self.window.monitor_hz);
        if now >= self.next_minimised_check {
            self.next_minimised_check = now + MINIMISED_CHECK;
            self.window.check_minimised();
        }
        let withheld_at = self.awaiting_redraw.map(|asked| asked + WITHHELD);
        let hidden = self.window.is_hidden() || withheld_at.is_some_and(|at| at <= now);
        self.follow_visibility(hidden)?;
        if hidden {
            return Ok(self.tick_while_hidden(now));
        }
        if withheld_at.is_some() {
            return Ok(withheld_at);
        }
        if self.next_frame().is_some_and(|due| due <= now) {
            if self.window.on_wayland {
                self.window.request_redraw();
                self.awaiting_redraw = Some(now);
                return Ok(Some(now + WITHHELD));
            }
            // Elsewhere a redraw event is left to mean that the system has lost the pixels.
            self.frame()?;
        }
        Ok(self.next_frame())
    }

    /// Closes the window first, so that a tick that hangs cannot keep it open.
    pub(super) fn finish(mut self) -> (Report, Result<()>) {
        drop(self.window);
        let (mut report, simulation) = self.runner.finish();
        self.frames.add_to(&mut report);
        (report, simulation.map(drop))
    }

    fn next_frame(&self) -> Option<Duration> {
        let due = self.frames.due();
        if !self.still || self.window.exposed || self.input.is_waiting() {
            return Some(due);
        }
        let deadlines = self
            .painter
            .redraw_at
            .into_iter()
            .chain(self.runner.wake_after());
        deadlines.min().map(|deadline| deadline.max(due))
    }

    fn frame(&mut self) -> Result<()> {
        let woke = self.runner.elapsed();
        let begun = self.frames.begin(woke);
        self.runner.advance(begun.due);
        let sampled = self.runner.elapsed();
        self.input.follow_camera(&self.window, &self.runner);
        let has_input = self.input.begin_frame();
        let (sample, starved) = self.runner.current();
        let settings = *sample.settings();

        let mut drawn = None;
        let input = &self.input.frame;
        if self
            .painter
            .prepare(&sample, &self.window, input, has_input)?
        {
            let (renderer, runner) = (&mut self.painter.renderer, &self.runner);
            let throttle = settings.fps.is_none() && settings.run_loop != Loop::Simple;
            self.window
                .present(settings.partial_redraw, throttle, |surface| {
                    let area = renderer.rasterise(surface);
                    drawn = Some(runner.elapsed());
                    area
                })?;
        }
        let done = self.runner.elapsed();
        if drawn.is_some() {
            self.painter.hud.note_frame(done - sampled);
        }
        let outcome = FrameOutcome {
            sampled,
            drawn,
            done,
            starved,
            stats: *sample.stats(),
        };
        self.frames.end(begun, outcome);

        self.still = sample.is_still() && settings.draw_on_change;
        for control in self.painter.renderer.overlay.controls.get_mut().drain(..) {
            self.runner.control(control)?;
            self.still = false;
        }
        if self.still {
            self.frames.interrupt();
        }
        Ok(())
    }

    fn follow_visibility(&mut self, hidden: bool) -> Result<()> {
        if std::mem::replace(&mut self.was_hidden, hidden) == hidden {
            return Ok(());
        }
        self.frames.interrupt();
        self.window.exposed = true;
        let pause = hidden && self.pause_when_hidden && !self.runner.settings().paused;
        if std::mem::replace(&mut self.paused_for_hiding, pause) != pause {
            self.runner.control(Control::Paused(pause))?;
        }
        Ok(())
    }

    /// A loop with one thread ticks in its frames, so it needs a stand-in for them.
    fn tick_while_hidden(&mut self, now: Duration) -> Option<Duration> {
        if self.runner.settings().run_loop == Loop::Threaded {
            return None;
        }
        if now < self.next_hidden_ticks {
            return Some(self.next_hidden_ticks);
        }
        self.next_hidden_ticks = now + Rate::DEFAULT.period();
        self.runner.run_due_ticks(now);
        let wake_after = self.runner.wake_after();
        wake_after.map(|at| at.max(self.next_hidden_ticks))
    }
}
