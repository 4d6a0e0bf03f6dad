//! Real gamepads. Only this module names gilrs.

mod motors;
mod translate;

use std::fmt;
use std::sync::Arc;
use std::thread;

use crossbeam_channel::Sender;
use gilrs::{Event, EventType, Gilrs, GilrsBuilder};

use crate::error::warn;
use crate::input::{Player, Rumble};
use crate::link::Shared;
use crate::runner::Remote;
use motors::{Identity, Motors};
use translate::Seats;

/// Sends the machine's gamepads to a [`Runner`](crate::Runner). An `App` does so by itself.
///
/// A thread waits for them, and makes no wake-ups while they rest.
///
/// ```no_run
/// use std::time::Instant;
/// use tickframe::prelude::*;
///
/// let mut runner = Runner::start(Simulation::new(World::new(), ()), RunOptions::new())?;
/// let mut pads = tickframe::Gamepads::connect(runner.remote());
/// runner.sample(Instant::now()).rumbles().for_each(|rumble| pads.rumble(rumble));
/// # Ok::<(), tickframe::Error>(())
/// ```
pub struct Gamepads {
    seats: Shared<Seats<Identity>>,
    /// The reading thread ends at its first event after this is dropped.
    _alive: Arc<()>,
    /// Started by the first rumble.
    motors: Option<Sender<(Identity, Rumble)>>,
}

impl Gamepads {
    /// If pads cannot be read, it says so once on stderr, and the game goes on without.
    pub fn connect(remote: Remote) -> Self {
        let (seats, alive) = (Shared::<Seats<Identity>>::default(), Arc::new(()));
        let (theirs, owner) = (seats.clone(), Arc::downgrade(&alive));
        let work =
            move || read(&remote, &theirs, || owner.strong_count() > 0).unwrap_or_else(give_up);
        if let Err(why) = thread::Builder::new()
            .name("gamepads".to_owned())
            .spawn(work)
        {
            give_up(why.to_string());
        }
        Self {
            seats,
            _alive: alive,
            motors: None,
        }
    }

    /// Shakes a pad, if the player has one that can. It does not block.
    pub fn rumble(&mut self, rumble: Rumble) {
        if let Some(pad) = self.pad_of(rumble.player) {
            // One that finds no room would be replaced at once anyway.
            self.motors
                .get_or_insert_with(Motors::spawn)
                .try_send((pad, rumble))
                .ok();
        }
    }

    fn pad_of(&self, player: Player) -> Option<Identity> {
        self.seats.with(|seats| seats.pad(player).cloned())
    }
}

fn read(
    remote: &Remote,
    seats: &Shared<Seats<Identity>>,
    is_wanted: impl Fn() -> bool,
) -> Result<(), String> {
    // Its force feedback would start a thread that wakes every 50 ms for good, and its filters
    // would add a second dead zone.
    let builder = GilrsBuilder::new()
        .with_force_feedback(false)
        .with_default_filters(false);
    let mut gilrs = builder.build().map_err(|why| why.to_string())?;
    let pass_on = |gilrs: &Gilrs, id: gilrs::GamepadId, event: EventType| {
        let identify = || Identity::of(&gilrs.gamepad(id));
        let events = seats.with(|seats| seats.translate(id.into(), event.into(), identify));
        events.into_iter().for_each(|event| remote.send(event));
    };
    for (id, _) in gilrs.gamepads() {
        pass_on(&gilrs, id, EventType::Connected);
    }
    while is_wanted() {
        if let Some(Event { id, event, .. }) = gilrs.next_event_blocking(None) {
            pass_on(&gilrs, id, event);
        }
    }
    Ok(())
}

fn give_up(why: String) {
    warn(format_args!("the game goes on without gamepads: {why}"));
}

impl fmt::Debug for Gamepads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gamepads").finish_non_exhaustive()
    }
}
