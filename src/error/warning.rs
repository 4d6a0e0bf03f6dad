//! Warnings: trouble that the run goes on through.

use std::fmt;

use log::{Level, LevelFilter};

/// What a logger filters by.
const TARGET: &str = "tickframe";

/// Sends `message` to the program's logger. With none, it goes to stderr or the browser's console.
pub(crate) fn warn(message: impl fmt::Display) {
    if has_logger() {
        return log::warn!(target: TARGET, "{message}");
    }
    #[cfg(web)]
    crate::page::warn(&message.to_string());
    // A closed stderr is no reason to stop, so `eprintln!` will not do.
    #[cfg(not(web))]
    std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("warning: {message}\n")).ok();
}

/// `log` does not say whether a logger is installed. Until one is, its level is off, and its
/// stand-in has no fields and accepts nothing. A logger that is only switched off has its filters.
fn has_logger() -> bool {
    let logger = log::logger();
    let most_severe = log::Metadata::builder().level(Level::Error).build();
    log::max_level() != LevelFilter::Off || size_of_val(logger) > 0 || logger.enabled(&most_severe)
}
