//! The samples in a page, which has no command line.

use clap::Parser;

use crate::args::Args;
use crate::exit::Outcome;
use crate::{samples, windowed};

/// Opens the sample that the page's link names, as `?car` does, or else the usual one.
pub fn play() -> Outcome<()> {
    let query = web_sys::window().and_then(|window| window.location().search().ok());
    let query = query.unwrap_or_default();
    // A host may add words of its own to the link.
    let sample = (query.split(['?', '&'])).find(|word| samples::find(word).is_some());
    windowed::play(&Args::parse_from(["tickframe"].into_iter().chain(sample)))
}
