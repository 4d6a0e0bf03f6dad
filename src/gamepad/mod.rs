//! Real gamepads. Only this module names gilrs.

mod layout;
mod motors;
mod reader;
mod translate;

use std::fmt;
use std::sync::Arc;

use crossbeam_channel::Sender;

use crate::input::{Player, Rumble};
use crate::link::Shared;
use crate::runner::Remote;
use motors::{Identity, Motors};
use translate::Seats;

/// Sends the machine's gamepads to a [`Runner`](crate::Runner). An `App` does so by itself.
///
/// On Linux and macOS a thread waits for them, and makes no wake-ups while they rest. Windows is
/// polled every 8 ms, and so is a browser while it has a pad. Pads rumble on Linux and Windows only.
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
        reader::start(remote, seats.clone(), Arc::downgrade(&alive));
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

impl fmt::Debug for Gamepads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gamepads").finish_non_exhaustive()
    }
}
