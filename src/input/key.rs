//! Keys and mouse buttons. Recordings store their names, which must never change.

macro_rules! switches {
    ($(#[$doc:meta])* $name:ident: $($variant:ident)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", stringify!($variant), "`")] $variant,)*
        }

        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($variant),)*
                }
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
    NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
}

switches! {
    /// A mouse button.
    Button: Left Right Middle Back Forward
}
