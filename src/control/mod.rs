//! What can be asked of a run, as plain data. A tick, a frame and another thread all speak these.

mod change;
mod connection;
mod request;
mod settings;

pub use change::Control;
#[cfg(feature = "online")]
pub(crate) use connection::last_segment;
pub use connection::{Connection, ConnectionState};
pub(crate) use request::{Request, RoomRequest};
pub use settings::Settings;
