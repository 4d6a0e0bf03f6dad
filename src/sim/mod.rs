//! A game running on a world, with no thread and no clock.

mod checkpoint;
mod cues;
mod determinism;
mod game;
mod messages;
mod pause;
pub(crate) mod recording;
mod rewind;
mod simulation;
mod state;
mod state_hasher;
mod step;
mod tick;

pub use checkpoint::Checkpoint;
pub(crate) use cues::{Cues, Effect, MOST_CUES, Moment};
pub use determinism::check_determinism;
pub use game::{FnGame, Game};
pub(crate) use messages::Messages;
pub use rewind::options::{Rewind, RewindStatus};
pub(crate) use rewind::seeking::Errand;
pub use simulation::Simulation;
pub use state_hasher::StateHasher;
pub(crate) use step::LONGEST_DT;
#[cfg(any(feature = "app", feature = "sound"))]
pub(crate) use step::panic_message;
pub use tick::Tick;
