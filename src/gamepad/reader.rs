//! Passes the pads' events on to a run: from a thread that waits for them, or from a page's timer.

use std::sync::Weak;

use gilrs::{EventType, GamepadId, Gilrs, GilrsBuilder};

use super::layout;
use super::motors::Identity;
use super::translate::Seats;
use crate::error::warn;
use crate::link::Shared;
use crate::runner::Remote;

struct Reader {
    gilrs: Gilrs,
    remote: Remote,
    seats: Shared<Seats<Identity>>,
    /// How many times a pad has been plugged in.
    arrivals: u64,
}

/// Reads until `owner` is gone.
#[cfg(not(web))]
pub(super) fn start(remote: Remote, seats: Shared<Seats<Identity>>, owner: Weak<()>) {
    let work = move || {
        let Some(mut reader) = Reader::open(remote, seats) else {
            return;
        };
        while owner.strong_count() > 0 {
            if let Some(next) = reader.gilrs.next_event_blocking(None) {
                reader.pass_on(next.id, next.event);
            }
        }
    };
    let thread = std::thread::Builder::new().name("gamepads".to_owned());
    thread.spawn(work).map_err(give_up).ok();
}

/// Reads until `owner` is gone. A browser tells only of a new pad, so the rest has to be asked for.
#[cfg(web)]
pub(super) fn start(remote: Remote, seats: Shared<Seats<Identity>>, owner: Weak<()>) {
    use std::cell::Cell;
    use std::rc::Rc;
    use std::time::Duration;

    use crate::page;

    const ASK_EVERY: Duration = Duration::from_millis(8);
    // It is here while no timer has it.
    let resting = Rc::new(Cell::new(Reader::open(remote, seats)));
    let wake = move || {
        let (mut reader, resting, owner) = (resting.take(), resting.clone(), owner.clone());
        page::repeat(ASK_EVERY, move || {
            let Some(mut it) = reader.take().filter(|_| owner.strong_count() > 0) else {
                return false;
            };
            while let Some(next) = it.gilrs.next_event() {
                it.pass_on(next.id, next.event);
            }
            match it.gilrs.gamepads().count() {
                0 => resting.set(Some(it)),
                _ => reader = Some(it),
            }
            reader.is_some()
        });
    };
    wake();
    page::listen("gamepadconnected", wake);
}

impl Reader {
    fn open(remote: Remote, seats: Shared<Seats<Identity>>) -> Option<Self> {
        // Its force feedback would start a thread that wakes every 50 ms for good, and its filters
        // would add a second dead zone.
        let builder = GilrsBuilder::new()
            .with_force_feedback(false)
            .with_default_filters(false);
        let mut reader = Self {
            gilrs: builder.build().map_err(give_up).ok()?,
            remote,
            seats,
            arrivals: 0,
        };
        let present = Vec::from_iter(reader.gilrs.gamepads().map(|(id, _)| id));
        for id in present {
            reader.pass_on(id, EventType::Connected);
        }
        Some(reader)
    }

    fn pass_on(&mut self, id: GamepadId, event: EventType) {
        self.arrivals += u64::from(event == EventType::Connected);
        let pad = self.gilrs.gamepad(id);
        let change = layout::interpret(&pad, event);
        let identify = || Identity::of(&pad, self.arrivals);
        let events = (self.seats).with(|seats| seats.translate(id.into(), change, identify));
        events.into_iter().for_each(|event| self.remote.send(event));
    }
}

fn give_up(why: impl std::fmt::Display) {
    warn(format_args!("the game goes on without gamepads: {why}"));
}
