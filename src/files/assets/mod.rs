//! A game's assets: where they are, and what to say when one is not there.
//!
//! An asset is named by an ordinary path, so every reader takes one, and finds the files that it
//! names beside it.

#[cfg(web)]
mod browser;
#[cfg(not(web))]
mod desktop;
mod path;
#[cfg(all(feature = "window", feature = "watch", not(web)))]
mod reload;
#[cfg(not(all(feature = "window", feature = "watch", not(web))))]
mod unwatched;

#[cfg(web)]
use browser as platform;
#[cfg(web)]
pub(super) use browser::open;
#[cfg(not(web))]
use desktop as platform;
pub use path::asset;
#[cfg(not(web))]
pub(super) use path::warn_of_letter_case;
pub(super) use path::why_missing;
#[cfg(all(feature = "window", feature = "watch", not(web)))]
pub(crate) use reload::{is_watched, on_save, watch};
#[cfg(not(all(feature = "window", feature = "watch", not(web))))]
pub(crate) use unwatched::{is_watched, on_save};
