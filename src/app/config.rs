//! What an app was set up with, as its window needs it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use winit::dpi::{LogicalSize, Size};
use winit::event_loop::EventLoopProxy;

use crate::graphics::Image;
use crate::runner::{Remote, Report, RunOptions};

type OnExit = Box<dyn FnOnce(&Report)>;

/// What the window needs to know once the simulation has been made.
pub(super) struct Config {
    pub title: String,
    pub icon: Option<Image>,
    pub size: Size,
    pub min_size: Option<LogicalSize<u32>>,
    /// How much of the screen's width or height `size` is scaled to.
    pub screen_share: Option<f32>,
    pub options: RunOptions,
    pub close_after: Option<Duration>,
    pub pause_when_hidden: bool,
    pub hud_note: String,
    pub on_exit: Option<OnExit>,
    pub closer: Closer,
    pub remote: Remote,
}

/// Wakes or closes the window from any thread.
#[derive(Clone, Debug)]
pub(super) struct Closer(Arc<CloseSignal>);

#[derive(Debug, Default)]
struct CloseSignal {
    asked: AtomicBool,
    proxy: OnceLock<EventLoopProxy<()>>,
}

impl Closer {
    /// Ends the run as if the user had closed the window. It does not wait for that.
    pub(super) fn close(&self) {
        self.0.asked.store(true, Ordering::SeqCst);
        self.wake();
    }

    /// Wakes the event loop, if it runs.
    pub(super) fn wake(&self) {
        if let Some(proxy) = self.0.proxy.get() {
            proxy.send_event(()).ok();
        }
    }

    pub(super) fn new() -> Self {
        Self(Arc::default())
    }

    /// Lets `close` wake the event loop.
    pub(super) fn connect(&self, proxy: &EventLoopProxy<()>) {
        self.0.proxy.get_or_init(|| proxy.clone());
    }

    pub(super) fn is_closing(&self) -> bool {
        self.0.asked.load(Ordering::SeqCst)
    }
}
