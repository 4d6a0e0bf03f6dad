//! The `tickframe` program. It uses the library's public API alone.
//!
//! In a browser it is only the samples' window, which leaves the code of the other commands unused.
#![cfg_attr(web, allow(dead_code))]

mod args;
mod backdrop;
#[cfg(web)]
mod browser;
#[cfg(not(web))]
mod command;
#[cfg(not(web))]
mod data;
mod drawing;
mod exit;
mod gallery;
mod game;
mod hand;
#[cfg(not(web))]
mod headless;
#[cfg(not(web))]
mod interrupt;
mod keys;
mod load;
mod look_around;
mod output;
#[cfg(not(web))]
mod picture;
mod plain_pile;
#[cfg(not(web))]
mod room;
mod samples;
mod source;
mod theme;
mod windowed;

use std::process::ExitCode;

#[cfg(not(web))]
fn main() -> ExitCode {
    let outcome = command::run(clap::Parser::parse());
    outcome.map_or_else(exit::Exit::report, |()| ExitCode::SUCCESS)
}

#[cfg(web)]
fn main() -> ExitCode {
    browser::play().map_or_else(exit::Exit::report, |()| ExitCode::SUCCESS)
}
