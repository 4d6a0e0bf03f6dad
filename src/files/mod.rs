//! Files: scenes, levels, images, fonts, animations, sounds, recordings and the store.
//!
//! A file is never trusted. Its size is checked before anything is allocated for it, and a refusal
//! names the file, the place and the cause.

mod aseprite;
pub(crate) mod assets;
mod atlas;
mod crowding;
pub(crate) mod disk;
#[cfg(not(web))]
mod draft;
mod font;
mod foreign;
mod gif;
mod image;
mod json;
mod levels;
mod lock;
mod recording;
mod reload;
mod scene;
mod sound;
mod spelling;
mod store;
mod text;
mod value;
#[cfg(feature = "watch")]
pub(crate) mod watch;
mod wav;

pub use self::gif::Gif;
pub use assets::asset;
pub use atlas::Atlas;
#[cfg(feature = "watch")]
pub(crate) use levels::NamedFile;
pub use levels::{LayerInfo, LayerKind, LevelInfo, Map, MapObject, MapOptions};
pub use recording::{Difference, Recorder, Recording};
pub(crate) use recording::{RecordingWriter, Replay};
pub use store::Store;
pub(crate) use store::StoreWriter;
pub(crate) use wav::Soundtrack;
