//! Keys, and the buttons and axes of mice and pads. Files store their names, which must never
//! change.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

macro_rules! switches {
    ($(#[$doc:meta])* $name:ident: $($variant:ident)*) => {
        $(#[$doc])*
        ///
        /// It prints as the name of its variant, and parses from that in any letter case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", stringify!($variant), "`")] $variant,)*
        }

        impl $name {
            /// Every one of them.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($variant),)*
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                let mut all = Self::ALL.iter().copied();
                all.find(|it| it.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
                    let problem = concat!("is not the name of a `", stringify!($name), "`");
                    Error::invalid(format!("\"{text:.40}\""), problem)
                })
            }
        }
    };
}

switches! {
    /// A key, by its physical position: `W` is where a US keyboard has W, on any layout.
    Key:
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Digit0 Digit1 Digit2 Digit3 Digit4
    Digit5 Digit6 Digit7 Digit8 Digit9 F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Left Right Up Down
    Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown ShiftLeft ShiftRight
    ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight CapsLock Minus Equal
    BracketLeft BracketRight Backslash Semicolon Quote Backquote Comma Period Slash Numpad0
    Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadAdd
    NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter IntlBackslash Pause
    PrintScreen NumLock ScrollLock ContextMenu
}

switches! {
    /// A mouse button.
    Button: Left Right Middle Back Forward
}

switches! {
    /// A pad's button, by its position: `South` is A on an Xbox pad, and the cross on a
    /// PlayStation's. `Left`, `Right`, `Up` and `Down` are the directional pad.
    PadButton:
    South East West North LeftBumper RightBumper Select Start Home LeftStick RightStick Left Right
    Up Down
}

switches! {
    /// A pad's stick along one direction, from -1 to 1 with y up, or a trigger, from 0 to 1.
    PadAxis: LeftX LeftY RightX RightY LeftTrigger RightTrigger
}
