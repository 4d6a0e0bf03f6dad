//! The loops. A `Ticker` runs a session's ticks and a `Sampler` samples them. Both are state machines
//! that take `now`, and they know each other only by the messages in `message`. `Runner` drives them
//! in real time, and `Harness` in virtual time.

mod banner;
mod cue_queue;
mod exchange;
mod frames;
mod handle;
mod harness;
mod mailbox;
mod message;
#[cfg(feature = "online")]
mod network;
mod options;
mod plan;
mod port;
mod publisher;
mod remote;
mod report;
mod routing;
mod sampler;
mod screen;
mod sound;
mod thread;
mod ticker;
mod timings;
mod touch;
mod trace;
#[cfg(any(worker, test))]
pub(crate) mod worker;

#[cfg(feature = "window")]
pub(crate) use frames::{FrameOutcome, Frames};
#[cfg(worker)]
pub(crate) use handle::PATIENCE;
pub use handle::Runner;
pub use harness::Harness;
pub use options::RunOptions;
pub use remote::Remote;
pub use report::{Report, UnevenFrames};
#[cfg(feature = "window")]
pub(crate) use screen::Screen;
pub use timings::Percentiles;
