//! Rooms: several machines in virtual time, and a real relay on loopback.

#[path = "../../support/crowd.rs"]
mod crowd;
mod desync;
mod effects;
mod hostile;
mod joining;
mod menu;
mod picture;
mod play;
#[path = "../../../src/online/protocol.rs"]
#[allow(dead_code, reason = "the tests speak only part of it")]
mod protocol;
mod rules;
mod sockets;
mod toy;
