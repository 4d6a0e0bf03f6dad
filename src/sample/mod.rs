//! From snapshots to the instant that a frame shows: history, interpolation, the viewport and
//! picking. It is all that a [`Runner`](crate::Runner) needs, and draws nothing.

mod history;
mod interpolation;
mod stats;
mod tiles;
mod view;
mod viewport;

pub(crate) use history::{History, Packet};
pub(crate) use interpolation::{Interpolation, Placement};
pub use stats::Stats;
pub use tiles::TileView;
pub(crate) use view::Reads;
pub use view::{BodyView, Sample, TimedCue};
pub use viewport::Viewport;
