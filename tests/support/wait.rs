//! Waiting for another thread or process.

use std::thread;
use std::time::{Duration, Instant};

/// It only turns a hang into a failure, so it is far longer than any machine needs.
const DEADLINE: Duration = Duration::from_secs(300);

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < DEADLINE, "it never happened");
        thread::sleep(Duration::from_micros(100).max(began.elapsed() / 500));
    }
}
