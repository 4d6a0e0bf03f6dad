//! The state of an action, as a tick reads it and as it crosses a network.

use serde::{Deserialize, Serialize};

/// The state of an [action](crate::Bindings), or of one button of a pad.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Action {
    /// Whether anything bound to it went down since the last tick.
    pub pressed: bool,
    /// Whether anything bound to it is down.
    pub held: bool,
    /// Whether the last thing that held it came up since the last tick.
    pub released: bool,
    /// From -1 to 1: its positive side less its negative one. A key or a button gives 0 or 1.
    pub value: f32,
}

/// An action's state in two bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PackedAction {
    /// 1 for pressed, 2 for held and 4 for released.
    pub flags: u8,
    /// The value, times 127.
    pub level: i8,
}

impl PackedAction {
    /// `None` if either is out of range.
    pub(crate) fn new(flags: u8, level: i8) -> Option<Self> {
        (flags < 8 && level > i8::MIN).then_some(Self { flags, level })
    }

    pub(crate) fn unpack(self) -> Action {
        Action {
            pressed: self.flags & 1 != 0,
            held: self.flags & 2 != 0,
            released: self.flags & 4 != 0,
            value: f32::from(self.level) / 127.0,
        }
    }

    /// Whether it has a press or a release.
    pub(crate) fn has_edge(self) -> bool {
        let action = self.unpack();
        action.pressed || action.released
    }
}

impl From<Action> for PackedAction {
    fn from(action: Action) -> Self {
        let [pressed, held, released] =
            [action.pressed, action.held, action.released].map(u8::from);
        Self {
            flags: pressed | held << 1 | released << 2,
            level: (action.value * 127.0).round() as i8,
        }
    }
}
