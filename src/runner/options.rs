//! How a run starts.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::control::Control;
use crate::error::Result;
use crate::link::Link;
use crate::math::check;

pub(super) type Callback = Arc<dyn Fn() + Send + Sync>;

/// How a run starts. The values are checked then.
///
/// ```
/// use tickframe::{Control, Link, Loop, RunOptions};
///
/// let options = RunOptions::new()
///     .link(Link::Triple)
///     .idle(true)
///     .control(Control::Loop(Loop::Fixed))
///     .control(Control::Fps(Some(144.0)));
/// ```
#[derive(Clone)]
#[must_use]
pub struct RunOptions {
    pub(super) controls: Vec<Control>,
    pub(super) link: Link,
    pub(super) publish_every: u32,
    pub(super) idle: bool,
    pub(super) lateness_cap: Duration,
    pub(super) catch_up_ticks: u32,
    pub(super) catch_up_time: Duration,
    pub(super) trace: bool,
    pub(super) mute: bool,
    pub(super) on_publish: Option<Callback>,
}

impl RunOptions {
    /// The defaults: a physics thread, a channel, and interpolation with an adaptive delay.
    pub fn new() -> Self {
        Self {
            controls: Vec::new(),
            link: Link::default(),
            publish_every: 1,
            idle: false,
            lateness_cap: Duration::from_millis(250),
            catch_up_ticks: 1000,
            catch_up_time: Duration::from_millis(50),
            trace: false,
            mute: false,
            on_publish: None,
        }
    }

    /// Applies `control` before the first tick. This is how to choose the loop, the smoothing, the
    /// frame rate and whatever else can also change later.
    pub fn control(mut self, control: Control) -> Self {
        self.controls.push(control);
        self
    }

    /// How snapshots reach the picture.
    pub fn link(mut self, link: Link) -> Self {
        self.link = link;
        self
    }

    /// Publishes only every `ticks`th tick, and always the last before a rest. The default is 1.
    pub fn publish_every(mut self, ticks: u32) -> Self {
        self.publish_every = ticks;
        self
    }

    /// Stops ticking while every body is asleep, no look or tile is animated, the status stays the
    /// same and no key is held, until there is input or a [deadline](crate::Tick::wake_after). A moving
    /// or shaking camera, particles and a dragged body also keep it ticking. A replay or a room never
    /// idles.
    ///
    /// It is off by default, because it stops the tick count, and any timer that counts ticks.
    pub fn idle(mut self, idle: bool) -> Self {
        self.idle = idle;
        self
    }

    /// How much lateness is caught up; the rest is dropped and counted. The default is 250 ms.
    pub fn lateness_cap(mut self, cap: Duration) -> Self {
        self.lateness_cap = cap;
        self
    }

    /// In the fixed loop, a frame stops catching up after this many ticks or this much time, and
    /// drops what is left. The defaults are 1,000 and 50 ms.
    pub fn catch_up(mut self, ticks: u32, time: Duration) -> Self {
        self.catch_up_ticks = ticks;
        self.catch_up_time = time;
        self
    }

    /// Keeps the latest 200,000 events of each thread, for [`Report::write_trace`].
    ///
    /// [`Report::write_trace`]: crate::Report::write_trace
    pub fn trace(mut self, trace: bool) -> Self {
        self.trace = trace;
        self
    }

    /// Keeps the game's sound from the speakers: for a server, or a test.
    pub fn mute(mut self, mute: bool) -> Self {
        self.mute = mute;
        self
    }

    /// Calls `wake` when there is something new since the last sample, once, and when the run
    /// ends. It runs on the physics thread, or on that of a [`Remote`](crate::Remote), so it should
    /// only nudge the host's loop.
    pub fn on_publish(mut self, wake: impl Fn() + Send + Sync + 'static) -> Self {
        self.on_publish = Some(match self.on_publish.take() {
            None => Arc::new(wake),
            Some(earlier) => Arc::new(move || {
                earlier();
                wake();
            }),
        });
        self
    }

    /// The loop that the run begins in.
    #[cfg(worker)]
    pub(super) fn first_loop(&self) -> crate::time::Loop {
        let mut settings = crate::control::Settings::default();
        self.controls.iter().for_each(|it| settings.apply(*it));
        settings.run_loop
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::within("publish_every", self.publish_every, 1..=10_000)?;
        check::within("catch-up ticks", self.catch_up_ticks, 1..=u32::MAX)?;
        let mut controls = self.controls.iter();
        controls.try_for_each(|control| control.validate().map(drop))
    }
}

impl Default for RunOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for RunOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunOptions")
            .field("controls", &self.controls)
            .field("link", &self.link)
            .field("publish_every", &self.publish_every)
            .field("idle", &self.idle)
            .finish_non_exhaustive()
    }
}
