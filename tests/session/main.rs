//! A game as it runs: its input, menus, saves and sound, and going back in time.

mod boundary;
mod by_hand;
#[cfg(feature = "online")]
mod online;
mod rewind;
mod sound;
mod warnings;

#[cfg(all(feature = "gamepad", target_os = "linux"))]
#[path = "../support/evdev.rs"]
mod evdev;
#[path = "../support/heap.rs"]
mod heap;
#[path = "../support/mutation.rs"]
mod mutation;
#[path = "../../src/bin/tickframe/plain_pile.rs"]
mod pile;
#[cfg(all(feature = "sound", target_os = "linux"))]
#[path = "../support/pulse.rs"]
mod pulse;
#[path = "../support/wait.rs"]
mod wait;
