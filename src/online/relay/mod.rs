//! The relay. It knows no game: it keeps each room's clock, seats and log.
//!
//! `room` has one room's rules, `hub` those of all rooms and their clients, and `server` the sockets.

mod hub;
#[cfg(not(web))]
mod peer_socket;
mod room;
#[cfg(not(web))]
mod server;

pub(super) use hub::{Hub, PeerId};
#[cfg(not(web))]
pub use server::Relay;
