//! Reaching a run from any thread.

use std::fmt;
use std::sync::Arc;

use crate::control::{Control, Request};
use crate::error::{Error, Result};
use crate::input::{InputEvent, Value};
use crate::link::Shared;

/// Until the run starts, this many requests can wait.
const MOST_EARLY: usize = 1024;

type Recipient = Arc<dyn Fn(Request) -> Result<()> + Send + Sync>;

/// Sends input, commands and controls to a run from any thread. Nothing on it blocks, and after the
/// run has ended it does nothing.
///
/// ```
/// use tickframe::prelude::*;
///
/// let game = Simulation::from_fn(World::new(), |tick| {
///     if tick.input.command("stop").is_some() {
///         tick.quit();
///     }
///     Ok(())
/// });
/// let runner = Runner::start(game, RunOptions::new().idle(true))?;
/// let remote = runner.remote();
/// std::thread::spawn(move || remote.command("stop", ()));
/// while !runner.is_finished() {
///     std::thread::yield_now();
/// }
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone)]
pub struct Remote(Shared<(Option<Recipient>, Vec<Request>)>);

impl Remote {
    /// Like [`Runner::send`](crate::Runner::send). In an `App`, menus see the event as they see a
    /// key.
    pub fn send(&self, event: InputEvent) {
        // An event is refused only before the run, and by the same bound as during it.
        self.request(Request::Event(event)).ok();
    }

    /// Like [`Frame::command`](crate::Frame::command).
    ///
    /// # Errors
    /// The name or the [value](Value) is past its limit, or too many commands wait for a tick.
    pub fn command(&self, name: &str, value: impl Into<Value>) -> Result<()> {
        self.request(Request::command(name, value)?)
    }

    /// Changes the run.
    ///
    /// # Errors
    /// The control's value is out of range, or it needs a [history](crate::Rewind) that the run does
    /// not keep.
    pub fn control(&self, control: Control) -> Result<()> {
        self.request(Request::Control(control.validate()?))
    }

    /// It keeps what it is given until it is connected.
    pub(crate) fn new() -> Self {
        Self(Shared::default())
    }

    pub(crate) fn connect(
        &self,
        recipient: impl Fn(Request) -> Result<()> + Send + Sync + 'static,
    ) {
        self.0.with(|(connected, early)| {
            // The run's queues hold more than wait here, so it can refuse only a seek with no
            // history.
            early.drain(..).for_each(|request| drop(recipient(request)));
            *connected = Some(Arc::new(recipient));
        });
    }

    /// Drops the waiting requests in a worker. The page ran the same `main`, and sends its own
    /// copies.
    #[cfg(worker)]
    pub(super) fn forget_early(&self) {
        self.0.with(|(_, early)| early.clear());
    }

    pub(crate) fn request(&self, request: Request) -> Result<()> {
        let recipient = self.0.with(|(recipient, early)| match recipient {
            Some(recipient) => Ok(Some((Arc::clone(recipient), request))),
            None if early.len() < MOST_EARLY => {
                early.push(request);
                Ok(None)
            }
            None => Err(Error::invalid(
                "a command",
                format!("cannot be sent: {MOST_EARLY} wait for the run to start"),
            )),
        });
        recipient?.map_or(Ok(()), |(recipient, request)| recipient(request))
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote").finish_non_exhaustive()
    }
}
