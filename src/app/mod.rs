//! The window. Only this module names winit and softbuffer.

#[cfg(web)]
mod browser;
mod builder;
mod config;
#[cfg(not(web))]
mod desktop;
mod display;
mod frame_loop;
mod handler;
mod hud;
mod input_source;
mod keys;
mod pictures;
mod resolution;
mod setup;
#[cfg(web)]
mod shortcuts;
mod timers;
mod user_input;
#[cfg(web)]
mod web_fullscreen;
mod window;
#[cfg(target_os = "linux")]
mod x11;

#[cfg(web)]
use browser as platform;
pub use builder::App;
#[cfg(not(web))]
use desktop as platform;
pub use setup::Setup;
