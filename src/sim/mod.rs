//! A game running on a world, with no thread and no clock.

mod control;
mod game;
mod pause;
pub(crate) mod recording;
mod simulation;

pub use control::{Control, Settings};
pub use game::{FnGame, Game, Tick};
pub(crate) use simulation::LONGEST_DT;
#[cfg(feature = "app")]
pub(crate) use simulation::panic_message;
pub use simulation::{Checkpoint, Simulation};
