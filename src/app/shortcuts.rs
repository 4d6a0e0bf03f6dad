//! The keys that stay the browser's: those that reload, zoom, or lead away from the page.
//!
//! winit cancels every key and every turn of the wheel, so that none scrolls the page. These are stopped
//! before it sees them. Other keys with Ctrl go to the game, which may use Ctrl to crouch or to fire.

use wasm_bindgen::prelude::*;
use web_sys::{Event, HtmlCanvasElement, KeyboardEvent, MouseEvent};

/// Reloading, fullscreen and the developer's tools.
const ALONE: [&str; 3] = ["F5", "F11", "F12"];
/// With Ctrl or Command: reloading, the address bar, zooming, and tabs.
const WITH_COMMAND: [&str; 13] = [
    "r", "l", "+", "=", "-", "_", "0", "t", "n", "w", "tab", "pageup", "pagedown",
];
/// With Shift too: the developer's tools.
const WITH_COMMAND_AND_SHIFT: [&str; 2] = ["i", "j"];

pub(super) fn leave_to_browser(canvas: &HtmlCanvasElement) {
    intercept(canvas, "keydown", is_shortcut);
    // A pinch on a touchpad comes as the wheel with Ctrl too.
    intercept(canvas, "wheel", |wheel: &MouseEvent| {
        wheel.ctrl_key() || wheel.meta_key()
    });
}

fn is_shortcut(event: &KeyboardEvent) -> bool {
    let (key, code) = (event.key(), event.code());
    if ALONE.contains(&key.as_str()) {
        return true;
    }
    // In a layout such as the Russian one, shortcuts go by where the key is.
    let by_place = code.trim_start_matches("Key").trim_start_matches("Digit");
    let name = if key.is_ascii() { &key } else { by_place }.to_ascii_lowercase();
    // Windows has Ctrl and Alt stand for AltGr, which types.
    let has_command = event.meta_key() || (event.ctrl_key() && !event.alt_key());
    let is_shifted_shortcut = event.shift_key() && WITH_COMMAND_AND_SHIFT.contains(&name.as_str());
    has_command && (WITH_COMMAND.contains(&name.as_str()) || is_shifted_shortcut)
}

/// A listener that captures runs before those of winit.
fn intercept<E: JsCast + 'static>(
    canvas: &HtmlCanvasElement,
    name: &str,
    is_browsers: fn(&E) -> bool,
) {
    let listener = Closure::<dyn FnMut(Event)>::new(move |event: Event| {
        if event.dyn_ref().is_some_and(is_browsers) {
            event.stop_immediate_propagation();
        }
    });
    let listener = listener.into_js_value();
    (canvas.add_event_listener_with_callback_and_bool(name, listener.unchecked_ref(), true)).ok();
}
