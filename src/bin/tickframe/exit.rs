//! How the program ends: its status, and what it says.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use tickframe::Error;

pub type Outcome<T> = Result<T, Exit>;

#[derive(Debug)]
pub struct Exit {
    status: u8,
    message: String,
}

impl Exit {
    /// A wrong call, or a bad input file.
    pub fn refused(message: impl Display) -> Self {
        Self::new(2, message)
    }

    /// A failure at run time.
    pub fn failed(message: impl Display) -> Self {
        Self::new(1, message)
    }

    /// A run that the engine ended.
    pub fn run_failed(error: Error) -> Self {
        match error {
            Error::Diverged { .. } => Self::failed(format_args!(
                "{error}\nTo play it to its end all the same, add --unchecked"
            )),
            _ => Self::failed(error),
        }
    }

    /// Ctrl-C cut a run short that had a set length. 130 is what a shell gives for that.
    pub fn interrupted(tick: u64) -> Self {
        Self::new(130, format_args!("interrupted after tick {tick}"))
    }

    pub fn report(self) -> ExitCode {
        say(format_args!("error: {}", self.message));
        ExitCode::from(self.status)
    }

    fn new(status: u8, message: impl Display) -> Self {
        let message = message.to_string();
        Self { status, message }
    }
}

pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

fn say(message: impl Display) {
    // With stderr closed there is nobody to tell.
    writeln!(io::stderr(), "{message}").ok();
}
