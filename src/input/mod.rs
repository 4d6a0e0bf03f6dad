//! What the user did: events and commands as they arrive, and their sum as one tick sees it.

mod action;
mod binding;
mod bindings;
mod command;
mod event;
mod files;
pub(crate) mod help;
mod key;
mod message;
mod messages;
mod pad;
mod queue;
mod rebinding;
mod save;
mod saved;
mod seats;
mod state;
mod switches;

pub use action::Action;
pub(crate) use action::PackedAction;
pub use binding::Binding;
pub use bindings::Bindings;
pub use command::{Command, Value};
pub use event::InputEvent;
pub use files::Files;
pub use key::{Button, Key, PadAxis, PadButton};
pub(crate) use message::Message;
pub(crate) use messages::Messages;
pub(crate) use pad::{PLAYERS, PlayerSet};
pub use pad::{Player, Rumble};
pub(crate) use queue::InputQueue;
pub(crate) use save::{Save, Saves};
pub(crate) use saved::Saved;
pub(crate) use seats::{ActionNames, SeatEvent, Seats};
pub use state::Input;
