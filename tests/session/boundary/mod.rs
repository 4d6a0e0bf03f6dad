//! What crosses between a game and its host: commands, cues, pads, actions and saved values.

mod commands;
mod copies;
mod cues;
#[cfg(all(feature = "gamepad", target_os = "linux"))]
mod gamepads;
mod menus;
mod pads;
mod pauses;
mod released;
mod skins;
mod store;
mod support;
mod touch;
