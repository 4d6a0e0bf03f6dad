//! A picture that was saved while the game ran. Only drawing looks at it, so no tick can tell.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

use parking_lot::Mutex;

static COUNT: AtomicU32 = AtomicU32::new(0);

/// How many replacements have been made. While there are none, drawing looks for none.
#[inline]
pub(crate) fn count() -> u32 {
    COUNT.load(Ordering::Acquire)
}

/// A place for the newest version of something.
pub(crate) struct Replacement<T>(Mutex<Option<T>>);

impl<T: Clone> Replacement<T> {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub(crate) fn get(&self) -> Option<T> {
        self.0.lock().clone()
    }

    pub(crate) fn set(&self, newest: T) {
        *self.0.lock() = Some(newest);
        COUNT.fetch_add(1, Ordering::Release);
    }
}

/// A replacement never makes two things differ.
impl<T> PartialEq for Replacement<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> fmt::Debug for Replacement<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Replacement")
    }
}
