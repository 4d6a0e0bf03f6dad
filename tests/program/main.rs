//! The `tickframe` program, run as a user runs it. The window tests need Xvfb, xdotool,
//! Openbox and wmctrl.

#[path = "../support/animation.rs"]
mod animation;
#[cfg(target_os = "linux")]
mod appearance;
#[cfg(target_os = "linux")]
mod cargo;
mod command_line;
mod data;
#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod gallery;
#[cfg(target_os = "linux")]
mod packing;
mod pile;
#[cfg(target_os = "linux")]
mod platformer;
#[path = "../support/projects.rs"]
mod projects;
mod replay;
#[cfg(target_os = "linux")]
mod resume;
#[cfg(target_os = "linux")]
mod room;
mod samples;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(target_os = "linux")]
mod setup;
mod support;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod x11;
