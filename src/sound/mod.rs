//! Sound. A tick gives orders, each order carries its tick's time, and the mixer carries it out at
//! that sample. The mixer has no clock: a device drives it, or a file does.
//!
//! On the way to a device, orders pass from `speaker` to the output (`desktop` or `browser`), and
//! there through `queue` to `device_mixer`.

#[cfg(all(feature = "speaker", web))]
mod browser;
mod clip;
#[cfg(all(feature = "speaker", not(web)))]
mod desktop;
#[cfg(all(feature = "speaker", not(web)))]
mod device;
#[cfg(feature = "speaker")]
mod device_mixer;
mod loops;
#[cfg(feature = "online")]
mod matcher;
mod mixer;
mod order;
#[cfg(feature = "speaker")]
mod playhead;
#[cfg(feature = "speaker")]
mod queue;
mod reader;
#[cfg(feature = "speaker")]
mod reloads;
mod resampler;
#[cfg(not(feature = "speaker"))]
mod silence;
#[cfg(feature = "speaker")]
mod speaker;
#[cfg(feature = "speaker")]
mod streaming;
mod voice;

#[cfg(test)]
#[cfg(feature = "speaker")]
#[path = "../../tests/support/heap.rs"]
mod heap;

#[cfg(all(feature = "speaker", web))]
use browser as output;
#[cfg(all(feature = "speaker", worker))]
pub(crate) use browser::{close_device, port_for_worker, use_port};
pub use clip::Sound;
pub(crate) use clip::{Chunks, SoundFile, Stereo, Stream};
#[cfg(feature = "speaker")]
pub(crate) use clip::{Latest, RATES};
#[cfg(all(feature = "speaker", not(web)))]
use desktop as output;
pub(crate) use loops::Loops;
#[cfg(feature = "online")]
pub(crate) use matcher::SoundMatcher;
pub(crate) use mixer::Mixer;
pub use order::{Bus, Voice, VoiceId};
pub(crate) use order::{MixSettings, Order, Orders};
#[cfg(not(feature = "speaker"))]
pub(crate) use silence::Speaker;
#[cfg(feature = "speaker")]
pub(crate) use speaker::Speaker;
