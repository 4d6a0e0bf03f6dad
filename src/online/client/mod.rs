//! A machine's end of the protocol: its connection, its copy of the log, and its view of the clock.

mod clock;
mod connection;
mod feed;

pub(crate) use connection::Client;
