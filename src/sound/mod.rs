//! Sound. A tick gives orders, each order carries its tick's time, and the mixer carries it out at
//! that sample. The mixer has no clock: a device drives it, or a file does.

mod clip;
#[cfg(feature = "sound")]
mod device;
mod loops;
mod mixer;
mod order;
#[cfg(feature = "sound")]
mod playhead;
mod reader;
#[cfg(not(feature = "sound"))]
mod silence;
#[cfg(feature = "sound")]
mod speaker;
mod voice;

pub use clip::Sound;
pub(crate) use clip::Stereo;
#[cfg(feature = "sound")]
pub(crate) use clip::{Chunks, RATES};
pub(crate) use loops::Loops;
pub(crate) use mixer::Mixer;
pub use order::{Bus, Voice, VoiceId};
pub(crate) use order::{Order, Orders, Room};
#[cfg(not(feature = "sound"))]
pub(crate) use silence::Speaker;
#[cfg(feature = "sound")]
pub(crate) use speaker::Speaker;
