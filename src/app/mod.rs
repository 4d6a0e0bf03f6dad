//! The window. Only this module names winit and softbuffer.

mod builder;
mod config;
mod display;
mod handler;
mod hud;
mod keys;
mod session;
mod timers;
mod user_input;
mod window;

pub use builder::App;
pub use config::Closer;
