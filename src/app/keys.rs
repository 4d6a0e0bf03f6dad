//! winit's names for keys and buttons, as ours.

use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use crate::input::{Button, Key};

pub(super) fn key(code: KeyCode) -> Option<Key> {
    macro_rules! translate {
        ($($theirs:ident=$ours:ident)*; $($same:ident)*) => {
            match code {
                $(KeyCode::$theirs => Some(Key::$ours),)*
                $(KeyCode::$same => Some(Key::$same),)*
                _ => None,
            }
        };
    }
    translate! {
        KeyA=A KeyB=B KeyC=C KeyD=D KeyE=E KeyF=F KeyG=G KeyH=H KeyI=I KeyJ=J KeyK=K KeyL=L
        KeyM=M KeyN=N KeyO=O KeyP=P KeyQ=Q KeyR=R KeyS=S KeyT=T KeyU=U KeyV=V KeyW=W KeyX=X
        KeyY=Y KeyZ=Z ArrowLeft=Left ArrowRight=Right ArrowUp=Up ArrowDown=Down;
        Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 F1 F2 F3 F4 F5 F6
        F7 F8 F9 F10 F11 F12 Space Enter Escape Tab Backspace Delete Insert Home End PageUp
        PageDown ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft
        SuperRight CapsLock Minus Equal BracketLeft BracketRight Backslash Semicolon Quote
        Backquote Comma Period Slash Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6
        Numpad7 Numpad8 Numpad9 NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide
        NumpadDecimal NumpadEnter IntlBackslash Pause PrintScreen NumLock ScrollLock ContextMenu
    }
}

pub(super) fn button(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Some(Button::Left),
        MouseButton::Right => Some(Button::Right),
        MouseButton::Middle => Some(Button::Middle),
        MouseButton::Back => Some(Button::Back),
        MouseButton::Forward => Some(Button::Forward),
        MouseButton::Other(_) => None,
    }
}
