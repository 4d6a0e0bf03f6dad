//! What the user did: events and commands as they arrive, and their sum as one tick sees it.

mod binding;
mod bindings;
mod command;
mod event;
mod files;
mod key;
mod messages;
mod pad;
mod queue;
mod save;
mod saved;
mod state;
mod switches;

pub use binding::Binding;
pub use bindings::Bindings;
pub(crate) use command::Message;
pub use command::{Command, Value};
pub use event::InputEvent;
pub use files::Files;
pub use key::{Button, Key, PadAxis, PadButton};
pub(crate) use messages::Messages;
pub(crate) use pad::PLAYERS;
pub use pad::{Player, Rumble};
pub(crate) use queue::InputQueue;
pub(crate) use save::{Save, Saves};
pub(crate) use saved::Saved;
pub use state::{Action, Input};
