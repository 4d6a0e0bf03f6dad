//! How a simulation is recorded and replayed. `files` implements both traits.

use std::path::PathBuf;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::input::InputEvent;
use crate::time::Rate;
use crate::world::World;

/// Besides its events, all that a tick depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TickTiming {
    pub dt: Duration,
    /// The world's rate as the tick begins, which something outside a tick may have changed.
    pub rate: Rate,
}

/// Takes down a run. It is called on the physics thread, so only `finish` may wait.
pub(crate) trait Record: Send {
    fn before_tick(&mut self, tick: u64, timing: TickTiming, events: &[InputEvent]);

    /// Not called for a tick that failed.
    fn after_tick(&mut self, tick: u64, world: &World);

    /// The run ended after `tick`; or in it, if there is no `world`. Returns the file written.
    fn finish(self: Box<Self>, tick: u64, world: Option<&World>) -> Result<Option<PathBuf>>;
}

/// Dictates a run.
pub(crate) trait Replay: Send {
    /// Appends the next tick's events. `None` is the end.
    fn next(&mut self, events: &mut Vec<InputEvent>) -> Option<TickTiming>;

    /// Whether `next` would give `None`.
    fn is_over(&self) -> bool;

    /// Compares the state after `tick` with the recorded one, if there is one.
    fn check(&mut self, tick: u64, world: &World) -> Result<()>;

    /// The first difference that `check` let pass.
    fn divergence(&self) -> Option<&Error>;
}
