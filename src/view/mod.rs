//! From snapshots to what a frame shows: history, blending, picking and draw lists.

mod blend;
mod canvas;
mod compose;
mod debug;
mod figures;
mod frame;
mod history;
mod sample;
mod scenery;
mod stats;
mod text;
mod viewport;

pub(crate) use blend::Blend;
pub use canvas::Canvas;
pub(crate) use compose::Composer;
pub use frame::Frame;
pub(crate) use frame::Overlay;
pub(crate) use history::{History, Packet};
pub use sample::{BodyView, Sample};
pub(crate) use scenery::Options;
pub use stats::Stats;
pub use text::{Align, Font, TextStyle};
pub use viewport::Viewport;
