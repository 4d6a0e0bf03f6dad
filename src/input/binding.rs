//! One thing that can be pressed.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::pad::partner;
use super::{Button, Key, PadAxis, PadButton};
use crate::error::{Error, Result};

/// One thing that can be pressed. An axis counts as pressed from half its way.
///
/// It prints and parses as `Space`, `Mouse Left`, `Pad South`, `Pad LeftX-` or `Pad LeftTrigger`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Binding {
    /// A key.
    Key(Key),
    /// A mouse button.
    Mouse(Button),
    /// A pad's button.
    Pad(PadButton),
    /// A trigger, or a stick pushed right or up.
    Positive(PadAxis),
    /// A stick pushed left or down.
    Negative(PadAxis),
}

impl Binding {
    /// Whether it is on a pad, and not on the keyboard or the mouse.
    pub fn is_on_pad(self) -> bool {
        !matches!(self, Self::Key(_) | Self::Mouse(_))
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        let keys = Key::ALL.iter().copied().map(Self::Key);
        let axes = PadAxis::ALL.iter().copied();
        let sticks = axes.clone().filter(|axis| partner(*axis).is_some());
        keys.chain(Button::ALL.iter().copied().map(Self::Mouse))
            .chain(PadButton::ALL.iter().copied().map(Self::Pad))
            .chain(axes.map(Self::Positive))
            .chain(sticks.map(Self::Negative))
    }
}

impl From<Key> for Binding {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<Button> for Binding {
    fn from(button: Button) -> Self {
        Self::Mouse(button)
    }
}

impl From<PadButton> for Binding {
    fn from(button: PadButton) -> Self {
        Self::Pad(button)
    }
}

/// Its positive half.
impl From<PadAxis> for Binding {
    fn from(axis: PadAxis) -> Self {
        Self::Positive(axis)
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Key(key) => write!(f, "{key}"),
            Self::Mouse(button) => write!(f, "Mouse {button}"),
            Self::Pad(button) => write!(f, "Pad {button}"),
            Self::Positive(axis) if partner(axis).is_none() => write!(f, "Pad {axis}"),
            Self::Positive(axis) => write!(f, "Pad {axis}+"),
            Self::Negative(axis) => write!(f, "Pad {axis}-"),
        }
    }
}

impl FromStr for Binding {
    type Err = Error;

    /// Letter case and spaces do not matter.
    fn from_str(text: &str) -> Result<Self> {
        let plain = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
        let wanted = plain(text);
        let found = Self::all().find(|binding| plain(&binding.to_string()) == wanted);
        found.ok_or_else(|| {
            let problem = "is not a key, nor like \"Mouse Left\", \"Pad South\" or \"Pad LeftX-\"";
            Error::invalid(format!("\"{:.40}\"", text.trim()), problem)
        })
    }
}
