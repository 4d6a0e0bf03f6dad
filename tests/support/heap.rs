//! Measures what the calling thread allocates, whatever other tests do meanwhile.
//!
//! An allocator cannot be written without `unsafe`. This one is ours because it must also take a
//! backtrace of each allocation, to tell the engine's from rapier's.
#![allow(unsafe_code, dead_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};
use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub allocations: usize,
    pub peak_bytes: isize,
    pub held_bytes: isize,
}

const NONE: Usage = Usage {
    allocations: 0,
    peak_bytes: 0,
    held_bytes: 0,
};

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(NONE) };
    static TRACING: Cell<bool> = const { Cell::new(false) };
    static TRACES: RefCell<Vec<Backtrace>> = const { RefCell::new(Vec::new()) };
}

pub fn measure<T>(work: impl FnOnce() -> T) -> (T, Usage) {
    // A thread's first wait for a lock can grow parking_lot's table of threads, so have that now.
    let lock = parking_lot::Mutex::new(());
    parking_lot::Condvar::new().wait_for(&mut lock.lock(), Duration::ZERO);
    USAGE.set(NONE);
    let result = work();
    (result, USAGE.get())
}

/// From now on, keeps the backtrace of each allocation on this thread.
pub fn start_tracing() {
    TRACING.set(true);
}

pub fn stop_tracing() -> Vec<Backtrace> {
    TRACING.set(false);
    TRACES.take()
}

fn note(allocations: usize, bytes: isize) {
    // Taking a backtrace allocates, and needs a lock that a panic's report may hold.
    if allocations > 0 && TRACING.replace(false) && !std::thread::panicking() {
        TRACES.with_borrow_mut(|traces| traces.push(Backtrace::force_capture()));
        TRACING.set(true);
    }
    let mut usage = USAGE.get();
    usage.allocations += allocations;
    usage.held_bytes += bytes;
    usage.peak_bytes = usage.peak_bytes.max(usage.held_bytes);
    USAGE.set(usage);
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(1, layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        note(0, -(layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(1, size as isize - layout.size() as isize);
        unsafe { System.realloc(pointer, layout, size) }
    }
}
