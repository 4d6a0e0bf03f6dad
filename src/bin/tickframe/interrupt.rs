//! Ctrl-C, SIGTERM and a hang-up.

use std::sync::Once;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::exit::warn;

/// `timeout` signals the program and then its group. Signals this close together are one.
const REPEAT: Duration = Duration::from_millis(500);

/// Calls `on_interrupt` at the next signal. One more, a moment later, ends the program at once.
///
/// A later call replaces an earlier, since a replay in a window is followed by one without.
pub fn on_interrupt(on_interrupt: impl FnOnce() + Send + 'static) {
    static NEXT: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);
    static INSTALL: Once = Once::new();
    *NEXT.lock() = Some(Box::new(on_interrupt));
    INSTALL.call_once(|| {
        let mut handled = Instant::now();
        let handler = move || match NEXT.lock().take() {
            Some(on_interrupt) => {
                handled = Instant::now();
                on_interrupt();
            }
            None if handled.elapsed() < REPEAT => {}
            None => std::process::exit(130),
        };
        let is_under_nohup = ignore_hang_ups();
        if let Err(cause) = ctrlc::set_handler(handler) {
            warn(format_args!("Ctrl-C cannot be handled: {cause}"));
        }
        if is_under_nohup {
            ignore_hang_ups();
        }
    });
}

/// Says whether they were ignored already. ctrlc takes them over either way.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call reads what a signal does")]
fn ignore_hang_ups() -> bool {
    // SAFETY: no handler is installed, so no code runs in one.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}

#[cfg(not(unix))]
fn ignore_hang_ups() -> bool {
    false
}
