//! Sound. A tick gives orders, each order carries its tick's time, and the mixer carries it out at
//! that sample. The mixer has no clock: a device drives it, or a file does.
//!
//! On the way to a device, orders pass from `speaker` through `queue` to `device_mixer`, which the
//! output (`desktop` or `browser`) runs.

#[cfg(all(feature = "sound", web))]
mod browser;
mod clip;
#[cfg(all(feature = "sound", not(web)))]
mod desktop;
#[cfg(all(feature = "sound", not(web)))]
mod device;
#[cfg(feature = "sound")]
mod device_mixer;
mod loops;
#[cfg(feature = "online")]
mod matcher;
mod mixer;
mod order;
#[cfg(feature = "sound")]
mod playhead;
#[cfg(feature = "sound")]
mod queue;
mod reader;
#[cfg(feature = "sound")]
mod reloads;
mod resampler;
#[cfg(not(feature = "sound"))]
mod silence;
#[cfg(feature = "sound")]
mod speaker;
#[cfg(feature = "sound")]
mod streaming;
mod voice;

#[cfg(test)]
#[cfg(feature = "sound")]
#[path = "../../tests/support/heap.rs"]
mod heap;

#[cfg(all(feature = "sound", web))]
use browser as output;
pub use clip::Sound;
pub(crate) use clip::Stereo;
#[cfg(feature = "sound")]
pub(crate) use clip::{Chunks, Latest, RATES};
#[cfg(all(feature = "sound", not(web)))]
use desktop as output;
pub(crate) use loops::Loops;
#[cfg(feature = "online")]
pub(crate) use matcher::SoundMatcher;
pub(crate) use mixer::Mixer;
pub use order::{Bus, Voice, VoiceId};
pub(crate) use order::{MixSettings, Order, Orders};
#[cfg(not(feature = "sound"))]
pub(crate) use silence::Speaker;
#[cfg(feature = "sound")]
pub(crate) use speaker::Speaker;
