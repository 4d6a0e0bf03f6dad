//! What a session asks of `online`. It is a trait, so that a game that never goes online has none of
//! that code.

use std::time::Duration;

use crate::control::RoomRequest;
use crate::error::Result;
use crate::input::InputEvent;
use crate::snapshot::Snapshot;

/// What a session's room lets it do next.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "online"), expect(dead_code))]
pub(crate) enum Pace {
    /// It is in no room.
    Offline,
    /// Ticks, so many times as fast as its rate.
    Play { speed: f64 },
    /// Call `Session::catch_up`, as often as can be.
    CatchUp,
    /// Nothing, but ask again soon.
    Hold,
    /// Nothing, until it is told to leave the room or to enter another.
    Failed,
}

/// A game's ability to play in rooms. Each method is given the session `S` that it was taken out of.
pub(super) trait Rooms<S>: Send {
    /// The next poll carries it out.
    fn request(&mut self, request: RoomRequest);
    fn poll(&mut self, session: &mut S, now: Duration, due: Duration) -> Result<Pace>;
    fn tick(&mut self, session: &mut S, events: &[InputEvent]) -> Result<()>;
    fn catch_up(&mut self, session: &mut S) -> Result<()>;
    /// Leaves any room at the end of a run, with the last final tick as the present.
    fn end(self: Box<Self>, session: &mut S) -> Result<()>;
    /// What frames are to show in place of the world's own snapshot.
    fn picture(&self) -> Option<&Snapshot>;
}
