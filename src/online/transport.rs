//! What carries a client's messages. It keeps them whole and in order, until it breaks.

use std::sync::Arc;
use std::time::Duration;

use super::RoomUrl;

/// Begins to connect, and returns at once.
pub(super) type Connector = Arc<dyn Fn(&RoomUrl) -> Box<dyn Transport> + Send + Sync>;

/// Dropping one cuts the connection.
pub(super) trait Transport: Send {
    /// Never blocks. What is sent before the connection is open waits for that.
    fn send(&mut self, message: Vec<u8>);

    /// The next message, or why there will be no more. Never blocks.
    fn receive(&mut self) -> Result<Option<Received>, String>;

    /// Gives what has been sent a moment to leave, since the process may be about to end.
    fn close(self: Box<Self>) {}
}

pub(super) struct Received {
    pub bytes: Vec<u8>,
    /// For how long it has waited to be taken.
    pub age: Duration,
}
