//! What the user did: events as they arrive, and their sum as one tick sees it.

mod event;
mod key;
mod queue;
mod state;

pub use event::InputEvent;
pub use key::{Button, Key};
pub(crate) use queue::InputQueue;
pub use state::Input;
