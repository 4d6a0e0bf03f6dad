//! A run with no thread and no clock: which input each tick gets, and what becomes of its output.
//!
//! A [`Session`] owns the present state. `source` says where its input comes from, `play` whether
//! it plays, is paused or seeks, and `release` which outputs of a tick count. [`Simulation`] is its
//! public face.

mod checkpoint;
mod determinism;
mod in_room;
mod inbox;
mod journal;
#[cfg(feature = "online")]
mod online;
mod play;
mod present;
mod release;
#[cfg(all(feature = "window", not(web)))]
mod resume;
mod rooms;
mod seeking;
mod simulation;
mod source;
mod viewer_state;

pub use checkpoint::Checkpoint;
pub use determinism::check_determinism;
pub(crate) use present::Session;
pub(crate) use rooms::Pace;
pub(crate) use seeking::Urgency;
pub use simulation::Simulation;
