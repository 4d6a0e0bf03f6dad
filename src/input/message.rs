//! Input for a tick that is not an [`InputEvent`](super::InputEvent).

use serde::{Deserialize, Serialize};

use super::seats::{ActionNames, SeatEvent};
use super::{Command, Files, Player};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Message {
    Command(Command),
    /// Changes a saved value.
    Save(Command),
    Reload(Files),
    /// From this tick on the game reads seats with these actions, and no longer the devices.
    Online(ActionNames),
    /// The game reads the devices again, as when the replay of a room is taken over.
    Offline,
    Seat(Player, SeatEvent),
}

impl Message {
    /// Whether a timeline marks it.
    pub(crate) fn is_press(&self) -> bool {
        match self {
            Self::Command(_) | Self::Reload(_) | Self::Seat(_, SeatEvent::Command(_)) => true,
            Self::Seat(_, event) => event.is_edge(),
            Self::Save(_) | Self::Online(_) | Self::Offline => false,
        }
    }
}
