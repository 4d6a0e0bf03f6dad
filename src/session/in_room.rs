//! How a session in a room hands its work to [`Rooms`].

use std::time::Duration;

use super::present::Session;
use super::rooms::{Pace, Rooms};
use crate::control::{ConnectionState, RoomRequest};
use crate::error::Result;
use crate::input::InputEvent;
use crate::sim::Game;
use crate::snapshot::Snapshot;

impl<G: Game> Session<G> {
    pub(crate) fn can_enter_rooms(&self) -> bool {
        self.rooms.is_some()
    }

    pub(crate) fn is_in_room(&self) -> bool {
        self.rooms.is_some() && self.shown.connection.is_some()
    }

    /// Whether it is in a room, but stands still.
    pub(super) fn waits_for_room(&self) -> bool {
        let connection = self.shown.connection.as_ref().filter(|_| self.is_in_room());
        connection.is_some_and(|it| it.state != ConnectionState::Playing)
    }

    pub(crate) fn request_room(&mut self, request: RoomRequest) {
        if let Some(rooms) = &mut self.rooms {
            rooms.request(request);
        }
    }

    /// Talks to the relay. The next tick is `due` at that time. An error ends the run.
    pub(crate) fn poll_room(&mut self, now: Duration, due: Duration) -> Result<Pace> {
        let polled = self.with_rooms(|rooms, session| rooms.poll(session, now, due));
        polled.unwrap_or(Ok(Pace::Offline))
    }

    /// Runs one final tick that it has missed. Frames do not see it.
    pub(crate) fn catch_up(&mut self) -> Result<()> {
        self.clear_output();
        self.with_rooms(|rooms, session| rooms.catch_up(session))
            .unwrap_or(Ok(()))
    }

    pub(super) fn tick_in_room(&mut self, events: &[InputEvent]) -> Result<()> {
        self.with_rooms(|rooms, session| rooms.tick(session, events))
            .unwrap_or(Ok(()))
    }

    pub(super) fn end_rooms(&mut self) -> Result<()> {
        self.rooms.take().map_or(Ok(()), |rooms| rooms.end(self))
    }

    /// What frames are to show.
    pub(crate) fn picture(&self) -> &Snapshot {
        let eased = self.rooms.as_ref().and_then(|rooms| rooms.picture());
        eased.unwrap_or_else(|| self.state.world.snapshot())
    }

    fn with_rooms<R>(
        &mut self,
        work: impl FnOnce(&mut dyn Rooms<Self>, &mut Self) -> R,
    ) -> Option<R> {
        let mut rooms = self.rooms.take()?;
        let result = work(&mut *rooms, self);
        self.rooms = Some(rooms);
        Some(result)
    }
}
