//! Going back in time. A run is its first state and its input, so any tick can be reached by
//! resimulating from an earlier state.
//!
//! The log holds the input, and keyframes hold some of the states. A [`Seek`] resimulates from a
//! keyframe on a state of its own, so the present is untouched until it arrives.

mod keyframes;
mod log;
mod options;
mod seek;
mod timeline;

pub use options::{Rewind, RewindStatus};
pub(crate) use seek::Seek;
pub(crate) use timeline::{Focus, History};
