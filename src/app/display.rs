//! Connecting to the display, and saying what to do when that fails.

use std::fmt::Display;
use std::panic;
use std::sync::Arc;
use std::thread;

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;
#[cfg(target_os = "linux")]
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

use super::config::Closer;
#[cfg(target_os = "linux")]
use super::x11;
use crate::error::panic_message;
use crate::error::{Error, Result};

const ADVICE: &str = "\
A window needs an X11 or Wayland display, named by DISPLAY or WAYLAND_DISPLAY. On Debian and \
Ubuntu, install X11's libraries with
    sudo apt-get install libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0
and, on a machine with no screen, install xvfb and run the program under `xvfb-run`.
`tickframe sim` and `Simulation` need no window.";

/// winit panics where a library is missing, or where this is not the main thread.
pub(super) fn connect(closer: &Closer) -> Result<EventLoop<()>> {
    match without_panic_output(|| panic::catch_unwind(EventLoop::new)) {
        Ok(Ok(event_loop)) => {
            closer.connect(&event_loop.create_proxy());
            #[cfg(target_os = "linux")]
            if let Ok(handle) = event_loop.display_handle()
                && let RawDisplayHandle::Xlib(handle) = handle.as_raw()
            {
                handle
                    .display
                    .and_then(|display| x11::close_when_lost(display, closer));
            }
            Ok(event_loop)
        }
        Ok(Err(EventLoopError::RecreationAttempt)) => Err(Error::Window(
            "cannot open a window: a process can run only one `App`".to_owned(),
        )),
        Ok(Err(cause)) => Err(cannot_open(cause)),
        Err(payload) => Err(cannot_open(panic_message(&*payload))),
    }
}

pub(super) fn check_connection() -> Result<()> {
    #[cfg(target_os = "linux")]
    if x11::is_lost() {
        return Err(lost("the X server has gone"));
    }
    Ok(())
}

pub(super) fn cannot_open(cause: impl Display) -> Error {
    let cause = cause.to_string();
    // winit puts a place in its own source first, which tells a user nothing.
    let located = cause.strip_prefix("os error at ");
    let cause = located
        .and_then(|rest| Some(rest.split_once(": ")?.1))
        .unwrap_or(&cause);
    Error::Window(if cfg!(target_os = "linux") {
        format!("cannot open a window: {cause}\n{ADVICE}")
    } else {
        format!("cannot open a window: {cause}")
    })
}

pub(super) fn lost(cause: impl Display) -> Error {
    Error::Window(format!("cannot draw to the window: {cause}"))
}

/// Other threads' panics are still printed.
fn without_panic_output<R>(work: impl FnOnce() -> R) -> R {
    let hook = Arc::new(panic::take_hook());
    let (for_others, this_thread) = (Arc::clone(&hook), thread::current().id());
    panic::set_hook(Box::new(move |info| {
        if thread::current().id() != this_thread {
            for_others(info);
        }
    }));
    let result = work();
    panic::set_hook(Box::new(move |info| hook(info)));
    result
}
