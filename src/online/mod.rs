//! Play over a network. Only input crosses it, and a relay puts that in order.
//!
//! `client` and `relay` are the two ends of `protocol`. Each is a state machine that takes `now`, and
//! knows no game. `socket` or `browser` carries their messages, or in a test `network`.
//! `session::online` runs a game on what a client hears.

#[cfg(web)]
mod browser;
mod bucket;
mod client;
mod events;
mod lobby;
mod network;
mod options;
mod protocol;
mod relay;
#[cfg(not(web))]
mod socket;
mod transport;
mod url;

#[cfg(web)]
use browser as platform;
pub(crate) use client::Client;
pub(crate) use events::Batch;
pub use lobby::Lobby;
pub use network::{Line, Network};
pub use options::Online;
pub(crate) use protocol::{CHECK_EVERY, Identity, TICK_RATES};
#[cfg(not(web))]
pub use relay::Relay;
#[cfg(not(web))]
use socket as platform;
pub use url::RoomUrl;
