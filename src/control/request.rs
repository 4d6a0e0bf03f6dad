//! What reaches a run from outside a tick.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::change::Control;
use crate::error::Result;
use crate::id::BodyId;
use crate::input::{Command, InputEvent, Message, Save, Value};
use crate::sound::Sound;

/// Anything that reaches a run from outside a tick. Its values have been checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    Event(InputEvent),
    /// A command or a reload.
    Message(Message),
    Save(Save),
    Control(Control),
    /// A sound of the interface, which goes to the speaker alone.
    Sound(Sound),
    /// Whether frames keep all presses from the game, as a modal menu does.
    Modal(bool),
    /// Whether the window cannot be seen, and the run is to stand still for that.
    Hidden(bool),
    /// The body that the viewer is to inspect.
    Select(Option<BodyId>),
    /// The viewer wants the present world written as a scene file.
    SaveScene,
    Room(RoomRequest),
    /// Why the watched files cannot be loaded, or that they can again.
    #[cfg(feature = "watch")]
    LoadError(Option<Arc<str>>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum RoomRequest {
    Enter { url: Arc<str>, may_open: bool },
    Leave,
}

impl Request {
    pub(crate) fn command(name: &str, value: impl Into<Value>) -> Result<Self> {
        Ok(Self::Message(Message::Command(Command::new(name, value)?)))
    }
}
