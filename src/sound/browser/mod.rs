//! The output in a browser, where threads share no memory.
//!
//! The ticks, on the page or in a worker, post their orders from `output` to a port. Its other end
//! is `playback`, which has the mixer. That runs in a worker of its own and feeds a `worklet`, so
//! that neither a frame nor a tick can hold it up. A browser that lacks either mixes on the page,
//! into `buffers`. Only the page can set this up, which it does in `start`.

mod buffers;
mod output;
mod playback;
mod port;
mod start;
mod worklet;

pub(super) use output::Output;
#[cfg(worker)]
pub(crate) use output::{port_for_worker, use_port};
#[cfg(worker)]
pub(crate) use start::close_device;
