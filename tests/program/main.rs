//! The `tickframe` program, run as a user runs it. The window tests need Xvfb, xdotool and
//! Openbox.

mod command_line;
mod pile;
mod replay;
#[cfg(target_os = "linux")]
mod sandbox;
mod support;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod x11;
