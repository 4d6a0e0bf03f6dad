//! Sound, as it comes out in a file. With the `sound` feature the tests also need sox, and
//! PulseAudio with ALSA's plugin for it.

#[cfg(all(feature = "sound", target_os = "linux"))]
mod device;
#[cfg(feature = "sound")]
mod files;
mod mixing;
mod resampling;
mod rewinding;
mod support;
#[cfg(not(feature = "sound"))]
mod undecoded;
