//! winit's callbacks, passed on to the frame loop.

use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, DeviceEvents};
use winit::window::WindowId;

use super::config::Config;
use super::display;
use super::frame_loop::{Draw, FrameLoop};
use super::setup::Prepared;
use super::window::Window;
use crate::error::Result;
use crate::sim::Game;

pub(super) struct Handler<'a, G: Game> {
    config: Config,
    /// Until winit lets a window be opened, and a browser's worker has started or failed to.
    waiting: Option<(Prepared<G>, Draw<'a, G>)>,
    may_open: bool,
    frame_loop: Option<FrameLoop<'a, G>>,
    outcome: Result<()>,
}

impl<'a, G: Game> Handler<'a, G> {
    pub(super) fn new(config: Config, game: Prepared<G>, draw: Draw<'a, G>) -> Self {
        Self {
            config,
            waiting: Some((game, draw)),
            may_open: false,
            frame_loop: None,
            outcome: Ok(()),
        }
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.close();
        display::check_connection()?;
        if self.waiting.is_some() {
            return Err(display::cannot_open("the system never asked for one"));
        }
        self.outcome
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) {
        #[cfg(worker)]
        if crate::runner::worker::is_starting() {
            return;
        }
        if let Some((game, draw)) = self.waiting.take_if(|_| self.may_open) {
            let frame_loop = Window::open(event_loop, &self.config)
                .and_then(|window| FrameLoop::start(window, game, draw, &self.config));
            self.frame_loop = self.exit_on_error(event_loop, frame_loop);
        }
    }

    fn close(&mut self) {
        let Some(frame_loop) = self.frame_loop.take() else {
            return;
        };
        let (report, outcome) = frame_loop.finish();
        if let Some(on_exit) = self.config.on_exit.take() {
            on_exit(&report);
        }
        if self.outcome.is_ok() {
            self.outcome = outcome;
        }
    }

    fn exit_on_error<T>(&mut self, event_loop: &ActiveEventLoop, result: Result<T>) -> Option<T> {
        result
            .map_err(|error| {
                self.outcome = Err(error);
                exit(event_loop);
            })
            .ok()
    }
}

impl<G: Game> ApplicationHandler for Handler<'_, G> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.may_open = true;
        self.open(event_loop);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        self.open(event_loop);
        if let Some(frame_loop) = &mut self.frame_loop {
            frame_loop.wake();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        // They are needed only for X11's wheel, and would otherwise wake a still window.
        match event {
            WindowEvent::CursorEntered { .. } if cfg!(target_os = "linux") => {
                event_loop.listen_device_events(DeviceEvents::Always);
            }
            WindowEvent::CursorLeft { .. } => event_loop.listen_device_events(DeviceEvents::Never),
            _ => {}
        }
        if matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed) {
            exit(event_loop);
        } else if let Some(frame_loop) = self.frame_loop.as_mut().filter(|_| !event_loop.exiting())
        {
            let handled = frame_loop.handle(&event);
            self.exit_on_error(event_loop, handled);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let Some(frame_loop) = &mut self.frame_loop {
            frame_loop.handle_device(&event);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(frame_loop) = self.frame_loop.as_mut().filter(|_| !event_loop.exiting()) else {
            return;
        };
        if frame_loop.is_over(self.config.closer.is_closing()) {
            return exit(event_loop);
        }
        let polled = frame_loop.poll(event_loop);
        let wake = self.exit_on_error(event_loop, polled).flatten();
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// The event loop never returns in a browser, nor after quitting from the menu on macOS.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.close();
        #[cfg(web)]
        crate::page::end(&match &self.outcome {
            Ok(()) => "The game has ended. Reload the page to play again.".to_owned(),
            Err(error) => format!("The game has failed: {error}"),
        });
    }
}

/// Windows would wait for one more event first.
fn exit(event_loop: &ActiveEventLoop) {
    event_loop.set_control_flow(ControlFlow::Poll);
    event_loop.exit();
}
