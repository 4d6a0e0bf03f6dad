//! What carries data between threads. It knows nothing of the payload, and has no atomics
//! of its own.

mod buffers;
mod shared;

pub use buffers::Link;
pub(crate) use buffers::{Receiver, Sender, connect};
pub(crate) use shared::Shared;
