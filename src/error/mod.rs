//! Errors, which end what was asked for, and warnings, which do not.

mod kind;
mod panic;
mod warning;

pub use kind::{Error, Result};
pub(crate) use panic::catch_panic;
#[cfg(any(
    feature = "window",
    feature = "speaker",
    all(feature = "online", not(web))
))]
pub(crate) use panic::panic_message;
pub(crate) use warning::warn;
