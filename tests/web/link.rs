//! The page's link, by which a test chooses a game and sets it up. A desktop has none.

use tickframe::Loop;
use tickframe::prelude::*;

/// A worker has no `window`, but its global object has the page's `location` too.
#[cfg(web)]
fn link() -> String {
    use wasm_bindgen::JsCast;
    let global: web_sys::Window = web_sys::js_sys::global().unchecked_into();
    global.location().href().unwrap_or_default()
}

#[cfg(not(web))]
fn link() -> String {
    String::new()
}

/// What follows `name=`, or nothing if the link has the bare name.
pub fn value(name: &str) -> Option<String> {
    let link = link();
    let words = link.split(['?', '&', '#']).skip(1);
    let mut pairs = words.map(|word| word.split_once('=').unwrap_or((word, "")));
    let (_, value) = pairs.find(|(key, _)| *key == name)?;
    Some(value.to_owned())
}

pub fn has(name: &str) -> bool {
    value(name).is_some()
}

pub fn options() -> RunOptions {
    let run_loop = if has("one-thread") {
        Loop::Fixed
    } else {
        Loop::Threaded
    };
    (RunOptions::new().idle(has("idle"))).control(Control::Loop(run_loop))
}
