//! A producer on the calling thread and a reader on another, each at a pace of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::links::{Kind, Producer, Reader, Snapshot};

pub const TICK: Duration = Duration::from_millis(1);

pub struct Session {
    producer: Box<dyn Producer>,
    world: Snapshot,
    next_tick: Instant,
    stop: Arc<AtomicBool>,
    /// Returns the age of each snapshot that it read.
    reader: JoinHandle<Vec<Duration>>,
}

impl Session {
    pub fn start(kind: Kind, bodies: usize, frame: Duration) -> Self {
        let (producer, reader) = kind.connect();
        let stop = Arc::new(AtomicBool::new(false));
        let stopped = Arc::clone(&stop);
        Self {
            producer,
            world: Snapshot {
                made: None,
                motions: vec![[1.0; 9]; bodies],
            },
            next_tick: Instant::now(),
            stop,
            reader: thread::spawn(move || read(reader, frame, &stopped)),
        }
    }

    /// Waits for the next tick, and returns how long filling a buffer and sending it took.
    pub fn publish(&mut self) -> Duration {
        thread::sleep(self.next_tick.saturating_duration_since(Instant::now()));
        let start = Instant::now();
        self.world.made = Some(start);
        self.producer.publish(&self.world);
        let end = Instant::now();
        // Ticks lost to a blocked send are not caught up.
        self.next_tick = (self.next_tick + TICK).max(end);
        end - start
    }

    /// How many snapshots were dropped, and the age of each that was read.
    pub fn finish(self) -> (u64, Vec<Duration>) {
        self.stop.store(true, Ordering::Release);
        self.reader.thread().unpark();
        let ages = self.reader.join().expect("the reader does not panic");
        (self.producer.dropped(), ages)
    }
}

fn read(mut reader: Box<dyn Reader>, frame: Duration, stop: &AtomicBool) -> Vec<Duration> {
    let mut ages = Vec::new();
    // Frames fall between ticks, or the order of two timers would decide each age.
    let mut due = Instant::now() + TICK / 2 + frame;
    while !stop.load(Ordering::Acquire) {
        match due.checked_duration_since(Instant::now()) {
            Some(wait) => thread::park_timeout(wait),
            None => {
                ages.extend(reader.read().map(|made| made.elapsed()));
                due += frame;
            }
        }
    }
    ages
}
