//! From snapshots to the instant that a frame shows: the buffer, interpolation, the viewport and
//! picking. It is all that a [`Runner`](crate::Runner) needs, and draws nothing.

mod buffer;
mod cues;
mod interpolation;
mod stats;
mod tiles;
mod view;
mod viewport;

pub(crate) use buffer::{Continuity, Packet, SnapshotBuffer};
pub(crate) use cues::{Cues, MOST_CUES, Moment};
pub(crate) use interpolation::{Interpolation, Placement};
pub use stats::Stats;
pub use tiles::TileView;
pub(crate) use view::Reads;
pub use view::{BodyView, Sample, TimedCue};
pub use viewport::Viewport;
pub(crate) use viewport::{Eye, Magnifier};
