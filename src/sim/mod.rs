//! A game running on a world, with no thread and no clock.

mod checkpoint;
mod control;
mod cues;
mod determinism;
mod game;
mod messages;
mod pause;
pub(crate) mod recording;
mod simulation;
mod state_hasher;
mod tick;

pub use checkpoint::Checkpoint;
pub(crate) use control::Request;
pub use control::{Control, Settings};
pub(crate) use cues::{Cues, Effect, MOST_CUES, Moment};
pub use determinism::check_determinism;
pub use game::{FnGame, Game};
pub(crate) use messages::Messages;
pub(crate) use simulation::LONGEST_DT;
pub use simulation::Simulation;
#[cfg(any(feature = "app", feature = "sound"))]
pub(crate) use simulation::panic_message;
pub use state_hasher::StateHasher;
pub use tick::Tick;
