//! The window. Only this module names winit and softbuffer.

mod builder;
mod display;
mod handler;
mod hud;
mod keys;
mod painter;
mod session;
mod user_input;
mod window;

pub use builder::{App, Closer};
