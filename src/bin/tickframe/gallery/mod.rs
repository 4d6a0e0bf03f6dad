//! What a window shows around a sample: the list, the hint, the buttons and the sliders.
//!
//! It changes the game only by commands, so all of that is recorded and shared. It asks for a frame
//! only while it waits for something, so a sample at rest costs nothing.

mod dock;
mod echo;
mod layout;
mod list;
mod page;
mod stopwatch;
mod widgets;

pub use page::{Gallery, RunKind};
