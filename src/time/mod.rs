//! When a tick or a frame is due, and which instant to show.
//!
//! Everything here is a state machine that takes `now`, the real time since the run began, so tests
//! run the real code in virtual time. `docs/time.md` has the model, with a figure and an example.

mod arrivals;
mod cadence;
mod hold;
mod input_age;
mod modes;
mod pacer;
mod playback;
mod rate;
#[cfg(feature = "window")]
mod refresh;
mod schedule;

pub(crate) use cadence::{Cadence, Forecast};
pub(crate) use hold::Hold;
pub(crate) use input_age::InputAge;
pub use modes::{Delay, Loop, Smoothing};
pub(crate) use pacer::Pacer;
pub(crate) use playback::{FrameTime, Playback};
pub(crate) use rate::Rate;
#[cfg(feature = "window")]
pub(crate) use refresh::Refresh;
pub(crate) use schedule::{Schedule, Stamp};
// In a browser, std's `Instant` panics.
#[cfg(not(web))]
pub(crate) use std::time::Instant;
#[cfg(web)]
pub(crate) use web_time::Instant;
