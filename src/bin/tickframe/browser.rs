//! The samples in a page, which has no command line.

use clap::Parser;
use wasm_bindgen::JsCast;

use crate::args::Args;
use crate::exit::Outcome;
use crate::{samples, windowed};

/// Opens the sample that the page's link names, as `?car` does, or else the usual one.
pub fn play() -> Outcome<()> {
    // A worker has no `window`, but its global object has the page's `location` too.
    let global: web_sys::Window = web_sys::js_sys::global().unchecked_into();
    let query = global.location().search().unwrap_or_default();
    // A host may add words of its own to the link.
    let words = Vec::from_iter(query.split(['?', '&']));
    let mut args = vec!["tickframe"];
    args.extend(words.iter().find(|word| samples::find(word).is_some()));
    if words.contains(&"one-thread") {
        args.push("--loop=fixed");
    }
    windowed::play(&Args::parse_from(args))
}
