//! What can be asked of a run, as plain data. A tick, a frame and another thread all speak these.

mod change;
mod request;
mod settings;

pub use change::Control;
pub(crate) use request::Request;
pub use settings::Settings;
