//! The samples. A recording holds only a sample's name, its recipe and the commands, so what a
//! released sample builds, and does to its world in a tick, must never change.

mod all;
mod bridge;
mod car;
mod carving;
mod grid;
mod kit;
mod lights;
mod pile;
mod planet;
mod ragdolls;
mod running;
mod sample;
mod shattering;
mod slicing;
mod slider;
mod square;
mod ten_thousand;
mod timing;
mod water;
mod winch;
mod wrecking_ball;

pub use all::{ALL, find, unknown};
pub use running::{OPEN, Running};
pub use sample::{About, Pointer, Recipe};
pub use slider::{Setting, Slider};

pub const MOST_BODIES: u32 = 1_000_000;
