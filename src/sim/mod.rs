//! One tick of a game: [`step`] advances a [`State`] by a [`TickInput`], and fills a [`TickOutput`].
//!
//! The result depends on those two alone. Nothing here knows why a tick runs, or what becomes of
//! its output; that is for whoever owns the state.

mod game;
mod state;
mod state_hasher;
mod step;
mod tick;
mod tick_input;
mod tick_output;

pub use game::{FnGame, Game};
pub(crate) use state::State;
pub use state_hasher::StateHasher;
pub(crate) use step::step;
pub use tick::Tick;
pub(crate) use tick_input::{LONGEST_DT, TickInput, TickTiming};
pub(crate) use tick_output::TickOutput;
