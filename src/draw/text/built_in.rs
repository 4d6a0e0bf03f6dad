//! The files of the two built-in fonts. Without the `shaping` feature they are the Latin subsets
//! that the build script makes, which are a tenth of the download.

#[cfg(feature = "shaping")]
pub(super) use {
    epaint_default_fonts::HACK_REGULAR as MONOSPACE, ttf_noto_sans::REGULAR as PROPORTIONAL,
};

#[cfg(not(feature = "shaping"))]
pub(super) use latin::{MONOSPACE, PROPORTIONAL};

#[cfg(any(test, not(feature = "shaping")))]
pub(super) mod latin {
    pub const MONOSPACE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/monospace.ttf"));
    pub const PROPORTIONAL: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/proportional.ttf"));
}
